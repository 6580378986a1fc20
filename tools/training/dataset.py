"""The samples of many files as examples to learn from, with only a few million in memory at a time."""

import hashlib
import math
from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from ...engine.evaluation.routes import GENERAL
from ...engine.rules.variant import Variant
from .files import TrainingError, load_arrays
from .samples import SAMPLE, Samples, targets_of

EXAMPLE = np.dtype([("own", "<i8"), ("other", "<i8"), ("kings", "<i8"), ("target", "<f4")])
Examples = NDArray[np.void]

# How much of a target comes from later in the game rather than from the position's own search
TD_LAMBDA = 0.75
# The last games of every file are never learnt from, so they stay unseen however the files are combined.
HELD_OUT_SHARE = 1 / 64
MOST_HELD_OUT = 1 << 20
SHUFFLED_TOGETHER = 1 << 22

# NumPy gathers plain bytes much faster than records.
EXAMPLE_BYTES = f"V{EXAMPLE.itemsize}"


class Dataset:
    """The samples in some files and folders of files. They are all for one `net`.

    `size` counts those that are not `held_out`.
    """

    def __init__(self, sources: Iterable[Path], net: int = GENERAL) -> None:
        self._files, self.net = _files_in(sources), net
        digest, held_out = hashlib.sha256(), []
        self.size = self.samples = 0
        for path in self._files:
            learnt, unseen = _split(path)
            if self.samples - self.size < MOST_HELD_OUT:
                held_out.append(unseen.copy())
            digest.update(learnt.data)
            self.size += len(learnt)
            self.samples += len(learnt) + len(unseen)
        if not self.samples:
            raise TrainingError("there are no samples to learn from: make some with crownhead train play")
        self.digest = digest.hexdigest()
        self.held_out: Examples = np.concatenate(held_out).view(EXAMPLE)

    def batches(self, size: int, generator: np.random.Generator) -> Iterator[Examples]:
        """One pass in random order, less the few examples that do not fill a batch."""
        order, pool = generator.permutation(len(self._files)), np.empty(0, EXAMPLE_BYTES)
        for group in np.array_split(order, math.ceil(self.size / SHUFFLED_TOGETHER)):
            pool = np.concatenate([pool, *(_split(self._files[index])[0] for index in group)])
            shuffled, spare = generator.permutation(len(pool)), len(pool) % size
            for batch in shuffled[spare:].reshape(-1, size):
                yield pool.take(batch).view(EXAMPLE)
            pool = pool.take(shuffled[:spare])


def datasets_of(sources: Iterable[Path], variant: Variant = Variant.ENGLISH) -> list[Dataset]:
    """One for each net that the files have samples for. They must all be of the variant."""
    files: dict[int, list[Path]] = {}
    for path in _files_in(sources):
        files.setdefault(int(load_arrays(path, variant=variant, net=GENERAL)[0]), []).append(path)
    return [Dataset(paths, net) for net, paths in sorted(files.items()) or [(GENERAL, [])]]


def _files_in(sources: Iterable[Path]) -> list[Path]:
    return [
        path for source in sources for path in (sorted(source.glob("*.npz")) if source.is_dir() else [source])
    ]


def read_samples(path: Path) -> Samples:
    (samples,) = load_arrays(path, "samples")
    if samples.dtype != SAMPLE or samples.ndim != 1:
        raise TrainingError(f"{path} does not hold samples")
    return samples


def examples_of(samples: Samples) -> Examples:
    """An example is a sample with its target in place of its score and link."""
    examples = samples.copy().view(EXAMPLE)
    examples["target"] = targets_of(samples, TD_LAMBDA)
    return examples


def _split(path: Path) -> list[Examples]:
    examples = examples_of(read_samples(path)).view(EXAMPLE_BYTES)
    return np.split(examples, [int(len(examples) * (1 - HELD_OUT_SHARE))])
