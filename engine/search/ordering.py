"""Which move to try first.

A rank is a move's promise times 256 plus its place in the generator's list, so the largest rank names the
next move and the list itself never has to be rearranged.
"""

import numpy as np

from ..rules.movegen import captured
from ..runtime.intrinsics import natural, popcount
from ..runtime.jit import Record, inline
from ..runtime.simd import largest, load, store, zeros
from .history import bonus_for, learn, step_history, step_slot

KILLER_BONUS = 4000

_PLACE_BITS = 8
_HASH_MOVE = 1 << 20
_TRIED = -1 << 30
# The best of so many ranks is found at once, with no branch to mispredict. Few positions have more moves.
_LANES = 16


@inline
def _clear_ranks(state: Record, ply: int) -> None:
    store(state.ranks[ply], 0, zeros(np.int32, _LANES) + _TRIED)


@inline
def rank_steps(state: Record, own: int, other: int, side: int, ply: int, hash_move: int) -> None:
    start, killer = natural(state.list_starts[ply]), state.killers[ply]
    _clear_ranks(state, ply)
    for place in range(state.list_starts[ply + 1] - start):
        move = state.moves[start + place]
        promise = step_history(state, step_slot(move, side), own, other, ply)
        promise += KILLER_BONUS * (move == killer) + _HASH_MOVE * (place == hash_move)
        state.ranks[ply, place] = promise << _PLACE_BITS | place


@inline
def rank_captures(state: Record, kings: int, ply: int, hash_move: int) -> None:
    start = natural(state.list_starts[ply])
    _clear_ranks(state, ply)
    for place in range(state.list_starts[ply + 1] - start):
        taken = captured(state.moves[start + place])
        promise = 3 * popcount(taken) + popcount(taken & kings) + _HASH_MOVE * (place == hash_move)
        state.ranks[ply, place] = promise << _PLACE_BITS | place


@inline
def next_place(state: Record, count: int, ply: int) -> tuple[int, int]:
    """The place and the promise of the best move not yet tried, which now counts as tried."""
    best = largest(load(state.ranks[ply], 0, _LANES))
    for place in range(_LANES, count):
        best = max(best, state.ranks[ply, place])
    place = best & (1 << _PLACE_BITS) - 1
    state.ranks[ply, place] = _TRIED
    return place, best >> _PLACE_BITS


@inline
def learn_from_cut(state: Record, own: int, other: int, side: int, best: int, depth: int, ply: int) -> None:
    """Reward the step that refuted the last move, at the expense of those tried before it."""
    start, bonus = natural(state.list_starts[ply]), bonus_for(depth)
    state.killers[ply] = state.moves[start + best]
    for place in range(state.list_starts[ply + 1] - start):
        if state.ranks[ply, place] == _TRIED:
            step = step_slot(state.moves[start + place], side)
            learn(state, step, own, other, ply, bonus if place == best else -bonus)
