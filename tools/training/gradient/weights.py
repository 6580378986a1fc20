"""A net's weights as real numbers: how they start, how large they may grow, and their form in the engine."""

import numpy as np
from numpy.typing import NDArray

from ....engine.evaluation.shape import (
    GROUP,
    HIDDEN_1,
    HIDDEN_1_ONE,
    MAX_FEATURE_WEIGHT,
    MAX_HIDDEN_1_WEIGHT,
    PAIRS,
    PATTERN_ONE,
    PHASES,
    SUM_ONE,
)

Floats = NDArray[np.float32]

ROWS = "pattern_weights"
LIMITS = {
    "feature_weights": MAX_FEATURE_WEIGHT,
    "feature_biases": MAX_FEATURE_WEIGHT,
    "first_weights": MAX_HIDDEN_1_WEIGHT,
}
# The mean and deviation of each layer's first weights: most units start between their clipping points.
STARTS = {
    "feature_weights": (0.0, 0.02),
    "feature_biases": (0.4, 0.1),
    "first_weights": (0.0, 0.1),
    "first_biases": (0.4, 0.0),
    "second_weights": (0.0, 0.2),
    "second_biases": (0.3, 0.0),
    "output_weights": (0.0, 0.01),
}
_INTEGER_SCALES = {
    "feature_weights": SUM_ONE,
    "feature_biases": SUM_ONE,
    "first_weights": HIDDEN_1_ONE,
    ROWS: PATTERN_ONE,
}


def unpacked(stored: np.void) -> dict[str, Floats]:
    """The arrays of one net, laid out as `shape.WEIGHTS` but for a plain matrix in the first layer."""
    arrays = {name: stored[name] / np.float32(_INTEGER_SCALES.get(name, 1)) for name in (*STARTS, ROWS)}
    arrays["first_weights"] = arrays["first_weights"].swapaxes(1, 2).reshape(PHASES, HIDDEN_1, PAIRS)
    return arrays


def pack(arrays: dict[str, Floats], stored: np.void) -> None:
    """The reverse, which rounds them."""
    for name, values in arrays.items():
        if name == "first_weights":
            values = values.reshape(PHASES, HIDDEN_1, PAIRS // GROUP, GROUP).swapaxes(1, 2)
        values = values.reshape(stored[name].shape)
        stored[name] = np.round(values * _INTEGER_SCALES[name]) if name in _INTEGER_SCALES else values
