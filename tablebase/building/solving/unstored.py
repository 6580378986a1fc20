"""The values of quiet cells that no block stores, from those of their best steps.

`best` has a row for each of the mover's armies, where `values` has a column.
"""

import numpy as np

from ....engine.runtime.intrinsics import natural, pointer, trailing_zeros
from ....engine.runtime.jit import inline, kernel
from ....engine.runtime.simd import lane_bits, load, shift_down, store, zeros
from ...format.cell_values import DRAWN, WIN_WITHOUT_DISTANCE
from ...indexing.slices import CHUNK
from ..matrix import DISTANCES, FLAGS, RESULT_LOST, RESULTS, Matrix, cell_place, load_chunk, value_before
from ..moves.masks import flags_as_cells

_CELLS_A_WORD = 1 << RESULTS
_STRIP = CHUNK * _CELLS_A_WORD
_LOW_BITS = 0x5555


def find_results(values: Matrix, best: Matrix, quiet: Matrix, packing: int) -> None:
    """With distances, each quiet cell must have the distance that it would have as a loss."""
    if packing == DISTANCES:
        _find_wins_and_draws(values, best, quiet)
    else:
        _find_results(values, best, quiet, np.empty((_STRIP + 1, CHUNK), np.int16))


@kernel
def find_win_distances(values: Matrix, best: Matrix) -> None:
    rows = values.shape[1]
    for strip in range(len(values)):
        for row in range(rows):
            line = load(values, (strip * rows + row) * CHUNK, CHUNK)
            wins = lane_bits(line ^ WIN_WITHOUT_DISTANCE) ^ (1 << CHUNK) - 1
            _take_best(values, best, strip, row, wins)


@kernel
def _find_wins_and_draws(values: Matrix, best: Matrix, quiet: Matrix) -> None:
    for strip in range(len(values)):
        for row in range(values.shape[1]):
            _take_best(values, best, strip, row, lane_bits(load_chunk(quiet, row, strip, FLAGS)))


@inline
def _take_best(values: Matrix, best: Matrix, strip: int, row: int, places: int) -> None:
    """For some cells of a line, unless they are losses: the wins that those lead to may lack distances."""
    best_words = pointer(best.ctypes.data, np.int16)
    while places:
        place = natural(trailing_zeros(places))
        reply = best_words[cell_place(best.shape[1], strip * CHUNK + place, row, DISTANCES)[0]]
        values[strip, row, place] = value_before(reply) if reply >= DRAWN else values[strip, row, place]
        places &= places - 1


@kernel
def _find_results(values: Matrix, best: Matrix, quiet: Matrix, square: Matrix) -> None:
    """Turn `best` over, a square of one strip's width at a time."""
    rows = values.shape[1]
    for strip in range(len(values)):
        for band in range(len(best)):
            _turn_cells(best, band, strip * _STRIP, square)
            for row in range(band * _STRIP, min((band + 1) * _STRIP, rows)):
                cell, word = divmod(natural(row) % _STRIP, CHUNK)
                for place in range(CHUNK):
                    square[_STRIP, place] = square[cell * CHUNK + place, word]
                # A result is its best reply's with the two bits swapped and inverted.
                replies = load(square, _STRIP * CHUNK, CHUNK) ^ -1
                found = shift_down(replies, 1) & _LOW_BITS | (replies & _LOW_BITS) << 1
                stored = flags_as_cells(quiet, row, strip << RESULTS, RESULTS) * RESULT_LOST
                line = (strip * rows + row) * CHUNK
                store(values, line, load(values, line, CHUNK) | found & stored)


@inline
def _turn_cells(best: Matrix, strip: int, first_row: int, square: Matrix) -> None:
    """Swap which cell of a word with which group of rows, for the rows that fill one strip when turned."""
    rows = best.shape[1]
    for place in range(CHUNK):
        for cell in range(_CELLS_A_WORD):
            turned = zeros(np.int16, CHUNK)
            for group in range(_CELLS_A_WORD):
                row = min(first_row + group * CHUNK + place, rows - 1)
                line = load(best, (strip * rows + row) * CHUNK, CHUNK)
                turned |= (shift_down(line, 2 * cell) & RESULT_LOST) << 2 * group
            store(square, (cell * CHUNK + place) * CHUNK, turned)
