"""The derivative of each loss at the net's output, from which the deltas of the layers follow."""

from typing import TypeAlias

import numpy as np

from ....engine.evaluation.shape import OUTPUT_SCALE
from ....engine.rules.variant import Variant
from ....engine.runtime.jit import inline
from ..samples import VALUE_SCALE, score_of, value_of

# Most large errors in games are tactics that no evaluation could see. They count for no more: Huber's loss.
ERROR_CAP = 0.15

# The curve that the scores are taught to follow: the lead that is won half the time, and what makes the odds
# e times better. Giveaway has few draws. `engine.score` has the curves that fit a search's scores.
Curve: TypeAlias = tuple[float, float]
CURVES = {Variant.ENGLISH: (50.0, 12.0), Variant.GIVEAWAY: (0.0, 20.0)}
CHANCES_WEIGHT = 1.5
# Among plain wins the chances are all alike, and the score must still say which is nearer the end.
PLAIN_WIN, PROGRESS_WEIGHT, PROGRESS_CAP = 80.0, 0.3, 50.0


@inline
def game_delta(score: float, target: float) -> float:
    """For a target that a search gave.

    The squared error's own derivative dies away as the cube of a large score. This one falls only as the
    score, or the network would never learn which of two won positions is nearer the end.
    """
    capped = max(-ERROR_CAP, min(value_of(score) - target, ERROR_CAP))
    return float(capped * OUTPUT_SCALE / np.sqrt(score * score + VALUE_SCALE**2))


@inline
def chances_delta(score: float, target: float, curve: Curve) -> float:
    """For one that says what the result is, or is likely to be.

    It adds the cross-entropy of the chances of a win and of a loss, which has no cap. So a rare draw that
    looks won pulls as hard as any error can.
    """
    wanted = score_of(target)
    chances = expected_result(score, curve) - expected_result(wanted, curve)
    is_plain = min(score, wanted) > PLAIN_WIN or max(score, wanted) < -PLAIN_WIN
    progress = max(-1.0, min((score - wanted) / PROGRESS_CAP, 1.0)) if is_plain else 0.0
    return game_delta(score, target) + CHANCES_WEIGHT * chances + PROGRESS_WEIGHT * progress


@inline
def expected_result(score: float, curve: Curve) -> float:
    """The chance of a win less that of a loss."""
    even_odds, scale = curve
    return float(np.tanh((score - even_odds) / scale / 2) + np.tanh((score + even_odds) / scale / 2)) / 2
