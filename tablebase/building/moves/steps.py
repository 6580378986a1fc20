"""Quiet moves. A step changes only the mover's army, so it takes a whole row of a matrix to another."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ....engine.rules.bitboard import LONG_STEP, SHORT_STEP, STEPS, flip
from ....engine.rules.squares import ALL_SQUARES
from ....engine.runtime.intrinsics import pointer, popcount, trailing_zeros
from ....engine.runtime.jit import Int64Array, kernel
from ....engine.runtime.simd import load, store
from ...format.cell_values import LOST
from ...indexing.cohorts import Armies, Cohort, Legion
from ...indexing.slices import CHUNK
from ..matrix import DISTANCES, RESULT_LOST, Matrix, cell_place, greater_cells, new_array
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
    """For each army of a legion, the others there that are a step away."""

    starts: Int32Array
    armies: Int32Array


def find_steps(armies: Armies) -> Routes:
    return find_routes(armies, _list_steps)


def among(steps: Int64Array, armies: Int64Array) -> Int64Array:
    """The same steps, for a matrix of replies that has rows for only these armies."""
    return steps & (1 << INDEX_BITS) - 1 | np.searchsorted(armies, steps >> INDEX_BITS) << INDEX_BITS


def adjacencies(legion: Legion, steps_of: Callable[[Cohort], Routes]) -> tuple[Adjacency, Adjacency]:
    """Where the armies of a legion can step to, and where they can have come from."""

    def staying(cohort: Cohort) -> Int64Array:
        entries = [
            lists.entries + (reached.first_army << INDEX_BITS)
            for reached, lists in steps_of(cohort).items()
            if reached.legion == legion
        ]
        return np.concatenate([np.empty(0, np.int64), *entries])

    if len(legion.cohorts) == 1:
        steps = staying(legion.cohorts[0])
        return _adjacency(steps, legion.size, backwards=False), _adjacency(steps, legion.size, backwards=True)
    # A legion that is cut has one placement of its men, so only kings step in it, and they can step back.
    starts = new_array(legion.size + 1, np.int32, cached=True)
    armies = new_array(legion.size * legion.kings * len(STEPS), np.int32, cached=True)
    for cohort in legion.cohorts:
        part, first = _adjacency(staying(cohort), cohort.size, backwards=False), cohort.first_army
        armies[starts[first] :][: len(part.armies)] = part.armies
        starts[first:][: len(part.starts)] = starts[first] + part.starts
    whole = Adjacency(starts, armies[: starts[-1]])
    return whole, whole


def _adjacency(steps: Int64Array, size: int, backwards: bool) -> Adjacency:
    starts, armies = (new_array(count, np.int32, cached=True) for count in (size + 2, len(steps)))
    _link(steps, backwards, starts, armies)
    return Adjacency(starts[:-1], armies)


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
def take_passes(
    best: Matrix, pieces: Int64Array, kings: Int64Array, others: Int64Array, packing: int
) -> None:
    """Where a row's army has no step, raise `best` to a lost reply. `others` has each column's pieces."""
    words = pointer(best.ctypes.data, np.int16)
    for row in range(len(pieces)):
        own, crowned = pieces[row], kings[row]
        ends = own << SHORT_STEP | own << LONG_STEP | crowned >> SHORT_STEP | crowned >> LONG_STEP
        ends = flip(ends & ALL_SQUARES & ~own)
        for column in range(len(others) if popcount(ends) <= popcount(others[0]) else 0):
            if others[np.uint64(column)] & ends == ends:
                word, shift = cell_place(len(pieces), row, column, packing)
                words[word] = (
                    max(words[word], LOST) if packing == DISTANCES else words[word] | RESULT_LOST << shift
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
def _link(steps: Int64Array, backwards: bool, starts: Int32Array, armies: Int32Array) -> None:
    for step in steps:
        starts[(step >> INDEX_BITS if backwards else army_before(step)) + 2] += 1
    for army in range(1, len(starts)):
        starts[army] += starts[army - 1]
    for step in steps:
        start, end = army_before(step), step >> INDEX_BITS
        after = (end if backwards else start) + 1
        armies[np.uint64(starts[after])] = start if backwards else end
        starts[after] += 1
