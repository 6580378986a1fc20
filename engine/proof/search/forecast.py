"""Forecasting the work that a claim will take from a position, with a small network that learns as it goes.

The engine's score says whether a claim is true, but not whether it is easy. That turns on such things as
whether an exchange can be forced. So the network corrects a rough prior, and every position that the search
explores is a lesson for it. It gives the logarithm of a count of positions, and sees the claimant as Black.
"""

import math
import threading
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...evaluation.evaluate import evaluate, feature
from ...evaluation.shape import FEATURES as PIECE_FEATURES, MAN_VALUE
from ...rules.bitboard import LONG_STEP, SHORT_STEP, empty_squares, movers
from ...rules.movegen import can_capture, count_steps
from ...rules.squares import ALL_SQUARES, mask_of
from ...rules.variant import Variant
from ...runtime.intrinsics import natural, popcount, record_at, trailing_zeros
from ...runtime.jit import Record, aligned_zeros, inline, kernel, subroutine
from ...runtime.simd import Vector, load, maximum, minimum, store, total, zeros
from .state import SIGHT

Lessons = NDArray[Any]

SHIPPED = Path(__file__).with_name("forecast.npy")
WIDTH, HIDDEN = 128, 16
# After the pieces come some counts, each with a feature for every value up to this.
_COUNTS, _VALUES = 14, 16
NET = np.dtype(
    [
        ("first", np.float32, (PIECE_FEATURES + _COUNTS * _VALUES, WIDTH)),
        ("second", np.float32, (HIDDEN, WIDTH)),
        ("biases", np.float32, HIDDEN),
        ("output", np.float32, HIDDEN),
    ]
)
# One for each kind of claim and each side to move
NETS = 4
_NET_BYTES = NET.itemsize

GREATEST_FORECAST = 40.0
# The prior: a lead of less than par is dear, and one of more than ample no cheaper.
_PAR_FOR_A_WIN, _AMPLE_LEAD = 0.6, 1.3
_PER_MAN_SHORT, _PER_MAN_OVER, _PER_PIECE, _PER_REPLY = 10.0, 2.0, 1.5, 0.3
# The closing style needs no network.
_CLOSING_PER_MAN_SHORT, _CLOSING_PER_MAN_OVER = 20.0, 7.0
_PER_KING, _PER_STEP_TO_CENTRE, _PER_STEP_TO_OPPONENT = -1.5, 0.65, 0.28
_CENTRE = mask_of([15, 18])
# No lesson counts as a greater surprise than this, so that a refuted claim does not swamp the rest.
_GREATEST_ERROR = 3.0
_RATE, _FIRST_LAYER_PACE = 1e-4, 4.0


class Forecaster:
    """The weights, which all threads read, and the latest lessons."""

    def __init__(
        self, weights: NDArray[np.floating], remembered: int = 1 << 17, repeats: float = 0.25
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
def _steps_to(pieces: int, targets: int) -> int:
    """How far all of `pieces` are from touching a target, if they were kings on an open board."""
    steps = 0
    while pieces and targets:
        targets |= targets << SHORT_STEP | targets << LONG_STEP | targets >> SHORT_STEP | targets >> LONG_STEP
        targets &= ALL_SQUARES
        pieces &= ~targets
        steps += popcount(pieces)
    return steps


@inline
def _count_safe_steps(own: int, other: int, kings: int, side: int) -> int:
    """Those after which the piece that has moved cannot be taken."""
    (up, down), (foes_up, foes_down) = movers(own, kings, side), movers(other, kings, side ^ 1)
    empty, count = empty_squares(own, other), 0
    for step, across in ((SHORT_STEP, LONG_STEP), (LONG_STEP, SHORT_STEP)):
        safe = empty & ~(foes_down >> across & empty << across | foes_up << across & empty >> across)
        count += popcount(up << step & safe & ~(foes_down >> step))
        count += popcount(down >> step & safe & ~(foes_up << step))
    return count


@subroutine
def look(state: Record, sight: Record, own: int, other: int, kings: int, side: int) -> None:
    """Describe a position in which the mover has no capture."""
    score, claimant = evaluate(state.evaluator, own, other, kings, side), state.claimant
    is_threatened = can_capture(other, own, kings, side ^ 1)
    if side != claimant:
        score, own, other = -score, other, own
    count, pieces = 0, own | other
    while pieces:
        sight.features[natural(count)] = feature(trailing_zeros(pieces), other, kings, claimant)
        count += 1
        pieces &= pieces - 1
    own_over, other_over = (
        max(popcount(own) - state.table_side, 0),
        max(popcount(other) - state.table_side, 0),
    )
    surplus = max(count - state.table_pieces, own_over + other_over)
    replies, steps = count_steps(other, own, kings, claimant ^ 1), count_steps(own, other, kings, claimant)
    safe_steps = _count_safe_steps(own, other, kings, claimant)
    counts = (
        int(math.sqrt(max(score, 0))),
        int(math.sqrt(max(-score, 0))),
        surplus,
        4 * min(own_over, 3) + min(other_over, 3),
        max(popcount(own) - popcount(other) + _VALUES // 2, 0),
        4 * min(popcount(own & kings), 3) + min(popcount(other & kings), 3),
        2 * min(state.table_pieces // 2, 4) + is_threatened,
        replies,
        _count_safe_steps(other, own, kings, claimant ^ 1),
        safe_steps,
        steps - safe_steps,
        _steps_to(own, other),
        _steps_to(other, own),
        _steps_to(own & kings, other),
    )
    for index in range(_COUNTS):
        sight.features[natural(count + index)] = (
            PIECE_FEATURES + index * _VALUES + min(counts[index], _VALUES - 1)
        )
    lead = min(score / MAN_VALUE - _PAR_FOR_A_WIN * state.must_win, _AMPLE_LEAD)
    sight.net, sight.count = 2 * state.must_win + (side == claimant), count + _COUNTS
    sight.prior = min(
        _PER_PIECE * surplus + _PER_REPLY * replies - lead * (_PER_MAN_SHORT if lead < 0 else _PER_MAN_OVER),
        GREATEST_FORECAST,
    )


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
        - min(lead, _AMPLE_LEAD) * (_CLOSING_PER_MAN_SHORT if lead < 0 else _CLOSING_PER_MAN_OVER)
        + _PER_KING * popcount(own & kings)
        + _PER_STEP_TO_CENTRE * _steps_to(own & kings, _CENTRE)
        + _PER_STEP_TO_OPPONENT * _steps_to(own, other)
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
