"""What a folder holds as a build goes on, and what it still lacks."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np

from ...engine.rules.variant import Variant
from ..errors import TablebaseError
from ..format.records import (
    DISTANCE_RECORD,
    RESULT_RECORD,
    SolvedSlice,
    lacking_slices,
    read_record,
    write_record,
)
from ..format.table import Table
from ..indexing.materials import Material
from ..indexing.slices import Slice
from ..store.snapshot import Snapshot
from ..store.writer import add_records

# Reading the file again takes time for each of its records, so new ones stay in memory until that pays.
_HELD_BYTES_A_RECORD = 1024


class StoredTables:
    def __init__(
        self, folder: Path, variant: Variant, materials: Sequence[Material], distances: bool
    ) -> None:
        """The build is of `materials` and their swaps."""
        self._snapshot, self.variant, self._distances = Snapshot(folder, variant), variant, distances
        self._held = 0
        self.unfinished = [
            material
            for material in materials
            if not all(self._snapshot.has_table(each, distances) for each in material.both_sides())
        ]
        tables = [self.table(each) for material in self.unfinished for each in material.both_sides()]
        self._lacking = {
            kind: {slice_ for each in tables for slice_ in lacking_slices(each, layer)}
            for layer, kind in enumerate([RESULT_RECORD, DISTANCE_RECORD][: 1 + distances])
        }

    def table(self, material: Material) -> Table:
        """As much of it as is stored and the build has a use for."""
        table = self._snapshot.table(material)
        return table if self._distances else Table(material, table.stats, table.results, None)

    def lacks(self, slice_: Slice) -> bool:
        return any(slice_ in lacking for lacking in self._lacking.values())

    def positions(self, material: Material) -> int:
        """How many of a table's are stored in full."""
        stored = self._snapshot.records_of(material)
        keys = [key for key in stored if all(kind + key[1:] in stored for kind in self._lacking)]
        return sum(
            sum(read_record(material, key, stored[key]).stats[:3])
            for key in keys
            if key.startswith(RESULT_RECORD)
        )

    def add(self, solved: Mapping[Slice, SolvedSlice]) -> None:
        """A table that gains distances keeps its results in place, since engines may be reading them."""
        groups = (
            (kind, {each: solved[each] for each in solved.keys() & lacking if each.material == material})
            for kind, lacking in self._lacking.items()
            for material in {each.material for each in solved}
        )
        folder = self._snapshot.folder
        records = dict(write_record(kind, slices) for kind, slices in groups if slices)
        add_records(folder, records)
        self._held += sum(map(len, records.values()))
        if self._held < _HELD_BYTES_A_RECORD * len(self._snapshot.records):
            self._snapshot.note({key: np.frombuffer(value, np.uint8) for key, value in records.items()})
            return
        self._snapshot, self._held = Snapshot(folder, self.variant), 0
        if self._snapshot.faults:
            raise TablebaseError(
                f"the tables in {folder} were changed during the build: {self._snapshot.faults[0]}"
            )
