"""Backing scores and effort up from the leaves."""

import numpy as np
from numpy.typing import NDArray

from ...engine.book.reader import score_before
from ...engine.runtime.jit import Int64Array, kernel
from ...engine.score import WIN
from .links import Links

Floats = NDArray[np.float64]

# The score of a leaf that is not there. No move is worse.
NO_LEAF = -WIN


def back_up_scores(links: Links, order: Int64Array, leaf_scores: Int64Array) -> Int64Array:
    """Minimax, in which going round a circle for ever is a draw.

    Every score starts at a draw, and moves away from it only as far as one side can force its way to a leaf.
    """
    scores = np.zeros(len(order), np.int64)
    while _sweep(links, order, leaf_scores, scores):
        pass
    return scores


def back_up_effort(
    links: Links, order: Int64Array, scores: Int64Array, nodes: Floats
) -> tuple[Floats, Floats]:
    """The `nodes` searched at and below each position, and the plies of its main line that the book holds.

    A position with several parents shares its effort among them, so that no search counts twice.
    """
    parents = np.bincount(links.children, minlength=len(order))
    efforts, plies = np.zeros(len(order)), np.zeros(len(order))
    _gather(links, order, scores, nodes, parents, efforts, plies)
    return efforts, plies


@kernel
def _sweep(links: Links, order: Int64Array, leaf_scores: Int64Array, scores: Int64Array) -> bool:
    has_changed = False
    for row in order:
        best = leaf_scores[row]
        for child in links.children[links.starts[row] : links.starts[row + 1]]:
            best = max(best, score_before(scores[child]))
        has_changed |= best != scores[row]
        scores[row] = best
    return has_changed


@kernel
def _gather(
    links: Links,
    order: Int64Array,
    scores: Int64Array,
    nodes: Floats,
    parents: Int64Array,
    efforts: Floats,
    plies: Floats,
) -> None:
    for row in order:
        effort, longest = nodes[row], 0.0
        for child in links.children[links.starts[row] : links.starts[row + 1]]:
            effort += efforts[child] / parents[child]
            if score_before(scores[child]) == scores[row]:
                longest = max(longest, plies[child])
        efforts[row], plies[row] = effort, longest + 1
