"""The strengths of players who all connect, and how far each may be off.

A strength is in natural logits. The fit makes every player's expected points equal the real ones, with a draw
as half a point. That needs no model of draws, but it says nothing of how results scatter: with nine games in
ten drawn they scatter a tenth as much as coin tosses. So the errors come from the scatter that was seen, by
the sandwich estimator.
"""

from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray

from .crosstable import Pairing

Floats = NDArray[np.float64]

_MOST_STEPS, _LONGEST_STEP, _SETTLED = 200, 1.0, 1e-9
# The variance of one decided game between equals
_DECIDED_GAME = 0.25
# A pairing's own scatter prevails over that of all games, once it has more than so many decided games.
_TRUSTED_AFTER = 2 * _DECIDED_GAME


def fit(pairings: Mapping[tuple[int, int], Pairing], players: int) -> tuple[Floats, Floats]:
    """The strengths, whose mean is zero, and their covariance. Players are numbered from 0."""
    first, second = np.array(list(pairings)).T
    games, points = np.array([(pairing.games, pairing.points) for pairing in pairings.values()]).T

    def laplacian(weights: Floats) -> Floats:
        matrix = np.zeros((players, players))
        matrix[first, second] = matrix[second, first] = -weights
        matrix[np.diag_indices(players)] = -matrix.sum(axis=1)
        return matrix

    strengths = np.zeros(players)
    for _ in range(_MOST_STEPS):
        expected = (1 + np.tanh((strengths[first] - strengths[second]) / 2)) / 2
        weights, surplus = games * expected * (1 - expected), points - games * expected
        information = laplacian(weights) + 1 / players  # the constant holds the mean at zero
        gradient = np.bincount(first, surplus, players) - np.bincount(second, surplus, players)
        step = np.linalg.solve(information, gradient)
        longest = np.abs(step[first] - step[second]).max()
        strengths += step / max(longest / _LONGEST_STEP, 1)
        if longest < _SETTLED:
            break
    inverse = np.linalg.inv(information)
    leverages = weights * (inverse[first, first] + inverse[second, second] - 2 * inverse[first, second])
    variances = weights * _dispersions(list(pairings.values()), expected, weights, leverages)
    return strengths, inverse @ laplacian(variances) @ inverse


def _dispersions(pairings: list[Pairing], expected: Floats, weights: Floats, leverages: Floats) -> Floats:
    """For each pairing, the variance of its points as a share of what games with no draws would have.

    One with few decided games leans on all the others. Those together count one decided game more than they
    had, so that nothing but draws still leaves some doubt.
    """
    seen = np.array(
        [
            sum(count * (points - games * share) ** 2 for (games, points), count in pairing.samples.items())
            for pairing, share in zip(pairings, expected.tolist(), strict=True)
        ]
    )
    # The fit has taken up some of the scatter: all of it, in a player's only game.
    possible = weights * (1 - leverages / [pairing.samples.total() for pairing in pairings])
    common = (seen.sum() + _DECIDED_GAME) / (possible.sum() + _DECIDED_GAME)
    dispersions: Floats = (seen + _TRUSTED_AFTER) / (possible + _TRUSTED_AFTER / common)
    return dispersions
