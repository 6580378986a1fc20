"""Reading every block of a file against its checksum."""

from typing import NamedTuple

from ..errors import DamagedTableError
from ..format.records import read_record
from ..indexing.materials import Material
from .snapshot import Snapshot


class Checked(NamedTuple):
    """The keys of the sound records, and what is wrong with the rest."""

    sound: list[bytes]
    damaged: set[Material]
    faults: list[str]


def check_records(snapshot: Snapshot) -> Checked:
    sound: list[bytes] = []
    faults: dict[Material, str] = {}
    for material in snapshot.materials:
        for key, value in snapshot.records_of(material).items():
            try:
                read_record(material, key, value).check(material)
                sound.append(key)
            except DamagedTableError as error:
                faults[material] = str(error)
    whole_file = snapshot.faults[:1]
    if not whole_file and not faults and len(snapshot.records) > 1 + len(sound):
        whole_file = ["it has records that belong to no table"]
    lines = [str(snapshot.damage(each)) for each in whole_file]
    return Checked(sound, set(faults), [*lines, *faults.values()])
