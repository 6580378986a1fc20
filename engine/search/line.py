"""The line being searched: its counters, its repetitions and its best continuation."""

from ..rules.game_end import is_quiet, is_reversible
from ..rules.movegen import captured, play
from ..runtime.intrinsics import load_shared, prefetch
from ..runtime.jit import Record, inline
from ..score import BAND_WIDTH, WIN
from .history import CAPTURE_SLOT, step_slot
from .state import CACHED_EVALUATIONS, GAME_KEYS
from .transposition import position_key


@inline
def descend(
    state: Record, own: int, other: int, kings: int, side: int, move: int, ply: int
) -> tuple[int, int, int]:
    """Play a move as `movegen.play` does, and write down what the next ply needs to know about it."""
    reversible, quiet = is_reversible(move, kings), is_quiet(move, kings, state.man_moves_are_progress)
    own, other, kings = play(own, other, kings, move)
    state.keys[GAME_KEYS + ply + 1] = key = position_key(own, other, kings, side ^ 1)
    prefetch(int(state.evaluations.ctypes.data) + 8 * (key & CACHED_EVALUATIONS - 1))
    state.quiet_plies[ply + 1] = (state.quiet_plies[ply] + 1) * quiet
    state.reversible_plies[ply + 1] = (state.reversible_plies[ply] + 1) * reversible
    state.played[ply + 2] = CAPTURE_SLOT if captured(move) else step_slot(move, side)
    return own, other, kings


@inline
def is_drawn(state: Record, ply: int) -> bool:
    """Whether the draw rules end the game here, given that the mover has a move."""
    if state.quiet_plies[ply] >= state.ply_limit:
        return True
    if state.repetition_draws:
        now, seen_in_game = GAME_KEYS + ply, False
        for back in range(4, min(state.reversible_plies[ply], now) + 1, 2):
            if state.keys[now - back] == state.keys[now]:
                # Whoever could repeat a position inside the search can do so again.
                if back <= ply or seen_in_game:
                    return True
                seen_in_game = True
    return False


@inline
def hash_key(state: Record, ply: int) -> int:
    """The position's key in the hash table.

    While the line can still reach a position that the game has seen twice, the key is salted with those
    positions. A win that an earlier search stored may lead through one of them, and so be a draw now.
    """
    key: int = state.keys[GAME_KEYS + ply] ^ state.repetition_salt * (state.reversible_plies[ply] >= ply)
    return key


@inline
def outlasts_count(state: Record, score: int, ply: int) -> bool:
    """Whether `score` is a win or loss so distant that the count of quiet plies could draw the game first."""
    plies_left: int = state.ply_limit - state.quiet_plies[ply]
    return abs(score) > WIN - BAND_WIDTH and WIN - abs(score) - ply > plies_left


@inline
def must_stop(state: Record) -> bool:
    if state.nodes >= state.node_limit or load_shared(state.stop_address):
        state.aborted = state.depth > 0  # the first depth always runs to its end
    return bool(state.aborted)


@inline
def extend_best_line(state: Record, move: int, ply: int) -> None:
    length = state.line_lengths[ply + 1]
    state.lines[ply, 0] = move
    for index in range(length):
        state.lines[ply, index + 1] = state.lines[ply + 1, index]
    state.line_lengths[ply] = length + 1
