"""What the solver has found."""

from dataclasses import dataclass
from typing import NamedTuple

from ..analysis import Line
from ..rules.move import Move
from ..rules.outcome import Result
from .proof import Proof


class Bounds(NamedTuple):
    """What is known without a search, for the side to move. `move` secures `at_least`, outside the tables."""

    at_least: Result
    at_most: Result
    move: Move | None

    @property
    def result(self) -> Result | None:
        return self.at_least if self.at_least is self.at_most else None


@dataclass(frozen=True, slots=True)
class Solution:
    """Proved bounds on the result for the side to move. `opinion` is the engine's, and proves nothing.

    `line` begins with a move that secures `at_least`. It is empty unless a result, or at least a draw,
    is proved. `missing_table` is the material in which the search was left chasing kings, if it was.
    """

    at_least: Result
    at_most: Result
    line: tuple[Move, ...]
    opinion: Line
    proof: Proof | None
    nodes: int
    seconds: float
    out_of_memory: bool
    missing_table: str | None = None

    @property
    def result(self) -> Result | None:
        """The proved result, or None while the bounds differ."""
        return self.at_least if self.at_least is self.at_most else None

    @property
    def best_move(self) -> Move | None:
        return next(iter(self.line), None)
