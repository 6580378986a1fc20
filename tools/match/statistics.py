"""Elo, its interval, the likelihood of superiority and the SPRT, from the scores of game pairs.

The two games of a pair share an opening and are not independent, so the pair is the sample. Every figure
comes from one function, the profile likelihood of the mean score. Unlike mean and variance it needs no
patching where the sample has no spread (all draws, all wins), and it is the generalised SPRT's own
statistic.

Normalized Elo divides the lead by the deviation of the scores. It and its test follow Michel Van den Bergh's
"Comments on normalized Elo", as Fishtest and fastchess do.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from statistics import NormalDist, fmean
from typing import Literal, NamedTuple

from ...engine.arguments import convert_fields, real_number, require
from ...engine.errors import SettingError, quote

# Each model of Elo, with the largest bound that the SPRT takes in it
MAX_ELO_BOUNDS = {"logistic": 1000, "normalized": 200}
DEVIATIONS_AT_95_PERCENT = NormalDist().inv_cdf(0.975)
_PAIR_SCORES = (0.0, 0.25, 0.5, 0.75, 1.0)
_DROP_AT_95_PERCENT = DEVIATIONS_AT_95_PERCENT**2 / 2
_BISECTIONS = 44
# The normalized Elo of a lead of one deviation of a pair's score
_NELO_A_DEVIATION = 800 / math.log(10) / math.sqrt(2)
# What a score that has not been seen counts for in the normalized test, as in Fishtest
_UNSEEN_COUNT = 1e-3
_MOST_REFITS, _SETTLED_LOG_LIKELIHOOD = 50, 1e-4


class Pentanomial(NamedTuple):
    """How many pairs of games gave the first engine 0, 0.5, 1, 1.5 and 2 points."""

    lost: int = 0
    behind: int = 0
    level: int = 0
    ahead: int = 0
    won: int = 0

    @property
    def pairs(self) -> int:
        return sum(self)

    @property
    def score(self) -> float:
        """The first engine's share of the points; a half while there are no pairs."""
        return (
            sum(n * score for n, score in zip(self, _PAIR_SCORES, strict=True)) / self.pairs
            if any(self)
            else 0.5
        )

    def with_pair(self, points: float) -> "Pentanomial":
        return Pentanomial(*(n + (half_points == points * 2) for half_points, n in enumerate(self)))


@dataclass(frozen=True)
class Estimate:
    """A difference in logistic Elo with its 95% interval. A clean sweep leaves one end of it open (None)."""

    elo: float
    low: float | None
    high: float | None
    superiority: float
    """The likelihood that the first engine is the stronger, from 0 to 1."""

    @property
    def error(self) -> float:
        """Half the width of the interval, or the distance to its only end."""
        distances = [abs(end - self.elo) for end in (self.low, self.high) if end is not None]
        return sum(distances) / len(distances)


def estimate(counts: Pentanomial) -> Estimate | None:
    """What the pairs say about the difference in strength, or None if there are none."""
    require("counts", counts, Pentanomial)
    for count in counts:
        real_number("a count of pairs", count)
    if not counts.pairs:
        return None
    score = counts.score

    def interval_end(extreme: float) -> float | None:
        if score == extreme:
            return None
        return elo_of(
            _bisect(score, extreme, lambda mean: _likelihood_drop(counts, mean) < _DROP_AT_95_PERCENT)
        )

    # A sweep has no finite estimate: count it as if a quarter of a point had been dropped.
    quarter_point = 0.25 / (2 * counts.pairs)
    deviations = math.copysign(math.sqrt(2 * _likelihood_drop(counts, 0.5)), score - 0.5)
    return Estimate(
        elo=elo_of(min(max(score, quarter_point), 1 - quarter_point)),
        low=interval_end(0.0),
        high=interval_end(1.0),
        superiority=NormalDist().cdf(deviations),
    )


def normalized_elo(counts: Pentanomial) -> tuple[float, float] | None:
    """The difference in normalized Elo and its 95% error, or None while all pairs have ended alike."""
    require("counts", counts, Pentanomial)
    if max(counts) == counts.pairs:
        return None
    mean, deviation = _mean_and_deviation(counts)
    error = DEVIATIONS_AT_95_PERCENT / math.sqrt(counts.pairs)
    return _NELO_A_DEVIATION * (mean - 0.5) / deviation, _NELO_A_DEVIATION * error


