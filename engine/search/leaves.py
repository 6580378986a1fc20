"""Where the search ends: the tables, the evaluation, and captures played out."""

import numpy as np
from numba import from_dtype, int64

from ..endgame.tables import PROBE_DRAW, PROBE_SLOW, PROBE_UNKNOWN
from ..evaluation.evaluate import evaluate
from ..evaluation.shape import MAN_VALUE
from ..rules.movegen import can_capture, can_step, generate_captures, play
from ..runtime.intrinsics import natural, popcount
from ..runtime.jit import Record, inline, typed_kernel
from ..score import INFINITY, MAX_EVALUATION, TABLE_WIN, WIN
from .probing import first_probe, slow_probe
from .state import CACHED_EVALUATIONS, STATE
from .transposition import position_key

STATE_TYPE = from_dtype(STATE)
# Added to the evaluation of a position that the tables call won but that the search must still convert.
KNOWN_WIN = 2 * MAX_EVALUATION
# A score fades no further after so many plies without progress.
FADING_PLIES = 80
PLAIN_WIN = 400
LEAD_A_PLY = 3
_SCORE_MASK = (1 << 13) - 1


@inline
def no_move_score(state: Record, ply: int) -> int:
    score: int = state.no_move_sign * (WIN - ply)
    return score


@inline
def settles(state: Record, result: int, own: int, other: int) -> bool:
    """Whether a probe's result ends the line.

    A win with the root's own pieces does not: every such move would score alike, and none make progress.
    """
    if result >= PROBE_UNKNOWN:
        return False
    return result == PROBE_DRAW or popcount(own | other) < popcount(state.own | state.other)


@inline
def table_score(state: Record, own: int, other: int, kings: int, side: int, result: int, ply: int) -> int:
    """A probe gives no distance, so the evaluation guesses one: the plainer a win, the sooner it ends.

    Likewise, the better a draw looks, the harder it is for the opponent to hold.
    """
    if not state.selective:
        return result * (TABLE_WIN - ply)
    lead = _remembered_evaluation(state, own, other, kings, side)
    if result == PROBE_DRAW:
        return int(max(-MAN_VALUE, min(lead, MAN_VALUE)) * state.margins.draw_edge / MAN_VALUE)
    return result * (TABLE_WIN - ply - (PLAIN_WIN - max(0, min(result * lead, PLAIN_WIN))) // LEAD_A_PLY)


@inline
def known_bonus(result: int) -> int:
    return 0 if result >= PROBE_UNKNOWN else result * KNOWN_WIN


@inline
def static_score(state: Record, own: int, other: int, kings: int, side: int, result: int, ply: int) -> int:
    score = _remembered_evaluation(state, own, other, kings, side)
    # A score that faded past zero could grow beyond every window, and the root would never settle.
    fade = min(min(state.quiet_plies[ply], FADING_PLIES) * state.margins.fade * state.selective, 1024)
    return known_bonus(result) + score - int(score * fade + 512 >> 10)


@inline
def _remembered_evaluation(state: Record, own: int, other: int, kings: int, side: int) -> int:
    """A word of the cache is a score in place of the low bits of its position's key, which chose the word."""
    key = position_key(own, other, kings, side)
    slot = np.uint64(key & CACHED_EVALUATIONS - 1)
    word: int = state.evaluations[slot]
    if (word ^ key) & ~_SCORE_MASK:
        word = key & ~_SCORE_MASK | evaluate(state.evaluator, own, other, kings, side) + MAX_EVALUATION
        state.evaluations[slot] = word
    return (word & _SCORE_MASK) - MAX_EVALUATION


@typed_kernel(int64(STATE_TYPE, *[int64] * 7))
def quiesce(
    state: Record, own: int, other: int, kings: int, side: int, alpha: int, beta: int, ply: int
) -> int:
    """Play out every capture. They are compulsory, so there is no standing pat."""
    ply, side = natural(ply), side & 1
    state.nodes += 1
    if not can_capture(own, other, kings, side):
        if not can_step(own, other, kings, side):
            return no_move_score(state, ply)
        state.deepest_ply = max(state.deepest_ply, ply)
        result = first_probe(state, own, other, kings, side)
        if result == PROBE_SLOW:
            result = slow_probe(state, own, other, kings, side, 0)
        if settles(state, result, own, other):
            return table_score(state, own, other, kings, side, result, ply)
        return static_score(state, own, other, kings, side, result, ply)
    start = state.list_starts[ply]
    state.list_starts[ply + 1] = end = generate_captures(own, other, kings, side, state.moves, start)
    state.quiet_plies[ply + 1] = 0
    best = -INFINITY
    for index in range(start, end):
        next_own, next_other, next_kings = play(own, other, kings, state.moves[natural(index)])
        best = max(
            best,
            -quiesce(state, next_own, next_other, next_kings, side ^ 1, -beta, -max(alpha, best), ply + 1),
        )
        if best >= beta:
            break
    return best
