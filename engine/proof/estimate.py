"""A new position's cost: a fact where captures, the rules and the tables settle it, and else a guess."""

import math

from numba import float64, from_dtype, int64

from ..endgame.tables import PROBE_UNKNOWN
from ..evaluation.evaluate import evaluate
from ..evaluation.shape import MAN_VALUE
from ..rules.bitboard import LONG_STEP, SHORT_STEP
from ..rules.movegen import can_capture, can_step, count_steps, generate_captures, play
from ..rules.squares import ALL_SQUARES, mask_of
from ..rules.variant import Variant
from ..runtime.intrinsics import call_address, popcount, trailing_zeros
from ..runtime.jit import Record, inline, subroutine, typed_kernel
from .state import GREATEST_COST, LEAST_COST, PROVED, REFUTED, STATE

_NO_MOVE_SIGN = Variant.ENGLISH.no_move_sign
_CENTRE = mask_of([15, 18])
_LAST_ROW = 7
# A lead past this many men makes a proof no cheaper.
_AMPLE_LEAD = 1.3
_GREATEST_LOG = math.log(GREATEST_COST)


@inline
def cost_of_all(state: Record, greatest: float, total: float) -> float:
    """The cost where the opponent moves, from those of its moves."""
    if not PROVED < greatest < REFUTED:
        return greatest
    cost: float = state.dearest_weight * greatest + state.others_weight * (total - greatest)
    return min(max(cost, LEAST_COST), GREATEST_COST)


@inline
def _known_cost(state: Record, result: int, side: int) -> float:
    """The cost of a position whose result for the mover is known: -1, 0 or 1."""
    return PROVED if (result if side == state.claimant else -result) >= state.must_win else REFUTED


@subroutine
def _steps_to(pieces: int, targets: int) -> int:
    """How far all of `pieces` are from touching a target, if they were kings on an open board."""
    total = 0
    while pieces and targets:
        targets |= targets << SHORT_STEP | targets << LONG_STEP | targets >> SHORT_STEP | targets >> LONG_STEP
        targets &= ALL_SQUARES
        pieces &= ~targets
        total += popcount(pieces)
    return total


@inline
def _steps_to_crown(men: int, side: int) -> int:
    total = 0
    while men:
        row = (2 * trailing_zeros(men) + 1) // 9  # two rows take nine bits
        total += row if side else _LAST_ROW - row
        men &= men - 1
    return total


@inline
def _guess(state: Record, own: int, other: int, kings: int, side: int) -> float:
    score, claimant = evaluate(state.evaluator, own, other, kings, side), state.claimant
    if side != claimant:
        score, own, other = -score, other, own
    lead = score / MAN_VALUE - state.par_score
    logarithm = (
        -min(lead, _AMPLE_LEAD) * (state.per_man_short if lead < 0 else state.per_man_over)
        + state.per_piece * (popcount(own | other) - state.table_pieces)
        + state.per_reply * count_steps(other, own, kings, claimant ^ 1)
        + state.per_own_king * popcount(own & kings)
        + state.per_step_to_opponent * _steps_to(own, other)
        + state.per_step_to_centre * _steps_to(own & kings, _CENTRE)
        + state.per_step_to_crown * _steps_to_crown(own & ~kings, claimant)
        + state.for_own_turn * (side == claimant)
        + state.for_threat * can_capture(own, other, kings, claimant)
    )
    return math.exp(max(-_GREATEST_LOG, min(logarithm, _GREATEST_LOG)))


@typed_kernel(float64(from_dtype(STATE), *[int64] * 5))
def estimate(state: Record, own: int, other: int, kings: int, side: int, start: int) -> float:
    """Play out the captures, using `state.captures` from `start`, then ask the tables or else the network."""
    state.work += 1
    if not can_capture(own, other, kings, side):
        if not can_step(own, other, kings, side):
            return _known_cost(state, _NO_MOVE_SIGN, side)
        if other and popcount(own | other) <= state.table_pieces:
            result = call_address(state.probe_function, state.probe_context, own, other, kings, side)
            if result != PROBE_UNKNOWN:
                return _known_cost(state, result, side)
        return _guess(state, own, other, kings, side)
    end = generate_captures(own, other, kings, side, state.captures, start)
    least, greatest, total = REFUTED, PROVED, 0.0
    for index in range(start, end):
        next_own, next_other, next_kings = play(own, other, kings, state.captures[index])
        cost = estimate(state, next_own, next_other, next_kings, side ^ 1, end)
        if cost == (PROVED if side == state.claimant else REFUTED):
            return cost
        least, greatest, total = min(least, cost), max(greatest, cost), total + cost
    return least if side == state.claimant else cost_of_all(state, greatest, total)
