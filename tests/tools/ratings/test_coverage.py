"""The 95% intervals, in simulated games of known strengths."""

from functools import cache
from itertools import combinations

import numpy as np
import pytest

from crownhead.engine import Move
from crownhead.engine.pdn import Game, Node
from crownhead.tools.ratings import Crosstable, rate


@cache
def game(black, white, result):
    """All have one opening, so that each pairs with the next in which the colours are reversed."""
    tags = {"Black": str(black), "White": str(white), "Result": ("0-1", "1/2-1/2", "1-0")[result]}
    return Game(tags, [Node(Move((11, 15), ()), "book")])


def coverage(events, *, players, spread, pairs, draws, bias=0.0):
    """The opening of a pair gives `bias` to one colour. `draws` may be a function of two players."""
    generator, elos, covered = np.random.default_rng(1), np.linspace(-spread, spread, players) / 2, []
    for _ in range(events):
        table = Crosstable()
        for one, other in combinations(range(players), 2):
            score = 1 / (1 + 10 ** ((elos[other] - elos[one]) / 400))
            edge = bias * generator.choice([-1, 1], (pairs, 1))
            blacks = np.array([score, 1 - score]) + edge
            wanted = draws(one, other) if callable(draws) else draws
            drawn = np.minimum(wanted, 2 * np.minimum(blacks, 1 - blacks))
            luck = generator.random((pairs, 2))
            for first, second in ((luck < blacks - drawn / 2) * 1 + (luck < blacks + drawn / 2)).tolist():
                table.add(game(one, other, first))
                table.add(game(other, one, second))
        rated = rate(table)
        if all(each.group == 1 for each in rated):
            covered += [abs(each.elo - elos[int(each.name)]) <= each.elo_error for each in rated]
    return np.mean(covered)


def test_the_intervals_are_not_too_wide_with_many_draws_or_uneven_openings():
    assert 0.9 <= coverage(40, players=5, spread=20, pairs=15, draws=0.9) <= 0.985
    assert 0.9 <= coverage(40, players=5, spread=20, pairs=15, draws=0.1, bias=0.4) <= 0.985


@pytest.mark.slow
@pytest.mark.parametrize(
    "kind",
    [
        {"players": 6, "spread": 400, "pairs": 10, "draws": 0.3},
        {"players": 12, "spread": 300, "pairs": 1, "draws": 0.5},
        {"players": 6, "spread": 30, "pairs": 10, "draws": 0.9},
        {"players": 2, "spread": 15, "pairs": 50, "draws": 0.9},
        {"players": 6, "spread": 30, "pairs": 10, "draws": 0.1, "bias": 0.4},
        {"players": 6, "spread": 30, "pairs": 10, "draws": 0.5, "bias": 0.2},
        {"players": 6, "spread": 30, "pairs": 10, "draws": lambda one, other: 0.9 if one > 1 else 0.2},
    ],
)
def test_coverage_in_many_kinds_of_event(kind):
    covered = coverage(3000 // kind["players"], **kind)
    print(f"covered {covered:.1%}")
    assert 0.93 <= covered <= 0.975
