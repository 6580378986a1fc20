"""The review of one move of a game."""

import math
from dataclasses import dataclass
from enum import StrEnum

from ...engine.analysis import Line
from ...engine.rules.move import Move
from ...engine.rules.outcome import Result
from ...engine.score import Chances, Score


class Judgement(StrEnum):
    INACCURACY = "inaccuracy"
    MISTAKE = "mistake"
    BLUNDER = "blunder"


# How far a move must lower its maker's `outlook`. From an even position these are 20, 37 and 62 hundredths.
_LEAST_FALL = {Judgement.BLUNDER: 0.55, Judgement.MISTAKE: 0.35, Judgement.INACCURACY: 0.2}


@dataclass(frozen=True, slots=True)
class Review:
    """A move, its score for the side that played it, and the engine's own choice.

    `result` and `best_result` are what the two lead to, as far as the engine can tell. `throws_away` is the
    win or draw that the mover provably had before the move, and provably has no longer.
    """

    move: Move
    score: Score
    best: Line
    judgement: Judgement | None = None
    throws_away: Result | None = None
    result: Result | None = None
    best_result: Result | None = None
    chances: Chances | None = None
    """The mover's, after the move."""
    best_chances: Chances | None = None

    @property
    def loses(self) -> bool:
        """Whether this move turns a position that could be held into a lost one."""
        return self.result is Result.LOSS and self.best_result in (Result.DRAW, Result.WIN)

    @property
    def misses_a_win(self) -> bool:
        """Whether this move turns a won position into a drawn one."""
        return self.result is Result.DRAW and self.best_result is Result.WIN


def outlook(score: Score) -> float:
    """From -1 to 1. A man matters less to a side that is already far ahead or behind."""
    return math.tanh(score.cp / 100)


def judge(played: Score, best: Score) -> Judgement | None:
    fall = outlook(best) - outlook(played)
    return next((judgement for judgement, least in _LEAST_FALL.items() if fall >= least), None)


def is_better(result: Result, other: Result) -> bool:
    return result.sign > other.sign
