"""The evaluation and the search, run on one game after another in compiled code."""

from ..notation.bitboards import add_ghosts
from ..rules.game_end import NO_LIMIT, CompiledRules, is_decided
from ..rules.legal import sort_moves
from ..rules.movegen import can_capture, play
from ..runtime.intrinsics import load_shared
from ..runtime.jit import Int64Array, Record, inline, kernel
from ..score import INFINITY
from ..search.deepening import best_score, deepen
from ..search.leaves import no_move_score, quiesce
from ..search.root import forget, set_root
from .actions import NO_ACTION
from .games import Games
from .views import first_action, list_moves


@kernel
def evaluate_games(state: Record, games: Games, scores: Int64Array) -> None:
    state.quiet_plies[0] = state.quiet_plies[1] = 0
    for row in range(len(games)):
        game = games[row]
        own, other, kings, side = game.own, game.other, game.kings, game.side
        if game.ending:
            scores[row] = _final_score(state, game)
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
    rules: CompiledRules,
    limits: tuple[int, int],
    rows: Int64Array,
    found: Int64Array,
) -> None:
    """For each of `rows`, write the action, score, depth and nodes into that column of `found`."""
    last_depth, nodes = limits
    for row in rows:
        if load_shared(state.stop_address):
            return
        game = games[row]
        if game.ending:
            found[0, row], found[1, row] = NO_ACTION, _final_score(state, game)
            continue
        # A game's answer must not depend on the games before it, nor on the number of threads.
        hash_entries.fill(0)
        forget(state)
        state.root_count = list_moves(game, state.root_moves)
        sort_moves(state.root_moves, state.root_count)
        positions = state.moves[: 4 * game.remembered + 4]  # room that the search has not yet used
        _list_repeatable(game, history[row], positions)
        set_root(state, positions, game.quiet_plies, rules)
        deepen(state, last_depth, 1, NO_LIMIT, nodes, INFINITY)
        found[0, row], found[1, row] = first_action(state.root_moves[0], game.side), best_score(state)
        found[2, row], found[3, row] = state.depth, state.nodes


@inline
def _final_score(state: Record, game: Record) -> int:
    return no_move_score(state, 0) if is_decided(game.ending) else 0


@inline
def _list_repeatable(game: Record, history: Int64Array, positions: Int64Array) -> None:
    """The positions that could come again, as `set_root` takes them."""
    own, other, kings, side = game.own, game.other, game.kings, game.side
    for index in range(game.remembered, -1, -1):
        if index < game.remembered:
            own_kings, other_kings = add_ghosts(history[index]), add_ghosts(history[index] >> 32)
            own, other = other & ~kings | own_kings, own & ~kings | other_kings
            kings, side = own_kings | other_kings, side ^ 1
        words = positions[4 * index :]
        words[0], words[1], words[2], words[3] = own, other, kings, side
