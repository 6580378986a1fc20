"""Positions and analysis as the page gets them: all that it needs to draw, so that it needs no rules."""

from typing import Any

from ...engine import Analysis, Board, Chances, Color, Move, Outcome, Score, Termination
from ...engine.rules.squares import SQUARES

Json = dict[str, Any]


def color_name(color: Color | None) -> str | None:
    return None if color is None else color.name.lower()


def color_named(name: str | None) -> Color | None:
    return None if name is None else Color[name.upper()]


def move_view(move: Move) -> Json:
    return {"text": str(move), "path": move.path, "captures": move.captures}


def position_view(board: Board) -> Json:
    """`squares` has a letter for each square in turn, or a dot. `move` is the one that led here."""
    played = board.move_stack
    return {
        "fen": board.fen(),
        "turn": color_name(board.turn),
        "squares": "".join(str(board.piece_at(square) or ".") for square in SQUARES),
        "move": move_view(played[-1]) if played else None,
    }


def turn_view(board: Board) -> Json:
    """The same with the `legal` moves, and the `ending` if the game is over."""
    outcome = board.outcome()
    return {
        **position_view(board),
        "legal": [move_view(move) for move in board.legal_moves],
        "ending": outcome
        and {"winner": color_name(outcome.winner), "reason": outcome_reason(outcome, board)},
    }


def outcome_reason(outcome: Outcome, board: Board) -> str:
    if outcome.winner is not None:
        return f"{board.turn} has {outcome.termination}"
    if outcome.termination is Termination.REPETITION:
        return "The same position has occurred three times"
    progress = "no capture and no man moved" if board.draw_rules.man_moves_are_progress else "no capture"
    return f"{board.quiet_plies // 2} moves each have passed with {progress}"


def analysis_view(board: Board, analysis: Analysis, *, done: bool) -> Json:
    lines = [
        {
            **score_view(line.score.pov(Color.BLACK)),
            "drawn": line.is_drawn,
            "chances": chances_view(line.chances(len(board.pieces()), board.variant), line.score.color),
            "moves": [move_view(move) for move in line.moves],
        }
        for line in analysis.lines
    ]
    from_tables = done and analysis.depth == 1 and analysis.table_hits > 0
    return {
        "depth": analysis.depth,
        "nps": analysis.nps,
        "lines": lines,
        "from_tables": from_tables,
        "done": done,
    }


def chances_view(chances: Chances, color: Color) -> Json:
    """By the winner, in thousandths. They are given for `color`."""
    return {color.name.lower(): chances.win, "draw": chances.draw, color.opponent.name.lower(): chances.loss}


def score_view(score: Score) -> Json:
    """Black's score. A win that is not proved under the draw rules has no `winner`, only a `likely` one."""
    ahead = color_name(Color.BLACK if score.cp > 0 else Color.WHITE) if score.is_decisive else None
    return {"cp": score.cp, "winner" if score.is_proved else "likely": ahead, "plies": score.plies}
