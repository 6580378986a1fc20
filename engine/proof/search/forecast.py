"""Forecasting the work that a claim will take from a position, with a small network that learns as it goes.

The engine's score says whether a claim is true, but not whether it is easy. That turns on such things as
whether an exchange can be forced. So the network corrects a rough prior, and every position that the search
explores is a lesson for it. It gives the logarithm of a count of positions.
"""

import math
import threading
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...evaluation.evaluate import evaluate
from ...evaluation.shape import MAN_VALUE
from ...rules.squares import mask_of
from ...rules.variant import Variant
from ...runtime.intrinsics import popcount, record_at
from ...runtime.jit import Record, aligned_zeros, inline, kernel, subroutine
from ...runtime.simd import Vector, load, maximum, minimum, store, total, zeros
from .sight import AMPLE_LEAD, FEATURES, GREATEST_FORECAST, look, steps_to
from .state import SIGHT

Lessons = NDArray[Any]

SHIPPED = Path(__file__).with_name("forecast.npy")
WIDTH, HIDDEN = 64, 16
NET = np.dtype(
    [
        ("first", np.float32, (FEATURES, WIDTH)),
        ("second", np.float32, (HIDDEN, WIDTH)),
        ("biases", np.float32, HIDDEN),
        ("output", np.float32, HIDDEN),
    ]
)
# One for each kind of claim and each side to move
NETS = 4
_NET_BYTES = NET.itemsize

# The closing style needs no network.
_CLOSING_PER_MAN_SHORT, _CLOSING_PER_MAN_OVER = 20.0, 7.0
_PER_KING, _PER_STEP_TO_CENTRE, _PER_STEP_TO_OPPONENT = -1.5, 0.65, 0.28
_CENTRE = mask_of([15, 18])
# A sum counts a position again for each way to it, so where kings wander it would grow without end. A lesson
# therefore gets only this share of its logarithm past the first part.
_FULL_LOGARITHM, _SHARE_PAST_THAT = 6.0, 0.8
# No lesson counts as a greater surprise than this, so that a refuted claim does not swamp the rest.
_GREATEST_ERROR = 3.0
_RATE, _FIRST_LAYER_PACE = 5e-4, 4.0


class Forecaster:
    """The weights, which all threads teach, and the latest lessons."""

    def __init__(
        self, weights: NDArray[np.floating], remembered: int = 1 << 17, repeats: float = 0.7
    ) -> None:
        self.nets, self.rate, self.repeats = aligned_zeros(NETS, NET), _RATE, repeats
        self.nets.view(np.float32)[:] = weights
        self._lessons, self._count = np.zeros(remembered, SIGHT), 0
        self._random, self._learning = np.random.default_rng(0), threading.Lock()

    def learn(self, lessons: Lessons) -> None:
        """Remember these, and go over some at random, since neighbours are too alike."""
        if not len(lessons) or not self._learning.acquire(blocking=False):
            return
        try:
            places = np.arange(self._count, self._count + len(lessons)) % len(self._lessons)
            self._lessons.view(f"V{SIGHT.itemsize}")[places] = lessons.view(f"V{SIGHT.itemsize}")
            self._count += len(lessons)
            steps = math.ceil(self.repeats * len(lessons))
            chosen = self._random.integers(min(self._count, len(self._lessons)), size=steps)
            study(self.nets, self._lessons, chosen, self.rate)
        finally:
            self._learning.release()


def blank_weights() -> NDArray[np.float32]:
    """Those that correct nothing yet."""
    nets, random = np.zeros(NETS, NET), np.random.default_rng(0)
    nets["first"] = random.normal(0, 0.1, nets["first"].shape)
    nets["second"] = random.normal(0, WIDTH**-0.5, nets["second"].shape)
    nets["biases"], nets["output"] = 0.5, np.resize([0.2, -0.2], HIDDEN)
    nets["second"][:, 1::2] = nets["second"][:, ::2]
    return nets.view(np.float32)


