"""One net of a network while it learns, and its conversion to and from the engine's integers.

Each phase's weights are the sum of a part that all phases share and a part of its own, which decays. So a
phase learns from every sample, and departs from the others only where its own samples insist.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...engine.evaluation.network import Network
from ...engine.evaluation.routes import ENDINGS, GENERAL, NETS, routes
from ...engine.evaluation.shape import HIDDEN_1, PATTERN_ONE, PHASES, WEIGHTS
from ...engine.runtime.jit import aligned_zeros, kernel
from ...engine.runtime.workers import Workers
from .dataset import Examples
from .gradient.backprop import ACTIVATIONS, LAYERS, TRACE, run_phase
from .gradient.losses import CURVES
from .gradient.rows import adagrad, decay_rows
from .gradient.weights import LIMITS, ROWS, STARTS, Floats, pack, unpacked

MOMENTUM = 0.9
VARIANCE_MEMORY = 0.999
# How fast each kind of weight fades, in an epoch at the full learning rate
OWN_DECAY = 0.6
SHARED_DECAY = 0.1
ROW_DECAY = 1.5
# The rows' learning rate as a multiple of the layers', and where AdaGrad's sum for each row starts
ROW_RATE = 44
FIRST_SQUARED_DELTAS = 1.0

_SIZE = LAYERS.itemsize // 4
_ROW_WEIGHTS = WEIGHTS["pattern_weights"].itemsize
# Decay visits every row, so it is saved up until it comes to this much.
_LEAST_ROW_DECAY = 0.01
_CHECKPOINT_KEYS = ("parts", "rows", "taught", "steps", "pull")


class Model:
    """One `net` of `start`, learning. `state` holds all that it has done, for a checkpoint.

    The net for the endings always learns `by_chances`, since its targets are true results.
    """

    def __init__(
        self, start: Network, seed: int, workers: Workers, net: int = GENERAL, by_chances: bool = False
    ) -> None:
        self.variant = start.variant
        self._aim = by_chances or net == ENDINGS, CURVES[start.variant], start.counts_material
        self._nets, self._net, self._workers = _with_net(start, net), net, workers
        stored, self._routes = self._nets[net], routes(net + 1)
        self.is_trained = bool(stored["output_weights"].any())
        self._first_rows = stored["pattern_weights"].ravel()
        self._layers, self._gradients = aligned_zeros(PHASES, LAYERS), aligned_zeros(PHASES, LAYERS)
        self._work = [aligned_zeros(1, ACTIVATIONS)[0] for _ in range(PHASES)]
        self._limits = np.empty(1, LAYERS)
        for name in STARTS:
            self._limits[name] = LIMITS.get(name, np.inf)
        # Each phase's own part and then the shared one, over Adam's two averages of each
        self._parts = np.zeros((3, PHASES + 1, _SIZE), np.float32)
        # A blank network has no gradient to follow.
        self._parts[0] = _parts_of(stored) if self.is_trained else _random_parts(seed)
        self._rows = aligned_zeros(_ROW_WEIGHTS, np.float32)
        self._rows[:] = self._first_rows / np.float32(PATTERN_ONE)
        self._squared_deltas = np.full(_ROW_WEIGHTS // HIDDEN_1, FIRST_SQUARED_DELTAS, np.float32)
        self._steps, self._row_decay = np.zeros((), np.int64), np.zeros(())
        self._combine_parts()

    @property
    def steps(self) -> int:
        return int(self._steps)

    @property
    def state(self) -> dict[str, NDArray[Any]]:
        arrays = self._parts, self._rows, self._squared_deltas, self._steps, self._row_decay
        return dict(zip(_CHECKPOINT_KEYS, arrays, strict=True))

    def restore(self, state: list[NDArray[Any]]) -> None:
        for array, saved in zip(self.state.values(), state, strict=True):
            array[...] = saved
        self._combine_parts()

    def to_network(self) -> Network:
        nets = self._nets.copy()
        pack({name: self._layers[name] for name in STARTS} | {ROWS: self._rows}, nets[self._net])
        return Network(nets.tobytes(), self.variant)

    def loss(self, examples: Examples) -> float:
        """The mean squared error."""
        return self._run(examples, np.empty(len(examples), TRACE), learn=False) / len(examples)

    def recall(self, examples: Examples) -> None:
        """Count these towards AdaGrad's history without learning, so well-learnt rows take small steps."""
        traces = np.empty(len(examples), TRACE)
        self._run(examples, traces, learn=True)
        _flat(self._gradients)[:] = 0
        adagrad(self._rows, self._squared_deltas, traces, np.float32(0))

    def learn(self, examples: Examples, first_rate: float, share: float, batches: int) -> None:
        """Take one of an epoch's `batches` steps, at a `share` of the first rates. The layers use AdamW."""
        rate, decay = first_rate * share, share / batches
        traces = np.empty(len(examples), TRACE)
        self._run(examples, traces, learn=True)
        self._steps += 1
        rows = self._workers.submit(self._step_rows, traces, ROW_RATE * rate, decay)
        step = np.float32(rate * (1 - VARIANCE_MEMORY**self.steps) ** 0.5 / (1 - MOMENTUM**self.steps))
        gradients = _flat(self._gradients)
        for part, gradient in enumerate([*gradients, gradients.sum(axis=0)]):
            kept = 1 - decay * (SHARED_DECAY if part == PHASES else OWN_DECAY)
            _adam(
                self._parts[0, part],
                self._parts[1, part],
                self._parts[2, part],
                gradient,
                step,
                np.float32(kept),
            )
        self._combine_parts()
        rows.result()

    def _run(self, examples: Examples, traces: NDArray[np.void], learn: bool) -> float:
        """Phases write nothing in common, so they run at once, with the same result on any threads."""
        phases = enumerate(zip(self._layers, self._gradients, self._work, strict=True), self._net * PHASES)
        losses = [
            self._workers.submit(
                run_phase,
                route,
                self._routes,
                layers,
                self._rows,
                gradient,
                work,
                examples,
                traces,
                learn,
                *self._aim,
            )
            for route, (layers, gradient, work) in phases
        ]
        return sum(loss.result() for loss in losses)

    def _step_rows(self, traces: NDArray[np.void], rate: float, decay: float) -> None:
        adagrad(self._rows, self._squared_deltas, traces, np.float32(rate))
        self._row_decay += decay * ROW_DECAY
        if self._row_decay >= _LEAST_ROW_DECAY:
            decay_rows(self._rows, self._first_rows, np.float32(self._row_decay))
            self._row_decay[...] = 0

    def _combine_parts(self) -> None:
        _add_within(self._parts[0], _flat(self._limits)[0], _flat(self._layers))


