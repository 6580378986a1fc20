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
from ...engine.rules.variant import Variant
from ...engine.score import Chances, Score
from .lines.exact import corrected, line_by_verdict
from .lines.proving import MEMORY_MB
from .review import CLEAR, CLEAR_IN_AN_ENDING, LOST, Review
from .revision import Proved, revised

# An ending has at most so many pieces more than the tables. The solver is tried there.
PIECES_BEYOND_TABLES = 4
PROOF_NODES = 200_000
# A move that seems to change the result gets more: so many, or so many times the usual search.
DECIDING_NODES, DECIDING_EFFORT = 1_000_000, 8
MOST_LINE_PLIES = 60

_PLIES_A_DOUBLING = 1.5
_MOST_QUIET_BOOK_PLIES = 3


class Opinion(NamedTuple):
    """A line, and what its first move leads to for the side that plays it. `pieces` are there before it."""

    line: Line
    result: Result
    pieces: int
    variant: Variant

    @property
    def chances(self) -> Chances:
        return self.line.chances(self.pieces, self.variant)

    @property
    def cp(self) -> int:
        return self.line.score.cp

    def before(self, move: Move) -> Opinion:
        """The same for the move that led here."""
        score = Score(score_before(self.cp), self.line.score.color.opponent)
        line = Line(score, (move, *self.line.moves[:MOST_LINE_PLIES]))
        return Opinion(line, self.result.opposite, self.pieces + len(move.captures), self.variant)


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
        # What it proves of a later position spares it work at an earlier one.
        self._solver: proof.Solver | None = None

    def release_solver(self) -> None:
        """Give back its thread and its memory, with all that it has proved."""
        if self._solver:
            self._solver.close()
        self._solver = None

    def best_of(self, board: Board, moves: Sequence[Move], effort: float = 1) -> Opinion:
        self._pause()
        limits = _scaled(self._limits, effort)
        line = self._book_line(board, moves, limits) or self._search(board, moves, limits)
        later = board_after(board, line.moves[0])
        if board.outcome() or later.outcome():
            line = corrected(line, line_by_verdict(board, line.moves[0], None))
        return self.opinion_of(board, line)

    def opinion_of(self, board: Board, line: Line) -> Opinion:
        opinion = Opinion(line, line.result or Result.DRAW, position_of(board).piece_count, board.variant)
        if line.result:
            return opinion
        # The likely result, where the draw rules may yet have a say
        if reply := self._lookup(board_after(board, line.moves[0])):
            line = replace(line, is_drawn=reply.result is Result.DRAW)
            return opinion._replace(line=line, result=reply.result.opposite)
        win, _, loss = opinion.chances
        result = Result.WIN if win >= self.clear_win(board) else Result.LOSS if loss >= LOST else Result.DRAW
        return opinion._replace(result=result)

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
        proved = self._solve(board, PROOF_NODES)
        return (proved if board.turn is color else proved.opposite).least is not Result.LOSS

    def with_proof(self, review: Review, board: Board) -> Review:
        """The review in the light of what the solver proves of the positions before and after its move."""
        assert review.result is not None
        nodes = PROOF_NODES
        if review.result is not review.best_result:
            nodes = max(DECIDING_NODES, DECIDING_EFFORT * (self._limits.nodes or 0))
        after = Proved(review.result, review.result)
        if not review.proved:
            after = self._solve(board_after(board, review.move), nodes).opposite
        before = after if after.most is Result.WIN else self._solve(board, nodes)
        return revised(review, board, before, after)

    def _search(self, board: Board, moves: Sequence[Move], limits: Limits) -> Line:
        return self._engine.search(board, limits, moves=moves).lines[0]

    def _book_line(self, board: Board, moves: Sequence[Move], limits: Limits) -> Line | None:
        # The book knows nothing of the count or of repetition.
        if self._book is None or limits.nodes is None or board.quiet_plies > _MOST_QUIET_BOOK_PLIES:
            return None
        if self._book.variant is not board.variant:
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
        is_lost = best.score.chances(len(board.pieces()), board.variant).loss >= LOST
        nodes = min(each.nodes for each in found) if is_lost else best.nodes
        return Line(best.score, best.line) if nodes >= limits.nodes else None

    def _solve(self, board: Board, nodes: int) -> Proved:
        self._pause()
        self._solver = self._solver or proof.Solver(self._tables, variant=board.variant, memory_mb=MEMORY_MB)
        solution = self._solver.solve(board, nodes=nodes)
        if result := proof.result_in_game(board, solution, self._tables):
            return Proved(result, result, solution.line)
        # A win that may come too late secures only a draw.
        least = Result.LOSS if solution.at_least is Result.LOSS else Result.DRAW
        most = Result.WIN if solution.at_most is Result.WIN else Result.DRAW
        return Proved(least, most, solution.line, solution.missing_table)

    def _lookup(self, board: Board) -> Value | None:
        return None if self._tables is None else self._tables.lookup(board)


def _scaled(limits: Limits, effort: float) -> Limits:
    return replace(
        limits,
        depth=limits.depth and max(limits.depth + round(_PLIES_A_DOUBLING * math.log2(effort)), 1),
        nodes=limits.nodes and math.ceil(limits.nodes * effort),
        time=limits.time and limits.time * effort,
    )
