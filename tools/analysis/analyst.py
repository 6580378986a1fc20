"""The questions that a review puts to the engine, the tables and the solver."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

from ...engine import proof
from ...engine.analysis import Line
from ...engine.board import Board, board_after, position_of
from ...engine.book.reader import score_before
from ...engine.endgame.tables import EndgameTables
from ...engine.engine import Engine
from ...engine.limits import Limits
from ...engine.rules.move import Move
from ...engine.rules.outcome import Result, Value
from ...engine.rules.pieces import Color
from ...engine.score import Score
from .lines import corrected, line_by_verdict
from .review import Judgement, Review, is_better

# A side that trails by this much is held to be lost.
LOST = 45
# A win that the game did not bear out needs more, most of all in an ending, where a man may not be enough.
CLEAR_WIN, CLEAR_WIN_IN_AN_ENDING = 80, 200
# Nor is the last position of a game held to be lost for less than this, if it is an ending.
LOST_IN_AN_ENDING = 95
# An ending has at most so many pieces more than the tables. The solver is tried there.
PIECES_BEYOND_TABLES = 4
PROOF_NODES = 1_000_000
PROOF_MEMORY_MB = 128
MOST_LINE_PLIES = 60

_PLIES_A_DOUBLING = 1.5


class Opinion(NamedTuple):
    """A line, and what its first move leads to for the side that plays it."""

    line: Line
    result: Result

    @property
    def cp(self) -> int:
        return self.line.score.cp

    def before(self, move: Move) -> Opinion:
        """The same for the move that led here."""
        score = Score(score_before(self.cp), self.line.score.color.opponent)
        return Opinion(Line(score, (move, *self.line.moves[:MOST_LINE_PLIES])), self.result.opposite)


class Analyst:
    """An `effort` is a multiple of `limits`. `pause` is called before each search."""

    def __init__(
        self, engine: Engine, tables: EndgameTables | None, limits: Limits, pause: Callable[[], None]
    ) -> None:
        self._engine, self._tables, self._limits, self._pause = engine, tables, limits, pause

    def best_of(self, board: Board, moves: Sequence[Move], effort: float = 1) -> Opinion:
        self._pause()
        line = self._engine.search(board, _scaled(self._limits, effort), moves=moves).lines[0]
        later = board_after(board, line.moves[0])
        if board.outcome() or later.outcome():
            line = corrected(line, line_by_verdict(board, line.moves[0], None))
        if line.result:
            return Opinion(line, line.result)
        if reply := self._lookup(later):  # the likely result, where the draw rules may yet have a say
            return Opinion(replace(line, is_drawn=reply.result is Result.DRAW), reply.result.opposite)
        is_won = line.score.cp >= self.clear_win(board)
        return Opinion(line, Result.WIN if is_won else Result.LOSS if line.score.cp <= -LOST else Result.DRAW)

    def with_verdict(self, board: Board, opinion: Opinion) -> Opinion:
        """The same move, after more effort to prove its result than a search can spare."""
        if opinion.line.result:
            return opinion
        self._pause()
        line = corrected(opinion.line, line_by_verdict(board, opinion.line.moves[0], self._tables))
        return Opinion(line, line.result or opinion.result)

    def clear_win(self, board: Board) -> int:
        return CLEAR_WIN_IN_AN_ENDING if self.is_ending(board) else CLEAR_WIN

    def is_ending(self, board: Board) -> bool:
        table_pieces = 0 if self._tables is None else self._tables.pieces
        return position_of(board).piece_count <= table_pieces + PIECES_BEYOND_TABLES

    def covers(self, board: Board) -> bool:
        """Whether the tables or the rules have the result of a position, so that no score is needed."""
        return bool(board.outcome() or self._lookup(board))

    def knows(self, board: Board, move: Move) -> bool:
        return self.covers(board) or self.covers(board_after(board, move))

    def holds_the_draw(self, board: Board, color: Color) -> bool:
        """Whether the solver proves that a side cannot lose."""
        solution = self._solve(board)
        return (solution.at_least if board.turn is color else solution.at_most.opposite) is not Result.LOSS

    def with_proof(self, review: Review, board: Board) -> Review:
        """The review with what the solver proves that its move throws away, if anything."""
        from ...engine.proof.solver import secured_in_game

        later = board_after(board, review.move)
        at_most = secured_in_game(later, self._solve(later), self._tables).opposite
        if at_most is Result.WIN:
            return review
        before = self._solve(board)
        had = secured_in_game(board, before, self._tables)
        if not is_better(had, at_most):
            return review
        best = review.best
        if before.line and before.best_move != best.moves[0]:
            best = Line(best.score, before.line)
        if before.result is Result.DRAW:
            best = replace(best, is_drawn=True)
        # What is secured is only a bound, so a win that the solver has not ruled out stays likely.
        likely = Result.WIN if review.best_result is before.at_most is Result.WIN else had
        return replace(
            review,
            best=best,
            judgement=Judgement.BLUNDER,
            throws_away=had,
            result=at_most,
            best_result=likely,
        )

    def _solve(self, board: Board) -> proof.Solution:
        self._pause()
        return proof.solve(board, self._tables, nodes=PROOF_NODES, memory_mb=PROOF_MEMORY_MB)

    def _lookup(self, board: Board) -> Value | None:
        return None if self._tables is None else self._tables.lookup(board)


def _scaled(limits: Limits, effort: float) -> Limits:
    return replace(
        limits,
        depth=limits.depth and max(limits.depth + round(_PLIES_A_DOUBLING * math.log2(effort)), 1),
        nodes=limits.nodes and math.ceil(limits.nodes * effort),
        time=limits.time and limits.time * effort,
    )
