"""Sets of squares by their rank, and the mirror images of an army that has only kings."""

from collections.abc import Iterator
from functools import cache
from math import comb

import numpy as np
from numpy.typing import NDArray

from ...engine.rules.squares import row_and_column
from ...engine.runtime.jit import Int64Array
from .materials import BOARD_SQUARES, MAX_TABLE_PIECES

# The order in which a king's squares are counted. Neighbours in it tend to have the same value.
KING_SQUARES = (
    *(13, 21, 29, 30, 31, 32, 28, 20, 12, 4, 3, 2, 1, 5),
    *(9, 17, 25, 26, 27, 24, 16, 8, 7, 6),
    *(14, 22, 23, 19, 11, 10),
    *(18, 15),
)
# Leave the board alone, reflect it in one diagonal, in the other, or in both. Two in turn make their xor.
MIRRORS = 4

_BINOMIALS = np.array(
    [[comb(place, nth) for place in range(BOARD_SQUARES)] for nth in range(MAX_TABLE_PIECES)]
)
_POINTS = [row_and_column(square) for square in KING_SQUARES]
_MIRRORED_PLACES = np.array(
    [[_POINTS.index(each) for each in ((y, x), (x, y), (7 - x, 7 - y), (7 - y, 7 - x))] for y, x in _POINTS]
).T
_SETS_AT_ONCE = 1 << 16


def king_sets(men: int, kings: int) -> int:
    return comb(BOARD_SQUARES - men, kings)


def representatives(kings: int) -> int:
    """How many armies of so many kings differ by more than a mirror, by Burnside's lemma."""
    # Eight squares lie on one diagonal, and none on the other.
    on_the_diagonal = sum(comb(12, pairs) * comb(8, kings - 2 * pairs) for pairs in range(kings // 2 + 1))
    all_paired = 0 if kings % 2 else comb(16, kings // 2)
    return (king_sets(0, kings) + on_the_diagonal + 2 * all_paired) // MIRRORS


def members(ranks: Int64Array, count: int) -> Iterator[Int64Array]:
    """The places in the sets that have these ranks, from the highest down."""
    for binomials in _BINOMIALS[count:0:-1]:
        places = np.searchsorted(binomials, ranks, "right") - 1
        ranks = ranks - binomials[places]
        yield places


@cache
def mirror_images(kings: int) -> NDArray[np.int32]:
    """The ranks of the armies of so many kings: a row for each mirror, and a column for each representative.

    The first row has the representatives themselves. Each is the least of its images.
    """
    found, count = [], king_sets(0, kings)
    for first in range(0, count, _SETS_AT_ONCE):
        places = np.column_stack([*members(np.arange(first, min(first + _SETS_AT_ONCE, count)), kings)])
        ranks = _BINOMIALS[np.arange(1, kings + 1), np.sort(_MIRRORED_PLACES[:, places])].sum(axis=-1)
        found.append(ranks[:, ranks[0] == ranks.min(axis=0)].astype(np.int32))
    return np.ascontiguousarray(np.hstack(found))
