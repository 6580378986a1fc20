"""Choosing among the root moves where the tables cover them."""

from collections.abc import Sequence
from dataclasses import dataclass

from .analysis import Line
from .board import Board
from .move import Move
from .score import Score
from .tables import EndgameTables, Result, Value

_ORDER = [Result.WIN, Result.DRAW, Result.LOSS]


@dataclass(frozen=True, slots=True)
class Advice:
    """Either `lines`, which settle the matter, or no lines and the `moves` that are worth a search."""

    moves: Sequence[Move]
    lines: tuple[Line, ...] = ()
    table_hits: int = 0


def consult(board: Board, tables: EndgameTables, moves: Sequence[Move], count: int) -> Advice:
    """Rank `moves` by the tables, for a search that wants the best `count` lines."""
    board = board.copy()
    values = _move_values(board, tables, moves)
    if values is None:
        return Advice(moves)
    ranked = sorted(moves, key=lambda move: _preference(board, tables, move, values[move]))
    if any(values[move].plies is None and values[move].result is not Result.DRAW for move in ranked[:count]):
        least = values[ranked[:count][-1]].result
        kept = [move for move in ranked if _ORDER.index(values[move].result) <= _ORDER.index(least)]
        return Advice(kept, table_hits=len(moves))
    lines = tuple(_line(board, tables, move, values[move]) for move in ranked[:count])
    return Advice(moves, lines, len(moves))


def _move_values(board: Board, tables: EndgameTables, moves: Sequence[Move]) -> dict[Move, Value] | None:
    """What each move is worth to the mover, counting the move itself; None unless all are covered."""
    values = {}
    for move in moves:
        board.push(move)
        reply = tables.lookup(board)
        board.pop()
        if reply is None:
            return None
        values[move] = Value(reply.result.opposite, None if reply.plies is None else reply.plies + 1)
    return values


def _preference(board: Board, tables: EndgameTables, move: Move, value: Value) -> tuple[int, float]:
    """The fastest win, the longest defence, or the draw that leaves the most ways to go wrong."""
    if value.result is Result.DRAW:
        board.push(move)
        replies = list((_move_values(board, tables, board.legal_moves) or {}).values())
        board.pop()
        return 1, -sum(reply.result is Result.LOSS for reply in replies) / max(len(replies), 1)
    plies = value.plies or 0
    return (0, plies) if value.result is Result.WIN else (2, -plies)


def _line(board: Board, tables: EndgameTables, move: Move, value: Value) -> Line:
    if value.plies is None:
        return Line(Score(0, board.turn), (move,))
    return Line(Score.ending_in(value.plies, board.turn, won=value.result is Result.WIN), (move,))
