"""The verdict on a position and on each of its moves, with the count and the history that led there."""

from ....engine import Board, verdict
from ....engine.endgame.verdict import Arbiter
from ....engine.rules.outcome import Result, Value, value_before
from ....tablebase import MissingTableError, Tablebase
from ..views import Json


def table_view(board: Board, tables: Tablebase | None) -> Json:
    """It has no `moves` where the tables do not cover the position, or the game is over."""
    if tables is None or board.outcome():
        return {}
    try:
        bare, bare_moves = tables.probe(board), tables.probe_moves(board)
    except MissingTableError:
        return {}
    arbiter, moves = Arbiter(tables), []
    for move, value in bare_moves:
        later = board.copy()
        later.push(move)
        reply = arbiter.verdict(later)
        moves.append({"move": str(move), **_value_view(reply and value_before(reply), value)})
    moves.sort(key=lambda row: -row["result"].sign * (1 if row["likely"] else 2))
    return {**_value_view(verdict(board, tables), bare), "moves": moves}


def _value_view(found: Value | None, bare: Value) -> Json:
    """Where the verdict is not known, the tables' own result is only `likely`."""
    result = (found or bare).result
    return {
        "result": result,
        "plies": found and found.plies,
        "likely": found is None,
        "cut_short": result is Result.DRAW and bare.result is not Result.DRAW,
    }
