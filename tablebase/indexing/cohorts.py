"""Armies, and the cohorts that they are grouped in.

An army is one side's pieces on their squares, seen from that side's own end of the board. A legion holds
some placements of the men that are about as far advanced, each with every placement of the kings. Men only
advance, so an army that leaves a legion never comes back. Most legions are one cohort. One with many kings is
cut into several, between which its kings come and go.
"""

from functools import cache
from math import comb
from typing import NamedTuple

import numpy as np

from ...engine.rules.bitboard import LONG_STEP, SHORT_STEP
from ...engine.rules.squares import ALL_SQUARES, BLACK_CROWNS, BOARD_BITS, SQUARES, bit_index
from ...engine.runtime.jit import Int64Array
from .king_sets import KING_SQUARES, king_sets, members, mirror_images, representatives
from .materials import BOARD_SQUARES, MAN_ROWS, ROW_SQUARES

MAN_SQUARES = MAN_ROWS * ROW_SQUARES
# By the number of pieces, as powers of two: the armies in a legion, unless one placement of the men has more,
# and the most in a cohort. Larger ones would need more memory and leave less to do in parallel; smaller ones
# would cost more in Python.
LEGION_BITS = {1: 10, 2: 10, 3: 10, 4: 10, 5: 14, 6: 16, 7: 17, 8: 18, 9: 18}
COHORT_BITS = {1: 13, 2: 13, 3: 13, 4: 13, 5: 14, 6: 16, 7: 17, 8: 18, 9: 18}
# The number of a legion that is in no table. Of the armies with only kings, it has one for all its images.
REPRESENTATIVES = -1

_SQUARE_BITS = np.array([1 << bit_index(square) for square in SQUARES])
_STEPS = np.array(
    [
        (1 << bit, 1 << bit + step)
        for bit in range(BOARD_BITS)
        for step in (SHORT_STEP, LONG_STEP)
        if ALL_SQUARES >> bit & ALL_SQUARES >> bit + step & 1
    ]
)


class Legion(NamedTuple):
    """Number 0 is the furthest advanced of those with these men and kings."""

    men: int
    kings: int
    number: int

    @property
    def size(self) -> int:
        return _legion_size(self)

    @property
    def cohorts(self) -> list["Cohort"]:
        return _cohorts_in(self)


class Cohort(NamedTuple):
    """Those with these men and kings are numbered through their legions."""

    men: int
    kings: int
    number: int

    @property
    def size(self) -> int:
        return _cohort_size(self)

    @property
    def legion(self) -> Legion:
        return Legion(self.men, self.kings, self.number // cohorts_a_legion(self.men, self.kings))

    @property
    def first_army(self) -> int:
        """Where it starts in its legion."""
        return self.number % cohorts_a_legion(self.men, self.kings) * _most_armies(self.men, self.kings)


class Armies(NamedTuple):
    """The squares of each army of a cohort, in the order of their index."""

    pieces: Int64Array
    kings: Int64Array


@cache
def legions_of(men: int, kings: int) -> list[Legion]:
    return [Legion(men, kings, number) for number in range(len(placements_by_legion(men, kings)))]


@cache
def cohorts_of(men: int, kings: int) -> list[Cohort]:
    return [cohort for legion in legions_of(men, kings) for cohort in legion.cohorts]


@cache
def cohorts_a_legion(men: int, kings: int) -> int:
    return -(-king_sets(men, kings) // _most_armies(men, kings))


@cache
def placements_by_legion(men: int, kings: int) -> list[Int64Array]:
    """The ranks of the placements of the men in each legion, in rising order."""
    numbers = _legion_numbers(men, kings)
    return np.split(np.argsort(numbers, kind="stable"), np.bincount(numbers).cumsum()[:-1])


def armies_of(cohort: Cohort) -> Armies:
    legion, order = cohort.legion, _SQUARE_BITS[np.array(KING_SQUARES) - 1]
    men = placements(legion)
    ranks = cohort.first_army + np.arange(cohort.size // len(men))
    if legion.number == REPRESENTATIVES:
        ranks = mirror_images(cohort.kings)[0, ranks].astype(np.int64)
    free = np.broadcast_to(order, (len(men), BOARD_SQUARES))[men[:, None] & order == 0]
    kings = _subsets(free.reshape(len(men), -1), cohort.kings, ranks)
    return Armies((kings | men[:, None]).reshape(-1), kings.reshape(-1))


@cache
def after_a_step(legion: Legion) -> list[Legion]:
    """The other legions that a man's step leads to."""
    men, kings, _ = legion
    if not men:
        return []
    sets, (starts, ends) = placements(legion)[:, None], _STEPS.T
    moved = (sets ^ starts ^ ends)[sets & (starts | ends) == starts]
    crowned = moved & BLACK_CROWNS != 0
    found = _holding(moved[~crowned], men, kings)
    found |= _holding(moved[crowned] & ~BLACK_CROWNS, men - 1, kings + 1)
    return sorted(found - {legion})


def _most_armies(men: int, kings: int) -> int:
    return 1 << COHORT_BITS[men + kings]


@cache
def _legion_size(legion: Legion) -> int:
    if legion.number == REPRESENTATIVES:
        return representatives(legion.kings)
    return len(placements(legion)) * king_sets(legion.men, legion.kings)


@cache
def _cohort_size(cohort: Cohort) -> int:
    return min(cohort.legion.size - cohort.first_army, _most_armies(cohort.men, cohort.kings))


@cache
def _cohorts_in(legion: Legion) -> list[Cohort]:
    men, kings, number = legion
    first, count = number * cohorts_a_legion(men, kings), -(-legion.size // _most_armies(men, kings))
    return [Cohort(men, kings, first + each) for each in range(count)]


@cache
def _legion_numbers(men: int, kings: int) -> Int64Array:
    """The legion of each placement of the men, in the order of their rank."""
    most = max((1 << LEGION_BITS[men + kings]) // king_sets(men, kings), 1)
    sets = _all_placements(men)
    rows = _SQUARE_BITS.reshape(-1, ROW_SQUARES).sum(axis=1)
    advances = sum(number * np.bitwise_count(sets & row) for number, row in enumerate(rows))
    numbers, last, room = np.empty(len(sets), np.int64), -1, 0
    for advance in np.unique(advances)[::-1]:
        (level,) = np.nonzero(advances == advance)
        if len(level) <= room:
            numbers[level], room = last, room - len(level)
        else:
            # A level that is cut up shares no legion with another, so its legions can be solved at once.
            cuts = -(-len(level) // most)
            numbers[level] = last + 1 + np.arange(len(level)) * cuts // len(level)
            last, room = last + cuts, max(most - len(level), 0)
    return numbers


def placements(legion: Legion) -> Int64Array:
    """The squares of the men, in rising order."""
    return _all_placements(legion.men)[placements_by_legion(legion.men, legion.kings)[legion.number]]


def _holding(sets: Int64Array, men: int, kings: int) -> set[Legion]:
    numbers = _legion_numbers(men, kings)[np.searchsorted(_all_placements(men), sets)]
    return {Legion(men, kings, number) for number in np.unique(numbers).tolist()}


@cache
def _all_placements(men: int) -> Int64Array:
    return _subsets(_SQUARE_BITS[None, :MAN_SQUARES], men, np.arange(comb(MAN_SQUARES, men))).reshape(-1)


def _subsets(bits: Int64Array, count: int, ranks: Int64Array) -> Int64Array:
    """For each row of single bits, the choices of `count` of them that have these ranks."""
    sets = np.zeros((len(bits), len(ranks)), np.int64)
    for places in members(ranks, count):
        sets |= bits[:, places]
    return sets
