"""The tables of rows while they learn.

A batch meets few of the rows, and most rows are met only a few times in all. So they learn by AdaGrad, one
example at a time: a row moves less the more it has been updated, and a rare one is never thrown far.
"""

import numpy as np
from numpy.typing import NDArray

from ....engine.evaluation.shape import HIDDEN_1, MAX_PATTERN_WEIGHT, PATTERN_ONE
from ....engine.runtime.jit import Record, kernel
from ....engine.runtime.simd import load, maximum, minimum, store, total
from .weights import Floats


@kernel
def adagrad(rows: Floats, squared_deltas: Floats, traces: Record, rate: np.float32) -> None:
    """`squared_deltas` is AdaGrad's sum for each row."""
    for trace in traces:
        deltas = load(trace.deltas, 0, HIDDEN_1)
        size = total(deltas * deltas)
        for index in range(trace.count):
            row = trace.rows[index]
            squared_deltas[row] += size
            moved = load(rows, row * HIDDEN_1, HIDDEN_1) - deltas * (rate / np.sqrt(squared_deltas[row]))
            store(rows, row * HIDDEN_1, minimum(maximum(moved, -MAX_PATTERN_WEIGHT), MAX_PATTERN_WEIGHT))


@kernel
def decay_rows(rows: Floats, first_rows: NDArray[np.int8], share: np.float32) -> None:
    """Move every weight part of the way to where the fit began, which holds what earlier games taught."""
    for index in range(len(rows)):
        rows[index] += share * (first_rows[index] * np.float32(1 / PATTERN_ONE) - rows[index])
