"""Ending a game early: by the tables, by the engines' scores, or by its length."""

from collections.abc import Sequence
from dataclasses import dataclass

from ...engine.arguments import convert_fields, real_number, require, require_path, whole_number
from ...engine.board import Board
from ...engine.endgame.tables import EndgameTables
from ...engine.errors import SettingError
from ...engine.rules.outcome import Result, Value
from ...engine.rules.pieces import Color
from ...engine.score import Score
from .record import Cause, Ruling

DEFAULT_MAX_PLIES = 2000  # so that a game ends even with no draw rules


@dataclass(frozen=True)
class ScoreRule:
    """Holds once both engines have agreed for `moves` moves each, and the game's move `after` is past."""

    score: int
    moves: int = 3
    after: int = 0

    def __post_init__(self) -> None:
        convert_fields(self, real_number, "score", "after")
        convert_fields(self, whole_number, "moves")
        if self.score < 0 or self.moves < 1 or self.after < 0:
            raise SettingError("an adjudication needs score and after from 0 up, and moves from 1 up")

    def window(self, ply: int, scores: Sequence[Score | None]) -> list[int]:
        """The latest scores as Black sees them, or none if it is too early or an engine gave none."""
        latest = [score.pov(Color.BLACK).cp for score in scores[-2 * self.moves :] if score is not None]
        return latest if len(latest) == 2 * self.moves and ply >= 2 * self.after else []


@dataclass(frozen=True, kw_only=True)
class Adjudication:
    """`resign` gives a win at its score or above, and `draw` a draw at its score or below."""

    tablebase: str | None = None
    """The folder of the tables that end a game once its result under the draw rules is proved."""
    resign: ScoreRule | None = None
    draw: ScoreRule | None = None
    max_plies: int = DEFAULT_MAX_PLIES

    def __post_init__(self) -> None:
        if self.tablebase is not None:
            require_path("tablebase", self.tablebase)
        for name in ("resign", "draw"):
            require(name, getattr(self, name), ScoreRule | None, "a ScoreRule or None")
        convert_fields(self, real_number, "max_plies")

    def adjudicate(
        self, board: Board, scores: Sequence[Score | None], tables: EndgameTables | None, first_ply: int = 0
    ) -> Ruling | None:
        """`first_ply` is what the game's own numbers count before the board's first move."""
        ply = first_ply + len(board.move_stack)
        if tables and (value := _proved_value(board, tables)):
            winner = {Result.WIN: board.turn, Result.LOSS: board.turn.opponent}.get(value.result)
            return _ruling(winner, Cause.TABLEBASE)
        if self.resign and (window := self.resign.window(ply, scores)):
            if min(window) >= max(self.resign.score, 1):
                return _ruling(Color.BLACK, Cause.SCORE)
            if max(window) <= -max(self.resign.score, 1):
                return _ruling(Color.WHITE, Cause.SCORE)
        if (
            self.draw
            and (window := self.draw.window(ply, scores))
            and max(map(abs, window)) <= self.draw.score
        ):
            return _ruling(None, Cause.SCORE)
        return _ruling(None, Cause.LENGTH) if len(board.move_stack) >= self.max_plies else None


def _proved_value(board: Board, tables: EndgameTables) -> Value | None:
    from ...engine.endgame.verdict import PLAY_PROBES, Arbiter  # compiles what most matches do not need

    return Arbiter(tables, PLAY_PROBES).verdict(board)


def _ruling(winner: Color | None, cause: Cause) -> Ruling:
    return Ruling(winner, cause, f"{'Drawn' if winner is None else f'{winner} wins'}: {cause}")