@cache
def first_weights(variant: Variant) -> NDArray[np.floating]:
    """`benchmarks/forecast.py` has taught those for English draughts. Any others learn all as they go."""
    return np.load(SHIPPED) if variant is Variant.ENGLISH else blank_weights()


@inline
def _first_layer(net: Record, sight: Record) -> Vector:
    sums = zeros(np.float32, WIDTH)
    for index in range(sight.count):
        sums += load(net.first, sight.features[index] * WIDTH, WIDTH)
    return maximum(sums, 0.0)


@inline
def _hidden(net: Record, first: Vector, unit: int) -> Any:
    return max(total(first * load(net.second, unit * WIDTH, WIDTH)) + net.biases[unit], np.float32(0))


@inline
def _logarithm(net: Record, sight: Record, first: Vector) -> float:
    logarithm: float = sight.prior
    for unit in range(HIDDEN):
        logarithm += net.output[unit] * _hidden(net, first, unit)
    return logarithm


@inline
def _closing_cost(state: Record, own: int, other: int, kings: int, side: int) -> float:
    """A set closes soonest if the claimant stays safe, and keeps its kings in one place."""
    lead = evaluate(state.evaluator, own, other, kings, side) / MAN_VALUE
    if side != state.claimant:
        lead, own, other = -lead, other, own
    logarithm = (
        popcount(own | other)
        - min(lead, AMPLE_LEAD) * (_CLOSING_PER_MAN_SHORT if lead < 0 else _CLOSING_PER_MAN_OVER)
        + _PER_KING * popcount(own & kings)
        + _PER_STEP_TO_CENTRE * steps_to(own & kings, _CENTRE)
        + _PER_STEP_TO_OPPONENT * steps_to(own, other)
    )
    return math.exp(max(0.0, min(logarithm, GREATEST_FORECAST)))


@subroutine
def forecast(state: Record, own: int, other: int, kings: int, side: int) -> float:
    """The cost of a position in which the mover has no capture."""
    if state.is_closing:
        return _closing_cost(state, own, other, kings, side)
    look(state, state.sight, own, other, kings, side)
    net = record_at(state.nets + state.sight.net * _NET_BYTES, NET)
    logarithm = _logarithm(net, state.sight, _first_layer(net, state.sight))
    # This way round, even weights that are not numbers give a forecast and never a fact.
    return math.exp(min(logarithm, GREATEST_FORECAST) if logarithm > 0 else 0.0)


@inline
def outcome_of(cost: float) -> float:
    """What the network should learn to say of a position that has turned out to cost so much."""
    logarithm = math.log(cost)
    excess = max(logarithm - _FULL_LOGARITHM, 0.0)
    return min(logarithm, _FULL_LOGARITHM) + min(
        _SHARE_PAST_THAT * excess, GREATEST_FORECAST - _FULL_LOGARITHM
    )


@kernel
def study(nets: NDArray[Any], lessons: Lessons, chosen: NDArray[np.int64], rate: float) -> None:
    """A step of gradient descent for each chosen lesson."""
    for index in chosen:
        lesson = lessons[index]
        net = nets[lesson.net]
        first = _first_layer(net, lesson)
        logarithm = _logarithm(net, lesson, first)
        if lesson.outcome >= GREATEST_FORECAST <= logarithm:
            continue
        error = max(-_GREATEST_ERROR, min(lesson.outcome - logarithm, _GREATEST_ERROR))
        change = zeros(np.float32, WIDTH)
        for unit in range(HIDDEN):
            hidden = _hidden(net, first, unit)
            if hidden > 0:
                step, weights = rate * error * net.output[unit], load(net.second, unit * WIDTH, WIDTH)
                change += weights * (step * _FIRST_LAYER_PACE)
                store(net.second, unit * WIDTH, weights + first * step)
                net.biases[unit] += step
                net.output[unit] += rate * error * hidden
        change *= minimum(first * 1e9, 1.0)  # nothing for the units that were off
        for place in range(lesson.count):
            start = lesson.features[place] * WIDTH
            store(net.first, start, load(net.first, start, WIDTH) + change)
