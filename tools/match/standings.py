"""The results so far."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal

from .record import Cause, GameRecord, Usage
from .schedule import first_color_in, pairing_of, partner_of
from .settings import Match
from .statistics import Estimate, Pentanomial, estimate


@dataclass
class Contender:
    """One engine's conduct in one pairing."""

    name: str
    usage: Usage = field(default_factory=Usage)
    forfeits: Counter[Cause] = field(default_factory=Counter)


@dataclass
class HeadToHead:
    """The games between two engines, as the first sees them. Only whole pairs count towards `estimate`."""

    first: Contender
    second: Contender
    wins: int = 0
    losses: int = 0
    draws: int = 0
    pentanomial: Pentanomial = field(default_factory=Pentanomial)
    repeated_pairs: int = 0
    """Pairs that went move for move like an earlier one. They add no evidence, but narrow the interval."""

    @property
    def games(self) -> int:
        return self.wins + self.losses + self.draws

    @property
    def estimate(self) -> Estimate | None:
        return estimate(self.pentanomial)


class Standings:
    """`results` has an entry for each pairing, and grows as games are added in any order."""

    def __init__(self, match: Match, names: Sequence[str]) -> None:
        self.match = match
        self.names = list(names)
        self.results = [HeadToHead(Contender(names[a]), Contender(names[b])) for a, b in match.pairings]
        self.runner_seconds_per_move: float | None = None
        """The processor time that this process spent on each move played in this run."""
        self._unpaired: dict[int, tuple[float, str]] = {}
        self._pairs_seen: set[tuple[int, str, str]] = set()

    @property
    def games(self) -> int:
        return sum(result.games for result in self.results)

    @property
    def accepted(self) -> Literal["H0", "H1"] | None:
        """The hypothesis that the SPRT has accepted, if any."""
        return self.match.sprt.accepted(self.results[0].pentanomial) if self.match.sprt else None

    def add(self, record: GameRecord) -> None:
        index = self.match.pairings.index(pairing_of(self.match, record.number))
        result, ruling = self.results[index], record.ruling
        first_color = first_color_in(record.number)
        for contender, color in ((result.first, first_color), (result.second, first_color.opponent)):
            contender.usage += record.usage[color]
            if ruling.cause.is_forfeit and ruling.winner is not color:
                contender.forfeits[ruling.cause] += 1
        points = 0.5 if ruling.winner is None else float(ruling.winner is first_color)
        result.wins += points == 1
        result.draws += points == 0.5
        result.losses += points == 0
        if partner := self._unpaired.pop(partner_of(record.number), None):
            result.pentanomial = result.pentanomial.with_pair(points + partner[0])
            pair = index, min(record.digest, partner[1]), max(record.digest, partner[1])
            result.repeated_pairs += pair in self._pairs_seen
            self._pairs_seen.add(pair)
        else:
            self._unpaired[record.number] = points, record.digest
