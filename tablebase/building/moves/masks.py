"""Which cells of a matrix are quiet positions, and which have a capture, found 512 columns at a time."""

from typing import NamedTuple

import numpy as np

from ....engine.rules.bitboard import LONG_STEP, SHORT_STEP, flip
from ....engine.rules.squares import ALL_SQUARES, BOARD_BITS
from ....engine.runtime.intrinsics import trailing_zeros
from ....engine.runtime.jit import Int64Array, inline, kernel
from ....engine.runtime.simd import Vector, load, shift_down, store, zeros
from ...indexing.cohorts import Armies
from ...indexing.slices import CHUNK
from ..matrix import DISTANCES, FLAGS, Matrix, cell_place, chunk_place, filled_word, new_matrix

# The rows of a cohort's occupancy: a piece on each bit, a king on each bit, and then an army at all.
_PIECE, _KING, _ARMY = 0, BOARD_BITS, 2 * BOARD_BITS
_OCCUPANCY_ROWS = _ARMY + 1


class Masks(NamedTuple):
    """Two matrices of flags. A cell that is in neither is illegal, as two pieces share a square."""

    quiet: Matrix
    capturing: Matrix

    def positions(self) -> int:
        return sum(int(np.bitwise_count(flags.view(np.uint64)).sum()) for flags in self)


def occupancy_of(armies: Armies) -> Matrix:
    """Flags that say which armies, as columns, have a piece or a king on each square."""
    occupancy = new_matrix(_OCCUPANCY_ROWS, len(armies.pieces), FLAGS)
    _occupy(*armies, occupancy.reshape(-1))
    return occupancy


def find_masks(rows: Armies, occupancy: Matrix, columns_move: bool) -> Masks:
    shape = len(rows.pieces), len(occupancy) * CHUNK << FLAGS
    masks = Masks(new_matrix(*shape, FLAGS), new_matrix(*shape, FLAGS))
    _classify(*rows, occupancy, columns_move, *masks)
    return masks


def fill_cells(
    matrix: Matrix, masks: Masks, columns: int, packing: int, *, quiet: int, capturing: int, illegal: int
) -> None:
    """Give each kind of cell its value."""
    _fill_cells(*masks, matrix, -(-columns // CHUNK), packing, quiet, capturing, illegal)


@inline
def flags_as_cells(flags: Matrix, row: int, chunk: int, packing: int) -> Vector:
    """A line of cells that are 0 or 1. `chunk` is its first."""
    line, shift = chunk_place(flags.shape[1], row, chunk, FLAGS)
    bits = shift_down(load(flags, line, CHUNK), shift)
    if packing == DISTANCES:
        return bits & 1
    bits = bits & 0x000F | bits << 4 & 0x0F00
    bits = (bits | bits << 2) & 0x3333
    return (bits | bits << 1) & 0x5555


@kernel
def _occupy(pieces: Int64Array, kings: Int64Array, words: Matrix) -> None:
    for column in range(len(pieces)):
        word, shift = cell_place(_OCCUPANCY_ROWS, 0, column, FLAGS)
        words[word + _ARMY * CHUNK] |= 1 << shift
        squares = pieces[column]
        while squares:
            bit = trailing_zeros(squares)
            words[word + (_PIECE + bit) * CHUNK] |= 1 << shift
            words[word + (_KING + bit) * CHUNK] |= (kings[column] >> bit & 1) << shift
            squares &= squares - 1


@kernel
def _classify(
    pieces: Int64Array,
    kings: Int64Array,
    occupancy: Matrix,
    columns_move: bool,
    quiet: Matrix,
    capturing: Matrix,
) -> None:
    """The board is seen from the columns' end, so their men move up the bits and those of the rows down."""
    for strip in range(len(occupancy)):
        squares = occupancy[strip]
        for row in range(len(pieces)):
            army, crowned = flip(pieces[row]), flip(kings[row])
            legal, rest = _columns_with(squares, _ARMY), army
            while rest:
                legal &= _columns_with(squares, _PIECE + trailing_zeros(rest)) ^ -1
                rest &= rest - 1
            jumps, free = zeros(np.int16, CHUNK), ALL_SQUARES & ~army
            for step in (SHORT_STEP, LONG_STEP):
                if columns_move:
                    exposed = army & free << step & free >> step
                    jumps |= _jumps(squares, exposed, _PIECE - step, step)
                    jumps |= _jumps(squares, exposed, _KING + step, -step)
                else:
                    up, down = crowned << step & free & free >> step, army >> step & free & free << step
                    jumps |= _jumps(squares, up, _PIECE, step) | _jumps(squares, down, _PIECE, -step)
            line = (strip * len(pieces) + row) * CHUNK
            store(capturing, line, legal & jumps)
            store(quiet, line, legal & (jumps ^ -1))


@inline
def _columns_with(squares: Matrix, occupancy_row: int) -> Vector:
    return load(squares, occupancy_row * CHUNK, CHUNK)


@inline
def _jumps(squares: Matrix, jumped: int, needed: int, step: int) -> Vector:
    """The columns that have what is `needed` to take a `jumped` bit, and leave its landing square empty."""
    found = zeros(np.int16, CHUNK)
    while jumped:
        bit = trailing_zeros(jumped)
        found |= _columns_with(squares, needed + bit) & (_columns_with(squares, _PIECE + bit + step) ^ -1)
        jumped &= jumped - 1
    return found


@kernel
def _fill_cells(
    quiet: Matrix,
    capturing: Matrix,
    matrix: Matrix,
    chunks: int,
    packing: int,
    quiet_cell: int,
    capturing_cell: int,
    illegal_cell: int,
) -> None:
    rows = matrix.shape[1]
    for first in range(0, chunks, 1 << packing):
        for row in range(rows):
            line = flags_as_cells(quiet, row, first, packing) * (quiet_cell ^ illegal_cell)
            line |= flags_as_cells(capturing, row, first, packing) * (capturing_cell ^ illegal_cell)
            line ^= filled_word(illegal_cell, packing)
            store(matrix, chunk_place(rows, row, first, packing)[0], line)
