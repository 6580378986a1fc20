"""Counting a solved slice's wins, losses and draws."""

import numpy as np

from ....engine.rules.position import Position
from ....engine.runtime.intrinsics import popcount
from ....engine.runtime.jit import Int64Array, kernel
from ....engine.runtime.simd import above, lane_bits, load, maximum, total, zeros
from ...format.cell_values import DRAWN, Cells
from ...format.stats import Stats
from ...indexing.cohorts import Armies
from ...indexing.slices import CHUNK
from ..matrix import DISTANCES, Matrix

_LOW_BITS = 0x5555555555555555
# Few enough that a count fits a word
_COUNTED_AT_ONCE = 1 << 14


def stats_of(values: Matrix, packing: int, positions: int, movers: Armies, others: Armies) -> Stats:
    words = values.reshape(-1)
    if packing != DISTANCES:
        losses, draws = _count_results(words.view(np.int64))
        return Stats(positions - losses - draws, losses, draws, 0, None)
    losses, draws, longest, word = _count_distances(words)
    example = None
    if longest:
        word += int((words[word : word + _COUNTED_AT_ONCE] == longest).argmax())
        strip, row, place = map(int, np.unravel_index(word, values.shape))
        near, near_kings = (int(squares[strip * CHUNK + place]) for squares in movers)
        far = Position(int(others.pieces[row]), 0, int(others.kings[row]), 0).flipped()
        example = Position(near, far.own, near_kings | far.kings, 0)
    return Stats(positions - losses - draws, losses, draws, longest, example)


@kernel
def _count_results(quads: Int64Array) -> tuple[int, int]:
    losses = not_won = 0
    for index in range(len(quads)):
        losses += popcount(quads[index] >> 1 & _LOW_BITS)
        not_won += popcount(quads[index] & _LOW_BITS)
    return losses, not_won - losses


@kernel
def _count_distances(words: Cells) -> tuple[int, int, int, int]:
    """The losses, the draws, the longest win, and a word shortly before the first such win."""
    losses = draws = longest = near = 0
    for first in range(0, len(words), _COUNTED_AT_ONCE):
        lost = drawn = slowest = zeros(np.int16, CHUNK)
        for start in range(first, min(first + _COUNTED_AT_ONCE, len(words)), CHUNK):
            line = load(words, start, CHUNK)
            not_won = above(line, DRAWN - 1)
            lost, drawn = lost - above(line, DRAWN), drawn - not_won
            slowest = maximum(slowest, line & (not_won ^ -1))
        losses += total(lost)
        draws += total(drawn) - total(lost)
        while lane_bits(above(slowest, longest)):
            longest, near = longest + 1, first
    return losses, draws, longest, near