def _with_net(network: Network, net: int) -> NDArray[np.void]:
    """The network's nets. If it lacks this one, that begins by judging as the general one does."""
    nets = np.frombuffer(network.weights, WEIGHTS)
    if net < len(nets):
        return nets
    nets = np.concatenate([nets, nets])
    for route, general_phase in zip(routes(NETS).ravel(), routes(1).ravel(), strict=True):
        for name in STARTS if route >= PHASES else ():
            nets[name][net, route - PHASES] = nets[name][GENERAL, general_phase]
    return nets


def _random_parts(seed: int) -> Floats:
    parts, generator = np.zeros(PHASES + 1, LAYERS), np.random.default_rng(seed)
    for name, (mean, deviation) in STARTS.items():
        parts[name][PHASES] = generator.normal(mean, deviation, LAYERS[name].shape)
    return _flat(parts)


def _parts_of(stored: np.void) -> Floats:
    layers, arrays = np.zeros(PHASES, LAYERS), unpacked(stored)
    for name in STARTS:
        layers[name] = arrays[name]
    shared = _flat(layers).mean(axis=0)
    return np.vstack([_flat(layers) - shared, shared])


def _flat(layers: NDArray[np.void]) -> Floats:
    return layers.view(np.float32).reshape(-1, _SIZE)


@kernel
def _adam(
    weights: Floats, mean: Floats, variance: Floats, gradient: Floats, rate: np.float32, kept: np.float32
) -> None:
    """Uses up the gradient. The tiny term keeps the averages of unused weights from slow denormals."""
    for index in range(len(weights)):
        value = gradient[index] + np.float32(1e-15)
        gradient[index] = 0
        mean[index] += np.float32(1 - MOMENTUM) * (value - mean[index])
        variance[index] += np.float32(1 - VARIANCE_MEMORY) * (value * value - variance[index])
        weights[index] = weights[index] * kept - rate * mean[index] / (
            np.sqrt(variance[index]) + np.float32(1e-4)
        )


@kernel
def _add_within(parts: Floats, limits: Floats, weights: Floats) -> None:
    for phase in range(PHASES):
        for index in range(len(limits)):
            weights[phase, index] = min(
                max(parts[phase, index] + parts[PHASES, index], -limits[index]), limits[index]
            )
