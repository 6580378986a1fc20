"""The network in floating point, with its gradient. `engine.evaluation.evaluate` is its int16 twin."""

import numpy as np

from ....engine.evaluation.evaluate import clip, feature, material
from ....engine.evaluation.patterns import (
    ARRANGEMENTS,
    PATTERN_DIGITS,
    PATTERN_LANES,
    PATTERNS,
    king_row,
    material_row,
)
from ....engine.evaluation.routes import Routes, route_of
from ....engine.evaluation.shape import (
    FEATURES,
    HIDDEN_1,
    HIDDEN_2,
    OUTPUT_SCALE,
    PAIRS,
    WIDTH,
)
from ....engine.rules.squares import MAX_PIECES
from ....engine.runtime.intrinsics import trailing_zeros
from ....engine.runtime.jit import Record, inline, kernel
from ....engine.runtime.simd import Vector, equal, load, store, total, zeros
from ..samples import value_of
from .losses import Curve, chances_delta, game_delta
from .weights import Floats

# The weights of one phase
LAYERS = np.dtype(
    [
        ("feature_weights", np.float32, (FEATURES, WIDTH)),
        ("feature_biases", np.float32, WIDTH),
        ("first_weights", np.float32, (HIDDEN_1, PAIRS)),
        ("first_biases", np.float32, HIDDEN_1),
        ("second_weights", np.float32, (HIDDEN_1, HIDDEN_2)),
        ("second_biases", np.float32, HIDDEN_2),
        ("output_weights", np.float32, HIDDEN_2),
    ]
)
# The rows that an example used, and the gradient of its loss for their weights, which is the same for all
TRACE = np.dtype(
    [("deltas", np.float32, HIDDEN_1), ("count", np.int32), ("rows", np.int32, PATTERNS + 1 + 2 * MAX_PIECES)]
)
# What the forward pass leaves for the backward one. The layers hold their sums before clipping.
ACTIVATIONS = np.dtype(
    [
        ("sums", np.float32, WIDTH),
        ("products", np.float32, PAIRS),
        ("first", np.float32, HIDDEN_1),
        ("second", np.float32, HIDDEN_2),
        ("sum_deltas", np.float32, WIDTH),
        ("numbers", np.int16, PATTERN_LANES),
    ]
)


@kernel
def run_phase(
    route: int,
    routes: Routes,
    layers: Record,
    rows: Floats,
    gradient: Record,
    work: Record,
    examples: Record,
    traces: Record,
    learn: bool,
    by_chances: bool,
    curve: Curve,
    counts_material: bool,
) -> float:
    """The summed squared error of one phase's examples.

    With `learn`, the gradient of their loss is added to `gradient`, and their traces are written.
    """
    loss = 0.0
    for index in range(len(examples)):
        example, trace = examples[index], traces[index]
        if route_of(routes, example.own, example.other, example.kings) == route:
            score = _forward(layers, rows, work, example, trace)
            score += material(example.own, example.other, example.kings) * counts_material
            error = value_of(score) - example.target
            loss += error * error
            if learn:
                target = example.target
                delta = chances_delta(score, target, curve) if by_chances else game_delta(score, target)
                _backward(layers, gradient, work, example, trace, delta)
    return loss


@inline
def _list_rows(work: Record, example: Record, trace: Record) -> None:
    for pattern in range(PATTERNS):
        trace.rows[pattern] = pattern * ARRANGEMENTS + work.numbers[pattern]
    trace.rows[PATTERNS] = material_row(example.own, example.other, example.kings, 0)
    trace.count, kings = PATTERNS + 1, example.kings
    while kings:
        trace.rows[trace.count] = king_row(work.numbers, trailing_zeros(kings), 0)
        trace.count += 1
        kings &= kings - 1


@inline
def _forward(layers: Record, rows: Floats, work: Record, example: Record, trace: Record) -> float:
    numbers = zeros(np.int16, PATTERN_LANES)
    sums, pieces = load(layers.feature_biases, 0, WIDTH), example.own | example.other
    while pieces:
        row = feature(trailing_zeros(pieces), example.other, example.kings, 0)
        sums += load(layers.feature_weights, row * WIDTH, WIDTH)
        numbers += load(PATTERN_DIGITS, row * PATTERN_LANES, PATTERN_LANES)
        pieces &= pieces - 1
    store(work.numbers, 0, numbers)
    first = load(layers.first_biases, 0, HIDDEN_1)
    _list_rows(work, example, trace)
    for index in range(trace.count):
        first += load(rows, trace.rows[index] * HIDDEN_1, HIDDEN_1)
    store(work.first, 0, first)
    store(work.sums, 0, sums)
    products = clip(load(work.sums, 0, PAIRS)) * clip(load(work.sums, PAIRS, PAIRS))
    store(work.products, 0, products)
    second = load(layers.second_biases, 0, HIDDEN_2)
    for unit in range(HIDDEN_1):
        work.first[unit] += total(products * load(layers.first_weights, unit * PAIRS, PAIRS))
        second += load(layers.second_weights, unit * HIDDEN_2, HIDDEN_2) * _clip_number(work.first[unit])
    store(work.second, 0, second)
    output: float = total(clip(second) * load(layers.output_weights, 0, HIDDEN_2))
    return OUTPUT_SCALE * output


@inline
def _backward(
    layers: Record, gradient: Record, work: Record, example: Record, trace: Record, delta: float
) -> None:
    second = load(work.second, 0, HIDDEN_2)
    store(gradient.output_weights, 0, load(gradient.output_weights, 0, HIDDEN_2) + clip(second) * delta)
    second_deltas = load(layers.output_weights, 0, HIDDEN_2) * delta * _unclipped(second)
    store(gradient.second_biases, 0, load(gradient.second_biases, 0, HIDDEN_2) + second_deltas)

    products = load(work.products, 0, PAIRS)
    product_deltas = products * 0.0
    for unit in range(HIDDEN_1):
        row, active = unit * HIDDEN_2, _clip_number(work.first[unit])
        store(
            gradient.second_weights,
            row,
            load(gradient.second_weights, row, HIDDEN_2) + second_deltas * active,
        )
        unit_delta = total(second_deltas * load(layers.second_weights, row, HIDDEN_2))
        unit_delta *= np.float32(active == work.first[unit])
        gradient.first_biases[unit] += unit_delta
        trace.deltas[unit] = unit_delta
        row = unit * PAIRS
        store(gradient.first_weights, row, load(gradient.first_weights, row, PAIRS) + products * unit_delta)
        product_deltas += load(layers.first_weights, row, PAIRS) * unit_delta

    left, right = load(work.sums, 0, PAIRS), load(work.sums, PAIRS, PAIRS)
    store(work.sum_deltas, 0, product_deltas * clip(right) * _unclipped(left))
    store(work.sum_deltas, PAIRS, product_deltas * clip(left) * _unclipped(right))
    sum_deltas, pieces = load(work.sum_deltas, 0, WIDTH), example.own | example.other
    store(gradient.feature_biases, 0, load(gradient.feature_biases, 0, WIDTH) + sum_deltas)
    while pieces:
        row = feature(trailing_zeros(pieces), example.other, example.kings, 0) * WIDTH
        store(gradient.feature_weights, row, load(gradient.feature_weights, row, WIDTH) + sum_deltas)
        pieces &= pieces - 1


@inline
def _unclipped(sums: Vector) -> Vector:
    return equal(clip(sums), sums)


@inline
def _clip_number(value: np.float32) -> np.float32:
    return min(max(value, np.float32(0)), np.float32(1))
