"""Boards, clocks and histories in the form that CheckerBoard's two functions take them."""

import math
from collections.abc import Sequence

from ...engine.board import Board, position_of, repeatable_positions
from ...engine.errors import FenError
from ...engine.notation.fen import format_fen
from ...engine.rules.legal import successors
from ...engine.rules.move import Move
from ...engine.rules.pieces import Color
from ...engine.rules.position import Position
from ...engine.rules.squares import squares_in

COLORS = {Color.BLACK: 2, Color.WHITE: 1}
MAN, KING = 4, 8
MAX_COMMAND_LENGTH = 255

# The bits of `info`.
NEW_GAME = 1
EXACT_TIME = 2
CLOCK_IN_MILLISECONDS = 1 << 2
MAX_CLOCK_UNITS = 0xFFFF
_SECONDS_IN_CLOCK_UNIT = (None, 0.001, 0.01, 0.1)

CELL_OF_SQUARE = {n + 1: 8 * (2 * (3 - n % 4) + n // 4 % 2) + n // 4 for n in range(32)}
"""Where each square lies in `int board[8][8]`, taken as 64 cells in a row."""


def cells_of(position: Position) -> list[int]:
    cells = [0] * 64
    for color, code in COLORS.items():
        pieces = position.pieces(color)
        for kind, squares in ((MAN, pieces & ~position.kings), (KING, pieces & position.kings)):
            for square in squares_in(squares):
                cells[CELL_OF_SQUARE[square]] = code | kind
    return cells


def fen_of(cells: Sequence[int], color: int) -> str:
    """The position that `getmove` was given."""
    sides = {code: side.name[0] for side, code in COLORS.items()}
    if color not in sides:
        raise FenError(f"{color} is not the number of a side")
    listed: dict[int, list[str]] = {code: [] for code in sides}
    for square, cell in CELL_OF_SQUARE.items():
        side, kind = cells[cell] & 3, cells[cell] & ~3
        if side in sides and kind in (MAN, KING):
            listed[side].append(f"K{square}" if kind == KING else str(square))
        elif cells[cell]:
            raise FenError(f"{cells[cell]} on square {square} is not the number of a piece")
    return ":".join([sides[color], *(sides[code] + ",".join(listed[code]) for code in sides)])


def move_leading_to(board: Board, cells: Sequence[int]) -> Move | None:
    """An engine answers with the next position. This is the legal move that leads there, if one does."""
    for move, later in successors(position_of(board)).items():
        if move.from_square == move.to_square or not cells[CELL_OF_SQUARE[move.from_square]]:
            expected = cells_of(later)
            if all(expected[cell] == cells[cell] for cell in CELL_OF_SQUARE.values()):
                return move
    return None


def pack_clock(clock: float, increment: float) -> tuple[int, int]:
    """The bits of `info` and the `moreinfo` that describe a Fischer clock, or zeros for one past 65 seconds.

    The interface has coarser units for long clocks, but Cake takes their bit as an order to score every move.
    """
    left, added = max(1, int(clock * 1000)), int(increment * 1000)
    if max(left, added) > MAX_CLOCK_UNITS:
        return 0, 0
    return CLOCK_IN_MILLISECONDS, left << 16 | added


def unpack_clock(info: int, moreinfo: int) -> tuple[float, float] | None:
    """The seconds left and the increment, if there is a Fischer clock."""
    unit = _SECONDS_IN_CLOCK_UNIT[info // CLOCK_IN_MILLISECONDS & 3]
    if unit is None:
        return None
    return (moreinfo >> 16 & MAX_CLOCK_UNITS) * unit, (moreinfo & MAX_CLOCK_UNITS) * unit


def history_command(board: Board) -> str:
    """The king moves since the last irreversible one: as many of the latest as an engine's buffer holds."""
    positions, moves = repeatable_positions(board), board.move_stack
    count = min(len(positions) - 1, MAX_COMMAND_LENGTH // len(" 1-5"))
    while True:
        latest = map(str, moves[len(moves) - count :])
        command = " ".join(["set gamehist", format_fen(positions[-1 - count]), *latest])
        excess = len(command) - MAX_COMMAND_LENGTH
        if excess <= 0:
            return command
        count -= math.ceil(excess / len(" 10-14"))
