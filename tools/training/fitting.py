"""Fitting a network to samples."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

import numpy as np

from ...engine.evaluation.network import Network
from ...engine.runtime.files import write_whole
from ...engine.runtime.workers import open_workers
from .dataset import Dataset
from .files import TrainingError, load_arrays, save_arrays
from .migration import convert_checkpoint
from .model import Model
from .selfplay import Progress

LARGEST_BATCH = 8192
# A small set of samples gets smaller batches, to take at least this many steps an epoch.
FEWEST_BATCHES = 100
WARM_UP_STEPS = 50
FEWEST_SAMPLES = 1000
# A trained net first looks at so many batches without learning. It does not store its optimiser's history.
RECALLED_BATCHES = 100


@dataclass(frozen=True, slots=True)
class Schedule:
    """The learning rate falls in a straight line from `rate` to nothing over `epochs`."""

    epochs: int
    rate: float
    seed: int


@dataclass(frozen=True, slots=True)
class Fit:
    """A network, and the mean squared error on held-out samples before and after fitting it."""

    network: Network
    samples: int
    loss_before: float
    loss: float


def fit(
    datasets: Sequence[Dataset],
    start: Network,
    schedule: Schedule,
    output: Path,
    progress: Progress,
    threads: int | None = None,
) -> Fit:
    """Train each dataset's net from `start`, and save as `output`. Goes on from the last whole epoch."""
    if (fewest := min(dataset.samples for dataset in datasets)) < FEWEST_SAMPLES:
        raise TrainingError(f"{fewest} samples are too few: fitting needs {FEWEST_SAMPLES}")
    network, checkpoints, losses = start, [], []
    with open_workers(threads) as workers:
        for dataset in datasets:
            identity = hashlib.sha256(f"{start.name} {schedule} {dataset.digest}".encode()).hexdigest()[:12]
            checkpoints.append(checkpoint := output.with_name(f"{output.name}.{identity}.checkpoint"))
            model = Model(network, schedule.seed, workers, dataset.net)
            loss_before = model.loss(dataset.held_out)
            convert_checkpoint(output, checkpoint, model.state)
            _learn(model, dataset, schedule, checkpoint, progress)
            network = model.to_network()
            losses.append((loss_before, model.loss(dataset.held_out)))
    write_whole(output, network.to_bytes())
    for checkpoint in checkpoints:
        checkpoint.unlink()
    samples = [dataset.samples for dataset in datasets]
    return Fit(network, sum(samples), *np.average(losses, axis=0, weights=samples).tolist())


def _learn(model: Model, dataset: Dataset, schedule: Schedule, checkpoint: Path, progress: Progress) -> None:
    size = min(LARGEST_BATCH, dataset.size // FEWEST_BATCHES)
    batches = dataset.size // size
    last_step = schedule.epochs * batches
    if checkpoint.exists():
        model.restore(load_arrays(checkpoint, *model.state, variant=model.variant))
    elif model.is_trained:
        for batch in islice(dataset.batches(size, np.random.default_rng(schedule.seed)), RECALLED_BATCHES):
            model.recall(batch)
    for epoch in range(model.steps // batches, schedule.epochs):
        for batch in dataset.batches(size, np.random.default_rng([schedule.seed, epoch])):
            model.learn(batch, schedule.rate, share_of_rate(model.steps, last_step), batches)
            progress(model.steps, last_step)
        save_arrays(checkpoint, model.variant, **model.state)


def share_of_rate(step: int, last_step: int) -> float:
    return min((step + 1) / WARM_UP_STEPS, 1 - step / last_step)
