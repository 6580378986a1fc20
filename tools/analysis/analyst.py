"""The questions that a review puts to the engine, the tables and the solver."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

from ...engine import proof
from ...engine.analysis import Line
from ...engine.board import Board, board_after, position_of
from ...engine.book.reader import Book, score_before
from ...engine.endgame.tables import EndgameTables
from ...engine.engine import Engine
from ...engine.limits import Limits
from ...engine.rules.move import Move
from ...engine.rules.outcome import Result, Value
from ...engine.rules.pieces import Color
from ...engine.score import Chances, Score
from .lines import corrected, line_by_verdict
from .review import CLEAR, CLEAR_IN_AN_ENDING, LOST, Judgement, Review, is_better

# An ending has at most so many pieces more than the tables. The solver is tried there.
PIECES_BEYOND_TABLES = 4
PROOF_NODES = 1_000_000
PROOF_MEMORY_MB = 128
MOST_LINE_PLIES = 60

_PLIES_A_DOUBLING = 1.5
_MOST_QUIET_BOOK_PLIES = 3


class Opinion(NamedTuple):
    """A line, and what its first move leads to for the side that plays it. `pieces` are there before it."""

    line: Line
    result: Result
    pieces: int

    @property
    def chances(self) -> Chances:
        return self.line.chances(self.pieces)

    @property
    def cp(self) -> int:
        return self.line.score.cp

    def before(self, move: Move) -> Opinion:
        """The same for the move that led here."""
        score = Score(score_before(self.cp), self.line.score.color.opponent)
        line = Line(score, (move, *self.line.moves[:MOST_LINE_PLIES]))
        return Opinion(line, self.result.opposite, self.pieces + len(move.captures))


class Analyst:
    """An `effort` is a multiple of `limits`. `pause` is called before each search.

    The `book` answers in place of any search that would visit fewer positions than it has.
    """

    def __init__(
        self,
        engine: Engine,
        tables: EndgameTables | None,
        limits: Limits,
        pause: Callable[[], None],
        book: Book | None = None,
    ) -> None:
        self._engine, self._tables, self._limits, self._pause, self._book = (
            engine,
            tables,
            limits,
            pause,
            book,
        )

    def best_of(self, board: Board, moves: Sequence[Move], effort: float = 1) -> Opinion:
        self._pause()
        limits = _scaled(self._limits, effort)
        line = self._book_line(board, moves, limits) or self._search(board, moves, limits)
        later = board_after(board, line.moves[0])
        if board.outcome() or later.outcome():
            line = corrected(line, line_by_verdict(board, line.moves[0], None))
        return self.opinion_of(board, line)

    def opinion_of(self, board: Board, line: Line) -> Opinion:
        pieces = position_of(board).piece_count
        if line.result:
            return Opinion(line, line.result, pieces)
        # The likely result, where the draw rules may yet have a say
        if reply := self._lookup(board_after(board, line.moves[0])):
            return Opinion(replace(line, is_drawn=reply.result is Result.DRAW), reply.result.opposite, pieces)
        win, _, loss = line.chances(pieces)
        result = Result.WIN if win >= self.clear_win(board) else Result.LOSS if loss >= LOST else Result.DRAW
        return Opinion(line, result, pieces)

    def with_verdict(self, board: Board, opinion: Opinion) -> Opinion:
        """The same move, after more effort to prove its result than a search can spare."""
        if opinion.line.result:
            return opinion
        self._pause()
        line = corrected(opinion.line, line_by_verdict(board, opinion.line.moves[0], self._tables))
        return opinion._replace(line=line, result=line.result or opinion.result)

    def clear_win(self, board: Board) -> int:
        return CLEAR_IN_AN_ENDING if self.is_ending(board) else CLEAR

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
        from ...engine.proof import secured_in_game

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

    def _search(self, board: Board, moves: Sequence[Move], limits: Limits) -> Line:
        return self._engine.search(board, limits, moves=moves).lines[0]

    def _book_line(self, board: Board, moves: Sequence[Move], limits: Limits) -> Line | None:
        # The book knows nothing of the count or of repetition.
        if self._book is None or limits.nodes is None or board.quiet_plies > _MOST_QUIET_BOOK_PLIES:
            return None
        listed = self._book.moves(board)
        found = [each for each in listed if each.move in moves]
        if not found or found[0].score.is_decisive:
            return None
        best, leaves = found[0], [each for each in listed if len(each.line) == 1]
        # Of the moves that are not listed, all that is known is that none beats the leaf.
        if len(found) < len(moves) and (not leaves or leaves[0].score.cp > best.score.cp):
            return None
        # One move is enough to hold a position, but it is lost only if each has had its effort.
        is_lost = best.score.chances(len(board.pieces())).loss >= LOST
        nodes = min(each.nodes for each in found) if is_lost else best.nodes
        return Line(best.score, best.line) if nodes >= limits.nodes else None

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
