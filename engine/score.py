"""Scores, inside the search and as users see them."""

import math
from dataclasses import dataclass
from typing import NamedTuple

from .rules.pieces import Color, color_of
from .rules.variant import Variant

# Inside the search a score is one integer, for the side to move, in bands.
MAX_EVALUATION = 2_500
TABLE_WIN = 20_000  # less the plies to a position that the tables call won, and a guess at those after it
PROVED_WIN = 25_000  # likewise, for a win that is shown to hold under the draw rules
WIN = 30_000  # less the plies until a side has no move
BAND_WIDTH = 2_000
INFINITY = 32_000
DECISIVE = TABLE_WIN - BAND_WIDTH


class Odds(NamedTuple):
    """With so many `pieces`, a lead of `even` is won half the time.

    A lead that is greater by `scale` makes the odds e times better.
    """

    pieces: int
    even: float
    scale: float


# With few pieces and with many. The odds change evenly between those. `benchmarks/chances.py` fits them.
ODDS = {
    Variant.ENGLISH: (Odds(2, 65.0, 9.0), Odds(24, 32.0, 9.0)),
    Variant.GIVEAWAY: (Odds(6, 45.0, 10.0), Odds(11, 6.2, 1.7)),
}


class Chances(NamedTuple):
    """In how many of 1,000 games a side wins, draws and loses. Only a proved result has all of them."""

    win: int
    draw: int
    loss: int

    def __str__(self) -> str:
        return " ".join(f"{letter} {count / 1000:4.0%}" for letter, count in zip("WDL", self, strict=True))


@dataclass(frozen=True, slots=True)
class Score:
    """What a position is worth to `color`, in hundredths of a man, or in giveaway on a like scale.

    Beyond 18,000 either way the tables give the result, though the draw rules may yet cut it short. Beyond
    23,000 it is proved under those rules. Beyond 28,000 its distance is known too: see `plies`.
    """

    cp: int
    color: Color

    @classmethod
    def ending_in(cls, plies: int, color: Color, *, won: bool) -> "Score":
        return cls(WIN - plies if won else plies - WIN, color)

    @property
    def is_decisive(self) -> bool:
        """Whether the search or the tables have found a win or a loss, the draw rules apart."""
        return abs(self.cp) >= DECISIVE

    @property
    def is_proved(self) -> bool:
        """Whether that win or loss holds under the draw rules in force."""
        return abs(self.cp) > PROVED_WIN - BAND_WIDTH

    @property
    def plies(self) -> int | None:
        """The plies until a side has no move, where that is known."""
        return WIN - abs(self.cp) if abs(self.cp) > WIN - BAND_WIDTH else None

    @property
    def mate(self) -> int | None:
        """The same distance in the winner's moves, negative where `color` loses."""
        if self.plies is None:
            return None
        moves = (self.plies + 1) // 2
        return moves if self.cp > 0 else -moves

    def chances(self, pieces: int, variant: Variant | str = Variant.ENGLISH) -> Chances:
        """What comes of such a score in quick games of equal engines, with so many pieces on the board."""
        if self.is_proved:
            return Chances(1000, 0, 0) if self.cp > 0 else Chances(0, 0, 1000)
        odds = ODDS[Variant(variant)]
        win, loss = (min(round(1000 * win_chance(cp, pieces, *odds)), 999) for cp in (self.cp, -self.cp))
        return Chances(win, 1000 - win - loss, loss)

    def pov(self, color: Color) -> "Score":
        """This score as `color` sees it."""
        return self if color_of("color", color) is self.color else Score(-self.cp, self.color.opponent)

    def __str__(self) -> str:
        if not self.is_decisive:
            return f"{self.cp / 100:+.2f}"
        result = "win" if self.cp > 0 else "loss"
        return with_distance(result, self.plies) if self.is_proved else f"likely {result}"


def win_chance(cp: float, pieces: int, few: Odds, many: Odds) -> float:
    part = min(max((pieces - few.pieces) / (many.pieces - few.pieces), 0), 1)
    even, scale = few.even + part * (many.even - few.even), few.scale + part * (many.scale - few.scale)
    return (1 + math.tanh((cp - even) / scale / 2)) / 2


def with_distance(result: str, plies: int | None) -> str:
    return result if plies is None else f"{result} in {plies} {'ply' if plies == 1 else 'plies'}"
