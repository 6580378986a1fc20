"""A position as the forecast sees it: the pieces with the claimant as Black, some counts and a prior."""

import math

from ...evaluation.evaluate import evaluate, feature
from ...evaluation.shape import FEATURES as PIECE_FEATURES, MAN_VALUE
from ...rules.bitboard import LONG_STEP, SHORT_STEP
from ...rules.movegen import can_capture, count_steps, generate_steps, play
from ...rules.squares import ALL_SQUARES
from ...runtime.intrinsics import natural, popcount, trailing_zeros
from ...runtime.jit import Record, inline, subroutine
from .offers import count_offers
from .state import COUNTS

# Each count has a feature for every value up to this.
_VALUES = 16
FEATURES = PIECE_FEATURES + COUNTS * _VALUES

GREATEST_FORECAST = 40.0
# The prior: a lead of less than par is dear, and one of more than ample no cheaper.
_PAR_FOR_A_WIN, AMPLE_LEAD = 0.6, 1.3
_PER_MAN_SHORT, _PER_MAN_OVER, _PER_PIECE, _PER_REPLY = 10.0, 2.0, 1.5, 0.3


@inline
def steps_to(pieces: int, targets: int) -> int:
    """How far all of `pieces` are from touching a target, if they were kings on an open board."""
    steps = 0
    while pieces and targets:
        targets |= targets << SHORT_STEP | targets << LONG_STEP | targets >> SHORT_STEP | targets >> LONG_STEP
        targets &= ALL_SQUARES
        pieces &= ~targets
        steps += popcount(pieces)
    return steps


@inline
def _look_ahead(state: Record, own: int, other: int, kings: int, side: int) -> tuple[int, int, int, int]:
    """Count the mover's quiet steps by what the claimant could offer next.

    That is nothing, only sacrifices, one exchange, or several.
    """
    nothing = sacrifices = one = several = 0
    for index in range(generate_steps(own, other, kings, side, state.steps, 0)):
        waiter, mover, next_kings = play(own, other, kings, state.steps[index])
        is_quiet = not can_capture(waiter, mover, next_kings, side ^ 1)
        claimants, opponents = (mover, waiter) if side == state.claimant else (waiter, mover)
        offers, exchanges = count_offers(claimants, opponents, next_kings, state.claimant)
        nothing += is_quiet & (offers == 0)
        sacrifices += is_quiet & (offers > 0) & (exchanges == 0)
        one += is_quiet & (exchanges == 1)
        several += is_quiet & (exchanges > 1)
    return nothing, sacrifices, one, several


@subroutine
def look(state: Record, sight: Record, own: int, other: int, kings: int, side: int) -> None:
    """Describe a position in which the mover has no capture."""
    score, claimant = evaluate(state.evaluator, own, other, kings, side), state.claimant
    is_threatened = can_capture(other, own, kings, side ^ 1)
    nothing, sacrifices, one, several = _look_ahead(state, own, other, kings, side)
    if side != claimant:
        score, own, other = -score, other, own
    count, pieces = 0, own | other
    while pieces:
        sight.features[natural(count)] = feature(trailing_zeros(pieces), other, kings, claimant)
        count += 1
        pieces &= pieces - 1
    gaps = state.table_gaps[natural(popcount(own)), natural(popcount(other))]
    surplus, replies = gaps[0] + gaps[1], count_steps(other, own, kings, claimant ^ 1)
    offers, exchanges = count_offers(own, other, kings, claimant)
    their_offers, their_exchanges = count_offers(other, own, kings, claimant ^ 1)
    counts = (
        int(math.sqrt(max(score, 0))),
        int(math.sqrt(max(-score, 0))),
        surplus,
        4 * min(gaps[0], 3) + min(gaps[1], 3),
        max(popcount(own) - popcount(other) + _VALUES // 2, 0),
        4 * min(popcount(own & kings), 3) + min(popcount(other & kings), 3),
        2 * min(state.table_pieces // 2, 4) + is_threatened,
        popcount(other),
        replies - their_offers,
        4 * min(their_offers - their_exchanges, 3) + min(their_exchanges, 3),
        count_steps(own, other, kings, claimant) - offers,
        4 * min(offers - exchanges, 3) + min(exchanges, 3),
        steps_to(own, other),
        steps_to(other, own),
        steps_to(own & kings, other),
        nothing,
        sacrifices,
        nothing + sacrifices,
        one,
        several,
    )
    for index in range(COUNTS):
        sight.features[natural(count + index)] = (
            PIECE_FEATURES + index * _VALUES + min(counts[index], _VALUES - 1)
        )
    lead = min(score / MAN_VALUE - _PAR_FOR_A_WIN * state.must_win, AMPLE_LEAD)
    sight.net, sight.count = 2 * state.must_win + (side == claimant), count + COUNTS
    sight.prior = min(
        _PER_PIECE * surplus + _PER_REPLY * replies - lead * (_PER_MAN_SHORT if lead < 0 else _PER_MAN_OVER),
        GREATEST_FORECAST,
    )
