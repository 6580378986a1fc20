"""From an army to its cohort and its index there, in compiled code."""

from collections.abc import Sequence
from functools import cache
from itertools import accumulate
from math import comb

import numpy as np

from ...engine.rules.squares import SQUARES
from ...engine.runtime.intrinsics import pointer, popcount
from ...engine.runtime.jit import Int64Array, inline
from .cohorts import COHORT_BITS, MAN_SQUARES, Cohort, legions_of, placements_by_legion
from .king_sets import KING_SQUARES, king_sets
from .materials import MAX_TABLE_PIECES

# A kind of army is a number of men and of kings. Kind 0 has neither.
_KINDS = [(men, pieces - men) for pieces in range(MAX_TABLE_PIECES) for men in range(pieces + 1)]
KINDS = len(_KINDS)
# A cohort's code is its kind, then its number in these bits.
NUMBER_BITS = 14

_FIRST_PLACEMENT = np.array([0, *accumulate(comb(MAN_SQUARES, men) for men, _ in _KINDS)])
# An entry of the index is a code, over the bits of an index in a cohort, over an army's index.
_CODE_SHIFT, _BITS_SHIFT = 32, 24
# Eight squares and a ghost
_BYTE_STRIDE = 9
_BYTE_BITS = np.arange(256)[:, None] >> np.arange(8) & 1
_BINOMIALS = np.array([[comb(place, nth) for nth in range(MAX_TABLE_PIECES + 8)] for place in range(32)])
# What each byte of a set adds to the set's rank, by how many members lie in the bytes below it
_BYTE_RANKS = np.array(
    [
        [
            (_BYTE_BITS * _BINOMIALS[8 * byte + np.arange(8), below + _BYTE_BITS.cumsum(axis=1)]).sum(axis=1)
            for below in range(MAX_TABLE_PIECES)
        ]
        for byte in range(4)
    ],
    np.int32,
)


def renumbering(bit_of_each_square: Sequence[int]) -> Int64Array:
    """The table with which `renumber` moves each square to another bit."""
    table: Int64Array = (1 << np.reshape(bit_of_each_square, (4, 8))) @ _BYTE_BITS.T
    return table


_KING_ORDER = renumbering([KING_SQUARES.index(square) for square in SQUARES])


def code_of(cohort: Cohort) -> int:
    return kind_of(cohort.men, cohort.kings) << NUMBER_BITS | cohort.number


def codes_up_to(pieces: int) -> int:
    """How many codes the cohorts of up to so many pieces may have."""
    return kind_of(0, pieces + 1) << NUMBER_BITS


def cohort_with(code: int) -> Cohort:
    kind, number = divmod(code, 1 << NUMBER_BITS)
    return Cohort(*_KINDS[kind], number)


@cache
def army_index(most_pieces: int) -> Int64Array:
    """For each placement of the men, of every kind of up to so many pieces: where its armies start."""
    parts = [np.zeros(1, np.int64)]
    for men, kings in _KINDS[1 : kind_of(0, most_pieces + 1)]:
        parts.append(np.full(comb(MAN_SQUARES, men), COHORT_BITS[men + kings] << _BITS_SHIFT, np.int64))
        for legion, ranks in zip(legions_of(men, kings), placements_by_legion(men, kings), strict=True):
            first_armies = np.arange(len(ranks)) * king_sets(men, kings)
            parts[-1][ranks] |= code_of(legion.cohorts[0]) << _CODE_SHIFT | first_armies
    return np.concatenate(parts)


@inline
def kind_of(men: int, kings: int) -> int:
    pieces = men + kings
    return (pieces * (pieces + 1) >> 1) + men


@inline
def find_army(index: int, men: int, kings: int) -> tuple[int, int]:
    """The code of an army's cohort, and the army's index in it. `index` is the address of `army_index`."""
    first = _FIRST_PLACEMENT[np.uint64(kind_of(popcount(men), popcount(kings)))]
    entry = pointer(index, np.int64)[first + _rank(men, _BYTE_STRIDE)]
    # Kings are ranked among the squares that their own men leave free.
    taken, kings = renumber(_KING_ORDER, men), renumber(_KING_ORDER, kings)
    while taken:
        below = (taken & -taken) - 1
        kings = kings & below | kings >> 1 & ~below
        taken = (taken & taken - 1) >> 1
    army, bits = (entry & (1 << _BITS_SHIFT) - 1) + _rank(kings, 8), entry >> _BITS_SHIFT & 63
    return (entry >> _CODE_SHIFT) + (army >> bits), army & (1 << bits) - 1


@inline
def renumber(table: Int64Array, squares: int) -> int:
    moved = 0
    for byte in range(4):
        moved |= table[byte, squares >> _BYTE_STRIDE * byte & 255]
    return moved


@inline
def _rank(members: int, stride: int) -> int:
    rank = below = 0
    for byte in range(4):
        bits = members >> stride * byte & 255
        rank += _BYTE_RANKS[byte, np.uint64(below), bits]
        below += popcount(bits)
    return rank
