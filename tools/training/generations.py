"""The whole loop: the champion plays, a challenger learns from the games, and the winner of a test goes on.

A run's folder holds `best.net` and, for each generation, its games, its challenger and its result. A
generation with a result is finished; any other picks up where it stopped.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from ...engine.evaluation.network import Network, network_for
from ...engine.runtime.files import write_whole
from ...engine.runtime.workers import Workers
from ..match.statistics import Pentanomial, estimate
from .dataset import datasets_of
from .duel import duel
from .endings import label_endings
from .files import load_arrays, save_arrays
from .fitting import Schedule, fit
from .migration import won_by_the_old_rule
from .selfplay import Player, Progress, generate

# Gives the progress callback for a step with this title.
Stage = Callable[[str], Progress]
# A challenger wins only if its test makes it this likely to be the stronger.
LEAST_SUPERIORITY = 0.95


@dataclass(frozen=True, slots=True)
class Plan:
    """What each generation does. It learns from the games of the last `window` generations."""

    games: int
    window: int
    schedule: Schedule
    test_pairs: int
    test_nodes: int
    threads: int | None = None
    endings: int = 0
    """The samples that the tables label."""


@dataclass(frozen=True, slots=True)
class Generation:
    number: int
    challenger: Network
    test: Pentanomial
    won: bool


def run(
    folder: Path, first: Player, generations: int, plan: Plan, workers: Workers, stage: Stage
) -> Iterator[Generation]:
    """Yield generations 1 to `generations`, finished ones included. `first` is the first champion."""
    champion, variant = first, first.network.variant
    for number in range(1, generations + 1):
        home, seed = _home(folder, number), plan.schedule.seed * 10_000 + number
        challenger, result = home / "challenger.net", home / "result.npz"
        if not challenger.exists():
            generate(home / "games", champion, plan.games, seed, workers, stage(f"Generation {number}: play"))
            if plan.endings:
                progress = stage(f"Generation {number}: label")
                label_endings(home / "games", champion, plan.endings, seed, workers, progress)
            recent = range(max(number - plan.window, 0) + 1, number + 1)
            fit(
                datasets_of((_home(folder, earlier) / "games" for earlier in recent), variant),
                champion.network,
                replace(plan.schedule, seed=seed),
                challenger,
                stage(f"Generation {number}: fit"),
                plan.threads,
            )
        network = network_for(variant, Network.load(challenger))
        if not result.exists():
            old = replace(champion, nodes=plan.test_nodes)
            progress = stage(f"Generation {number}: test")
            save_arrays(
                result,
                variant,
                pairs=duel(replace(old, network=network), old, plan.test_pairs, seed, workers, progress),
            )
        generation = Generation(number, network, *_read_result(result))
        if generation.won:
            champion = replace(champion, network=network)
        write_whole(folder / "best.net", champion.network.to_bytes())
        yield generation


def _read_result(path: Path) -> tuple[Pentanomial, bool]:
    test = Pentanomial(*load_arrays(path, "pairs")[0].tolist())
    found = estimate(test)
    return test, won_by_the_old_rule(path, test) or (
        found is not None and found.superiority >= LEAST_SUPERIORITY
    )


def _home(folder: Path, number: int) -> Path:
    return folder / f"generation-{number:03}"
