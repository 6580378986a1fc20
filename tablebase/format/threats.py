"""Which cells of a patch of results are stored, and which of those are under threat, a row at a time.

A set of a row's cells is a word with a bit for each column. The board is seen from the end of the mover,
whose armies are the columns.
"""

import numpy as np

from ...engine.rules.bitboard import LONG_STEP, SHORT_STEP, flip
from ...engine.rules.squares import ALL_SQUARES, BOARD_BITS
from ...engine.runtime.intrinsics import pointer, shift_right, trailing_zeros
from ...engine.runtime.jit import Int64Array, inline, subroutine

SIDE_BITS = 6
SIDE = 1 << SIDE_BITS
# The words of a row: where the mover has no capture and the other side would have none, some, or several
CALM, THREATENED, FORKED = range(3)

# A strip's words say which columns have a piece on each bit, which a king, and which an army at all.
_MARGIN = 2 * LONG_STEP
_PIECE, _KING, _ARMY = _MARGIN, BOARD_BITS + 2 * _MARGIN, 2 * BOARD_BITS + 3 * _MARGIN
STRIP_WORDS = _ARMY + 1


@subroutine
def fill_strip(strip: int, pieces: Int64Array, kings: Int64Array, first: int, count: int) -> None:
    """Note so many of the mover's armies in the words at the address `strip`."""
    words = pointer(strip, np.int64)
    for word in range(_ARMY):
        words[word] = 0
    words[_ARMY] = shift_right(-1, SIDE - count)
    for column in range(count):
        squares, crowned = pieces[np.uint64(first + column)], kings[np.uint64(first + column)]
        while squares:
            bit = trailing_zeros(squares)
            words[_PIECE + bit] |= 1 << column
            words[_KING + bit] |= (crowned >> bit & 1) << column
            squares &= squares - 1


@subroutine
def find_threats(
    strip: int, pieces: Int64Array, kings: Int64Array, first: int, count: int, rows: Int64Array
) -> None:
    """Fill a row for each of so many of the other side's armies."""
    for row in range(count):
        army, crowned = flip(pieces[np.uint64(first + row)]), flip(kings[np.uint64(first + row)])
        free, unstored, once, twice = (ALL_SQUARES & ~army) << _MARGIN, 0, 0, 0
        while army:
            bit = trailing_zeros(army)
            here, room, is_king = strip + 8 * bit, free >> bit, -(crowned >> bit & 1)
            unstored |= pointer(here, np.int64)[_PIECE] | _captors(here, room, SHORT_STEP)
            unstored |= _captors(here, room, LONG_STEP)
            once, twice = _add_victims(once, twice, here, room, -SHORT_STEP, -1)
            once, twice = _add_victims(once, twice, here, room, -LONG_STEP, -1)
            once, twice = _add_victims(once, twice, here, room, SHORT_STEP, is_king)
            once, twice = _add_victims(once, twice, here, room, LONG_STEP, is_king)
            army &= army - 1
        stored = pointer(strip, np.int64)[_ARMY] & ~unstored
        rows[row, CALM], rows[row, THREATENED], rows[row, FORKED] = stored & ~once, stored & once, twice


@inline
def _landings(here: int, room: int, offset: int) -> int:
    """The columns in which the square so far from a row's piece is empty."""
    empty: int = -(room >> _MARGIN + offset & 1) & ~pointer(here, np.int64)[_PIECE + offset]
    return empty


@inline
def _captors(here: int, room: int, step: int) -> int:
    """The columns that can take a row's piece along one diagonal."""
    words = pointer(here, np.int64)
    found: int = words[_PIECE - step] & _landings(here, room, step)
    return found | int(words[_KING + step] & _landings(here, room, -step))


@inline
def _add_victims(once: int, twice: int, here: int, room: int, step: int, allowed: int) -> tuple[int, int]:
    victims = allowed & pointer(here, np.int64)[_PIECE + step] & _landings(here, room, 2 * step)
    return once | victims, twice | once & victims
