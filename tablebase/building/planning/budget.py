"""What a build needs of memory and disk, and what the machine has."""

import shutil
from collections.abc import Iterable, Sequence
from functools import cache
from pathlib import Path

from ....engine.runtime.memory import available_memory
from ....engine.runtime.workers import Workers
from ...errors import TablebaseError
from ...indexing.cohorts import Cohort, after_a_step, cohorts_of
from ...indexing.materials import LARGE_TABLE_PIECES, Material, smaller_materials
from ...indexing.slices import Slice, slices_of
from ..matrix import DISTANCES, FLAGS, RESULTS, matrix_bytes
from .batches import Batch, nearby_slices

# Python, Numba and the compiler.
BASE_MEMORY = 350_000_000
# A workspace in which two threads seldom unpack a slice twice: up to six pieces, and beyond.
_SMALL_WORKSPACE, _LARGE_WORKSPACE = 650_000_000, 3_000_000_000
_WORKSPACE_A_THREAD, _LEAST_CACHE = 150_000_000, 120_000_000
# What the heap keeps of the lists and matrices that have been freed
_HEAP_SLACK = 250_000_000
# The buffers for packing
_UNIT_BYTES = 8_000_000
# For each piece of each army, its entries in the lists as they are made. Against one piece there are fewer.
_PIECE_BYTES, _PIECE_BYTES_AGAINST_ONE = 200, 120
# Bytes a cell, a little above what tables take: by how many pieces the mover is ahead, from -2 to 2.
_RESULT_BYTES = (0.002, 0.016, 0.04, 0.016, 0.002)
_DISTANCE_BYTES = (0.32, 0.32, 0.06, 0.004, 0.001)


def size_text(size: float) -> str:
    return f"{size / 1e9:,.1f} GB" if size >= 1e9 else f"{size / 1e6:,.1f} MB"


def packed_bytes(material: Material, cells: int, distances: bool) -> int:
    """Of so many cells, shared evenly between a material and its swap."""
    ahead = min(2 * material.larger_side - material.pieces, 2)
    rates = [_RESULT_BYTES[2 + each] + _DISTANCE_BYTES[2 + each] * distances for each in (ahead, -ahead)]
    return int(cells * sum(rates) / 2)


def disk_needed(batches: Iterable[Batch], distances: bool) -> int:
    return sum(packed_bytes(batch.material, batch.cells, distances) for batch in batches)


def check_disk(folder: Path, needed: int) -> None:
    free = shutil.disk_usage(folder).free
    if needed > free:
        raise TablebaseError(
            f"these tables need about {size_text(needed)} of disk, and {folder} has {size_text(free)}"
        )


@cache
def unit_memory(pair: Slice, distances: bool) -> int:
    """The bytes for a pair's own matrices and lists, and for loading one other slice at a time."""
    own = sum(3 * _matrix(*sizes, distances) + _masks(*sizes) for sizes in _sizes(pair.both_sides()))
    reached = [*_sizes(nearby_slices(pair, distances))]
    reached += [
        (_largest_less_a_piece(other), _largest_after_a_jump(mover)) for mover, other in pair.both_sides()
    ]
    # A slice that is being loaded is held while those that it needs are.
    loading = max((2 + distances) * _matrix(*sizes, distances) + _masks(*sizes) for sizes in reached)
    against_one = any(each.men + each.kings == 1 for each in pair)
    lists = sum(_largest_after_a_jump(each) * (each.men + each.kings) for each in pair)
    return _UNIT_BYTES + own + loading + lists * (_PIECE_BYTES_AGAINST_ONE if against_one else _PIECE_BYTES)


def _sizes(slices: Iterable[Slice]) -> list[tuple[int, int]]:
    return [(mover.size, other.size) for mover, other in slices]


def _matrix(columns: int, rows: int, distances: bool) -> int:
    return matrix_bytes(rows, columns, DISTANCES if distances else RESULTS)


def _masks(columns: int, rows: int) -> int:
    return 3 * matrix_bytes(rows, columns, FLAGS)


@cache
def _largest_after_a_jump(cohort: Cohort) -> int:
    """A multiple jump can crown a man from afar."""
    crowned = cohorts_of(cohort.men - 1, cohort.kings + 1) if cohort.men else []
    return max(each.size for each in (cohort, *after_a_step(cohort), *crowned))


@cache
def _largest_less_a_piece(cohort: Cohort) -> int:
    kinds = [(cohort.men - 1, cohort.kings), (cohort.men, cohort.kings - 1)]
    left = [(men, kings) for men, kings in kinds if min(men, kings) >= 0 and men + kings]
    sizes = (each.size for kind in left for each in cohorts_of(*kind))
    return max(sizes, default=1)


class MemoryPlan:
    """The limit for each process, shared out between its workspace and the batches that wait to be stored."""

    def __init__(
        self, batches: Sequence[Batch], distances: bool, limit: int | None, workers: Workers
    ) -> None:
        materials = {batch.material for batch in batches}
        largest_unit = max(unit_memory(pair, distances) for batch in batches for pair in batch.pairs)
        # With no cache, loading one slice would load the smaller ones again and again.
        self.least_cache = min(largest_unit, _LEAST_CACHE)
        least_workspace = largest_unit + self.least_cache
        largest_batch = max(disk_needed([batch], distances) for batch in batches)
        # As a batch is stored, it is held twice more: in records and in LMDB.
        fixed = BASE_MEMORY + min(largest_unit, _HEAP_SLACK) + 2 * largest_batch
        if workers.memory is None:
            allowed = allowance(limit, workers, fixed + largest_batch + least_workspace)
            spare = allowed - fixed - largest_batch - least_workspace
            self.for_batches = largest_batch + min(workers.count * largest_batch, spare // 4)
            fixed += self.for_batches
        else:
            # A cluster's processes have their own copies of the tables that captures lead to.
            smaller = {each for material in materials for each in smaller_materials(material)}
            fixed += sum(
                packed_bytes(m, sum(each.cells for each in slices_of(m)), distances) for m in smaller
            )
            allowed = allowance(limit, workers, fixed + least_workspace)
            self.for_batches = (limit or available_memory()) - fixed
        ample = (
            _LARGE_WORKSPACE
            if max(each.pieces for each in materials) >= LARGE_TABLE_PIECES
            else _SMALL_WORKSPACE
        )
        ample = max(ample, least_workspace) + _WORKSPACE_A_THREAD * max(workers.count - 2, 0)
        self.workspace = allowed - fixed if limit else min(allowed - fixed, ample)
        self.peak = fixed + self.workspace


def allowance(limit: int | None, workers: Workers, needed: int) -> int:
    """The bytes that each process may use, if they are enough."""
    if workers.memory is not None and (limit is None or workers.memory < limit):
        allowed, reason = workers.memory, "usable on the smallest worker"
    else:
        allowed, reason = (available_memory(), "available") if limit is None else (limit, "allowed")
    if needed > allowed:
        raise TablebaseError(
            f"these tables need about {size_text(needed)} of memory, and {size_text(allowed)} is {reason}"
        )
    return allowed
