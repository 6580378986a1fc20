"""How often each step has been good: in reply to the last move, and among the pieces that stand around it.

Whether a step is good depends most on its neighbours. So one count is chosen by the squares that touch the
step, and one by all those within two steps of where it lands. A step's history is the sum of the three.
"""

import numpy as np

from ..rules.movegen import destination, origin
from ..rules.squares import ALL_SQUARES, BOARD_BITS
from ..runtime.intrinsics import natural, shift_right
from ..runtime.jit import Int64Array, Record, inline
from .state import NEIGHBOURHOOD_BITS, STEP_SLOTS

CAPTURE_SLOT = STEP_SLOTS - 1
HISTORY_LIMIT = 1 << 13
BONUS_A_PLY = 240

_CLOSE, _WIDE = range(2)
_OWN_MIXER, _OTHER_MIXER = 0x2545F4914F6CDD1D, 0x5851F42D4C957F2D


def _with_neighbours(squares: int) -> int:
    return (squares | squares << 4 | squares << 5 | squares >> 4 | squares >> 5) & ALL_SQUARES


def _neighbourhoods() -> Int64Array:
    squares = np.zeros((2, STEP_SLOTS), np.int64)
    for start in range(BOARD_BITS):
        for end in {start - 5, start - 4, start + 4, start + 5} & set(range(BOARD_BITS)):
            slot = 4 * (start + end) + 2 * (end > start)
            squares[_CLOSE, slot : slot + 2] = _with_neighbours(1 << start | 1 << end)
            squares[_WIDE, slot : slot + 2] = _with_neighbours(_with_neighbours(1 << end))
    return squares


_NEIGHBOURHOODS = _neighbourhoods()


@inline
def step_slot(move: int, side: int) -> int:
    # The sum of the two bits names the diagonal between them.
    start, end = origin(move), destination(move)
    return natural(4 * (start + end) + 2 * (end > start) + side)


@inline
def _arrangement(reach: int, step: int, own: int, other: int) -> int:
    squares = _NEIGHBOURHOODS[reach, step]
    key = ((own & squares) + (step << 36)) * _OWN_MIXER + (other & squares) * _OTHER_MIXER
    return shift_right(key, 64 - NEIGHBOURHOOD_BITS)


@inline
def step_history(state: Record, step: int, own: int, other: int, ply: int) -> int:
    return int(
        state.reply_history[natural(state.played[ply + 1]), step]
        + state.neighbourhood_history[_CLOSE, _arrangement(_CLOSE, step, own, other)]
        + state.neighbourhood_history[_WIDE, _arrangement(_WIDE, step, own, other)]
    )


@inline
def bonus_for(depth: int) -> int:
    return min(BONUS_A_PLY * depth, HISTORY_LIMIT // 4)


@inline
def learn(state: Record, step: int, own: int, other: int, ply: int, change: int) -> None:
    last, table = natural(state.played[ply + 1]), state.neighbourhood_history
    close, wide = _arrangement(_CLOSE, step, own, other), _arrangement(_WIDE, step, own, other)
    state.reply_history[last, step] = _nudged(state.reply_history[last, step], change)
    table[_CLOSE, close] = _nudged(table[_CLOSE, close], change)
    table[_WIDE, wide] = _nudged(table[_WIDE, wide], 2 * change)  # met more rarely, so it learns faster


@inline
def reward_last_move(state: Record, depth: int, ply: int) -> None:
    """Nothing answers the move that led here."""
    before, last = natural(state.played[ply]), natural(state.played[ply + 1])
    state.reply_history[before, last] = _nudged(state.reply_history[before, last], bonus_for(depth) // 2)


@inline
def _nudged(history: int, change: int) -> int:
    """The nearer a count is to its limit the less it grows, so old lessons fade."""
    return history + change - history * abs(change) // HISTORY_LIMIT
