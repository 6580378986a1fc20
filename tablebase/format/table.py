"""One material's table: its blocks of results and of distances, wherever they lie in its records."""

import zlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple, Self

import numpy as np

from ...engine.runtime.jit import Int64Array
from ..errors import DamagedTableError
from ..indexing.cohorts import cohorts_of
from ..indexing.materials import Material
from ..indexing.slices import Slice, row_length
from .cell_values import BLOCK_CELLS, Bytes
from .stats import Stats

# How a record lists a block
ENTRY = np.dtype([("size", "<u4"), ("checksum", "<u4")])


class Blocks(NamedTuple):
    """Blocks end to end, and an `ENTRY` for each."""

    data: Bytes
    entries: np.ndarray

    @classmethod
    def of(cls, blocks: Sequence[bytes]) -> Self:
        entries = np.array([(len(block), zlib.crc32(block)) for block in blocks], ENTRY)
        return cls(np.frombuffer(b"".join(blocks), np.uint8), entries)

    def checked(self, material: Material) -> Iterator[tuple[int, int]]:
        """The address and the size of each block, once it has passed its checksum."""
        start, address = 0, self.data.ctypes.data
        for size, checksum in self.entries.tolist():
            if zlib.crc32(self.data[start : start + size].data) != checksum:
                raise damage(material, "a block fails its checksum")
            yield address + start, size
            start += size


class PackedSlice(NamedTuple):
    results: Blocks
    distances: Blocks | None


class Layer:
    """The results, or the distances, of one table. A table that is being built lacks some blocks."""

    def __init__(self, blocks: int, records: Sequence[tuple[Int64Array, Blocks]]) -> None:
        """Each record comes with the numbers of its blocks."""
        self._records = [record.data for _, record in records]
        self.entries = np.zeros(blocks, ENTRY)
        self._record_numbers, self._offsets = np.zeros((2, blocks), np.int64)
        for place, (numbers, record) in enumerate(records):
            sizes = record.entries["size"].astype(np.int64)
            self.entries[numbers], self._record_numbers[numbers] = record.entries, place
            self._offsets[numbers] = sizes.cumsum() - sizes

    def __len__(self) -> int:
        return len(self.entries)

    @property
    def is_whole(self) -> bool:
        return bool(self.entries["size"].all())

    def addresses(self) -> Int64Array:
        starts = np.array([record.ctypes.data for record in self._records], np.int64)
        return starts[self._record_numbers] + self._offsets

    def blocks(self, first: int, end: int) -> Blocks:
        """They must lie together, as those of a slice do."""
        entries, record = self.entries[first:end], self._records[self._record_numbers[first]]
        return Blocks(
            record[self._offsets[first] : self._offsets[end - 1] + int(entries["size"][-1])], entries
        )


@dataclass(frozen=True, eq=False)
class Table:
    material: Material
    stats: Stats
    results: Layer
    distances: Layer | None

    @property
    def layers(self) -> list[Layer]:
        return [self.results] if self.distances is None else [self.results, self.distances]

    def packed(self, slice_: Slice, distances: bool) -> PackedSlice:
        number = slice_number(slice_)
        span = first_blocks(self.material)[number : number + 2].tolist()
        layer = self.distances if distances else None
        return PackedSlice(self.results.blocks(*span), None if layer is None else layer.blocks(*span))


def damage(material: Material, what: str, command: str = "crownhead tb build") -> DamagedTableError:
    return DamagedTableError(f"the table {material} is damaged ({what}): `{command}` replaces it")


def slice_number(slice_: Slice) -> int:
    return slice_.mover.number * len(cohorts_of(*slice_.other[:2])) + slice_.other.number


@cache
def slice_cells(material: Material) -> Int64Array:
    lengths = [row_length(cohort) for cohort in cohorts_of(*material[:2])]
    return np.outer(lengths, [cohort.size for cohort in cohorts_of(*material[2:])]).reshape(-1)


@cache
def first_blocks(material: Material) -> Int64Array:
    """The first block of each slice, and then the number of blocks."""
    return np.append(0, (-(-slice_cells(material) // BLOCK_CELLS)).cumsum())


def cells_in_block(material: Material, block: int) -> int:
    starts = first_blocks(material)
    number = int(np.searchsorted(starts, block, "right")) - 1
    return int(min(BLOCK_CELLS, slice_cells(material)[number] - (block - starts[number]) * BLOCK_CELLS))
