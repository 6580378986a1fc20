"""What a build needs of memory and disk, and what the machine has."""

import shutil
from collections.abc import Collection, Iterable, Sequence
from functools import cache
from math import prod
from pathlib import Path

import psutil

from .errors import TablebaseError
from .materials import Army, Material, Slice, armies_of, slice_pairs

# Python, Numba and the compiler.
_BASE_MEMORY = 350_000_000
# Enough for every five-piece slice and for the six-piece material that crownings lead to.
_CACHE_MEMORY = 1_200_000_000
# Bytes a position: a little above what five and six pieces take.
_RESULT_BYTES, _DISTANCE_BYTES = 0.022, 0.15
_CGROUP_LIMITS = ("/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes")


def size_text(size: float) -> str:
    return f"{size / 1e9:,.1f} GB" if size >= 1e9 else f"{size / 1e6:,.1f} MB"


def pair_positions(material: Material) -> int:
    return sum(each.positions for each in {material, material.swapped()})


def disk_needed(materials: Iterable[Material], distances: bool) -> int:
    return int(sum(map(pair_positions, materials)) * (_RESULT_BYTES + _DISTANCE_BYTES * distances))


def check_disk(folder: Path, needed: int) -> None:
    free = shutil.disk_usage(folder).free
    if needed > free:
        raise TablebaseError(
            f"these tables need about {size_text(needed)} of disk, and {folder} has {size_text(free)}"
        )


@cache
def _unit_memory(piece: Slice) -> int:
    """The bytes of the slices that a pair's moves and captures reach, of the pair, and of a copy to pack."""
    (mover, mover_short), (other, other_short) = map(_reach, piece)
    return 4 * (mover + mover_short) * (other + other_short) + 4 * piece.cells


@cache
def _reach(army: Army) -> tuple[int, int]:
    """The cells along one side's axes: of its armies within a move, and of those less a piece."""
    moved = {army, *army.advanced()}
    if army.men and not army.advanced():
        moved.update(armies_of(army.men - 1, army.kings + 1))
    short = {
        fewer
        for each in moved
        for men, kings in ((each.men - 1, each.kings), (each.men, each.kings - 1))
        if min(men, kings) >= 0 and men + kings
        for fewer in armies_of(men, kings)
        if fewer.lead <= each.lead
    }
    return sum(prod(each.shape) for each in moved), sum(prod(each.shape) for each in short)


class MemoryPlan:
    """A limit, shared out between the cache of slices and the units that run at once."""

    def __init__(self, materials: Sequence[Material], limit: int | None, threads: int) -> None:
        allowed = available_memory() if limit is None else limit
        largest = max(_unit_memory(piece) for material in materials for piece in slice_pairs(material))
        # A finished table is held three times over as it is stored: in blocks, in records and in LMDB.
        fixed = _BASE_MEMORY + 3 * max(disk_needed([material], True) for material in materials)
        if fixed + largest > allowed:
            have = f"{size_text(allowed)} is {'available' if limit is None else 'allowed'}"
            raise TablebaseError(
                f"these tables need about {size_text(fixed + largest)} of memory, and {have}"
            )
        everything = 4 * sum(piece.cells for material in materials for piece in slice_pairs(material))
        self.cache = min(max(_CACHE_MEMORY, largest), (allowed - fixed - largest) // 2)
        self._threads, self._for_units = threads, allowed - fixed - self.cache
        self.peak = (
            fixed + min(self.cache, everything) + min(self._for_units, threads * largest, 2 * everything)
        )

    def admits(self, piece: Slice, running: Collection[Slice]) -> bool:
        """Whether to hand over another unit. A spare one keeps the threads busy while a table is stored."""
        fits = len(running) <= self._threads and sum(map(_unit_memory, [piece, *running])) <= self._for_units
        return fits or not running


def available_memory() -> int:
    limits = [int(psutil.virtual_memory().available)]
    for file in map(Path, _CGROUP_LIMITS):  # a container's limit, which psutil does not see
        try:
            limits.append(int(file.read_text()))
        except (OSError, ValueError):
            continue
    return min(limits)
