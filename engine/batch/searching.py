"""The evaluation and the search, run on one game after another in compiled code."""

from ..notation.bitboards import add_ghosts
from ..rules.movegen import can_capture, play
from ..runtime.intrinsics import load_shared
from ..runtime.jit import Int64Array, Record, inline, kernel
from ..score import INFINITY, WIN
from ..search.leaves import quiesce
from ..search.root import search_root
from ..search.state import GAME_KEYS, NO_LIMIT
from ..search.transposition import position_key
from .actions import NO_ACTION
from .games import BLOCKED, NO_PIECES, Games, Rules
from .views import first_action, list_moves


@kernel
def evaluate_games(state: Record, games: Games, scores: Int64Array) -> None:
    state.quiet_plies[0] = state.quiet_plies[1] = 0
    for row in range(len(games)):
        game = games[row]
        own, other, kings, side = game.own, game.other, game.kings, game.side
        if game.ending:
            scores[row] = _final_score(game)
        elif can_capture(own, other, kings, side):
            # Only the root knows of a jump that is under way.
            best = -INFINITY
            for index in range(list_moves(game, state.root_moves)):
                next_own, next_other, next_kings = play(own, other, kings, state.root_moves[index])
                best = max(
                    best, -quiesce(state, next_own, next_other, next_kings, side ^ 1, -INFINITY, -best, 1)
                )
            scores[row] = best
        else:
            scores[row] = quiesce(state, own, other, kings, side, -INFINITY, INFINITY, 0)


@kernel
def search_games(
    state: Record,
    hash_entries: Int64Array,
    games: Games,
    history: Int64Array,
    rules: Rules,
    limits: tuple[int, int],
    rows: Int64Array,
    found: Int64Array,
) -> None:
    """For each of `rows`, write the action, score, depth and nodes into that column of `found`."""
    state.ply_limit, state.man_moves_are_progress, state.repetition_draws = rules
    for row in rows:
        if load_shared(state.stop_address):
            return
        game = games[row]
        if game.ending:
            found[0, row], found[1, row] = NO_ACTION, _final_score(game)
            continue
        _forget(state, hash_entries)
        _set_root(state, game, history[row])
        move, found[1, row], found[2, row] = _deepen(state, limits[0], limits[1])
        found[0, row], found[3, row] = first_action(move, game.side), state.nodes


@inline
def _final_score(game: Record) -> int:
    return -WIN if game.ending in (NO_PIECES, BLOCKED) else 0


@inline
def _forget(state: Record, hash_entries: Int64Array) -> None:
    """So that a game's answer does not depend on the games before it, nor on the number of threads."""
    hash_entries.fill(0)
    state.killers.fill(0)
    state.reply_history.fill(0)
    state.neighbourhood_history.fill(0)


@inline
def _set_root(state: Record, game: Record, history: Int64Array) -> None:
    state.own, state.other, state.kings, state.side = game.own, game.other, game.kings, game.side
    state.quiet_plies[0], state.reversible_plies[0] = game.quiet_plies, game.remembered
    state.keys[GAME_KEYS] = position_key(game.own, game.other, game.kings, game.side)
    own_men, other_men, side = game.own & ~game.kings, game.other & ~game.kings, game.side
    for back in range(1, game.remembered + 1):
        own_men, other_men, side = other_men, own_men, side ^ 1
        placing = history[game.remembered - back]
        own, other = add_ghosts(placing), add_ghosts(placing >> 32)
        state.keys[GAME_KEYS - back] = position_key(own_men | own, other_men | other, own | other, side)
    state.root_count = list_moves(game, state.root_moves)
    state.nodes = state.aborted = 0


@inline
def _deepen(state: Record, last_depth: int, nodes: int) -> tuple[int, int, int]:
    """The move, score and depth of the last search that ran to its end, as the first always does."""
    move = score = depth = 0
    state.node_limit = NO_LIMIT
    while depth < last_depth:
        search_root(state, depth + 1, 0)
        if state.aborted:
            break
        move, score, depth = state.root_moves[0], state.root_scores[0], depth + 1
        state.node_limit = nodes
    return move, score, depth
