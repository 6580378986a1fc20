"""Tuning the search's margins by SPSA.

Each trial nudges every margin at random, and plays that against the opposite nudges. The margins then move
towards the winner. So every game says a little about all of them.
"""

from collections.abc import Iterator, Mapping
from concurrent.futures import Future
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from ...engine.runtime.workers import Workers, first_finished
from ...engine.search.margins import SHIPPED_MARGINS, Margins
from ..match.statistics import Pentanomial
from .duel import play_pairs
from .samples import Samples
from .selfplay import Player

# A trial has several pairs of games, since making its two players costs as much as a short game.
TRIAL_PAIRS = 4
# How many nudges the margins move for each game that a trial is won by, at first. It falls to nothing.
FIRST_RATE = 0.02


@dataclass(frozen=True, slots=True)
class Tuned:
    """The margins after so many games, and what raising each has been worth, as a share of the points.

    The `samples` are those of the latest trial.
    """

    games: int
    margins: Margins
    gains: dict[str, float]
    samples: Samples


def tune(
    player: Player,
    nudges: Mapping[str, int],
    games: int,
    seed: int,
    workers: Workers,
    rate: float = FIRST_RATE,
) -> Iterator[Tuned]:
    """Yield the margins after each trial. At a `rate` of 0 they stay, and only the gains are measured."""
    sizes, generator = np.array(list(nudges.values())), np.random.default_rng(seed)
    first = player.margins or SHIPPED_MARGINS[player.network.variant]
    values = np.array([getattr(first, name) for name in nudges], float)
    shared, trials = workers.share(player), max(games // (2 * TRIAL_PAIRS), 1)
    waiting: dict[Future[tuple[Pentanomial, Samples]], NDArray[np.int64]] = {}
    leads, played = np.zeros(len(nudges)), 0

    def margins_at(point: NDArray[np.float64]) -> Margins:
        return first._replace(**dict(zip(nudges, map(round, point.tolist()), strict=True)))

    while played < trials:
        while len(waiting) < workers.count and played + len(waiting) < trials:
            signs = generator.choice([-1, 1], len(nudges))
            rivals = margins_at(values + signs * sizes), margins_at(values - signs * sizes)
            waiting[workers.submit(_play_trial, shared, *rivals, seed, played + len(waiting))] = signs
        for future in first_finished(waiting):
            counts, samples = future.result()
            lead = waiting.pop(future) * (counts.score - 0.5)
            values += rate * (1 - played / trials) * sizes * lead * 4 * TRIAL_PAIRS
            leads, played = leads + lead, played + 1
            gains = dict(zip(nudges, (leads / played).tolist(), strict=True))
            yield Tuned(2 * TRIAL_PAIRS * played, margins_at(values), gains, samples)


def _play_trial(
    player: Player, first: Margins, second: Margins, seed: int, trial: int
) -> tuple[Pentanomial, Samples]:
    return play_pairs(
        replace(player, margins=first), replace(player, margins=second), TRIAL_PAIRS, seed, trial
    )
