"""Solving a knot and its twin, once the moves that leave them are valued.

Every quiet position starts as a draw, and takes the value of its best step again and again until nothing
changes. A value only ever moves away from a draw, so this ends, and what is left is drawn. The work is done a
line at a time, and only for the lines that can step to one which has changed. The sides take turns, and a
sweep writes nothing that it reads, so threads can share out its strips. A knot that is its own twin has one
side, which reads a copy of its values from the sweep before.
"""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from ....engine.runtime.intrinsics import pointer, trailing_zeros
from ....engine.runtime.jit import Int64Array, inline, kernel
from ....engine.runtime.simd import Vector, lane_bits, load, shift_down, store, zeros
from ....engine.runtime.workers.rows import share_rows
from ...format.cell_values import DRAWN, Bytes
from ...indexing.slices import CHUNK, CHUNK_BITS
from ..matrix import (
    DISTANCES,
    RESULT_DRAWN,
    RESULT_LOST,
    RESULT_WON,
    RESULTS,
    Matrix,
    cell_place,
    filled_word,
    full_cell,
    greater_cells,
    new_array,
    value_before,
)
from ..moves.routes import Int32Array
from ..moves.steps import Adjacency
from .folding import Folding, write_folded

_SCAN = 64
_WORDS_A_QUAD = 4
_QUADS = CHUNK // _WORDS_A_QUAD
_LOW_BITS = filled_word(RESULT_DRAWN, RESULTS)
# A word of results that are all closed, as a signed number
_ALL_CLOSED = ~_LOW_BITS
# What a sweep did: nothing, changed only distances, or found a win or a loss
_IDLE, _SHORTENED, _DECIDED = range(3)
_SWEEPS, _LAST_BUSY, _LAST_DECIDING = range(3)


class Side(NamedTuple):
    """The positions with one side to move.

    `values` has a column for each of the mover's armies, and `changed` a flag for each of its lines.
    `leaving` has a row for each instead, and holds the best move that leaves the knot. A position that is not
    quiet is closed there: its distance is a full cell, and its result the pair of bits that no result has. A
    result is also closed once it is found. A distance may still shorten, so `best` keeps its best move.
    """

    values: Matrix
    changed: Bytes
    leaving: Matrix
    best: Matrix

    @classmethod
    def at_the_start(cls, values: Matrix, leaving: Matrix, packing: int) -> Self:
        best = leaving[:0]
        if packing == DISTANCES:
            best = new_array(leaving.size, np.int16).reshape(leaving.shape)
            for lines, left in zip(best, leaving, strict=True):
                lines[:] = np.where(left == full_cell(DISTANCES), left, DRAWN)
        return cls(values, np.zeros((len(values), _whole_scans(values)), np.uint8), leaving, best)


class Retrograde:
    """The work on a knot. Between two sweeps, its `arrays` are all that there is to know."""

    def __init__(self, sides: Sequence[Side], counts: Int64Array | None = None) -> None:
        """If the second side is only a copy of the first's values, its `leaving` is empty."""
        self.sides, self._counts = sides, np.zeros(3, np.int64) if counts is None else counts

    @classmethod
    def from_arrays(cls, arrays: Sequence[NDArray[Any]]) -> Self:
        return cls([Side(*arrays[:4]), Side(*arrays[4:8])], arrays[8])

    @property
    def arrays(self) -> list[NDArray[Any]]:
        return [*self.sides[0], *self.sides[1], self._counts]

    @property
    def progress_plies(self) -> int:
        """The most that a winner needs to force a capture, a man's move or the end, that move included.

        A sweep looks one ply further than the one before, and the first sees the captures of the next ply.
        """
        return int(self._counts[_LAST_DECIDING]) + 1

    def sweeps(
        self,
        graphs: Sequence[tuple[Adjacency, Adjacency]],
        foldings: Sequence[Folding | None],
        packing: int,
        threads: int,
    ) -> Iterator[None]:
        """Yield after each sweep, until the values are final. Each side has its own graph and folding."""
        counts, (one, two) = self._counts, self.sides
        turns = 2 if len(two.leaving) else 1
        arguments = [
            (*side, other.values, other.changed, *steps, *origins, folding)
            for side, other, (steps, origins), folding in zip(
                (one, two), (two, one), graphs, foldings, strict=True
            )
        ]
        stale = np.zeros((threads, max(side.changed.shape[1] for side in self.sides)), np.uint8)
        scratch, outcomes = np.empty((threads, 2 * CHUNK), np.int16), [_IDLE] * threads

        def sweep(parts: Int64Array) -> None:
            turn, part = int(counts[_SWEEPS]), int(parts[0])
            own = stale[part], scratch[part], part, threads
            outcomes[part] = _sweep(*arguments[turn % turns], *own, turn < turns, packing)

        parts = np.arange(threads)
        while counts[_SWEEPS] < turns or counts[_LAST_BUSY] == counts[_SWEEPS]:
            share_rows(sweep, parts, threads=threads, least_rows=1)
            if turns == 1:
                _copy_changes(one.values, one.changed, two.values, two.changed)
            counts[_SWEEPS] += 1
            if max(outcomes) != _IDLE:
                counts[_LAST_BUSY] = counts[_SWEEPS]
            if max(outcomes) == _DECIDED:
                counts[_LAST_DECIDING] = counts[_SWEEPS]
            yield