@dataclass(frozen=True)
class Sprt:
    """A sequential test of H0 (the difference is `elo0`) against H1 (it is `elo1`).

    `alpha` is the chance of accepting H1 when H0 is true, and `beta` the chance of the opposite mistake.
    The `model` says whether the differences are in `logistic` or in `normalized` Elo.
    """

    elo0: float
    elo1: float
    alpha: float = 0.05
    beta: float = 0.05
    model: str = "logistic"

    def __post_init__(self) -> None:
        convert_fields(self, real_number, "elo0", "elo1", "alpha", "beta")
        require("model", self.model, str, "text")
        if (most := MAX_ELO_BOUNDS.get(self.model)) is None:
            raise SettingError(f"the SPRT needs the model logistic or normalized, not {quote(self.model)}")
        if not -most <= self.elo0 < self.elo1 <= most:
            raise SettingError(f"the SPRT needs elo0 below elo1, and both within {most} of zero")
        if not (0 < self.alpha < 0.5 and 0 < self.beta < 0.5):
            raise SettingError("the SPRT needs alpha and beta above 0 and below 0.5")

    @property
    def bounds(self) -> tuple[float, float]:
        """The log-likelihood ratios at which H0 and H1 are accepted."""
        return math.log(self.beta) - math.log1p(-self.alpha), math.log1p(-self.beta) - math.log(self.alpha)

    def llr(self, counts: Pentanomial) -> float:
        """The log-likelihood ratio of H1 to H0."""
        if self.model == "normalized":
            return _likelihood_at_nelo(counts, self.elo1) - _likelihood_at_nelo(counts, self.elo0)
        return _likelihood_drop(counts, score_of(self.elo0)) - _likelihood_drop(counts, score_of(self.elo1))

    def accepted(self, counts: Pentanomial) -> Literal["H0", "H1"] | None:
        """The hypothesis that these pairs settle on, or None if play must go on."""
        lower, upper = self.bounds
        llr = self.llr(counts)
        return "H0" if llr <= lower else "H1" if llr >= upper else None


def score_of(elo: float) -> float:
    """The share of the points that an engine this much stronger expects."""
    return 1 / (1 + math.pow(10, -elo / 400))


def elo_of(score: float) -> float:
    return 400 * math.log10(score / (1 - score))


def _likelihood_drop(counts: Pentanomial, mean: float) -> float:
    """How much log-likelihood is lost by insisting that the true mean score is `mean`.

    The best distribution with that mean tilts each observed frequency by 1 / (1 + tilt * (score - mean)). The
    loss is concave in the tilt; where it peaks at an end of the tilt's range, a score never yet seen takes
    the spare weight.
    """
    seen = [(n, score - mean) for n, score in zip(counts, _PAIR_SCORES, strict=True) if n]
    tilt = _tilt(seen, -mean, 1 - mean)
    return max(0.0, sum(n * math.log1p(tilt * gap) for n, gap in seen))


def _likelihood_at_nelo(counts: Pentanomial, nelo: float) -> float:
    """The greatest log-likelihood, but for a constant, of a distribution that has this normalized Elo.

    That condition is not linear, as it has the deviation in it. So the deviation is replaced by its tangent
    at the last fit, and the frequencies are tilted to meet that, until the fit settles.
    """
    if not counts.pairs:
        return 0.0
    padded, lead = [n or _UNSEEN_COUNT for n in counts], nelo / _NELO_A_DEVIATION
    fit, likelihood = [1.0] * len(counts), math.inf
    for _ in range(_MOST_REFITS):
        mean, deviation = _mean_and_deviation(fit)
        gaps = [s - 0.5 - lead * (deviation + (s - mean) ** 2 / deviation) / 2 for s in _PAIR_SCORES]
        seen = list(zip(padded, gaps, strict=True))
        tilt = _tilt(seen, min(gaps), max(gaps))
        fit = [n / (1 + tilt * gap) for n, gap in seen]
        earlier, likelihood = likelihood, -sum(n * math.log1p(tilt * gap) for n, gap in seen)
        if abs(likelihood - earlier) < _SETTLED_LOG_LIKELIHOOD:
            break
    return likelihood


def _mean_and_deviation(weights: Sequence[float]) -> tuple[float, float]:
    mean = fmean(_PAIR_SCORES, weights)
    return mean, math.sqrt(fmean([(score - mean) ** 2 for score in _PAIR_SCORES], weights))


def _tilt(seen: Sequence[tuple[float, float]], least_gap: float, most_gap: float) -> float:
    """What makes the mean gap zero, once each count is divided by 1 + tilt * gap."""
    return _bisect(
        -1 / most_gap, -1 / least_gap, lambda tilt: sum(n * gap / (1 + tilt * gap) for n, gap in seen) > 0
    )


def _bisect(inside: float, outside: float, holds: Callable[[float], bool]) -> float:
    """Where a condition stops holding between two points, neither of which is tried."""
    for _ in range(_BISECTIONS):
        middle = (inside + outside) / 2
        if holds(middle):
            inside = middle
        else:
            outside = middle
    return (inside + outside) / 2
