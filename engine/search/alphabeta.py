"""Principal variation search.

Zugzwang is everywhere in checkers, so there are no null moves. With `state.selective` off nothing is
reduced, extended or pruned, and the result is that of plain minimax.
"""

from numba import int64

from ..endgame.tables import PROBE_SLOW, PROBE_UNKNOWN
from ..rules.movegen import can_capture, can_step, generate_captures, generate_steps, has_move, play
from ..runtime.intrinsics import natural
from ..runtime.jit import Record, inline, typed_kernel
from ..score import DECISIVE, INFINITY
from .history import reward_last_move
from .leaves import STATE_TYPE, known_bonus, no_move_score, quiesce, settles, static_score, table_score
from .line import descend, extend_best_line, hash_key, is_drawn, must_stop, outlasts_count
from .ordering import learn_from_cut, next_place, rank_captures, rank_steps
from .probing import first_probe, slow_probe
from .selectivity import (
    internal_reduction,
    is_deep_enough,
    is_futile,
    is_razored,
    is_reverse_futile,
    late_move_reduction,
    probcut,
    shallow_entry_margin,
    singular_extension,
    singular_test,
    surprise_extension,
)
from .state import CAPTURE_PLIES, GAME_KEYS, MAX_PLY
from .transposition import (
    EXACT,
    LOWER_BOUND,
    UPPER_BOUND,
    entry_bound,
    entry_depth,
    entry_move,
    entry_score,
    find_entry,
    position_key,
    prefetch_entry,
    store_entry,
)

_NO_CUT = INFINITY


@inline
def _cut_by_entry(state: Record, entry: int, beta: int, depth: int, ply: int) -> int:
    """The score with which a hash entry ends a null-window search, or `_NO_CUT`."""
    score, lacking = entry_score(entry, ply), depth - entry_depth(entry)
    if not is_deep_enough(state, lacking, abs(beta) >= DECISIVE):
        return _NO_CUT
    if outlasts_count(state, score, ply):  # the entry may have been made with more of the count to run
        return _NO_CUT
    margin = shallow_entry_margin(state, lacking) if abs(score) < DECISIVE else 0
    if entry_bound(entry) & LOWER_BOUND and score - margin >= beta:
        return score - margin
    if entry_bound(entry) & UPPER_BOUND and score + margin < beta:
        return score + margin
    return _NO_CUT


@inline
def _prefetch_children(state: Record, own: int, other: int, kings: int, side: int, ply: int) -> None:
    for index in range(state.list_starts[ply], state.list_starts[ply + 1]):
        next_own, next_other, next_kings = play(own, other, kings, state.moves[natural(index)])
        prefetch_entry(state, position_key(next_own, next_other, next_kings, side ^ 1))


