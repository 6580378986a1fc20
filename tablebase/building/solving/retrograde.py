"""Solving a slice and its twin, once the moves that leave them are valued.

Every quiet position starts as a draw, and takes the value of its best step again and again until nothing
changes. A value only ever moves away from a draw, so this ends, and what is left is drawn. The work is done a
line at a time, and only for the lines that can step to one which has changed.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ....engine.runtime.intrinsics import pointer, trailing_zeros
from ....engine.runtime.jit import Int64Array, inline, kernel
from ....engine.runtime.simd import Vector, lane_bits, load, store, zeros
from ...format.cell_values import Bytes
from ...indexing.slices import CHUNK, CHUNK_BITS
from ..matrix import DISTANCES, RESULTS, Matrix, cell_place, greater_cells, value_before
from ..moves.routes import Int32Array
from ..moves.steps import Adjacency

_SCAN = 64
_WORDS_A_QUAD = 4
_QUADS = CHUNK // _WORDS_A_QUAD


class Side(NamedTuple):
    """The positions with one side to move.

    `values` is the slice, with a column for each of the mover's armies. `leaving` and `best` have a row for
    each instead. They hold the best move that leaves the pair and the best of all, or else a full cell for a
    position that is not quiet.
    """

    values: Matrix
    leaving: Matrix
    best: Matrix
    steps: Adjacency
    origins: Adjacency


def solve_sides(sides: list[Side], packing: int, between_sweeps: Callable[[], None]) -> None:
    """A slice that is its own twin has one side."""
    changed = [np.zeros((len(side.values), _whole_scans(side.values)), np.uint8) for side in sides]
    stale = np.zeros(max(flags.shape[1] for flags in changed), np.uint8)
    scratch = np.empty(2 * CHUNK, np.int16)
    turn, busy = 0, True
    while busy or turn < len(sides):
        mover, other = turn % len(sides), (turn + 1) % len(sides)
        side, first = sides[mover], turn < len(sides)
        replies = sides[other].values, changed[other]
        graph = *side.steps, *side.origins
        busy = _sweep(*side[:3], changed[mover], *replies, *graph, stale, scratch, first, packing)
        turn += 1
        between_sweeps()


def _whole_scans(matrix: Matrix) -> int:
    return -(-int(matrix.shape[1]) // _SCAN) * _SCAN


@kernel
def _sweep(
    values: Matrix,
    leaving: Matrix,
    best: Matrix,
    changed: Bytes,
    replies: Matrix,
    replies_changed: Bytes,
    step_starts: Int32Array,
    steps: Int32Array,
    origin_starts: Int32Array,
    origins: Int32Array,
    stale: Bytes,
    scratch: Matrix,
    first: bool,
    packing: int,
) -> bool:
    """Bring one side up to date with the other, and say whether that changed anything."""
    rows, busy = best.shape[1], False
    for strip in range(len(best)):
        _mark_stale(replies_changed[strip], origin_starts, origins, stale)
        if first:
            stale[:rows] = 1
        reply_lines = replies[strip]
        for scanned in range(0, rows, _SCAN):
            found = _take_flags(stale, scanned)
            while found:
                row = scanned + trailing_zeros(found)
                found &= found - 1
                start = (strip * rows + row) * CHUNK
                line = load(leaving, start, CHUNK)
                for place in range(step_starts[row], step_starts[row + 1]):
                    reply = load(reply_lines, steps[np.uint64(place)] * CHUNK, CHUNK)
                    line = greater_cells(line, reply, packing)
                difference = line ^ load(best, start, CHUNK)
                if lane_bits(difference):
                    store(best, start, line)
                    busy = True
                    if packing == DISTANCES:
                        _pass_on_distances(values, changed, strip, row, line, difference, scratch)
                    else:
                        _pass_on_results(values, changed, strip, row, difference, scratch)
    return busy


@inline
def _take_flags(flags: Bytes, start: int) -> int:
    found: int = lane_bits(load(flags, start, _SCAN))
    store(flags, start, zeros(np.uint8, _SCAN))
    return found


@inline
def _mark_stale(changed: Bytes, starts: Int32Array, origins: Int32Array, stale: Bytes) -> None:
    for scanned in range(0, len(changed), _SCAN):
        found = _take_flags(changed, scanned)
        while found:
            row = scanned + trailing_zeros(found)
            for place in range(starts[row], starts[row + 1]):
                stale[np.uint64(origins[np.uint64(place)])] = 1
            found &= found - 1


@inline
def _column(values: Matrix, changed: Bytes, strip: int, row: int, packing: int) -> tuple[int, int, int]:
    """Where a line of `best` lies in `values`: the addresses of its first cell and flag, and its shift."""
    first_row = strip << CHUNK_BITS + packing
    word, shift = cell_place(values.shape[1], first_row, row, packing)
    flag = (row >> CHUNK_BITS + packing) * changed.shape[1] + first_row
    return int(np.int64(values.ctypes.data)) + 2 * word, int(np.int64(changed.ctypes.data)) + flag, shift


@inline
def _pass_on_distances(
    values: Matrix, changed: Bytes, strip: int, row: int, line: Vector, difference: Vector, scratch: Matrix
) -> None:
    cells, flags, _ = _column(values, changed, strip, row, DISTANCES)
    store(scratch, 0, line)
    found = lane_bits(difference)
    while found:
        place = trailing_zeros(found)
        pointer(cells, np.int16)[place * CHUNK] = value_before(scratch[np.uint64(place)])
        pointer(flags, np.uint8)[place] = 1
        found &= found - 1


@inline
def _pass_on_results(
    values: Matrix, changed: Bytes, strip: int, row: int, difference: Vector, scratch: Matrix
) -> None:
    """A result changes once, from a draw, by one of its two bits. For the other side it is the other bit."""
    cells, flags, shift = _column(values, changed, strip, row, RESULTS)
    store(scratch, 0, difference)
    quads: Int64Array = scratch.view(np.int64)
    found = lane_bits(load(quads, 0, _QUADS))
    while found:
        quad = trailing_zeros(found)
        bits = quads[np.uint64(quad)]
        while bits:
            bit = trailing_zeros(bits)
            place = (bit & 14) * (CHUNK // 2) + quad * _WORDS_A_QUAD + (bit >> 4)
            pointer(cells, np.int16)[place * CHUNK] ^= 2 >> (bit & 1) << shift
            pointer(flags, np.uint8)[place] = 1
            bits &= bits - 1
        found &= found - 1
