"""One material's table: its blocks of results and of distances, wherever they lie in its records."""

import zlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import accumulate
from typing import NamedTuple, Self

import numpy as np

from ...engine.runtime.jit import Int64Array
from ..errors import DamagedTableError
from ..indexing.cohorts import Legion, cohorts_of
from ..indexing.knots import Knot
from ..indexing.materials import Material
from ..indexing.slices import Slice
from . import distances as distance_patches, threats
from .blocks import BLOCK_PATCHES
from .cell_values import Bytes
from .stats import Stats

# How a record lists a block. Its end is counted from the start of its slice's first block.
ENTRY = np.dtype([("end", "<u4"), ("checksum", "<u4")])
# Where each side has so many pieces, results are stored for only one side to move.
ONE_SIDED_PIECES = 3


class Blocks(NamedTuple):
    """Those of one slice end to end, and an `ENTRY` for each."""

    data: Bytes
    entries: np.ndarray

    @classmethod
    def of(cls, blocks: Sequence[bytes]) -> Self:
        entries = np.array([*zip(accumulate(map(len, blocks)), map(zlib.crc32, blocks), strict=True)], ENTRY)
        return cls(np.frombuffer(b"".join(blocks), np.uint8), entries)

    def checked(self, material: Material) -> Iterator[tuple[int, int]]:
        """The address and the size of each block, once it has passed its checksum."""
        start, address = 0, self.data.ctypes.data
        for end, checksum in self.entries.tolist():
            if zlib.crc32(self.data[start:end].data) != checksum:
                raise damage(material, "a block fails its checksum")
            yield address + start, end - start
            start = end


class PackedSlice(NamedTuple):
    results: Blocks
    distances: Blocks | None


class Record(NamedTuple):
    """For each slice, and then for the end, `firsts` has a place in `entries`, and `offsets` in `data`."""

    stats: Stats
    slice_numbers: np.ndarray
    firsts: Int64Array
    offsets: Int64Array
    entries: np.ndarray
    data: Bytes

    def blocks(self, place: int) -> Blocks:
        data = self.data[self.offsets[place] : self.offsets[place + 1]]
        return Blocks(data, self.entries[self.firsts[place] : self.firsts[place + 1]])

    def check(self, material: Material) -> None:
        for place in np.flatnonzero(np.diff(self.firsts)).tolist():
            list(self.blocks(place).checked(material))


class Layer:
    """The results, or the distances, of one table. A table that is being built lacks some slices."""

    def __init__(self, slices: int, records: Sequence[Record]) -> None:
        self._records = records
        self._record_numbers, self._places = np.full((2, slices), -1, np.int32)
        for number, record in enumerate(records):
            self._record_numbers[record.slice_numbers] = number
            self._places[record.slice_numbers] = np.arange(len(record.slice_numbers))
        self.has_slices = self._record_numbers >= 0
        self.is_whole = bool(self.has_slices.all())

    @property
    def size(self) -> int:
        """The bytes of its blocks."""
        return sum(len(record.data) for record in self._records)

    def addresses(self) -> Int64Array:
        """Two rows: where each slice's blocks are, and where their entries are."""
        found = np.zeros((2, len(self._places)), np.int64)
        for record in self._records:
            found[0, record.slice_numbers] = record.data.ctypes.data + record.offsets[:-1]
            found[1, record.slice_numbers] = record.entries.ctypes.data + ENTRY.itemsize * record.firsts[:-1]
        return found

    def blocks(self, slice_number: int) -> Blocks:
        if not self.has_slices[slice_number]:
            raise KeyError(slice_number)
        return self._records[int(self._record_numbers[slice_number])].blocks(self._places[slice_number])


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
        number, layer = slice_number(slice_), self.distances if distances else None
        return PackedSlice(self.results.blocks(number), None if layer is None else layer.blocks(number))


def damage(material: Material, what: str, command: str = "crownhead tb build") -> DamagedTableError:
    return DamagedTableError(f"the table {material} is damaged ({what}): `{command}` replaces it")


def slice_number(slice_: Slice) -> int:
    return slice_.mover.number * len(cohorts_of(*slice_.other[:2])) + slice_.other.number


def has_results(knot: Knot) -> bool:
    """Whether a knot's results are stored. If they are not, those of every knot that a step leads to are.

    For a step never lowers an army's standing, and after it the side that stands lower is to move.
    """
    return not is_one_sided(knot.material) or _standing(knot.mover) <= _standing(knot.other)


def is_one_sided(material: Material) -> bool:
    return material.pieces - material.larger_side >= ONE_SIDED_PIECES


def patch_counts(material: Material, side: int) -> Int64Array:
    """For each slice, how many patches with such a side cover it."""
    return np.outer(*(-(-cohort_sizes(*kind) // side) for kind in (material[:2], material[2:]))).reshape(-1)


@cache
def block_counts(material: Material, distances: bool) -> Int64Array:
    """For each slice, how many blocks it has of results, or of distances."""
    counts = -(-patch_counts(material, distance_patches.SIDE if distances else threats.SIDE) // BLOCK_PATCHES)
    if distances or not is_one_sided(material):
        return counts
    return counts * np.less_equal.outer(_standings(*material[:2]), _standings(*material[2:])).reshape(-1)


@cache
def cohort_sizes(men: int, kings: int) -> Int64Array:
    return np.array([cohort.size for cohort in cohorts_of(men, kings)])


@cache
def _standings(men: int, kings: int) -> Int64Array:
    return np.array([_standing(cohort.legion) for cohort in cohorts_of(men, kings)])


def _standing(legion: Legion) -> int:
    """More pieces count first, then more kings, and then men that are further advanced."""
    return (legion.men + legion.kings << 32) + (legion.kings << 24) - legion.number
