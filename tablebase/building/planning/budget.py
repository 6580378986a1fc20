"""What a build needs of memory and disk, and what the machine has."""

import shutil
from collections import Counter, defaultdict
from collections.abc import Sequence
from math import comb
from pathlib import Path

from ....engine.rules.variant import Variant
from ....engine.runtime.memory import available_memory
from ....engine.runtime.workers import Workers
from ...errors import TablebaseError
from ...indexing.cohorts import MAN_SQUARES, cohorts_of
from ...indexing.materials import BOARD_SQUARES, LARGE_TABLE_PIECES, Material, reachable, smaller_materials
from ...indexing.slices import row_length
from ..matrix import DISTANCES
from . import batches, needs
from .layout import Layout

# Python, Numba and the compiler.
BASE_MEMORY = 350_000_000
# So many large knots may have their parts on disk at once: one is prepared while the other is swept.
LARGE_KNOTS = 2
# By the most pieces that it serves, a workspace in which two threads seldom unpack a slice twice
_AMPLE_WORKSPACES = {6: 650_000_000, 8: 3_000_000_000, 9: 6_000_000_000, 10: 12_000_000_000}
# For the rows that crownings lead to. Below the large tables, the cache still has their slices.
_MOST_CROWNED = 4_000_000_000
# How many times smaller they are compressed, at the least. Where a side is two pieces ahead, most are wins.
_CROWNED_SHRINKING, _LOPSIDED_SHRINKING = 2, 4
_WORKSPACE_A_THREAD = 150_000_000
# What the heap keeps of the lists and matrices that have been freed
_HEAP_SLACK = 250_000_000
# For each piece of each army, its entries in the lists that are cached
_CACHED_PIECE_BYTES = 80
# What the index holds for each placement of the men
_PLACEMENT_BYTES = 36
# Bytes a cell, about what tables take: by how many pieces the mover is ahead, from -2 to 2.
_RESULT_BYTES = {
    Variant.ENGLISH: (0.0012, 0.005, 0.011, 0.005, 0.0008),
    Variant.GIVEAWAY: (0.045, 0.06, 0.03, 0.045, 0.022),
}
_DISTANCE_BYTES = {
    Variant.ENGLISH: (0.27, 0.27, 0.055, 0.008, 0.005),
    Variant.GIVEAWAY: (0.15, 0.145, 0.06, 0.035, 0.012),
}


def size_text(size: float) -> str:
    return f"{size / 1e9:,.1f} GB" if size >= 1e9 else f"{size / 1e6:,.1f} MB"


def packed_bytes(material: Material, cells: int, distances: bool, variant: Variant) -> int:
    """Of so many cells, shared evenly between a material and its swap."""
    ahead = min(2 * material.larger_side - material.pieces, 2)
    of_results, of_distances = _RESULT_BYTES[variant], _DISTANCE_BYTES[variant]
    rates = [of_results[2 + each] + of_distances[2 + each] * distances for each in (ahead, -ahead)]
    return int(cells * sum(rates) / 2)


def table_cells(material: Material) -> int:
    movers, others = cohorts_of(*material[:2]), cohorts_of(*material[2:])
    return sum(map(row_length, movers)) * sum(cohort.size for cohort in others)


def tables_bytes(material: Material, distances: bool, variant: Variant) -> int:
    """Of a material and its swap."""
    return packed_bytes(material, sum(map(table_cells, material.both_sides())), distances, variant)


def checkpoint_bytes(materials: Sequence[Material], distances: bool) -> int:
    """The most disk that the parts of large knots take at once. Only knots that follow each other meet."""
    sizes: dict[int, list[int]] = defaultdict(list)
    for material in materials:
        layouts = (each for each in needs.largest_layouts(material, distances) if each.is_large)
        size = max((each.matrix_bytes + needs.parts_bytes(each) for each in layouts), default=0)
        # With only kings there is one knot.
        sizes[material.pieces] += [size] * (LARGE_KNOTS if material.mover_men + material.other_men else 1)
    return max(
        (sum(each[start : start + LARGE_KNOTS]) for each in sizes.values() for start in range(len(each))),
        default=0,
    )


def check_disk(folder: Path, needed: int) -> None:
    free = shutil.disk_usage(folder).free
    if needed > free:
        raise TablebaseError(
            f"these tables need about {size_text(needed)} of disk, and {folder} has {size_text(free)}"
        )


