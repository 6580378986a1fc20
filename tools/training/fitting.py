"""Fitting a network to samples."""

import hashlib
from dataclasses import dataclass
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


@dataclass(frozen=True, slots=True)
class Schedule:
    """The learning rate falls in a straight line from `rate` to nothing over `epochs`."""

    epochs: int
    rate: float
    seed: int


@dataclass(frozen=True, slots=True)
class Fit:
    """A network, and the mean squared error on held-out games before and after fitting it."""

    network: Network
    samples: int
    loss_before: float
    loss: float


def fit(
    dataset: Dataset,
    start: Network,
    schedule: Schedule,
    output: Path,
    progress: Progress,
    threads: int | None = None,
) -> Fit:
    """Train from `start` and save as `output`. Goes on from the last whole epoch."""
    if dataset.samples < FEWEST_SAMPLES:
        raise TrainingError(f"{dataset.samples} samples are too few: fitting needs {FEWEST_SAMPLES}")
    identity = hashlib.sha256(f"{start.name} {schedule} {dataset.digest}".encode()).hexdigest()[:12]
    checkpoint = output.with_name(f"{output.name}.{identity}.checkpoint")
    with open_workers(threads) as workers:
        model = Model(start, schedule.seed, workers)
        loss_before = model.loss(dataset.held_out)
        convert_checkpoint(output, checkpoint, model.state)
        if checkpoint.exists():
            model.restore(load_arrays(checkpoint, *model.state))
        _learn(model, dataset, schedule, checkpoint, progress)
        done = Fit(model.to_network(), dataset.samples, loss_before, model.loss(dataset.held_out))
    write_whole(output, done.network.to_bytes())
    checkpoint.unlink()
    return done


def _learn(model: Model, dataset: Dataset, schedule: Schedule, checkpoint: Path, progress: Progress) -> None:
    size = min(LARGEST_BATCH, dataset.size // FEWEST_BATCHES)
    batches = dataset.size // size
    last_step = schedule.epochs * batches
    for epoch in range(model.steps // batches, schedule.epochs):
        for batch in dataset.batches(size, np.random.default_rng([schedule.seed, epoch])):
            share = min((model.steps + 1) / WARM_UP_STEPS, 1 - model.steps / last_step)
            model.learn(batch, schedule.rate, share, batches)
            progress(model.steps, last_step)
        save_arrays(checkpoint, **model.state)
