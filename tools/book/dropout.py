"""Which leaves to expand next: drop-out expansion (Lincke, 2000), with chances in place of penalties.

Lincke takes the leaf whose depth, plus a penalty for the errors that lead to it, is least. Here that sum is
minus the logarithm of the chance that a game gets there. Chances add up where lines transpose, and a forced
move or an only move costs almost nothing, so the narrow lines where games are lost grow the longest.

The book takes each side in turn. It keeps close to its best move, and its opponent strays further.
As in play, the book heads for traps, and its opponent is drawn to the tempting move.
"""

import math

import numpy as np

from ...engine.book.choice import PROMISE_SCALE
from ...engine.book.file import PROMISE_STEPS
from ...engine.book.reader import score_before
from ...engine.runtime.jit import Int64Array, inline, kernel
from .links import NO_ROW, Links
from .minimax import NO_LEAF, Floats
from .traps import EQUAL_MARGIN, TEMPTED

BOOK, OPPONENT = 0, 1
# For each of those, the error that makes a move about 2.5 times less likely
USUAL_ERRORS = (1.2, 3.5)
# A search is sometimes far out, so the chance of a move falls by this power of its error, and never to zero.
ERROR_POWER = 4
# What is left of a line's worth after each ply
PLY_DISCOUNT = 0.96
# A move with little promise keeps this much of its chance, or no new trap would be found behind it.
LEAST_APPEAL = 0.1
_PROMISE_SPREAD = PROMISE_STEPS * PROMISE_SCALE * EQUAL_MARGIN


def leaf_chances(
    links: Links,
    order: Int64Array,
    scores: Int64Array,
    leaf_scores: Int64Array,
    promises: Floats,
    weights: Floats,
) -> Floats:
    """How often each position's leaf is played, by games that start from the positions with these weights."""
    arrivals, chances = np.column_stack([weights, weights]), np.zeros(len(order))
    _spread(links, order, scores, leaf_scores, promises, arrivals, chances)
    return chances


@inline
def _odds(error: int, promise_lost: float, mover: int) -> float:
    shortfall = max(promise_lost, 0.0) if mover == BOOK else 0.0
    appeal = max(math.exp(-shortfall / _PROMISE_SPREAD), LEAST_APPEAL)
    return appeal / (1 + error / (ERROR_POWER * USUAL_ERRORS[mover])) ** ERROR_POWER


@inline
def _most_promise(children: Int64Array, score: int, scores: Int64Array, promises: Floats) -> float:
    most = -float(PROMISE_STEPS)
    for child in children:
        if score - score_before(scores[child]) <= EQUAL_MARGIN:
            most = max(most, promises[child])
    return most


@kernel
def _spread(
    links: Links,
    order: Int64Array,
    scores: Int64Array,
    leaf_scores: Int64Array,
    promises: Floats,
    arrivals: Floats,
    chances: Floats,
) -> None:
    """Parents come first. What goes round a circle arrives too late to be passed on, and so ends there."""
    for row in order[::-1]:
        score, following = scores[row], links.children[links.starts[row] : links.starts[row + 1]]
        most = _most_promise(following, score, scores, promises)
        for mover in range(OPPONENT + 1):
            games = arrivals[row, mover]
            if mover == OPPONENT and links.tempting[row] != NO_ROW:
                arrivals[links.tempting[row], BOOK] += games * TEMPTED * PLY_DISCOUNT
                games *= 1 - TEMPTED
            leaf = 0.0 if leaf_scores[row] == NO_LEAF else _odds(score - leaf_scores[row], most, mover)
            total = leaf
            for child in following:
                total += _odds(score - score_before(scores[child]), most - promises[child], mover)
            share = games / total if total else 0.0
            chances[row] += share * leaf
            for child in following:
                odds = _odds(score - score_before(scores[child]), most - promises[child], mover)
                arrivals[child, OPPONENT - mover] += share * odds * PLY_DISCOUNT
