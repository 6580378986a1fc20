"""The loop: a round of quick games, a few steps of learning, and the next round with what was learnt."""

import hashlib
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ....engine.endgame.tables import EndgameTables
from ....engine.evaluation.network import Network
from ....engine.evaluation.routes import GENERAL
from ....engine.evaluation.shape import WEIGHTS
from ....engine.runtime.files import write_whole
from ....engine.runtime.workers import Workers, results_in_order
from ....engine.search.margins import SHIPPED_MARGINS
from ..dataset import EXAMPLE, EXAMPLE_BYTES, Examples
from ..files import load_arrays, save_arrays
from ..fitting import LARGEST_BATCH, share_of_rate
from ..gradient.weights import pack, unpacked
from ..model import Model
from ..selfplay import Player, Progress
from .examples import quick_examples

UNITS_A_ROUND, BATCHES_A_ROUND = 8, 32
# A short practice gets smaller batches, to last at least so many rounds.
FEWEST_ROUNDS = 4
# A trained net first looks at so many rounds without learning, as it does before a fit.
RECALLED_ROUNDS = 3
ROUNDS_A_CHECKPOINT = 16


@dataclass(frozen=True, slots=True)
class Practice:
    """About so many `samples`, each searched to `depth`. The result has a share `keep` of the old weights."""

    samples: int
    depth: int
    rate: float
    keep: float
    seed: int


def practise(
    start: Network,
    plan: Practice,
    tables: EndgameTables | None,
    output: Path,
    workers: Workers,
    progress: Progress,
) -> Network:
    """Train the general net of `start`, and save as `output`. Goes on from the last checkpoint."""
    size = max(1, min(LARGEST_BATCH, plan.samples // (FEWEST_ROUNDS * BATCHES_A_ROUND)))
    rounds, first = max(1, plan.samples // (size * BATCHES_A_ROUND)), start.general
    last_step, model = rounds * BATCHES_A_ROUND, Model(start, plan.seed, workers, by_chances=True)
    # A lesson's value is the truth as far as it is known, with nothing added to make the play more pressing.
    margins = SHIPPED_MARGINS[start.variant]._replace(fade=0, draw_edge=0)

    def play_round(number: int) -> Examples:
        player = Player(model.to_network(), 1, tables, margins)
        count = size * BATCHES_A_ROUND // UNITS_A_ROUND
        units = (
            workers.submit(quick_examples, player, first, plan.depth, count, plan.seed, number, unit)
            for unit in range(UNITS_A_ROUND)
        )
        examples = np.concatenate(
            [unit.view(EXAMPLE_BYTES) for unit in results_in_order(units, UNITS_A_ROUND)]
        )
        order = np.random.default_rng([plan.seed, number]).permutation(len(examples))
        return examples.take(order).view(EXAMPLE).reshape(BATCHES_A_ROUND, size)

    identity = hashlib.sha256(f"{start.name} {plan}".encode()).hexdigest()[:12]
    checkpoint = output.with_name(f"{output.name}.{identity}.checkpoint")
    if checkpoint.exists():
        model.restore(load_arrays(checkpoint, *model.state, variant=start.variant))
    elif model.is_trained:
        for number in range(rounds, rounds + RECALLED_ROUNDS):
            model.recall(play_round(number).ravel())
    for number in range(model.steps // BATCHES_A_ROUND, rounds):
        for batch in play_round(number):
            model.learn(batch, plan.rate, share_of_rate(model.steps, last_step), last_step)
        if (number + 1) % ROUNDS_A_CHECKPOINT == 0:
            save_arrays(checkpoint, start.variant, **model.state)
        progress(model.steps * size, last_step * size)
    network = _blend(model.to_network(), start, plan.keep * model.is_trained)
    write_whole(output, network.to_bytes())
    checkpoint.unlink(missing_ok=True)
    return network


def _blend(learnt: Network, start: Network, share: float) -> Network:
    """Their faults differ, so a general net between the two is better than either."""
    nets = np.frombuffer(learnt.weights, WEIGHTS).copy()
    new, old = unpacked(nets[GENERAL]), unpacked(np.frombuffer(start.weights, WEIGHTS)[GENERAL])
    pack({name: new[name] + share * (old[name] - new[name]) for name in new}, nets[GENERAL])
    return Network(nets.tobytes(), start.variant)
