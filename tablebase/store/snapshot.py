"""The tables in a folder at one moment. A builder may go on adding to the file: nothing here ever moves."""

import mmap
import os
import re
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

import numpy as np

from ...engine.errors import quote
from ...engine.rules.variant import Variant, require_variant
from ..errors import DamagedTableError, TablebaseError
from ..folder import DATA_FILE
from ..format.cell_values import Bytes
from ..format.records import DISTANCE_RECORD, RESULT_RECORD, add_checksum, read_table, strip_checksum
from ..format.table import Table
from ..indexing.materials import MAX_TABLE_PIECES, Material, in_order
from .lmdb_pages import Walk, is_other_lmdb, read_metas

FORMAT_VERSION = 3
FORMAT_KEY = b"format"
_MAGIC = b"Crownhead tablebase\0"
_TABLE_KEY = re.compile(rb"[%b]([\0-\x0c]{4})" % (RESULT_RECORD + DISTANCE_RECORD))
_ATTEMPTS = 1000


def format_record(version: int = FORMAT_VERSION, rules: str = Variant.ENGLISH) -> bytes:
    return add_checksum(FORMAT_KEY, _MAGIC + version.to_bytes(4, "little") + rules.encode())


class Snapshot:
    """`faults` lists the damage to the file as a whole. The records that could still be reached are here.

    Those of an older `version` are no tables yet: see `migration`.
    """

    def __init__(self, folder: Path, variant: Variant = Variant.ENGLISH, *, probing: bool = False) -> None:
        self.folder, self.variant, self._probing = folder, variant, probing
        self.records: dict[bytes, Bytes] = {}
        self.faults: list[str] = []
        self.exists, self.version = True, FORMAT_VERSION
        try:
            self._read()
        except FileNotFoundError:
            self.exists = False
        except OSError as error:
            raise TablebaseError(f"cannot read the tables in {folder}: {error.strerror}") from error
        self._by_material: dict[Material, dict[bytes, Bytes]] = {}
        self._tables: dict[Material, Table] = {}
        self.note(self.records)
        # Those that have any record. A build that was interrupted leaves some of them unfinished.
        self.materials = in_order(self._by_material)
        if self.exists:
            self._check_format()

    def note(self, records: Mapping[bytes, Bytes]) -> None:
        """Add to the tables, as a builder does with what it has just stored."""
        for key, value in records.items():
            if material := _material_in(key):
                self._by_material.setdefault(material, {})[key] = value
                self._tables.pop(material, None)

    def table(self, material: Material) -> Table:
        """As much of a table as is stored."""
        if material not in self._tables:
            self._tables[material] = read_table(material, self.records_of(material))
        return self._tables[material]

    def whole_table(self, material: Material) -> Table | None:
        """A table that has all its results, without its distances unless it has all of those too."""
        if material not in self._by_material or not (table := self.table(material)).results.is_whole:
            return None
        return table if table.distances and table.distances.is_whole else replace(table, distances=None)

    def has_table(self, material: Material, distances: bool = False) -> bool:
        table = self.whole_table(material)
        return table is not None and not (distances and table.distances is None)

    def whole_tables(self) -> list[Table]:
        return [table for material in self.materials if (table := self.whole_table(material))]

    def records_of(self, material: Material) -> dict[bytes, Bytes]:
        return self._by_material.get(material, {})

    def damage(self, fault: str) -> DamagedTableError:
        return DamagedTableError(
            f"{self.folder / DATA_FILE} is damaged ({fault}): `crownhead tb build` replaces what is lost"
        )

    def _read(self) -> None:
        for _ in range(_ATTEMPTS):
            with open(self.folder / DATA_FILE, "rb") as file:
                if os.fstat(file.fileno()).st_size == 0:
                    self.faults = ["it is truncated to nothing"]
                    return
                data = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
                if self._probing and (advice := getattr(mmap, "MADV_RANDOM", None)):
                    data.madvise(advice)  # a probe of a cold page must not wait for the pages around it
                if is_other_lmdb(data):
                    raise self._foreign()
                metas = read_metas(data)
                walk = Walk(data, metas)
                whole = np.frombuffer(data, np.uint8)
                self.faults = walk.faults
                self.records = {
                    key: whole[start : start + size] if stays else whole[start : start + size].copy()
                    for key, (start, size, stays) in walk.values.items()
                }
                # A commit in the meantime may have reused pages, or added some beyond this mapping.
                if read_metas(data) == metas and (
                    not walk.faults or os.fstat(file.fileno()).st_size == len(data)
                ):
                    return
        raise TablebaseError(f"the tables in {self.folder} are changing too fast to be read")

    def _check_format(self) -> None:
        record = self.records.get(FORMAT_KEY)
        body = None if record is None else strip_checksum(FORMAT_KEY, record.tobytes())
        if body is not None and body.startswith(_MAGIC):
            self.version, rules = int.from_bytes(body[len(_MAGIC) :][:4], "little"), body[len(_MAGIC) + 4 :]
            if not 1 <= self.version <= FORMAT_VERSION:
                raise TablebaseError(
                    f"the tables in {self.folder} are in format {self.version}, which is newer than this "
                    f"release reads ({FORMAT_VERSION}): upgrade Crownhead"
                )
            named = rules.decode(errors="replace") if self.version > 1 else Variant.ENGLISH
            if named not in list(Variant):
                raise TablebaseError(
                    f"the tables in {self.folder} are for the rules {quote(named)}, which Crownhead lacks"
                )
            require_variant(f"the tables in {self.folder}", Variant(named), self.variant)
        elif self._looks_like_ours() or (self.faults and not self.records):
            self.faults.append("its format record is unreadable")
        else:
            raise self._foreign()

    def _looks_like_ours(self) -> bool:
        """Whether what is left of a file without a sound format record shows it to be Crownhead's."""
        return any(
            _TABLE_KEY.match(key) or value[: len(_MAGIC)].tobytes() == _MAGIC
            for key, value in self.records.items()
        )

    def _foreign(self) -> TablebaseError:
        return TablebaseError(
            f"{self.folder} holds an LMDB database that is not a Crownhead tablebase: choose another folder"
        )


def _material_in(key: bytes) -> Material | None:
    if not (match := _TABLE_KEY.match(key)):
        return None
    material = Material(*match[1])
    return material if material.larger_side < material.pieces <= MAX_TABLE_PIECES else None
