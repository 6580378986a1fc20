"""What annotating a game gives."""

from dataclasses import dataclass

from ...engine.pdn.game import Game
from ...engine.rules.move import Move
from .losing_move import LosingMove
from .review import Review


@dataclass(frozen=True, slots=True)
class VariationFault:
    """A bad move in a variation. `moves` is the play from the game's start, up to and including it."""

    moves: tuple[Move, ...]
    review: Review


@dataclass(frozen=True, slots=True)
class AnnotatedGame:
    """A copy of a game with the notes written in, and a review of each move of its main line.

    `left_book` is the ply, from 1, of the first move that the book does not hold.
    """

    game: Game
    reviews: tuple[Review, ...]
    losing_move: LosingMove | None = None
    left_book: int | None = None
    variation_faults: tuple[VariationFault, ...] = ()
