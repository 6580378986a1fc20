"""The search at the root, whose moves are kept best first from one depth to the next."""

import numpy as np
from numpy.typing import NDArray

from ..rules.game_end import CompiledRules
from ..runtime.jit import Int64Array, Record, inline, kernel, subroutine
from ..score import DECISIVE, INFINITY
from .alphabeta import search
from .line import descend, extend_best_line
from .selectivity import root_reduction
from .state import GAME_KEYS
from .transposition import CHECK_MASK, position_key

ASPIRATION_DEPTH = 5
ASPIRATION_WINDOW = 10


# Python hands a kernel its state in an array of one, since a bare record takes ten microseconds to pass.
States = NDArray[np.void]


@kernel
def begin_search(
    states: States,
    positions: Int64Array,
    moves: Int64Array,
    quiet_plies: int,
    ply_limit: int,
    man_moves_are_progress: bool,
    repetition_draws: bool,
) -> None:
    """The rules come apart, since Python takes microseconds to pass a tuple."""
    state: Record = states[0]
    state.root_count = len(moves)
    for index in range(len(moves)):
        state.root_moves[index] = moves[index]
    set_root(state, positions, quiet_plies, (ply_limit, man_moves_are_progress, repetition_draws))


@subroutine
def set_root(state: Record, positions: Int64Array, quiet_plies: int, rules: CompiledRules) -> None:
    """`positions` has the four numbers of each position that could be repeated, and the root's last."""
    state.ply_limit, state.man_moves_are_progress, state.repetition_draws = rules
    state.quiet_plies[0], state.reversible_plies[0] = quiet_plies, len(positions) // 4 - 1
    first, salt = GAME_KEYS - state.reversible_plies[0], 0
    for now in range(first, GAME_KEYS + 1):
        state.own, state.other, state.kings, state.side = positions[4 * (now - first) :][:4]
        state.keys[now] = key = position_key(state.own, state.other, state.kings, state.side)
        seen = 0
        for earlier in range(first, now):
            seen += state.keys[earlier] == key
        salt += key if seen == 1 else 0
    state.repetition_salt = (salt & CHECK_MASK) * state.repetition_draws
    restart(state)


@inline
def restart(state: Record) -> None:
    """Make ready to search the root's moves from the first depth."""
    for index in range(state.root_count):
        state.root_scores[index] = state.root_efforts[index] = 0
    state.depth = state.line_depth = state.nodes = state.table_hits = state.deepest_ply = state.aborted = 0


@inline
def forget(state: Record) -> None:
    """Drop what earlier searches taught, so that the next one repeats exactly. Python may call this too."""
    state["killers"].fill(0)
    state["reply_history"].fill(0)
    state["neighbourhood_history"].fill(0)


@subroutine
def search_root(state: Record, depth: int, rank: int) -> None:
    """Bring the best of the root moves from `rank` on to that place, with its score and its line.

    If the search is aborted, that place still holds the best move known, and `lines[0]` is empty unless
    this depth had found a line for it.
    """
    state.line_lengths[0] = 0
    guess, window = state.root_scores[rank], ASPIRATION_WINDOW
    alpha, beta = -INFINITY, INFINITY
    if state.selective and depth >= ASPIRATION_DEPTH and abs(guess) < DECISIVE:
        alpha, beta = guess - window, guess + window
    while True:
        score = _search_moves(state, depth, rank, alpha, beta)
        if state.aborted or alpha < score < beta:
            return
        window *= 2
        if score <= alpha:
            alpha = max(score - window, -INFINITY)
        else:
            beta = min(score + window, INFINITY)


@subroutine
def _search_moves(state: Record, depth: int, rank: int, alpha: int, beta: int) -> int:
    best, side = -INFINITY, state.side ^ 1
    for index in range(rank, state.root_count):
        move, nodes_before = state.root_moves[index], state.nodes
        own, other, kings = descend(state, state.own, state.other, state.kings, state.side, move, 0)
        score = alpha + 1
        if index > rank:
            reduced = depth - 1 - root_reduction(state, depth, index - rank)
            score = -search(state, own, other, kings, side, -alpha - 1, -alpha, reduced, 1)
        if score > alpha:
            score = -search(state, own, other, kings, side, -beta, -alpha, depth - 1, 1)
        state.root_efforts[index] += state.nodes - nodes_before
        if state.aborted:
            break
        best = max(best, score)
        if score > alpha:
            alpha = state.root_scores[index] = score
            extend_best_line(state, move, 0)
            _promote(state, index, rank)
            if score >= beta:
                break
    return best


@inline
def bring_to_front(state: Record, move: int) -> None:
    for index in range(state.root_count):
        if state.root_moves[index] == move:
            _promote(state, index, 0)


@inline
def _promote(state: Record, index: int, rank: int) -> None:
    for column in (state.root_moves, state.root_scores, state.root_efforts):
        promoted = column[index]
        for place in range(index, rank, -1):
            column[place] = column[place - 1]
        column[rank] = promoted
