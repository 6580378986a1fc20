"""Ratings from a crosstable: which players can be compared, and what each is worth."""

import math
from collections import Counter, defaultdict
from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from difflib import get_close_matches

from ...engine.arguments import real_number, require
from ...engine.errors import SettingError, quote
from ..match.statistics import DEVIATIONS_AT_95_PERCENT
from .crosstable import Crosstable, Pairing, tidy_name
from .fitting import fit

MAX_GROUP = 5_000
_ELO_A_LOGIT = 400 / math.log(10)


@dataclass(frozen=True, slots=True)
class Rating:
    """`elo` can be compared only within a `group`. With no finite rating, a player has neither."""

    name: str
    wins: int
    draws: int
    losses: int
    elo: float | None = None
    elo_error: float | None = None
    """Half the width of the 95% interval."""
    group: int | None = None
    note: str | None = None
    """Why the player is not in group 1, which is the largest or else the anchor's."""

    @property
    def games(self) -> int:
        return self.wins + self.draws + self.losses

    @property
    def points(self) -> float:
        return self.wins + self.draws / 2

    @property
    def score(self) -> float:
        """The player's share of the points."""
        return self.points / self.games


def rate(table: Crosstable, *, anchor: str | None = None, elo: float = 0) -> list[Rating]:
    """Every player, by group and then best first. A group's mean is `elo`, or else its `anchor` has that."""
    require("table", table, Crosstable)
    require("anchor", anchor, str | None, "a name or None")
    if not math.isfinite(elo := real_number("elo", elo)):
        raise SettingError(f"elo must be a number, not {elo}")
    anchor = None if anchor is None else tidy_name(anchor)
    ratings = _unrated(table)
    groups = _groups(table, sorted(ratings, key=lambda name: (-ratings[name].games, name)))
    if anchor is not None:
        _check_anchor(anchor, ratings, groups)
        groups.sort(key=lambda group: anchor not in group)
    places = {name: (number, at) for number, group in enumerate(groups, 1) for at, name in enumerate(group)}
    within: defaultdict[int, dict[tuple[int, int], Pairing]] = defaultdict(dict)
    for (first, second), pairing in table.pairings.items():
        if first in places and second in places and places[first][0] == places[second][0]:
            within[places[first][0]][places[first][1], places[second][1]] = pairing
    for number, group in enumerate(groups, 1):
        note = None if number == 1 else "does not connect with group 1"
        figures = _figures(within[number], group, anchor)
        for name, (lead, error) in zip(group, figures, strict=True):
            ratings[name] = replace(ratings[name], elo=elo + lead, elo_error=error, group=number, note=note)
    return sorted(
        ratings.values(), key=lambda r: (r.group or math.inf, -round(r.elo or 0, 6), -r.score, r.name)
    )


def _figures(
    pairings: Mapping[tuple[int, int], Pairing], group: list[str], anchor: str | None
) -> list[tuple[float, float]]:
    """Each player's lead over the group's mean or its anchor, with the error of that lead."""
    if len(group) > MAX_GROUP:
        raise SettingError(f"{len(group):,} players connect, and at most {MAX_GROUP:,} can be rated together")
    strengths, covariance = fit(pairings, len(group))
    variances = covariance.diagonal()
    if anchor in group:
        at = group.index(anchor)
        strengths, variances = strengths - strengths[at], variances + variances[at] - 2 * covariance[at]
    errors = DEVIATIONS_AT_95_PERCENT * variances.clip(0) ** 0.5
    return list(zip((_ELO_A_LOGIT * strengths).tolist(), (_ELO_A_LOGIT * errors).tolist(), strict=True))


def _unrated(table: Crosstable) -> dict[str, Rating]:
    results: defaultdict[str, Counter[float]] = defaultdict(Counter)
    for (first, second), pairing in table.pairings.items():
        results[first].update(pairing.results)
        results[second].update({1 - points: count for points, count in pairing.results.items()})
    return {
        name: Rating(name, had[1], had[0.5], had[0], note=f"no finite rating: {_why_unrated(had)}")
        for name, had in results.items()
    }


def _why_unrated(results: Counter[float]) -> str:
    if results[1] and results[0]:
        return "beat some players every time, and always lost to the rest"
    return "won every game" if results[1] else "lost every game"


def _groups(table: Crosstable, names: list[str]) -> list[list[str]]:
    """Largest first. Two players have a finite difference if a chain of points won leads each way."""
    scored_against: defaultdict[str, list[str]] = defaultdict(list)
    conceded_to: defaultdict[str, list[str]] = defaultdict(list)
    for (first, second), pairing in table.pairings.items():
        for one, other, points in (
            (first, second, pairing.points),
            (second, first, pairing.games - pairing.points),
        ):
            if points:
                scored_against[one].append(other)
                conceded_to[other].append(one)
    groups, left = [], set(names)
    for name in names:
        if name in left:
            group = _reached(name, conceded_to, _reached(name, scored_against, left))
            groups.append(sorted(group))
            left -= group
    return sorted((group for group in groups if len(group) > 1), key=len, reverse=True)


def _reached(start: str, links: Mapping[str, list[str]], among: Collection[str]) -> set[str]:
    reached, waiting = {start}, [start]
    while waiting:
        found = [name for name in links[waiting.pop()] if name in among and name not in reached]
        reached.update(found)
        waiting += found
    return reached


def _check_anchor(anchor: str, ratings: Mapping[str, Rating], groups: list[list[str]]) -> None:
    if anchor not in ratings:
        longer = [name for name in ratings if anchor.casefold() in name.casefold()]
        names = longer[:1] or get_close_matches(anchor, ratings, n=1)
        close = "".join(f": did you mean {quote(name)}?" for name in names)
        raise SettingError(f"no player is named {quote(anchor)}{close}")
    if not any(anchor in group for group in groups):
        raise SettingError(f"{quote(anchor)} cannot be the anchor, having {ratings[anchor].note}")
