"""Principal variation search.

Zugzwang is everywhere in checkers, so there are no null moves. With `state.selective` off nothing is
reduced, extended or pruned, and the result is that of plain minimax.
"""

import numpy as np

from ..jit import Record, inline, typed_kernel
from ..movegen import can_capture, can_step, generate_captures, generate_steps
from ..score import DECISIVE, INFINITY, WIN
from .leaves import SEARCH_SIGNATURE, probe, quiesce, settles, static_score, table_score
from .line import descend, extend_best_line, is_drawn, must_stop
from .ordering import learn_from_cut, next_place, rank_captures, rank_steps, step_history, step_slot
from .state import GAME_KEYS, MAX_PLY
from .transposition import (
    EXACT,
    LOWER_BOUND,
    UPPER_BOUND,
    entry_bound,
    entry_depth,
    entry_move,
    entry_score,
    find_entry,
    store_entry,
)

# 32 times the natural logarithm
_LOG = np.round(32 * np.log(np.maximum(np.arange(256), 1))).astype(np.int64)


@inline
def _entry_cuts(state: Record, entry: int, alpha: int, beta: int, depth: int, ply: int) -> bool:
    deep_enough = entry_depth(entry) >= depth if state.selective else entry_depth(entry) == depth
    bound = LOWER_BOUND if entry_score(entry, ply) >= beta else UPPER_BOUND
    return deep_enough and entry_bound(entry) & bound != 0


@inline
def _reduction(
    state: Record, move: int, side: int, tried: int, depth: int, ply: int, is_pv: bool, deficit: int
) -> int:
    amount = state.t[5] + _LOG[depth] * _LOG[tried + 1] * state.t[6] // 100  # in 1024ths of a ply
    amount -= step_history(state, step_slot(move, side), ply) * state.t[7] // 1024 + state.t[8] * is_pv
    amount += max(-50, min(deficit, 100)) * state.t[14]
    return int(max(0, min(amount >> 10, depth - 1 - state.t[15])))


@typed_kernel(SEARCH_SIGNATURE)
def search(
    state: Record, own: int, other: int, kings: int, side: int, alpha: int, beta: int, depth: int, ply: int
) -> int:
    """The score for the mover, exact between `alpha` and `beta` and a bound outside them."""
    state.line_lengths[ply] = 0
    capturing = can_capture(own, other, kings, side)
    if not capturing and not can_step(own, other, kings, side):
        return ply - WIN
    if is_drawn(state, ply):
        state.nodes += 1
        return 0
    if depth <= 0 or ply >= MAX_PLY - 1:
        return quiesce(state, own, other, kings, side, alpha, beta, state.t[0] * state.selective, ply)
    state.nodes += 1
    if must_stop(state):
        return 0
    is_pv = beta - alpha > 1
    # No line from here can beat a win that was already found nearer the root.
    if alpha >= WIN - ply - 1:
        return alpha
    if beta <= ply - WIN:
        return beta

    start = state.list_starts[ply]
    end = start
    if capturing:
        end = generate_captures(own, other, kings, side, state.moves, start)
        if end - start == 1 and state.selective:
            move = state.moves[start]
            state.list_starts[ply + 1] = end
            mover, waiter, crowned = descend(state, own, other, kings, side, move, ply)
            score = -search(
                state, mover, waiter, crowned, side ^ 1, -beta, -alpha, depth - state.t[9], ply + 1
            )
            if is_pv:
                extend_best_line(state, move, ply)
            return score

    key = state.keys[GAME_KEYS + ply]
    entry = find_entry(state, key)
    if not is_pv and _entry_cuts(state, entry, alpha, beta, depth, ply):
        return entry_score(entry, ply)

    deficit = 0
    if capturing:
        rank_captures(state, start, end, kings, entry_move(entry))
    else:
        result = probe(state, own, other, kings, side)
        if settles(state, result, own, other):
            return table_score(result, ply)
        if state.selective and not is_pv and abs(beta) < DECISIVE:
            static = static_score(state, own, other, kings, side, result)
            deficit = beta - static
            threatened = can_capture(other, own, kings, side ^ 1)
            if (
                depth <= state.t[1]
                and static - state.t[2] * depth - state.t[16] - state.t[17] * threatened >= beta
            ):
                return (static + beta) // 2
            if depth <= state.t[18] and static + state.t[19] * depth + state.t[20] < beta:
                return static
            raised = beta + state.t[3] + state.t[4] * depth
            if depth >= state.t[21] and static >= beta + state.t[22]:
                shallow = depth * state.t[23] // 100
                score = search(state, own, other, kings, side, raised - 1, raised, shallow, ply)
                if score >= raised:
                    return score if score >= DECISIVE else score - raised + beta
                entry = find_entry(state, key)
        if state.selective and depth >= state.t[24] and entry_move(entry) < 0:
            depth -= 1
        end = generate_steps(own, other, kings, side, state.moves, start)
        rank_steps(state, start, end, side, ply, entry_move(entry))

    state.list_starts[ply + 1] = end
    state.killers[ply + 2] = 0
    next_depth = depth - 1
    if state.selective and (end - start == 1 or (capturing and state.t[25])):
        next_depth = depth
    best, best_place, bound = -INFINITY, -1, UPPER_BOUND
    for tried in range(end - start):
        place = next_place(state, start, end)
        move = state.moves[start + place]
        mover, waiter, crowned = descend(state, own, other, kings, side, move, ply)
        score = alpha + 1
        if tried or not is_pv:
            reduced = next_depth
            if state.selective and tried >= state.t[26] and not capturing:
                reduced -= _reduction(state, move, side, tried, depth, ply, is_pv, deficit)
            score = -search(state, mover, waiter, crowned, side ^ 1, -alpha - 1, -alpha, reduced, ply + 1)
            if score > alpha and reduced < next_depth:
                score = -search(
                    state, mover, waiter, crowned, side ^ 1, -alpha - 1, -alpha, next_depth, ply + 1
                )
        if is_pv and score > alpha and (score < beta or tried == 0):
            score = -search(state, mover, waiter, crowned, side ^ 1, -beta, -alpha, next_depth, ply + 1)
        if state.aborted:
            return 0
        best = max(best, score)
        if score > alpha:
            alpha, best_place, bound = score, place, EXACT
            if is_pv:
                extend_best_line(state, move, ply)
            if score >= beta:
                bound = LOWER_BOUND
                if not capturing:
                    learn_from_cut(state, start, end, place, side, depth, ply)
                break
    store_entry(state, key, best, ply, depth, bound, best_place)
    return best
