"""Quiet moves. A step changes only the mover's army, so it takes a whole row of a matrix to another."""

from typing import NamedTuple

import numpy as np

from ....engine.rules.bitboard import STEPS
from ....engine.rules.squares import ALL_SQUARES
from ....engine.runtime.intrinsics import trailing_zeros
from ....engine.runtime.jit import Int64Array, kernel
from ....engine.runtime.simd import load, store
from ...indexing.cohorts import Armies
from ...indexing.slices import CHUNK
from ..matrix import Matrix, greater_cells
from .routes import (
    INDEX_BITS,
    Int32Array,
    Routes,
    add_entry,
    army_after,
    army_before,
    find_moved_army,
    find_routes,
)


class Adjacency(NamedTuple):
    """For each army of a cohort, the others there that are a step away."""

    starts: Int32Array
    armies: Int32Array


def find_steps(armies: Armies) -> Routes:
    return find_routes(armies, _list_steps)


def adjacency(steps: Int64Array, size: int, backwards: bool) -> Adjacency:
    found = Adjacency(np.zeros(size + 2, np.int32), np.empty(len(steps), np.int32))
    _link(steps, INDEX_BITS * backwards, *found)
    return found


@kernel
def take_steps(best: Matrix, replies: Matrix, steps: Int64Array, packing: int) -> None:
    """Raise each row of `best` to the rows of `replies` that it can step to.

    No step needs a test for legality. One onto an enemy piece leads to an illegal cell, which is the least.
    """
    for strip in range(len(best)):
        lines, reply_lines = best[strip], replies[strip]
        for place in range(len(steps)):
            line, reply = army_before(steps[place]) * CHUNK, army_after(steps[place]) * CHUNK
            store(
                lines, line, greater_cells(load(lines, line, CHUNK), load(reply_lines, reply, CHUNK), packing)
            )


@kernel
def _list_steps(
    pieces: Int64Array, kings: Int64Array, index: int, keys: Int32Array, entries: Int64Array
) -> int:
    count = 0
    for army in range(len(pieces)):
        own, crowned = pieces[army], kings[army]
        for step in STEPS:
            ends = (own << step if step > 0 else crowned >> -step) & ALL_SQUARES & ~own
            while ends:
                end = trailing_zeros(ends)
                after = find_moved_army(index, own, crowned, end - step, end)
                count = add_entry(keys, entries, count, 0, army, after, 0)
                ends &= ends - 1
    return count


@kernel
def _link(steps: Int64Array, shift: int, starts: Int32Array, armies: Int32Array) -> None:
    for place in range(len(steps)):
        starts[army_before(steps[place] >> shift) + 2] += 1
    for army in range(1, len(starts)):
        starts[army] += starts[army - 1]
    for place in range(len(steps)):
        after = army_before(steps[place] >> shift) + 1
        armies[np.uint64(starts[after])] = army_before(steps[place] >> INDEX_BITS - shift)
        starts[after] += 1
