"""Iterative deepening: the one loop behind the engine, batches, the book and the trainer."""

from ..runtime.jit import Record, inline, kernel, subroutine
from ..score import BAND_WIDTH, WIN
from .root import States, bring_to_front, search_root
from .state import FIRST_MOVE, LENGTH, SCORE


@subroutine
def deepen(
    state: Record, last_depth: int, lines: int, soft_nodes: int, hard_nodes: int, enough_score: int
) -> None:
    """Go on from `state.depth`, and keep the best `lines` in `state.found`. The best move stays first.

    No depth is begun after `soft_nodes`, nor once the score reaches `enough_score` either way. Every depth
    but the first is cut short by `hard_nodes` or the stop flag, so there is always a sensible move.
    """
    state.node_limit = hard_nodes
    while state.depth < last_depth and not state.aborted:
        finished, deeper = state.found[state.depth & 1], state.found[~state.depth & 1]
        if state.depth and (state.nodes >= soft_nodes or abs(finished[0, SCORE]) >= enough_score):
            return
        for rank in range(lines):
            search_root(state, state.depth + 1, rank)
            if state.aborted:
                _salvage(state, finished[0], lines)
                return
            _keep_line(state, rank, deeper[rank])
        state.depth = state.line_depth = state.depth + 1


@kernel
def deepen_from_python(
    states: States, last_depth: int, lines: int, soft_nodes: int, hard_nodes: int, enough_score: int
) -> None:
    deepen(states[0], last_depth, lines, soft_nodes, hard_nodes, enough_score)


@inline
def best_score(state: Record) -> int:
    return int(state.found[state.depth & 1, 0, SCORE])


@inline
def _salvage(state: Record, best: Record, lines: int) -> None:
    """Scores from two depths do not compare, so only a lone line is renewed part of the way.

    A loss holds only once every other move has been tried.
    """
    if lines == 1 and state.line_lengths[0] and state.root_scores[0] >= BAND_WIDTH - WIN:
        _keep_line(state, 0, best)
        state.line_depth = state.depth + 1
    bring_to_front(state, best[FIRST_MOVE])


@inline
def _keep_line(state: Record, rank: int, kept: Record) -> None:
    kept[SCORE], kept[LENGTH] = state.root_scores[rank], state.line_lengths[0]
    for index in range(state.line_lengths[0]):
        kept[FIRST_MOVE + index] = state.lines[0, index]
