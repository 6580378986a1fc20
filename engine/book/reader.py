"""Asking the book about positions."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from os import PathLike
from typing import NamedTuple

from ..arguments import require
from ..board import Board, position_of
from ..rules.legal import legal_moves, successors
from ..rules.move import Move
from ..rules.position import Position
from ..rules.variant import require_variant
from ..runtime.jit import inline
from ..score import DECISIVE, Score
from .file import EFFORT_STEPS, PROMISE_STEPS, SHIPPED, VARIANT, BookError, Entry, read_contents
from .keys import footprint, key_of

# A reply is good if it gives up no more than this.
GOOD_REPLY_MARGIN = 8
MOST_LINE_PLIES = 30
_CACHED_POSITIONS = 2048


@dataclass(frozen=True, slots=True)
class BookMove:
    """A move with its score for the mover, its main line, and the search effort behind them.

    `good_replies` is the most that the opponent can have at the next real choice in that line. It is None if
    the book ends before that.
    """

    move: Move
    score: Score
    line: tuple[Move, ...]
    nodes: int
    good_replies: int | None


class _Branch(NamedTuple):
    move: Move
    score: int
    nodes: int
    position: Position  # after the move


class Book:
    """The book in a file, by default the one that comes with Crownhead. Threads may share it."""

    variant = VARIANT

    def __init__(self, path: str | PathLike[str] | None = None) -> None:
        self._path = SHIPPED if path is None else path
        self._contents = read_contents(self._path)
        self._branches = lru_cache(_CACHED_POSITIONS)(self._find_branches)

    def __len__(self) -> int:
        return len(self._contents)

    def __contains__(self, board: Board) -> bool:
        require("board", board, Board)
        return board.variant is self.variant and self._entry(position_of(board)) is not None

    def __repr__(self) -> str:
        return f"Book({str(self._path)!r})"

    def moves(self, board: Board) -> list[BookMove]:
        """The moves that the book has followed and the best of the rest, best first. Poor ones are there too.

        The list is empty outside the book. The moves that led to the position do not count.
        """
        require("board", board, Board)
        require_variant("the book", self.variant, board.variant)
        position, found = position_of(board), []
        for branch in self._branches(position):
            line = self._main_line(position, branch)
            moves = tuple(step.move for step in line)
            score = Score(branch.score, board.turn)
            found.append(BookMove(branch.move, score, moves, branch.nodes, self._good_replies(line)))
        return found

    def _entry(self, position: Position) -> Entry | None:
        return self._contents.find(key_of(position))

    def _find_branches(self, position: Position) -> list[_Branch]:
        entry = self._entry(position)
        if entry is None:
            return []
        branches, nodes = [], self._contents.valuers[entry.valuer].nodes
        for move, following in successors(position).items():
            if child := self._entry(following):
                below = round(2 ** (child.effort / EFFORT_STEPS))
                branches.append(_Branch(move, score_before(child.score), nodes + below, following))
            elif footprint(move, position.side) == entry.leaf:
                branches.append(_Branch(move, entry.leaf_score, nodes, following))
        return sorted(branches, key=lambda branch: (-branch.score, -branch.nodes))

    def _main_line(self, start: Position, first: _Branch) -> list[_Branch]:
        line, seen = [first], {start}
        while len(line) < MOST_LINE_PLIES and (here := line[-1].position) not in seen:
            seen.add(here)
            line += self._branches(here)[:1]
        return line

    def _good_replies(self, line: list[_Branch]) -> int | None:
        for step in line[::2]:
            entry, choices = self._entry(step.position), len(legal_moves(step.position))
            if entry is None:
                return None
            if choices != 1:
                least, replies = entry.score - GOOD_REPLY_MARGIN, self._branches(step.position)
                # Of the moves that are not listed, all that is known is that none beats the leaf.
                unlisted = choices - len(replies) if entry.leaf_score >= least else 0
                return unlisted + sum(reply.score >= least for reply in replies)
        return None


def open_book(path: str | PathLike[str] | None = None, *, warn: Callable[[str], None]) -> Book | None:
    """As `Book`, for a caller that can do without: `warn` is told if the book is missing or damaged."""
    try:
        return Book(path)
    except BookError as error:
        warn(f"{error}; going on without a book")
        return None


@inline
def score_before(score: int) -> int:
    """What a move is worth to its maker, given the score of the position that it leads to."""
    return -score + (score >= DECISIVE) - (score <= -DECISIVE)


def promise_of(book: Book, board: Board, move: Move) -> float | None:
    """The share of games that the move should win, less the share that it should lose. None for a leaf."""
    entry = book._entry(successors(position_of(board))[move])
    return None if entry is None else entry.promise / PROMISE_STEPS


def score_in(book: Book, board: Board) -> int | None:
    """The position's own score. In a build that was cut short it may rest on a move not yet searched for."""
    entry = book._entry(position_of(board))
    return None if entry is None else entry.score
