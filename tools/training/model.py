"""A network while it learns, and its conversion to and from the engine's integers.

Each phase's weights are the sum of a part that all phases share and a part of its own, which decays. So a
phase learns from every sample, and departs from the others only where its own samples insist.
"""

import numpy as np

from ...engine.evaluation.network import Network
from ...engine.evaluation.shape import (
    FIRST,
    FIRST_ONE,
    GROUP,
    MAX_FEATURE_WEIGHT,
    MAX_FIRST_WEIGHT,
    PAIRS,
    PHASES,
    SUM_ONE,
    WEIGHTS,
)
from ...engine.jit import aligned_zeros, kernel
from .backprop import ACTIVATIONS, LAYERS, Floats, accumulate_gradient
from .samples import Samples

MOMENTUM = 0.9
VARIANCE_MEMORY = 0.999
OWN_DECAY = 0.2
SHARED_DECAY = 0.03

_SIZE = LAYERS.itemsize // 4
_INTEGER_SCALES = {"feature_weights": SUM_ONE, "feature_biases": SUM_ONE, "first_weights": FIRST_ONE}
_LIMITS = {
    "feature_weights": MAX_FEATURE_WEIGHT,
    "feature_biases": MAX_FEATURE_WEIGHT,
    "first_weights": MAX_FIRST_WEIGHT,
}
# The mean and deviation of each layer's first weights: most units start between their clipping points.
_STARTS = {
    "feature_weights": (0.0, 0.02),
    "feature_biases": (0.4, 0.1),
    "first_weights": (0.0, 0.1),
    "first_biases": (0.4, 0.0),
    "second_weights": (0.0, 0.2),
    "second_biases": (0.3, 0.0),
    "output_weights": (0.0, 0.01),
}


class Model:
    """`memory` holds all that learning has done: the parts, shared one last, and Adam's two averages."""

    def __init__(self, memory: Floats, steps: int = 0) -> None:
        self.memory, self.steps = memory, steps
        self._weights = aligned_zeros(PHASES, LAYERS)
        self._gradients = aligned_zeros(PHASES, LAYERS)
        self._work = aligned_zeros(1, ACTIVATIONS)[0]
        self._limits = np.empty(1, LAYERS)
        for name in _STARTS:
            self._limits[name] = _LIMITS.get(name, np.inf)
        self._combine_parts()

    @classmethod
    def random(cls, seed: int) -> "Model":
        memory, generator = _blank_memory(), np.random.default_rng(seed)
        shared = memory[0, PHASES].view(LAYERS)
        for name, (mean, deviation) in _STARTS.items():
            shared[name] = generator.normal(mean, deviation, shared[name].shape)
        return cls(memory)

    @classmethod
    def from_network(cls, network: Network) -> "Model":
        stored, layers = np.frombuffer(network.weights, WEIGHTS)[0], np.zeros(PHASES, LAYERS)
        for name in _STARTS:
            values = stored[name] / _INTEGER_SCALES.get(name, 1)
            layers[name] = (
                values.swapaxes(1, 2).reshape(PHASES, FIRST, PAIRS) if name == "first_weights" else values
            )
        memory = _blank_memory()
        memory[0, PHASES] = _flat(layers).mean(axis=0)
        memory[0, :PHASES] = _flat(layers) - memory[0, PHASES]
        return cls(memory)

    def to_network(self) -> Network:
        stored = np.zeros(1, WEIGHTS)
        for name in _STARTS:
            values = self._weights[name]
            if name == "first_weights":
                values = values.reshape(PHASES, FIRST, PAIRS // GROUP, GROUP).swapaxes(1, 2)
            stored[name] = np.round(values * _INTEGER_SCALES[name]) if name in _INTEGER_SCALES else values
        return Network(stored.tobytes())

    def loss(self, samples: Samples, targets: Floats) -> float:
        """The mean squared error."""
        return accumulate_gradient(self._weights, self._gradients, self._work, samples, targets, False) / len(
            samples
        )

    def learn(self, samples: Samples, targets: Floats, rate: float) -> float:
        """Take one step of AdamW, and return the mean squared error before it."""
        loss = accumulate_gradient(self._weights, self._gradients, self._work, samples, targets, True)
        self.steps += 1
        unbias = (1 - VARIANCE_MEMORY**self.steps) ** 0.5 / (1 - MOMENTUM**self.steps)
        gradients = _flat(self._gradients)
        for part, gradient in enumerate([*gradients, gradients.sum(axis=0)]):
            decay = SHARED_DECAY if part == PHASES else OWN_DECAY
            weights, mean, variance = self.memory[:, part]
            _adam(weights, mean, variance, gradient, np.float32(rate * unbias), np.float32(1 - rate * decay))
        gradients.fill(0)
        self._combine_parts()
        return loss / len(samples)

    def _combine_parts(self) -> None:
        _add_within(self.memory[0], _flat(self._limits)[0], _flat(self._weights))


def _blank_memory() -> Floats:
    return np.zeros((3, PHASES + 1, _SIZE), np.float32)


def _flat(layers: Samples) -> Floats:
    return layers.view(np.float32).reshape(-1, _SIZE)


@kernel
def _adam(
    weights: Floats, mean: Floats, variance: Floats, gradient: Floats, rate: np.float32, kept: np.float32
) -> None:
    for index in range(len(weights)):
        slope = gradient[index]
        mean[index] += np.float32(1 - MOMENTUM) * (slope - mean[index])
        variance[index] += np.float32(1 - VARIANCE_MEMORY) * (slope * slope - variance[index])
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
