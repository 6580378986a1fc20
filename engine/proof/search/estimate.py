"""A position's cost: a fact where the graph has one or where captures, the rules and the tables settle it."""

import math

import numpy as np
from numba import float64, from_dtype, int64

from ...endgame.tables import PROBE_LOSS, PROBE_UNKNOWN
from ...rules.movegen import can_capture, can_step, generate_captures, play
from ...runtime.intrinsics import call_address, load_shared, pointer, popcount
from ...runtime.jit import Record, inline, typed_kernel
from .forecast import forecast
from .nodes import (
    COSTS,
    DRAW,
    FACTS,
    GREATEST_COST,
    PROVED,
    REFUTED,
    WIN,
    find,
    key_of,
    log_cost,
    packed_cost,
    scatter,
    secured,
)
from .state import STATE

UNEXPLORED = -1.0
# What the tables said of a position is two words: its armies, and the rest of its key over the answer.
ANSWER_BYTES = 16


@inline
def stored_cost(state: Record, node: int) -> float:
    facts = load_shared(node + FACTS)
    if secured(facts, state.claimant) >= DRAW + state.must_win:
        return PROVED
    if secured(facts, state.claimant ^ 1) >= WIN - state.must_win:
        return REFUTED
    packed = packed_cost(load_shared(node + COSTS), state.task)
    return math.exp(log_cost(packed)) if packed else UNEXPLORED


@inline
def _known_cost(state: Record, result: int, side: int) -> float:
    """The cost of a position whose result for the mover is known: -1, 0 or 1."""
    return PROVED if (result if side == state.claimant else -result) >= state.must_win else REFUTED


@inline
def _probe(state: Record, own: int, other: int, kings: int, side: int) -> int:
    """Sweeps ask again and again, and a large table takes microseconds to answer."""
    armies, rest = key_of(own, other, kings, side)
    answer = pointer(state.answers + (scatter(armies, rest) & state.last_answer) * ANSWER_BYTES, np.int64)
    if answer[0] != armies or answer[1] >> 2 != rest:
        result = call_address(state.probe_function, state.probe_context, own, other, kings, side)
        answer[0], answer[1] = armies, rest << 2 | result - PROBE_LOSS
    return int(PROBE_LOSS + (answer[1] & 3))


@typed_kernel(float64(from_dtype(STATE), *[int64] * 5))
def estimate(state: Record, own: int, other: int, kings: int, side: int, start: int) -> float:
    """Play out the captures, using `state.captures` from `start`, then ask the tables or else forecast."""
    state.work += 1
    if not can_capture(own, other, kings, side):
        if not can_step(own, other, kings, side):
            return _known_cost(state, state.no_move_sign, side)
        if other and popcount(own | other) <= state.table_pieces:
            result = _probe(state, own, other, kings, side)
            if result != PROBE_UNKNOWN:
                return _known_cost(state, result, side)
        if start:
            armies, rest = key_of(own, other, kings, side)
            node = find(state.graph, state.slots, armies, rest, False)
            cost = stored_cost(state, node) if node else UNEXPLORED
            if cost != UNEXPLORED:
                # Even a fact counts only as a cost here, because the captures on the way need nodes too.
                return min(1 + cost, GREATEST_COST)
        return forecast(state, own, other, kings, side)
    end = generate_captures(own, other, kings, side, state.captures, start)
    least, total = REFUTED, PROVED
    for index in range(start, end):
        next_own, next_other, next_kings = play(own, other, kings, state.captures[index])
        cost = estimate(state, next_own, next_other, next_kings, side ^ 1, end)
        if cost == (PROVED if side == state.claimant else REFUTED):
            return cost
        least, total = min(least, cost), total + cost
    return least if side == state.claimant else total
