"""The review of one move of a game."""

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


# A side is held to be lost once it would lose so many games in a thousand.
LOST = 750
# A win that no later play bears out needs so many, and in an ending, where a man may not be enough, more.
CLEAR, CLEAR_IN_AN_ENDING = 980, 999
# How far a move must lower its maker's `outlook`
_LEAST_FALL = {Judgement.BLUNDER: 0.7, Judgement.MISTAKE: 0.5, Judgement.INACCURACY: 0.3}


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
    proved: bool = False
    """Whether the `result` is proved under the draw rules."""
    missing_table: str | None = None
    """The material in which the solver was left chasing kings, if that is why it is not."""

    @property
    def loses(self) -> bool:
        """Whether this move turns a position that could be held into a lost one."""
        return self.result is Result.LOSS and self.best_result in (Result.DRAW, Result.WIN)

    @property
    def misses_a_win(self) -> bool:
        """Whether this move turns a won position into a drawn one."""
        return self.result is Result.DRAW and self.best_result is Result.WIN


def outlook(chances: Chances) -> float:
    """The share of games that are won, less the share that are lost."""
    return (chances.win - chances.loss) / 1000


def judge(played: Chances, best: Chances) -> Judgement | None:
    fall = outlook(best) - outlook(played)
    return next((judgement for judgement, least in _LEAST_FALL.items() if fall >= least), None)


def is_better(result: Result, other: Result) -> bool:
    return result.sign > other.sign