class MemoryPlan:
    """The limit for each process, shared out between its workspace and the work that waits for its turn.

    If the limit is less than `least`, the plan is for that much.
    """

    def __init__(
        self,
        materials: Sequence[Material],
        distances: bool,
        variant: Variant,
        limit: int | None,
        workers: Workers,
    ) -> None:
        layouts = [each for material in materials for each in needs.largest_layouts(material, distances)]
        large = [each for each in layouts if each.is_large]
        split = [each for each in layouts if each.is_worth_splitting and not each.is_large]
        unit = max(needs.part_memory(each) if each.is_large else needs.whole_memory(each) for each in layouts)
        self.least_cache = max(map(needs.least_cache, layouts))
        self.for_sweeps = max(map(needs.sweep_memory, large + split), default=0)
        batch = max(_batch_bytes(each, variant) for each in layouts)
        tile = max(map(needs.tile_bytes, large), default=0)
        # As a batch is stored, it is held twice more: in records and in LMDB. A knot's last slices may be
        # packed long before their batch is open.
        ahead = max((_knot_bytes(each, variant) for each in large + split), default=0)
        fixed = BASE_MEMORY + _index_bytes(materials) + min(unit, _HEAP_SLACK) + 2 * batch + ahead
        wanted_for_parts = workers.count * tile
        if workers.count > 1:
            wanted_for_parts += max(map(needs.parts_bytes, split), default=0) * (workers.count // 2)
        if workers.memory is None:
            least_workspace = max(unit + self.least_cache, self.for_sweeps)
            self.least = fixed + batch + tile + least_workspace
            allowed = max(_allowed(limit, workers)[0], self.least)
            spare = allowed - self.least
            self.for_batches = batch + min(workers.count * batch, spare // 4)
            self.for_parts = tile + min(wanted_for_parts, spare // 4)
            fixed += self.for_batches + self.for_parts
            self.least_for_coordinator = 0
        else:
            self.least_for_coordinator = fixed + batch + tile + self.for_sweeps
            spare = max((limit or available_memory()) - self.least_for_coordinator, 0)
            self.for_batches, self.for_parts = batch + spare // 4, tile + min(wanted_for_parts, spare // 4)
            # A cluster's processes have their own copies of the tables that captures lead to.
            smaller = {each for material in materials for each in smaller_materials(material)}
            fixed += tile + sum(packed_bytes(each, table_cells(each), distances, variant) for each in smaller)
            least_workspace = unit + self.least_cache
            self.least = fixed + least_workspace
            allowed = max(_allowed(limit, workers)[0], self.least)
        pieces = max(each.pieces for each in materials)
        ample = min(size for most, size in _AMPLE_WORKSPACES.items() if most >= pieces)
        ample = max(ample, least_workspace) + _WORKSPACE_A_THREAD * max(workers.count - 2, 0)
        # A cluster's worker would seldom be the one that needs the rows that it has kept.
        crowned = _crowned_bytes(materials, distances) if workers.memory is None else 0
        # Unless it is asked to, a build leaves some of what is free for the file's pages.
        self.for_crowned = min(crowned, max(allowed - fixed - ample, 0) // (1 if limit else 2))
        fixed += self.for_crowned
        self.workspace = allowed - fixed if limit else min(allowed - fixed, ample)
        useful = _cacheable_bytes(materials, distances) + max(workers.count * unit, self.for_sweeps)
        self.peak = fixed + min(self.workspace, max(useful, least_workspace))
        self._limit, self._workers = limit, workers

    def check(self) -> None:
        allowance(self._limit, self._workers, self.least)
        if self.least_for_coordinator:
            _require(self.least_for_coordinator, *_allowed(self._limit, None))


def allowance(limit: int | None, workers: Workers, needed: int) -> int:
    """The bytes that each process may use, if they are enough."""
    return _require(needed, *_allowed(limit, workers))


def _allowed(limit: int | None, workers: Workers | None) -> tuple[int, str]:
    if workers and workers.memory is not None and (limit is None or workers.memory < limit):
        return workers.memory, "usable on the smallest worker"
    return (available_memory(), "available") if limit is None else (limit, "allowed")


def _require(needed: int, allowed: int, reason: str) -> int:
    if needed > allowed:
        raise TablebaseError(
            f"these tables need about {size_text(needed)} of memory, and {size_text(allowed)} is {reason}"
        )
    return allowed


def _crowned_bytes(materials: Sequence[Material], distances: bool) -> int:
    """The most `CrownedRows` that wait at once, if keeping them repays the memory.

    Those for the materials with a number of men are made while those with one man fewer are solved.
    """
    waiting = Counter[tuple[int, int, int]]()
    for material in materials:
        for each in material.both_sides():
            if each.other_men and each.pieces >= LARGE_TABLE_PIECES:
                men, kings = each.other_men - 1, each.other_kings + 1
                share = 1 - comb(MAN_SQUARES - men, kings) / comb(BOARD_SQUARES - men, kings)
                cells = share * table_cells(each._replace(other_men=men, other_kings=kings))
                is_lopsided = 2 * each.larger_side - each.pieces >= 2
                cells /= _LOPSIDED_SHRINKING if is_lopsided else _CROWNED_SHRINKING
                waiting[each.pieces, each.larger_side, each.mover_men + each.other_men] += int(cells)
    most = _matrix_bytes(max(waiting.values(), default=0) * 5 // 4, distances)
    return min(most, _MOST_CROWNED) if most < 2 * _MOST_CROWNED else 0


def _matrix_bytes(cells: int, distances: bool) -> int:
    return 2 * cells if distances else cells // 4


def _index_bytes(materials: Sequence[Material]) -> int:
    most = max(each.larger_side for each in materials)
    return _PLACEMENT_BYTES * sum(
        comb(MAN_SQUARES, men) for pieces in range(most + 1) for men in range(pieces + 1)
    )


def _batch_bytes(layout: Layout, variant: Variant) -> int:
    material, distances = layout.knot.material, layout.packing == DISTANCES
    cells = max(batches.BATCH_CELLS, batches.pair_cells(layout.knot.slices[0]))
    return min(packed_bytes(material, cells, distances, variant), tables_bytes(material, distances, variant))


def _knot_bytes(layout: Layout, variant: Variant) -> int:
    return packed_bytes(layout.knot.material, layout.knot.cells, layout.packing == DISTANCES, variant)


def _cacheable_bytes(materials: Sequence[Material], distances: bool) -> int:
    """Of every slice and list that the build could load."""
    reached = frozenset().union(*map(reachable, materials))
    kinds = {each[:2] for each in reached}
    pieces = sum(cohort.size * (men + kings) for men, kings in kinds for cohort in cohorts_of(men, kings))
    cells = sum(map(table_cells, reached))
    return _CACHED_PIECE_BYTES * pieces + _matrix_bytes(cells, distances)
