"""Where an opponent may go wrong, and what each position promises the side that has just moved into it.

Nearly every line is a draw with best play, so minimax cannot tell a dead one from one that is full of traps.
A promise is an expected result instead: the book keeps to its best moves, and its opponent is fallible.
Past a leaf both sides are fallible, and the one under pressure more so.
"""

import math

import numpy as np
from numpy.typing import NDArray

from ...engine.book.file import PROMISE_STEPS
from ...engine.book.reader import score_before
from ...engine.runtime.jit import Int64Array, inline, kernel
from ...engine.settings import BOOK_MARGIN
from .chances import shares
from .links import NO_ROW, Links
from .minimax import NO_LEAF, Floats

# A move is a trap if the book has followed it, and found that it lowers the wins less the losses this much.
TRAP_FALL = 0.2
# A side that would lose this share of its games has already gone wrong.
MOST_LOSSES = 0.3
# How often the opponent plays the move that tempted a plain search
TEMPTED = 0.5
# Otherwise a move is likelier for the effort that it drew, to this power, and less likely for its error.
EFFORT_POWER = 0.75
# In games played on from level leaves, each point of pressure won about this share more.
WINS_A_POINT = 0.003
# The book chooses among the moves that are this close to its best.
EQUAL_MARGIN = BOOK_MARGIN.default


def has_trap(links: Links, scores: Int64Array, pieces: Int64Array) -> NDArray[np.bool_]:
    """For each position, whether its mover has a game to lose and a trap to lose it in."""
    parents = np.repeat(np.arange(len(scores)), np.diff(links.starts))
    win, _, loss = shares(scores, pieces)
    later_win, _, later_loss = shares(-scores[links.children], pieces[parents])
    traps = parents[(win - loss)[parents] - (later_win - later_loss) >= TRAP_FALL]
    found: NDArray[np.bool_] = (np.bincount(traps, minlength=len(scores)) > 0) & (loss < MOST_LOSSES)
    return found


def leaf_results(leaf_scores: Int64Array, pressures: Int64Array, pieces: Int64Array) -> Floats:
    """The share of games that are won from each leaf, less the share that are lost."""
    win, _, loss = shares(leaf_scores, pieces)
    results: Floats = win - loss + (1 - np.abs(win - loss)) * WINS_A_POINT * pressures
    return results


def back_up_promises(
    links: Links,
    order: Int64Array,
    scores: Int64Array,
    leaf_scores: Int64Array,
    results: Floats,
    nodes: Floats,
    efforts: Floats,
) -> Floats:
    """In the file's steps. `nodes` went into each position's leaf, and `efforts` into all below it."""
    on_move, promises = np.zeros((2, len(order)))
    _expect(links, order, scores, leaf_scores, results, nodes, efforts, on_move, promises)
    return np.round(PROMISE_STEPS * promises)


@inline
def _odds(effort: float, error: int) -> float:
    return math.pow(effort, EFFORT_POWER) / (1 + error)


@kernel
def _expect(
    links: Links,
    order: Int64Array,
    scores: Int64Array,
    leaf_scores: Int64Array,
    results: Floats,
    nodes: Floats,
    efforts: Floats,
    on_move: Floats,
    promises: Floats,
) -> None:
    """`on_move` is what the book can expect where it is the mover.

    Children come first. One that closes a circle has not been reached yet, and so counts as a draw.
    """
    for row in order:
        best, odds, expected = -1.0, 0.0, 0.0
        if leaf_scores[row] != NO_LEAF:
            error, result = scores[row] - leaf_scores[row], results[row]
            best = result if error <= EQUAL_MARGIN else best
            odds = _odds(nodes[row], error)
            expected = -odds * result
        for child in links.children[links.starts[row] : links.starts[row + 1]]:
            error = scores[row] - score_before(scores[child])
            best = max(best, promises[child]) if error <= EQUAL_MARGIN else best
            share = _odds(nodes[row] + efforts[child], error)
            odds += share
            expected += share * on_move[child]
        on_move[row], promises[row] = best, expected / odds if odds else 1.0
        if links.tempting[row] != NO_ROW:
            promises[row] += TEMPTED * (on_move[links.tempting[row]] - promises[row])
