"""Where the search ends: the tables, the evaluation, and captures played out."""

from numba import from_dtype, int64

from ..evaluation.evaluate import evaluate
from ..intrinsics import call_address, popcount
from ..jit import Record, inline, typed_kernel
from ..movegen import can_capture, can_step, generate_captures, generate_steps, play
from ..score import INFINITY, MAX_EVALUATION, TABLE_WIN, WIN
from ..tables import PROBE_DRAW, PROBE_UNKNOWN
from .state import MAX_PLY, STATE

SEARCH_SIGNATURE = int64(from_dtype(STATE), *[int64] * 8)
# Added to the evaluation of a position that the tables call won but that the search must still convert.
KNOWN_WIN = 2 * MAX_EVALUATION


@inline
def probe(state: Record, own: int, other: int, kings: int, side: int) -> int:
    """What the tables say of a position in which the mover has no capture."""
    if popcount(own | other) > state.table_pieces:
        return PROBE_UNKNOWN
    result = call_address(state.probe_function, state.probe_context, own, other, kings, side)
    state.table_hits += result != PROBE_UNKNOWN
    return result


@inline
def settles(state: Record, result: int, own: int, other: int) -> bool:
    """Whether a probe's result ends the line.

    A win with the root's own pieces does not: every such move would score alike, and none make progress.
    """
    if result == PROBE_UNKNOWN:
        return False
    return result == PROBE_DRAW or popcount(own | other) < popcount(state.own | state.other)


@inline
def table_score(result: int, ply: int) -> int:
    return result * (TABLE_WIN - ply)


@inline
def static_score(state: Record, own: int, other: int, kings: int, side: int, result: int) -> int:
    known = 0 if result == PROBE_UNKNOWN else result * KNOWN_WIN
    return known + evaluate(state.evaluator, own, other, kings, side)


@typed_kernel(SEARCH_SIGNATURE)
def quiesce(
    state: Record, own: int, other: int, kings: int, side: int, alpha: int, beta: int, threats: int, ply: int
) -> int:
    """Play out every capture, with no standing pat, and answer up to `threats` threats to capture."""
    state.nodes += 1
    start = state.list_starts[ply]
    if ply >= MAX_PLY - 1:
        return 0
    if can_capture(own, other, kings, side):
        end = generate_captures(own, other, kings, side, state.moves, start)
    else:
        if not can_step(own, other, kings, side):
            return ply - WIN
        result = probe(state, own, other, kings, side)
        if settles(state, result, own, other):
            return table_score(result, ply)
        state.deepest_ply = max(state.deepest_ply, ply)
        if threats <= 0 or not can_capture(other, own, kings, side ^ 1):
            return static_score(state, own, other, kings, side, result)
        if state.t[12]:
            static = static_score(state, own, other, kings, side, result)
            if static - state.t[12] >= beta or static + state.t[13] <= alpha:
                return static
        threats -= 1
        end = generate_steps(own, other, kings, side, state.moves, start)
    state.list_starts[ply + 1] = end
    best = -INFINITY
    for index in range(start, end):
        mover, waiter, crowned = play(own, other, kings, state.moves[index])
        score = -quiesce(state, mover, waiter, crowned, side ^ 1, -beta, -max(alpha, best), threats, ply + 1)
        best = max(best, score)
        if best >= beta:
            break
    return best
