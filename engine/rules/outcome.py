"""How a game ended, and how it would end with perfect play."""

from dataclasses import dataclass, field
from enum import StrEnum

from .pieces import Color


class Result(StrEnum):
    """The result of perfect play, for the side to move."""

    WIN = "win"
    DRAW = "draw"
    LOSS = "loss"

    @property
    def opposite(self) -> "Result":
        return {Result.WIN: Result.LOSS, Result.LOSS: Result.WIN}.get(self, self)

    @property
    def sign(self) -> int:
        """1, 0 or -1, so that the better result is the greater."""
        return (self is Result.WIN) - (self is Result.LOSS)


@dataclass(frozen=True, slots=True)
class Value:
    """A result, and the plies until a side has no move: None for a draw, or where that is not stored."""

    result: Result
    plies: int | None = None


def value_before(reply: Value) -> Value:
    """What a move is worth to its maker, given the value of the position that it leads to."""
    return Value(reply.result.opposite, None if reply.plies is None else reply.plies + 1)


class Termination(StrEnum):
    """The rule that ended a game."""

    NO_PIECES = "no pieces left"
    BLOCKED = "no legal move"
    REPETITION = "threefold repetition"
    MOVE_LIMIT = "too many moves without progress"


@dataclass(frozen=True, slots=True)
class Outcome:
    """The end of a game. `winner` is None for a draw."""

    winner: Color | None
    termination: Termination
    _no_move_wins: bool = field(default=False, repr=False, compare=False, kw_only=True)

    def __str__(self) -> str:
        if self.winner is None:
            return f"Drawn: {self.termination}"
        if self._no_move_wins:
            return f"{self.winner} wins with {self.termination}"
        return f"{self.winner} wins: {self.winner.opponent} has {self.termination}"
