"""Revising the review of a move by what the solver proves, which may bear it out or overturn it."""

from __future__ import annotations

from dataclasses import replace
from typing import NamedTuple

from ...engine.analysis import Line
from ...engine.board import Board, position_of
from ...engine.rules.move import Move
from ...engine.rules.outcome import Result
from .lines.proving import line_with
from .review import Judgement, Review, is_better


class Proved(NamedTuple):
    """A side's worst and best possible results under the draw rules. The `line` secures the first."""

    least: Result
    most: Result
    line: tuple[Move, ...] = ()
    missing_table: str | None = None

    @property
    def result(self) -> Result | None:
        return self.least if self.least is self.most else None

    @property
    def opposite(self) -> Proved:
        return Proved(self.most.opposite, self.least.opposite, (), self.missing_table)

    def nearest(self, result: Result) -> Result:
        return sorted([self.least, result, self.most], key=lambda each: each.sign)[1]


def revised(review: Review, board: Board, before: Proved, after: Proved) -> Review:
    """`before` is of the board, and `after` of the move. Both are for the side that plays it."""
    assert review.result and review.best_result
    if before.line[:1] == (review.move,):
        after = after._replace(least=after.nearest(before.least))
    result, best_result = after.nearest(review.result), before.nearest(review.best_result)
    played, best = _as_proved(Line(review.score, (review.move,)), after.result), review.best
    if is_better(before.least, result) and before.line and before.line[0] != best.moves[0]:
        best = Line(best.score, before.line)
    judgement, throws_away = review.judgement, None
    if is_better(before.least, after.most):
        judgement, result, throws_away = Judgement.BLUNDER, after.most, before.least
        best = _as_proved(best, before.result)
    elif is_better(best_result, result) and best.moves[0] != review.move:
        judgement = judgement if review.result is not review.best_result else Judgement.MISTAKE
    elif before.result is Result.LOSS:
        judgement, result, best = None, Result.LOSS, _as_proved(best, Result.LOSS)
    elif (result, best_result) != (review.result, review.best_result):  # the move is as good as any
        judgement, best_result, best = None, result, played
    pieces = position_of(board).piece_count
    return Review(
        review.move,
        played.score,
        best,
        judgement,
        throws_away,
        result,
        best_result,
        played.chances(pieces, board.variant) if after.result else review.chances,
        review.best_chances if best == review.best else best.chances(pieces, board.variant),
        proved=after.result is not None,
        missing_table=after.missing_table,
    )


def _as_proved(line: Line, result: Result | None) -> Line:
    """A drawn line keeps its score, which says how hard the draw is."""
    if result is None or line.result is result:
        return line
    if result is Result.DRAW and not line.score.is_decisive:
        return replace(line, is_drawn=True)
    return line_with(result, line.moves, line.score.color)
