"""What a book holds."""

from dataclasses import dataclass
from os import PathLike

import numpy as np

from ...engine.book import Book
from ...engine.book.file import SHIPPED, Valuer, read_contents
from ...engine.openings import Opening, deck
from ...engine.openings.three_move import BARRED
from ...engine.rules.pieces import Color
from ...engine.score import Score
from ..analysis.review import LOST
from .graph import positions_of
from .links import link


@dataclass(frozen=True, slots=True)
class BallotScore:
    """The book's view of a three-move ballot. The score is Black's."""

    opening: Opening
    score: Score
    main_line_plies: int

    @property
    def is_barred(self) -> bool:
        return self.opening.number in BARRED

    @property
    def loser(self) -> Color | None:
        win, _, loss = self.score.chances(len(self.opening.board().pieces()))
        return Color.BLACK if loss >= LOST else Color.WHITE if win >= LOST else None


@dataclass(frozen=True, slots=True)
class BookSummary:
    """`forced` counts the positions with no choice of move. `ballots` has those of the 174 that are there."""

    positions: int
    forced: int
    valuers: tuple[Valuer, ...]
    ballots: tuple[BallotScore, ...]

    @property
    def processor_seconds(self) -> float:
        return sum(valuer.processor_seconds for valuer in self.valuers)


def summarise_book(path: str | PathLike[str] | None = None) -> BookSummary:
    """By default, of the shipped book."""
    book, contents = Book(path), read_contents(SHIPPED if path is None else path)
    ballots = [
        BallotScore(opening, best.score.pov(Color.BLACK), len(best.line))
        for opening in deck("three-move-174")
        for best in book.moves(opening.board())[:1]
    ]
    no_moves = np.zeros(len(contents), np.int64)
    links = link(positions_of(contents.entries()), no_moves, no_moves)
    valuers = tuple(valuer for valuer in contents.valuers if valuer.searches)
    return BookSummary(len(contents), int(np.count_nonzero(links.legal_moves <= 1)), valuers, tuple(ballots))
