"""The lists from which captures are found, without generating the moves of any position.

A capture's route says whether a king makes it, where it starts and where it ends. Any army that has a piece
to take a route meets any army that offers its pieces along it, so two short lists give all such positions.

A jumping piece can only ever land on one set of eight squares. Entries describe that set in eight bits: the
jumper's by where its army stands, and the victim's by where that army must and must not stand.
"""

import numpy as np

from ....engine.rules.bitboard import LONG_STEP, SHORT_STEP, STEPS, flip
from ....engine.rules.squares import ALL_SQUARES, SQUARES, bit_index, row_and_column
from ....engine.runtime.intrinsics import trailing_zeros
from ....engine.runtime.jit import Int64Array, inline, kernel
from ...indexing.army_index import find_army, renumber, renumbering
from ...indexing.cohorts import Armies
from .routes import (
    SPARE_SHIFT,
    Int32Array,
    Routes,
    add_entry,
    find_moved_army,
    find_routes,
)

_LANDINGS = 8
_ALL_LANDINGS = (1 << _LANDINGS) - 1
# Beside a chain's landing squares: it has only gone forwards, so a man could make it.
_FORWARDS = 1 << _LANDINGS
_MOST_CHAINS = 64


def _landing_number(square: int) -> int:
    """Eight times the number of the square's set, plus its place there."""
    row, column = row_and_column(square)
    return _LANDINGS * (2 * (row % 2) + (row // 2 + column // 2) % 2) + 2 * (row // 2) + column // 4


def _ends(start: int, is_king: bool, multiple: bool) -> int:
    found = 0
    for end in SQUARES:
        if _landing_number(end) // _LANDINGS == _landing_number(start) // _LANDINGS:
            (row, column), (end_row, end_column) = row_and_column(start), row_and_column(end)
            ahead, aside = end_row - row, abs(end_column - column)
            if (multiple or abs(ahead) == aside == 2) and (is_king or ahead >= max(aside, 1)):
                found |= 1 << bit_index(end)
    return found


_BITS = [bit_index(square) for square in SQUARES]
_LANDING_ORDER = renumbering([_landing_number(square) for square in SQUARES])
_LANDING_NUMBERS = np.zeros(64, np.int64)
_LANDING_NUMBERS[_BITS] = [_landing_number(square) for square in SQUARES]
_ENDS = np.zeros((2, 2, 64), np.int64)
_ENDS[:, :, _BITS] = [
    [[_ends(start, is_king, multiple) for start in SQUARES] for is_king in (False, True)]
    for multiple in (False, True)
]


def find_jumps(armies: Armies, multiple: bool) -> Routes:
    """Where each army's pieces could jump to, by one jump or by `multiple` ones."""
    return find_routes(armies, _list_jumps, int(multiple))


def find_victims(armies: Armies) -> Routes:
    """The chains of jumps that each army lies open to. Their routes are seen from the jumper's end."""
    return find_routes(armies, _list_victims, np.empty((_MOST_CHAINS, 4), np.int64))


@inline
def is_unconditional(victim: int) -> bool:
    """Whether every army that can take the route makes this capture."""
    return victim >> SPARE_SHIFT == 0


@inline
def makes_capture(jump: int, victim: int) -> bool:
    return (jump & victim) >> SPARE_SHIFT & _ALL_LANDINGS == victim >> SPARE_SHIFT + _LANDINGS


@inline
def _route(is_king: int, start: int, end: int) -> int:
    route: int = is_king << 8 | _LANDING_NUMBERS[start & 63] << 3 | _LANDING_NUMBERS[end & 63] & 7
    return route


@inline
def _landing_bit(bit: int) -> int:
    landing: int = 1 << (_LANDING_NUMBERS[bit & 63] & 7)
    return landing


@kernel
def _list_jumps(
    pieces: Int64Array, kings: Int64Array, index: int, keys: Int32Array, entries: Int64Array, multiple: int
) -> int:
    count = 0
    for army in range(len(pieces)):
        own, crowned = pieces[army], kings[army]
        landings, starts = renumber(_LANDING_ORDER, own), own
        while starts:
            start = trailing_zeros(starts)
            is_king = crowned >> start & 1
            occupied = landings >> (_LANDING_NUMBERS[start] & -_LANDINGS) & _ALL_LANDINGS
            ends = _ENDS[multiple, is_king, start] & ~(own ^ 1 << start)
            while ends:
                end = trailing_zeros(ends)
                after = find_moved_army(index, own, crowned, start, end)
                count = add_entry(keys, entries, count, _route(is_king, start, end), army, after, occupied)
                ends &= ends - 1
            starts &= starts - 1
    return count


@kernel
def _list_victims(
    pieces: Int64Array,
    kings: Int64Array,
    index: int,
    keys: Int32Array,
    entries: Int64Array,
    chains: Int64Array,
) -> int:
    """A chain that could go on is listed too: it ends there if the jumper's own pieces block every way."""
    count = 0
    for army in range(len(pieces)):
        own, crowned, victims = pieces[army], kings[army], flip(pieces[army])
        waiting = _first_jumps(chains, victims)
        while waiting:
            waiting -= 1
            chain = chains[waiting]
            start, here, taken, landed = chain[0], chain[1], chain[2], chain[3]
            waiting, onwards, forwards = _next_jumps(chains, waiting, victims, start, here, taken, landed)
            left = own ^ flip(taken)
            after = find_army(index, left & ~crowned, left & crowned)
            passed = landed & _ALL_LANDINGS & ~_landing_bit(start) & ~_landing_bit(here)
            for is_king in range(0 if landed & _FORWARDS else 1, 2):
                blocked = onwards if is_king else forwards
                if not blocked & (passed | _landing_bit(start)):
                    guard = passed | blocked | blocked << _LANDINGS
                    count = add_entry(keys, entries, count, _route(is_king, start, here), army, after, guard)
    return count


@inline
def _first_jumps(chains: Int64Array, victims: int) -> int:
    free, waiting = ALL_SQUARES & ~victims, 0
    for step in (SHORT_STEP, LONG_STEP):
        jumped = victims & free << step & free >> step
        while jumped:
            bit = trailing_zeros(jumped)
            _put(chains[waiting], bit - step, bit + step, 1 << bit, _landing_bit(bit + step) | _FORWARDS)
            _put(chains[waiting + 1], bit + step, bit - step, 1 << bit, _landing_bit(bit - step))
            waiting += 2
            jumped &= jumped - 1
    return waiting


@inline
def _next_jumps(
    chains: Int64Array, waiting: int, victims: int, start: int, here: int, taken: int, landed: int
) -> tuple[int, int, int]:
    """Add each longer chain. Return the new count, all their landings, and those that lie forwards."""
    onwards = forwards = 0
    for step in STEPS:
        end = here + 2 * step
        if (victims ^ taken) >> (here + step & 63) & (ALL_SQUARES & ~victims) >> (end & 63) & 1:
            onwards |= _landing_bit(end)
            forwards |= _landing_bit(end) * (step > 0)
            further = (landed if step > 0 else landed & ~_FORWARDS) | _landing_bit(end)
            _put(chains[waiting], start, end, taken | 1 << here + step, further)
            waiting += 1
    return waiting, onwards, forwards


@inline
def _put(chain: Int64Array, start: int, here: int, taken: int, landed: int) -> None:
    chain[0], chain[1], chain[2], chain[3] = start, here, taken, landed
