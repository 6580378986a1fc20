"""The compiled rules as plain Python calls, on `Position` and `Move`."""

import ctypes
import threading
from collections.abc import Callable
from functools import cached_property

import numpy as np

from ..runtime.intrinsics import pointer, popcount
from ..runtime.jit import Int64Array, inline, kernel, precompile
from .bitboard import LONG_STEP, STEPS
from .move import Move
from .movegen import MAX_MOVES, PATH_SHIFT, captured, destination, generate_moves, origin, play
from .position import Position
from .squares import MAX_PIECES, square_at


class _Scratch(threading.local):
    """Each thread's room for a list of moves. Making an array would take longer than filling it."""

    def __init__(self) -> None:
        codes = (ctypes.c_int64 * MAX_MOVES)()
        self.room = codes, ctypes.addressof(codes)


class _Kernels:
    """Loaded on first use, and then called without choosing a version."""

    @cached_property
    def generate(self) -> Callable[[int, int, int, int, int], int]:
        return precompile(_generate_in_order, 0, 0, 0, 0, 0)

    @cached_property
    def play(self) -> Callable[[int, int, int, int, int], tuple[int, int, int, int]]:
        return precompile(_play, 0, 0, 0, 0, 0)


class _Moves(dict[int, Move]):
    """One `Move` for each compiled form, kept for good, so that it can be known again by its identity."""

    def __missing__(self, code: int) -> Move:
        move = self.setdefault(code, _decode(code))
        _CODES_BY_IDENTITY[id(move)] = code
        return move


_SCRATCH = _Scratch()
_KERNELS = _Kernels()
_CODES_BY_IDENTITY: dict[int, int] = {}
decode_move: Callable[[int], Move] = _Moves().__getitem__
# The compiled form of the decoded move that has this `id`, or else None
code_by_identity: Callable[[int], int | None] = _CODES_BY_IDENTITY.get


def legal_codes(position: Position) -> list[int]:
    """The compiled form of every legal move, in the order of their squares."""
    (own, other, kings, side), (room, address) = position, _SCRATCH.room
    codes: list[int] = room[: _KERNELS.generate(own, other, kings, side, address)]
    return codes


def legal_moves(position: Position) -> dict[Move, int]:
    """Every legal move, in the order of its squares, with its compiled form."""
    return {decode_move(code): code for code in legal_codes(position)}


def after(position: Position, code: int) -> Position:
    own, other, kings, side = position
    # The named tuple's own constructor takes longer than the move.
    return tuple.__new__(Position, _KERNELS.play(own, other, kings, side, code))


def successors(position: Position) -> dict[Move, Position]:
    """Every legal move, with the position that it leads to."""
    return {decode_move(code): after(position, code) for code in legal_codes(position)}


def load_rules() -> None:
    """Compile the calls above now, for a caller whose clock is about to start."""
    _ = _KERNELS.generate, _KERNELS.play


def _decode(code: int) -> Move:
    here = origin(code)
    path, captures = [square_at(here)], []
    for later_jumps in reversed(range(captured(code).bit_count())):
        step = jump_step(code, later_jumps)
        captures.append(square_at(here + step))
        here += 2 * step
        path.append(square_at(here))
    if not captures:
        path.append(square_at(destination(code)))
    return Move(tuple(path), tuple(captures))


@inline
def jump_step(move: int, later_jumps: int) -> int:
    """The direction of one jump of a chain, as the bits from the piece to its victim."""
    return STEPS[move >> PATH_SHIFT + 2 * later_jumps & 3]


@kernel
def _play(own: int, other: int, kings: int, side: int, move: int) -> tuple[int, int, int, int]:
    own, other, kings = play(own, other, kings, move)
    return own, other, kings, side ^ 1


@kernel
def _generate_in_order(own: int, other: int, kings: int, side: int, address: int) -> int:
    moves = pointer(address, np.int64)
    count = generate_moves(own, other, kings, side, moves, 0)
    sort_moves(moves, count)
    return count


@inline
def sort_moves(moves: Int64Array, count: int) -> None:
    """Put a list in the order of `Board.legal_moves`."""
    for end in range(1, count):
        move, place = moves[end], end
        while place and _order(moves[place - 1]) > _order(move):
            moves[place] = moves[place - 1]
            place -= 1
        moves[place] = move


@inline
def _order(move: int) -> int:
    """A number that sorts one position's moves as their paths do."""
    order, jumps = origin(move), popcount(captured(move))
    if jumps == 0:
        return order << 6 | destination(move)
    for later_jumps in range(jumps - 1, -1, -1):
        order = order << 4 | jump_step(move, later_jumps) + LONG_STEP
    return order << 4 * (MAX_PIECES - jumps)