def _whole_scans(matrix: Matrix) -> int:
    return -(-int(matrix.shape[1]) // _SCAN) * _SCAN


@kernel
def _sweep(
    values: Matrix,
    changed: Bytes,
    leaving: Matrix,
    best: Matrix,
    replies: Matrix,
    replies_changed: Bytes,
    step_starts: Int32Array,
    steps: Int32Array,
    origin_starts: Int32Array,
    origins: Int32Array,
    folding: Folding | None,
    stale: Bytes,
    scratch: Matrix,
    part: int,
    parts: int,
    first: bool,
    packing: int,
) -> int:
    """Bring a part of one side's strips up to date with the other side, and say what that did."""
    rows, outcome = leaving.shape[1], _IDLE
    closed = full_cell(DISTANCES) if packing == DISTANCES else _ALL_CLOSED
    for strip in range(part, len(leaving), parts):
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
                line = left = load(leaving, start, CHUNK)
                if not lane_bits(left ^ closed):
                    continue
                for place in range(step_starts[row], step_starts[row + 1]):
                    reply = load(reply_lines, steps[np.uint64(place)] * CHUNK, CHUNK)
                    line = greater_cells(line, reply, packing)
                if packing == DISTANCES:
                    before = load(best, start, CHUNK)
                    shortened = lane_bits(line ^ before)
                    if shortened:
                        outcome = max(
                            outcome, _DECIDED if shortened & ~lane_bits(before ^ DRAWN) else _SHORTENED
                        )
                        store(best, start, line)
                        store(scratch, 0, line)
                        _pass_on_distances(values, changed, folding, strip, row, shortened, scratch)
                else:
                    difference = (line ^ _LOW_BITS) & (_both_bits(shift_down(left, 1) & (left ^ -1)) ^ -1)
                    if lane_bits(difference):
                        outcome = _DECIDED
                        decided = _both_bits(difference | shift_down(difference, 1))
                        store(leaving, start, left & (decided ^ -1) | decided & _ALL_CLOSED)
                        store(scratch, 0, difference)
                        _pass_on_results(values, changed, folding, strip, row, scratch)
    return outcome


@kernel
def _copy_changes(values: Matrix, changed: Bytes, copy: Matrix, copy_changed: Bytes) -> None:
    for strip in range(len(values)):
        for scanned in range(0, changed.shape[1], _SCAN):
            found = _take_flags(changed[strip], scanned)
            while found:
                row = scanned + trailing_zeros(found)
                store(copy[strip], row * CHUNK, load(values[strip], row * CHUNK, CHUNK))
                copy_changed[strip, row] = 1
                found &= found - 1


@inline
def _both_bits(line: Vector) -> Vector:
    """Spread the low bit of each result over the high one."""
    return (line & _LOW_BITS) * 3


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
    values: Matrix, changed: Bytes, folding: Folding | None, strip: int, row: int, found: int, line: Matrix
) -> None:
    cells, flags, _ = _column(values, changed, strip, row, DISTANCES)
    while found:
        place = trailing_zeros(found)
        value = value_before(line[np.uint64(place)])
        if folding is None:
            pointer(cells, np.int16)[place * CHUNK] = value
            pointer(flags, np.uint8)[place] = 1
        else:
            write_folded(values, changed, folding, row, strip * CHUNK + place, value, DISTANCES)
        found &= found - 1


@inline
def _pass_on_results(
    values: Matrix, changed: Bytes, folding: Folding | None, strip: int, row: int, difference: Matrix
) -> None:
    """A result changes once, from a draw, by one of its two bits. For the other side it is the other bit."""
    cells, flags, shift = _column(values, changed, strip, row, RESULTS)
    quads: Int64Array = difference.view(np.int64)
    found = lane_bits(load(quads, 0, _QUADS))
    while found:
        quad = trailing_zeros(found)
        bits = quads[np.uint64(quad)]
        while bits:
            bit = trailing_zeros(bits)
            place = (bit & 14) * (CHUNK // 2) + quad * _WORDS_A_QUAD + (bit >> 4)
            if folding is None:
                pointer(cells, np.int16)[place * CHUNK] ^= 2 >> (bit & 1) << shift
                pointer(flags, np.uint8)[place] = 1
            else:
                value, other = RESULT_WON if bit & 1 else RESULT_LOST, (strip * CHUNK << RESULTS) + place
                write_folded(values, changed, folding, row, other, value, RESULTS)
            bits &= bits - 1
        found &= found - 1
