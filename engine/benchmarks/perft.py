"""Counting the move tree, which checks and times the move generator."""

from collections.abc import Iterator

import numpy as np
from numba import int64

from ..arguments import require, whole_number
from ..board import Board, position_of
from ..errors import SettingError
from ..limits import MAX_DEPTH
from ..rules.legal import successors
from ..rules.movegen import MAX_MOVES, can_capture, count_steps, generate_captures, generate_moves, play
from ..rules.position import Position
from ..runtime.intrinsics import pointer
from ..runtime.jit import Int64Array, inline, typed_kernel

# Deeper trees are split in Python, so that a stop is heard within a fraction of a second.
COMPILED_DEPTH = 7


@inline
def _count_moves(own: int, other: int, kings: int, side: int, moves: Int64Array, start: int) -> int:
    if can_capture(own, other, kings, side):
        return generate_captures(own, other, kings, side, moves, start) - start
    return count_steps(own, other, kings, side)


@typed_kernel(int64(int64, int64, int64, int64, int64, int64))
def _count_leaves(own: int, other: int, kings: int, side: int, depth: int, buffer: int) -> int:
    moves = pointer(buffer, np.int64)
    count = generate_moves(own, other, kings, side, moves, 0)
    if depth == 1:
        return count
    leaves = 0
    for index in range(count):
        next_own, next_other, next_kings = play(own, other, kings, moves[index])
        if depth == 2:
            leaves += _count_moves(next_own, next_other, next_kings, side ^ 1, moves, count)
        else:
            leaves += _count_leaves(next_own, next_other, next_kings, side ^ 1, depth - 1, buffer + 8 * count)
    return leaves


def perft(board: Board, depth: int) -> int:
    """The number of lines of exactly `depth` plies. Each capture path counts, and draw rules do not."""
    return sum(partial_counts(board, depth))


def partial_counts(board: Board, depth: int) -> Iterator[int]:
    """Numbers that add up to `perft`, each quick to count, so that the caller can give up between them."""
    require("board", board, Board)
    depth = whole_number("the perft depth", depth)
    if not 0 <= depth <= MAX_DEPTH:
        raise SettingError(f"the perft depth must be from 0 to {MAX_DEPTH}, not {depth}")
    return _split(position_of(board), depth, np.empty(MAX_MOVES * COMPILED_DEPTH, np.int64))


def _split(position: Position, depth: int, buffer: Int64Array) -> Iterator[int]:
    if depth <= COMPILED_DEPTH:
        yield _count_leaves(*position, depth, buffer.ctypes.data) if depth else 1
    else:
        for later in successors(position).values():
            yield from _split(later, depth - 1, buffer)
