"""The lines of a position in words and as JSON, whether they are ours or another engine's."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from ....engine.analysis import Analysis, Line
from ....engine.rules.move import Move
from ....engine.rules.outcome import Result
from ....engine.rules.variant import Variant
from ....engine.score import DECISIVE, Chances, Score, with_distance
from ... import analysis
from ..common import line_text

if TYPE_CHECKING:
    from ....engine.board import Board
    from ....engine.endgame.tables import EndgameTables
    from ....protocol.client import Report
    from ...match import Answer

SHOWN_PLIES = 12
_CERTAIN = {
    Result.WIN: Chances(1000, 0, 0),
    Result.DRAW: Chances(0, 1000, 0),
    Result.LOSS: Chances(0, 0, 1000),
}


def fields(board: Board, found: Analysis | Answer, tables: EndgameTables) -> dict[str, object]:
    pieces = len(board.pieces())
    return {
        "fen": board.fen(),
        "bestmove": found.best_move and str(found.best_move),
        "result": _position_result(found),
        "depth": found.depth,
        "lines": [
            _line_fields(line, _result(board, line, tables), pieces, board.variant) for line in found.lines
        ],
        "nodes": found.nodes,
        "seconds": found.seconds,
    }


def text(board: Board, found: Analysis | Answer, tables: EndgameTables | None = None) -> str:
    """The `tables` judge another engine's moves, which may take too long for a search in progress."""
    lines: Sequence[Line | Report] = found.lines
    values = [_value(board, line, tables) for line in lines]
    width = max(map(len, values))
    rows = [f"  {value:>{width}}  {_start_of(line.moves)}" for value, line in zip(values, lines, strict=True)]
    effort = (
        f"{found.seconds:.2f} s"
        if found.nodes is None
        else f"{found.nodes:,} positions in {found.seconds:.2f} s"
    )
    if result := _position_result(found):
        rows.append(f"Proved: a {result} for {board.turn}.")
    return "\n".join([effort if found.depth is None else f"Depth {found.depth}: {effort}", *rows])


def _position_result(found: Analysis | Answer) -> Result | None:
    return found.result if isinstance(found, analysis.Findings) else None


def _result(board: Board, line: Line | Report, tables: EndgameTables | None) -> Result | None:
    """Another engine's word proves nothing."""
    if isinstance(line, Line):
        return line.result
    from ....engine.endgame.verdict import move_verdict

    verdict = move_verdict(board, line.moves[0], tables)
    return None if verdict is None else verdict.result


def _line_fields(
    line: Line | Report, result: Result | None, pieces: int, variant: Variant
) -> dict[str, object]:
    score = line.score
    unproved = score and Score(max(-DECISIVE, min(score.cp, DECISIVE)), score.color)
    return {
        "moves": [str(move) for move in line.moves],
        "cp": score and score.cp,
        "plies": score and score.plies,
        "result": result,
        "proved": result is not None,
        "wdl": _CERTAIN[result] if result else unproved and unproved.chances(pieces, variant),
    }


def _value(board: Board, line: Line | Report, tables: EndgameTables | None) -> str:
    result = _result(board, line, tables)
    if not isinstance(line, Line):
        return f"{line.score or 'no score'}" + (f" (a proved {result})" if result else "")
    if result:
        return f"{with_distance(result, line.score.plies)} (exact)"
    return f"{line.score}  {line.chances(len(board.pieces()), board.variant)}"


def _start_of(moves: Sequence[Move]) -> str:
    return line_text(moves[:SHOWN_PLIES]) + " ..." * (len(moves) > SHOWN_PLIES)
