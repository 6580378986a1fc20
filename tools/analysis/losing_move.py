"""Which move lost a game."""

from collections.abc import Sequence
from dataclasses import dataclass

from ...engine.pdn.game import result_of
from ...engine.rules.move import Move
from ...engine.rules.outcome import Result
from .review import Review


@dataclass(frozen=True, slots=True)
class LosingMove:
    """`ply` counts from 1. `better` would not have lost. `missed` is whether the opponent failed to win."""

    ply: int
    move: Move
    better: Move
    proved: bool
    missed: bool


def find_losing_move(reviews: Sequence[Review], result: str) -> LosingMove | None:
    """The last move that turned a position into a lost one. The `result` only tells if the win was missed."""
    plies = [ply for ply, review in enumerate(reviews, 1) if review.loses]
    if not plies:
        return None
    review, last = reviews[plies[-1] - 1], reviews[-1]
    loser = review.score.color
    stays_lost = last.result is (Result.LOSS if last.score.color is loser else Result.WIN)
    proved, missed = review.throws_away is not None, result == result_of(None) or not stays_lost
    return LosingMove(plies[-1], review.move, review.best.moves[0], proved, missed)
