"""The steps of a game in compiled code, so that Python costs nothing when a move takes under a millisecond.

The game's position is the root of a search's state.
"""

from ...engine.endgame.tables import PROBE_UNKNOWN
from ...engine.limits import MAX_DEPTH
from ...engine.rules.game_end import NO_LIMIT
from ...engine.rules.movegen import can_capture, generate_moves
from ...engine.runtime.jit import Int64Array, Record, inline, subroutine
from ...engine.runtime.rng import random_below
from ...engine.score import DECISIVE
from ...engine.search.deepening import best_score, deepen
from ...engine.search.line import descend, is_drawn
from ...engine.search.probing import probe
from ...engine.search.root import restart
from ...engine.search.state import GAME_KEYS
from ...engine.search.transposition import AGES

MAX_PLIES = 300
# The tables that every user has from the first move
USUAL_PIECES = 4


@subroutine
def list_moves(state: Record, random: Int64Array) -> int:
    """List the root moves, in random order so that ties fall differently, and return their number."""
    moves = state.root_moves
    state.root_count = count = generate_moves(state.own, state.other, state.kings, state.side, moves, 0)
    for index in range(1, count):
        swap = random_below(random, index + 1)
        moves[index], moves[swap] = moves[swap], moves[index]
    return count


@subroutine
def table_result(state: Record) -> int:
    """What the tables say of the root. They know nothing while a capture is pending."""
    if can_capture(state.own, state.other, state.kings, state.side):
        return PROBE_UNKNOWN
    return probe(state, state.own, state.other, state.kings, state.side)


@subroutine
def think(state: Record, enough_nodes: int, most_nodes: int) -> int:
    """Put the best move first and return its score. No depth is begun after `enough_nodes`."""
    return _think(state, min(MAX_DEPTH, enough_nodes // 16 + 1), enough_nodes, most_nodes)


@subroutine
def think_to_depth(state: Record, depth: int) -> int:
    return _think(state, depth, NO_LIMIT, NO_LIMIT)


@inline
def _think(state: Record, depth: int, enough_nodes: int, most_nodes: int) -> int:
    restart(state)
    state.hash_age = (state.hash_age + 1) % AGES
    deepen(state, depth, 1, enough_nodes, most_nodes, DECISIVE)
    return best_score(state)


@subroutine
def think_unaided(state: Record, enough_nodes: int, most_nodes: int) -> int:
    """Think without the larger tables."""
    table_pieces = state.table_pieces
    state.table_pieces = min(table_pieces, USUAL_PIECES)
    score = think(state, enough_nodes, most_nodes)
    state.table_pieces = table_pieces
    return score


@subroutine
def advance(state: Record, move: int) -> bool:
    """Make the position after a move the root. Returns whether the draw rules end the game there."""
    state.own, state.other, state.kings = descend(
        state, state.own, state.other, state.kings, state.side, move, 0
    )
    state.side ^= 1
    drawn = is_drawn(state, 1)
    for index in range(GAME_KEYS + 1):
        state.keys[index] = state.keys[index + 1]
    state.quiet_plies[0], state.reversible_plies[0] = state.quiet_plies[1], state.reversible_plies[1]
    state.played[0], state.played[1] = state.played[1], state.played[2]
    return drawn
