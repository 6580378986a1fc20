"""Probing NumPy arrays of positions."""

import numpy as np
from numba import int64
from numpy.typing import ArrayLike, NDArray

from ..engine.errors import FenError
from ..engine.intrinsics import pointer
from ..engine.jit import Int64Array, inline, kernel, typed_kernel
from ..engine.movegen import MAX_MOVES, can_capture, count_steps, generate_captures, play
from ..engine.position import Position
from .materials import MAX_TABLE_PIECES
from .probe import NO_TABLE, UNREADABLE, read_cell
from .runs import DRAW, LOSS, WIN

_BLACK_CROWNS, _WHITE_CROWNS = 0xF << 28, 0xF


def checked_positions(black: ArrayLike, white: ArrayLike, kings: ArrayLike, turn: ArrayLike) -> Int64Array:
    """The four arrays broadcast together and stacked."""
    given = [np.asarray(each) for each in (black, white, kings, turn)]
    if any(each.size and each.dtype.kind not in "iub" for each in given):
        raise FenError("a batch of positions must be arrays of integers")
    try:
        positions = np.array(np.broadcast_arrays(*given), np.int64)
    except ValueError:
        raise FenError(f"the arrays of a batch differ in shape: {[each.shape for each in given]}") from None
    blacks, whites, crowned, turns = positions.reshape(4, -1)
    for wrong, reason in (
        ((blacks | whites | crowned) >> 32, "a set of squares must be from 0 to 2**32 - 1"),
        (turns >> 1, "the turn must be 0 for Black or 1 for White"),
        (blacks & whites, "a square has a piece of each colour"),
        (crowned & ~(blacks | whites), "a king's square has no piece"),
        ((blacks & _BLACK_CROWNS | whites & _WHITE_CROWNS) & ~crowned, "a man is on its crowning row"),
    ):
        if wrong.any():
            raise FenError(f"position {np.flatnonzero(wrong)[0]} of the batch is impossible: {reason}")
    return positions


def probe_all(context: int, positions: Int64Array) -> NDArray[np.int8] | Position:
    """The results, or else the first position that could not be read."""
    results = np.empty(positions.shape[1:], np.int8)
    flat = positions.reshape(4, -1)
    moves = np.empty(MAX_TABLE_PIECES * MAX_MOVES, np.int64)
    done = _probe_all(context, moves.ctypes.data, flat, results.reshape(-1))
    return results if done == results.size else Position(*_position(*flat[:, done].tolist()))


@inline
def _position(black: int, white: int, kings: int, turn: int) -> tuple[int, int, int, int]:
    own, other = (white, black) if turn else (black, white)
    return _add_ghosts(own), _add_ghosts(other), _add_ghosts(kings), turn


@inline
def _add_ghosts(squares: int) -> int:
    return squares & 0xFF | (squares & 0xFF00) << 1 | (squares & 0xFF0000) << 2 | (squares & 0xFF000000) << 3


@typed_kernel(int64(int64, int64, int64, int64, int64, int64))
def _result(context: int, moves: int, own: int, other: int, kings: int, side: int) -> int:
    if not can_capture(own, other, kings, side):
        return read_cell(context, own, other, kings, side) & UNREADABLE
    best = LOSS
    count = generate_captures(own, other, kings, side, pointer(moves, np.int64), 0)
    for number in range(count):
        their, our, crowned = play(own, other, kings, pointer(moves, np.int64)[number])
        reply = _result(context, moves + 8 * count, their, our, crowned, 1 - side) if their else LOSS
        if reply == UNREADABLE:
            return UNREADABLE
        if reply == LOSS:
            return WIN
        best = max(best, WIN - reply)
    return best


@kernel
def _probe_all(context: int, moves: int, positions: Int64Array, results: NDArray[np.int8]) -> int:
    for index in range(len(results)):
        black, white, kings, turn = (
            positions[0, index],
            positions[1, index],
            positions[2, index],
            positions[3, index],
        )
        own, other, kings, side = _position(black, white, kings, turn)
        captures = can_capture(own, other, kings, side)
        if not captures and count_steps(own, other, kings, side) == 0:
            result = LOSS
        elif other == 0:
            result = WIN
        elif captures and read_cell(context, own, other, kings, side) == NO_TABLE:
            result = UNREADABLE
        else:
            result = _result(context, moves, own, other, kings, side)
        if result == UNREADABLE:
            return index
        results[index] = result - DRAW
    return len(results)
