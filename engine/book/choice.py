"""Which book move to play, and whether a search must check it first."""

import math
import random
from dataclasses import dataclass
from typing import NamedTuple

from ..board import Board, ply_limit_of, position_of, repeatable_positions
from ..rules.legal import successors
from ..rules.move import Move
from ..rules.pieces import Color
from ..rules.squares import MAX_PIECES, row_and_column
from ..settings import BOOK_MARGIN, FULL_SKILL
from .reader import Book, BookMove, promise_of, score_in

# A move is played unchecked only with so many times the effort behind it that the clock would allow. Many
# short searches see a little less than one long one, which also fills the hash table for the next move.
TRUSTED_EFFORT = 1.5
# A check passes over a move that trails by this much in the book, or by more if the book's effort is smaller.
REFUTED_MARGIN = 8
# However wide the margin, variety never takes the engine to where it would lose more games in a thousand.
MOST_LOSSES_FOR_VARIETY = 500
# For each point of the margin, the promise that makes a move e times as likely
PROMISE_SCALE = 0.004
# The rows that the men of both sides have behind them at the start, and about how many a captured man takes.
_STARTING_ROWS, _ROWS_OF_A_CAPTURE = 24, 3


class Choice(NamedTuple):
    """The book's move, and the moves among which a search must choose if it is not to be played at once."""

    move: BookMove
    to_check: list[Move] | None = None


@dataclass(frozen=True, slots=True)
class Chooser:
    """Moves within `margin` of the best count as equal. A `seed` fixes the choice in each position."""

    book: Book
    seed: int | None
    margin: int

    def choose(self, board: Board, affordable_nodes: float, skill: int) -> Choice | None:
        """None leaves the move to the search. `affordable_nodes` is what the clock would let it visit."""
        if (skill < FULL_SKILL and plies_played(board) >= skill) or _is_count_running_out(board):
            return None
        moves = self.book.moves(board)
        # The second test fails where a build was stopped between refuting a move and finding the next best.
        if not moves or moves[0].score.cp != score_in(self.book, board):
            return None
        best = moves[0]
        equals = [move for move in moves if self._is_equal(move, best, len(board.pieces()))]
        if best.score.cp > 0:
            equals = [move for move in equals if not _allows_repetition(board, move.move)]
            if not any(move.score.cp == best.score.cp for move in equals):
                return None
        if trusted := [move for move in equals if move.nodes >= TRUSTED_EFFORT * affordable_nodes]:
            return Choice(self._pick(board, trusted))
        # The search must not walk into a trap that the book has already seen through.
        refuted = {move.move for move in moves if _is_refuted(move, best, affordable_nodes)}
        left = [move for move in board.legal_moves if move not in refuted]
        return Choice(best, left if len(left) > 1 else None)

    def _is_equal(self, move: BookMove, best: BookMove, pieces: int) -> bool:
        is_safe = move.score.chances(pieces).loss <= MOST_LOSSES_FOR_VARIETY
        margin = self.margin if is_safe else min(self.margin, BOOK_MARGIN.default)
        return best.score.cp - move.score.cp <= margin

    def _pick(self, board: Board, moves: list[BookMove]) -> BookMove:
        """By chance, but mostly a move that leads to traps, and leaves the opponent few ways to go right."""
        rng = random.Random(None if self.seed is None else f"{self.seed} {board.fen()}")
        most_replies = max(move.good_replies or 1 for move in moves)
        promises = [promise_of(self.book, board, move.move) for move in moves]
        # A leaf has no traps that the book knows of.
        least = min((promise for promise in promises if promise is not None), default=0.0)
        appeals = [
            2 * move.score.cp + (least if promise is None else promise) / PROMISE_SCALE
            for move, promise in zip(moves, promises, strict=True)
        ]
        weights = [
            math.exp((appeal - max(appeals)) / max(self.margin, 1))
            / (move.good_replies or most_replies + 1) ** 2
            for move, appeal in zip(moves, appeals, strict=True)
        ]
        return rng.choices(moves, weights)[0]


def plies_played(board: Board) -> int:
    """A GUI may send a position without its moves, so this also goes by how far the men have come."""
    pieces = board.pieces()
    rows = [row_and_column(square)[0] for square in pieces]
    advance = sum(
        7 if piece.king else row if piece.color is Color.BLACK else 7 - row
        for piece, row in zip(pieces.values(), rows, strict=True)
    )
    captured = 2 * MAX_PIECES - len(pieces)
    return max(len(board.move_stack), advance + _ROWS_OF_A_CAPTURE * captured - _STARTING_ROWS)


def _is_count_running_out(board: Board) -> bool:
    """The book's scores take no account of the plies without progress."""
    limit = ply_limit_of(board)
    return limit is not None and 2 * board.quiet_plies >= limit


def _allows_repetition(board: Board, move: Move) -> bool:
    """Whether the move, or a reply to it, brings back a position of this game."""
    later = successors(position_of(board))[move]
    return not set(repeatable_positions(board)).isdisjoint([later, *successors(later).values()])


def _is_refuted(move: BookMove, best: BookMove, affordable_nodes: float) -> bool:
    doubt = math.sqrt(max(affordable_nodes / min(move.nodes, best.nodes), 1))
    return best.score.cp - move.score.cp > REFUTED_MARGIN * doubt
