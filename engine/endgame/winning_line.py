"""A won ending played out for a reader, also where the tables have no distances."""

import math
from collections.abc import Iterator

from ..board import Board, board_at, position_of
from ..rules.draws import DrawRules
from ..rules.legal import after, legal_moves
from ..rules.move import Move
from ..rules.outcome import Result
from ..rules.position import Position
from .conversion import Conversion
from .root_moves import perfect_play
from .tables import EndgameTables

# Under the first only a capture is progress, which makes the more telling line. The second finds one sooner.
_KINDS_OF_PROGRESS = DrawRules.FIFTY_MOVE, DrawRules.ACF


def winning_line(board: Board, tables: EndgameTables) -> Iterator[Move]:
    """Perfect play where there are distances, and until then the quickest progress that can be forced.

    It ignores the draw rules, stops where no progress is found, and is empty unless the tables give a winner.
    """
    board = board_at(position_of(board), DrawRules.NONE, board.variant)
    while (value := tables.lookup(board)) and value.result is not Result.DRAW and value.plies is None:
        winner = board.turn if value.result is Result.WIN else board.turn.opponent
        if not (way := _way_to_progress(position_of(board), tables, winner)):
            return
        for later in way:
            position = position_of(board)
            moves = legal_moves(position).items()
            yield board.push(next(move for move, code in moves if after(position, code) == later))
    if value and value.plies:
        yield from perfect_play(board, tables)


def _way_to_progress(start: Position, tables: EndgameTables, winner: int) -> list[Position]:
    for rules in _KINDS_OF_PROGRESS:
        graph = Conversion(tables, [start], (), winner, rules, math.inf)
        if any(progress.plies is not None for (progress,) in graph.grow(lambda _: True)):
            return graph.main_line()
    return []
