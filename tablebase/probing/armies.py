"""From indexes back to armies, in compiled code. A patch cannot be decoded without its rows' and columns'."""

from functools import cache
from math import comb

import numpy as np

from ...engine.rules.squares import bit_index
from ...engine.runtime.intrinsics import natural, pointer, record_at, shift_right, trailing_zeros
from ...engine.runtime.jit import Int64Array, Record, inline, subroutine
from ..format.threats import SIDE, STRIP_WORDS, fill_strip
from ..indexing.cohorts import cohorts_of, legions_of, placements
from ..indexing.king_sets import KING_SQUARES, king_sets
from ..indexing.materials import BOARD_SQUARES, MAX_TABLE_PIECES

COHORT = np.dtype([(name, np.int64) for name in ("placements", "first_army", "size", "kings", "king_sets")])
# The armies along one side of a patch
LIST = np.dtype(
    [
        *((name, np.int64) for name in ("cohort", "first")),
        *((name, np.int64, SIDE) for name in ("pieces", "kings")),
        ("strip", np.int64, STRIP_WORDS),
    ]
)
LIST_BITS, _LIST_BYTES = 10, LIST.itemsize
_SCATTER = 0x2545F4914F6CDD1D
_KING_BITS = np.array([1 << bit_index(square) for square in KING_SQUARES])
_BINOMIALS = np.array(
    [[comb(place, kings) for place in range(BOARD_SQUARES)] for kings in range(MAX_TABLE_PIECES)]
)


def cohort_addresses(men: int, kings: int) -> Int64Array:
    """Where each cohort of a kind is described, for as long as the program runs."""
    cohorts = _described(men, kings)[0]
    return cohorts.ctypes.data + COHORT.itemsize * np.arange(len(cohorts))


@cache
def _described(men: int, kings: int) -> tuple[np.ndarray, list[Int64Array]]:
    squares, sets = [placements(legion) for legion in legions_of(men, kings)], king_sets(men, kings)
    described = [
        (squares[cohort.legion.number].ctypes.data, cohort.first_army, cohort.size, kings, sets)
        for cohort in cohorts_of(men, kings)
    ]
    return np.array(described, COHORT), squares


@subroutine
def listed_armies(lists: int, cohort: int, index: int, free: Int64Array) -> Record:
    """The `LIST` that has an army of a cohort, from a thread's cache of them."""
    first = index & -SIDE
    slot = shift_right((cohort * _SCATTER + first) * _SCATTER, 64 - LIST_BITS)
    listed = record_at(lists + _LIST_BYTES * slot, LIST)
    if listed.cohort != cohort or listed.first != first:
        listed.cohort, listed.first = cohort, first
        count = _list_armies(cohort, first, listed.pieces, listed.kings, free)
        fill_strip(int(np.int64(listed.strip.ctypes.data)), listed.pieces, listed.kings, 0, count)
    return listed


@inline
def _list_armies(address: int, first: int, pieces: Int64Array, kings: Int64Array, free: Int64Array) -> int:
    """Fill `pieces` and `kings` with a cohort's armies, and return how many there were. `free` is scratch."""
    cohort = record_at(address, COHORT)
    count = min(len(pieces), cohort.size - first)
    placement, rank = divmod(cohort.first_army + first, cohort.king_sets)
    army = 0
    while army < count:
        men, listed = pointer(cohort.placements, np.int64)[placement], 0
        for bit in _KING_BITS[: BOARD_SQUARES if cohort.kings else 0]:
            free[natural(listed)] = bit
            listed += men & bit == 0
        places = _places(rank, cohort.kings)
        for _ in range(min(cohort.king_sets - rank, count - army)):
            crowned, rest = 0, places
            while rest:
                crowned |= free[natural(trailing_zeros(rest))]
                rest &= rest - 1
            pieces[natural(army)], kings[natural(army)] = men | crowned, crowned
            army, places = army + 1, _next_places(places)
        placement, rank = placement + 1, 0
    return int(count)


@inline
def _places(rank: int, kings: int) -> int:
    """The set of so many places that has a rank."""
    places = 0
    for left in range(kings, 0, -1):
        place = -1
        for each in range(BOARD_SQUARES):
            place += _BINOMIALS[left, each] <= rank
        places, rank = places | 1 << place, rank - _BINOMIALS[left, place]
    return places


@inline
def _next_places(places: int) -> int:
    """The set with the next rank, by Gosper's rule."""
    carried = places + (places & -places)
    return carried | (places ^ carried) >> 2 >> trailing_zeros(places | 1 << BOARD_SQUARES)