@typed_kernel(int64(STATE_TYPE, *[int64] * 8))
def search(
    state: Record, own: int, other: int, kings: int, side: int, alpha: int, beta: int, depth: int, ply: int
) -> int:
    """The score for the mover, exact between `alpha` and `beta` and a bound outside them."""
    ply, side = natural(ply), side & 1
    state.line_lengths[ply] = 0

    # Step 1. End the line at a draw, at the horizon, or where the mover has no move.
    if is_drawn(state, ply) and has_move(own, other, kings, side):
        state.nodes += 1
        return 0
    if depth <= 0 or ply >= MAX_PLY - CAPTURE_PLIES:
        return quiesce(state, own, other, kings, side, alpha, beta, ply)
    state.nodes += 1
    capturing = can_capture(own, other, kings, side)
    if not capturing and not can_step(own, other, kings, side):
        return no_move_score(state, ply)
    if must_stop(state):
        return 0

    # Step 2. Mate distance pruning: no line from here can beat a win that was found nearer the root.
    if alpha >= max(no_move_score(state, ply), -no_move_score(state, ply + 1)):
        return alpha
    if beta <= min(no_move_score(state, ply), -no_move_score(state, ply + 1)):
        return beta
    is_pv, opponent, below = beta - alpha > 1, side ^ 1, ply + 1

    # Step 3. Play a forced capture, which costs no depth and is not worth a place in the hash table.
    start = end = natural(state.list_starts[ply])
    if capturing:
        state.list_starts[below] = end = generate_captures(own, other, kings, side, state.moves, start)
        if end - start == 1 and state.selective:
            next_own, next_other, next_kings = descend(
                state, own, other, kings, side, state.moves[start], ply
            )
            prefetch_entry(state, state.keys[GAME_KEYS + below])
            score = -search(state, next_own, next_other, next_kings, opponent, -beta, -alpha, depth, below)
            if is_pv:
                extend_best_line(state, state.moves[start], ply)
            return score

    # Step 4. Probe the tables and evaluate, which gives the hash entry time to arrive from memory.
    lead, may_prune = 0, not (capturing or is_pv) and abs(beta) < DECISIVE  # the evaluation's lead over beta
    result = PROBE_UNKNOWN
    if not capturing:
        result = first_probe(state, own, other, kings, side)
        if settles(state, result, own, other):
            return table_score(state, own, other, kings, side, result, ply)
        if may_prune:
            lead = static_score(state, own, other, kings, side, result, ply) - beta

    # Step 5. Cut by the hash table, and only then go to the tables for what they do not have at hand.
    key, excluded, extension = hash_key(state, ply), state.excluded[ply] - 1, 0
    entry = find_entry(state, key)
    cut = _NO_CUT if is_pv or excluded >= 0 else _cut_by_entry(state, entry, beta, depth, ply)
    if cut != _NO_CUT:
        return cut
    if result == PROBE_SLOW:
        result = slow_probe(state, own, other, kings, side, depth)
        if settles(state, result, own, other):
            return table_score(state, own, other, kings, side, result, ply)
        lead += known_bonus(result) * may_prune

    if capturing:
        rank_captures(state, kings, ply, entry_move(entry))
    else:
        if may_prune and excluded < 0:
            # Step 6. Reverse futility pruning and razoring: the evaluation is far from the window.
            if is_reverse_futile(state, lead, depth, can_capture(other, own, kings, opponent)):
                return beta + lead // 2
            if is_razored(state, lead, depth, ply):
                return beta + lead

            # Step 7. ProbCut: a much shallower search clears beta by a margin.
            shallow, margin = probcut(state, lead, depth)
            if shallow:
                score = search(state, own, other, kings, side, beta + margin - 1, beta + margin, shallow, ply)
                if score >= beta + margin:
                    return score if score >= DECISIVE else score - margin
                entry = find_entry(state, key)

        # Step 8. Internal iterative reduction: the hash table has no move.
        depth -= internal_reduction(state, depth, entry_move(entry))

        # Step 9. Singular extension: search again without the hash move, to see if it is the only good one.
        shallow, bar = singular_test(state, entry, depth, ply)
        if shallow and excluded < 0:
            state.excluded[ply] = entry_move(entry) + 1
            score = search(state, own, other, kings, side, bar - 1, bar, shallow, ply)
            state.excluded[ply] = state.line_lengths[ply] = 0
            if max(bar, beta) <= score < DECISIVE and may_prune:  # a second move cuts too
                return score
            extension = singular_extension(state, score, bar, ply)
        state.list_starts[below] = end = generate_steps(own, other, kings, side, state.moves, start)
        rank_steps(state, own, other, side, ply, entry_move(entry))

    # Step 10. Try the moves, the most promising first.
    state.killers[ply + 2] = 0
    sacrifices_only = is_futile(state, lead, depth, ply)
    usual_depth = depth if state.selective and end - start == 1 else depth - 1
    best, best_place, bound = -INFINITY, -1, UPPER_BOUND
    for tried in range(end - start):
        # Where the first move fails, the rest are likely to be needed.
        if tried == 1 and depth > 2:
            _prefetch_children(state, own, other, kings, side, ply)
        place, promise = next_place(state, end - start, ply)
        if place == excluded:
            continue
        move, full_depth = state.moves[start + place], usual_depth + extension * (tried == 0)
        next_own, next_other, next_kings = descend(state, own, other, kings, side, move, ply)

        # Step 11. Futility pruning and late move reductions, which spare a sacrifice.
        reduced, offers_a_piece = full_depth, can_capture(next_own, next_other, next_kings, opponent)
        if tried and not capturing:
            if sacrifices_only and not offers_a_piece and best > -DECISIVE:
                continue
            reduced -= late_move_reduction(state, depth, tried, promise, lead, is_pv, offers_a_piece)
        if reduced > 0 and not offers_a_piece:
            prefetch_entry(state, state.keys[GAME_KEYS + below])

        # Step 12. Search with a null window, and again more deeply if a reduced move beats alpha.
        score = alpha + 1
        if tried or not is_pv:
            if reduced <= 0 and not is_drawn(state, below):  # a leaf, which is spared a call
                state.line_lengths[below] = 0
                score = -quiesce(state, next_own, next_other, next_kings, opponent, -alpha - 1, -alpha, below)
            else:
                score = -search(
                    state, next_own, next_other, next_kings, opponent, -alpha - 1, -alpha, reduced, below
                )
            if score > alpha and reduced < full_depth and best > -INFINITY:
                full_depth += surprise_extension(state, score - best, depth)
            if score > alpha and reduced < full_depth:
                score = -search(
                    state, next_own, next_other, next_kings, opponent, -alpha - 1, -alpha, full_depth, below
                )

        # Step 13. On the principal variation, search the first move and any better one with the full window.
        if is_pv and score > alpha and (score < beta or tried == 0):
            score = -search(
                state, next_own, next_other, next_kings, opponent, -beta, -alpha, full_depth, below
            )
        if state.aborted:
            return 0

        # Step 14. Raise alpha, and learn from a cutoff.
        best = max(best, score)
        if score > alpha:
            alpha, best_place, bound = score, place, EXACT
            if is_pv:
                extend_best_line(state, move, ply)
            if score >= beta:
                bound = LOWER_BOUND
                if not capturing:
                    learn_from_cut(state, own, other, side, place, depth, ply)
                break

    # Step 15. Store the result in the hash table.
    if excluded < 0:
        if bound == UPPER_BOUND and depth >= 2:
            reward_last_move(state, depth, ply)
        store_entry(state, key, best, ply, depth, bound, best_place)
    return best
