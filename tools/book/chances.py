"""What the book's scores stand for: the chances that the reviews go by too, for many scores at once."""

from functools import cache

import numpy as np

from ...engine.rules.pieces import Color
from ...engine.rules.squares import MAX_PIECES
from ...engine.runtime.jit import Int64Array
from ...engine.score import Score
from .minimax import Floats

# No greater lead has better chances, until it is proved.
_GREATEST_LEAD = 300


def shares(scores: Int64Array, pieces: Int64Array) -> Floats:
    """Three rows: the shares of games that the mover wins, draws and loses."""
    found: Floats = _table()[:, pieces, scores.clip(-_GREATEST_LEAD, _GREATEST_LEAD) + _GREATEST_LEAD]
    return found


def stakes(scores: Int64Array, pieces: Int64Array) -> Floats:
    """How much it matters if a score is wrong, which is how far in doubt the leader's win is."""
    win, _, loss = shares(scores, pieces)
    decided = np.maximum(win, loss).clip(min=0.001)
    deviation: Floats = np.sqrt(decided * (1 - decided))
    return deviation


@cache
def _table() -> Floats:
    scores = [Score(cp, Color.BLACK) for cp in range(-_GREATEST_LEAD, _GREATEST_LEAD + 1)]
    chances = [[score.chances(pieces) for score in scores] for pieces in range(2 * MAX_PIECES + 1)]
    table: Floats = np.moveaxis(np.array(chances) / 1000, -1, 0)
    return table
