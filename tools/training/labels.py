"""The score that a position of a training game is given, from a search and the tables."""

from ...engine.endgame.tables import PROBE_DRAW, PROBE_UNKNOWN
from ...engine.evaluation.evaluate import evaluate
from ...engine.runtime.intrinsics import popcount
from ...engine.runtime.jit import Record, inline, subroutine
from ...engine.score import DECISIVE, TABLE_WIN
from .playing import think, think_unaided

# Tables up to this size usually hold distances, and those say which of two wins is the nearer.
DISTANCE_PIECES = 6
# A win without a distance keeps the network's own opinion of it, but is worth at least this.
LEAST_WIN = 100
# Where the net learns the chances, such a win may start a little lower, and rise with the opinion.
LEAST_RISING_WIN = 90
NODES_IN_TABLES, MOST_NODES_IN_TABLES = 60, 4000


@subroutine
def think_in_tables(state: Record, result: int) -> int:
    """Search a position whose `result` the tables give."""
    if result == PROBE_DRAW or not has_distances(state):
        return think_briefly(state)
    return think(state, NODES_IN_TABLES, MOST_NODES_IN_TABLES)


@subroutine
def think_briefly(state: Record) -> int:
    """Unaided, so that the game makes for the endings that the network misjudges."""
    return think_unaided(state, NODES_IN_TABLES, MOST_NODES_IN_TABLES)


@subroutine
def label(state: Record, score: int, result: int) -> int:
    """The root's score, given that of its search and the tables' `result`."""
    if result == PROBE_DRAW:
        return 0
    if abs(score) > TABLE_WIN or (result == PROBE_UNKNOWN and abs(score) < DECISIVE):
        return score
    sign = result if result != PROBE_UNKNOWN else 1 if score > 0 else -1
    if has_distances(state):
        return score if sign * score >= DECISIVE else sign * TABLE_WIN
    if abs(score) >= DECISIVE:
        score = evaluate(state.evaluator, state.own, state.other, state.kings, state.side)
    return sign * max(sign * score, LEAST_WIN)


@inline
def score_of_win(sign: int, opinion: int) -> int:
    """For a win that has no distance, or with -1 a loss. The net's `opinion` shows what is progress."""
    lead = max(sign * opinion, 0)
    return sign * max(lead, LEAST_RISING_WIN + lead // 4)


@inline
def has_distances(state: Record) -> bool:
    return popcount(state.own | state.other) <= DISTANCE_PIECES
