"""What a search has found."""

from dataclasses import dataclass

from .rules.move import Move
from .rules.outcome import Result
from .rules.variant import Variant
from .score import Chances, Score


@dataclass(frozen=True, slots=True)
class Line:
    """A move, the play that the engine expects to follow it, and its score for the side to move."""

    score: Score
    moves: tuple[Move, ...]
    is_drawn: bool = False
    """Whether a level score is a proved draw."""

    @property
    def result(self) -> Result | None:
        """What the move leads to, where that is proved under the draw rules in force."""
        if self.score.is_proved:
            return Result.WIN if self.score.cp > 0 else Result.LOSS
        return Result.DRAW if self.is_drawn else None

    def chances(self, pieces: int, variant: Variant | str = Variant.ENGLISH) -> Chances:
        return Chances(0, 1000, 0) if self.is_drawn else self.score.chances(pieces, variant)


@dataclass(frozen=True, slots=True)
class Analysis:
    """The best lines, best first. Where there is no legal move, the one line has the result and no moves.

    A move `from_book` has no nodes, unless a search had to check it.
    """

    lines: tuple[Line, ...]
    depth: int = 0
    seldepth: int = 0
    nodes: int = 0
    seconds: float = 0.0
    table_hits: int = 0
    hashfull: int = 0
    from_book: bool = False

    @property
    def score(self) -> Score:
        return self.lines[0].score

    @property
    def best_move(self) -> Move | None:
        return next(iter(self.lines[0].moves), None)

    @property
    def ponder_move(self) -> Move | None:
        """The expected reply."""
        return next(iter(self.lines[0].moves[1:]), None)

    @property
    def nps(self) -> int:
        return int(self.nodes / self.seconds) if self.seconds else 0
