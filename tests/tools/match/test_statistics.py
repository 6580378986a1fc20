import math
from collections import Counter
from functools import cache
from statistics import NormalDist

import numpy as np
import pytest
from hypothesis import given, strategies as st

from crownhead.engine import CrownheadError
from crownhead.tools.match import Pentanomial, Sprt, estimate, normalized_elo

SCORES = np.arange(5) / 4


def pair_chances(elo, draws, bias=0.0):
    """Pairs of known strength, in which the opening gives `bias` to one colour and then takes it back."""
    score = 1 / (1 + 10 ** (-elo / 400))
    games = [[1 - s - draws / 2, draws, s - draws / 2] for s in (score + bias, score - bias)]
    return np.convolve(*games)


def coverage(elo, draws, bias, pairs, matches):
    samples = np.random.default_rng(1).multinomial(pairs, pair_chances(elo, draws, bias), matches)
    covered = 0
    for counts, times in Counter(map(tuple, samples.tolist())).items():
        found = estimate(Pentanomial(*counts))
        low, high = (
            (-math.inf if found.low is None else found.low),
            (math.inf if found.high is None else found.high),
        )
        covered += times * (low <= elo <= high)
    return covered / matches


def mistakes(sprt, draws, matches):
    """How often each hypothesis is rejected when true, with the test applied after every pair."""
    generator, rates = np.random.default_rng(2), []
    for elo, wrong in ((sprt.elo0, "H1"), (sprt.elo1, "H0")):
        chances, verdicts = pair_chances(elo, draws), []
        for _ in range(matches):
            counts = Pentanomial()
            for half_points in generator.choice(5, 5000, p=chances).tolist():
                counts = counts.with_pair(half_points / 2)
                if sprt.accepted(counts):
                    break
            verdicts.append(sprt.accepted(counts))
        assert None not in verdicts
        rates.append(verdicts.count(wrong) / matches)
    return rates


def test_the_interval_covers_the_truth():
    assert 0.92 <= coverage(elo=20, draws=0.8, bias=0.05, pairs=100, matches=400) <= 0.98


def test_the_sprt_keeps_its_error_rates():
    false_yes, false_no = mistakes(Sprt(0, 100, alpha=0.05, beta=0.2), draws=0.4, matches=200)
    assert 0 < false_yes <= 0.08
    assert 0.08 <= false_no <= 0.25


@pytest.mark.slow
@pytest.mark.parametrize(
    ("elo", "draws", "bias", "pairs"),
    [(0, 0.9, 0, 50), (10, 0.85, 0.05, 500), (30, 0.5, 0.2, 200), (200, 0.2, 0.1, 20)],
)
def test_coverage_in_many_kinds_of_match(elo, draws, bias, pairs):
    covered = coverage(elo, draws, bias, pairs, matches=4000)
    print(f"covered {covered:.1%}")
    assert 0.93 <= covered <= 0.97


@pytest.mark.slow
def test_error_rates_where_most_games_are_drawn():
    rates = mistakes(Sprt(0, 20), draws=0.8, matches=1000)
    print(f"error rates {rates}")
    assert all(0.025 <= rate <= 0.065 for rate in rates)


def test_a_large_sample_agrees_with_the_usual_normal_formulas():
    counts = Pentanomial(120, 1500, 6500, 1730, 150)
    mean = np.average(SCORES, weights=counts)
    variance = np.average((SCORES - mean) ** 2, weights=counts) / counts.pairs
    slope = 400 / math.log(10) / (mean * (1 - mean))
    found, ten_elo = estimate(counts), 1 / (1 + 10 ** (-10 / 400))
    assert found.elo == pytest.approx(5.038, abs=0.001)
    assert found.error == pytest.approx(1.96 * math.sqrt(variance) * slope, rel=0.01)
    assert found.superiority == pytest.approx(NormalDist().cdf((mean - 0.5) / math.sqrt(variance)), abs=1e-4)
    normal_llr = ((mean - 0.5) ** 2 - (mean - ten_elo) ** 2) / (2 * variance)
    assert Sprt(0, 10).llr(counts) == pytest.approx(normal_llr, abs=0.05)


def test_samples_with_no_spread():
    assert estimate(Pentanomial()) is None
    drawn, swept = estimate(Pentanomial(level=50)), estimate(Pentanomial(won=20))
    assert (drawn.elo, drawn.superiority, round(drawn.error)) == (0, pytest.approx(0.5), 13)
    assert (round(swept.low), swept.high) == (399, None)
    assert swept.elo > estimate(Pentanomial(ahead=1, won=19)).elo
    assert Sprt(0, 5).accepted(Pentanomial(level=250)) == "H0"
    assert Sprt(0, 5).accepted(Pentanomial(won=3)) is None


@given(st.tuples(*[st.sampled_from([0, 0, 1, 7, 10**7])] * 5).filter(any))
def test_every_figure_is_finite_and_the_same_from_the_other_side(counts):
    found, mirrored = estimate(Pentanomial(*counts)), estimate(Pentanomial(*counts[::-1]))
    assert 0 < found.error < math.inf
    assert (found.low is None or found.low < found.elo) and (found.high is None or found.elo < found.high)
    assert (found.elo, found.error) == pytest.approx((-mirrored.elo, mirrored.error), abs=0.01)
    assert found.superiority + mirrored.superiority == pytest.approx(1, abs=0.001)
    assert math.isfinite(Sprt(-1000, 1000, alpha=1e-300).llr(Pentanomial(*counts)))
    assert math.isfinite(Sprt(-200, 200, model="normalized").llr(Pentanomial(*counts)))


@pytest.mark.parametrize(
    "bounds",
    [
        (5, 5),
        (5, 0),
        (0, 1e9),
        (math.nan, 5),
        (0, 5, 0),
        (0, 5, 0.05, 1),
        (0, 5, math.nan),
        (0, 5, 0.05, 0.05, "bayesian"),
        (0, 300, 0.05, 0.05, "normalized"),
    ],
)
def test_absurd_bounds_are_refused(bounds):
    with pytest.raises(CrownheadError, match="the SPRT needs"):
        Sprt(*bounds)


@pytest.mark.parametrize(
    ("counts", "bounds", "llr"),
    [
        ((365, 16618, 36229, 16974, 390), (0, 2), 2.25),
        ((127, 4883, 10712, 5150, 104), (-1.75, 0.25), 3.01),
        ((0, 0, 2, 0, 37), (0, 20), 2.96),
        ((0, 0, 0, 0, 0), (0, 5), 0),
    ],
)
def test_the_normalized_ratio_is_that_of_fastchess(counts, bounds, llr):
    assert Sprt(*bounds, model="normalized").llr(Pentanomial(*counts)) == pytest.approx(llr, abs=0.005)


def test_normalized_elo_is_that_of_fastchess():
    assert normalized_elo(Pentanomial(0, 0, 2, 0, 37)) == pytest.approx((1056.68, 77.10), abs=0.005)
    assert normalized_elo(Pentanomial(level=9)) is normalized_elo(Pentanomial()) is None


@pytest.mark.slow
@pytest.mark.parametrize("draws", [0.3, 0.9])
def test_a_normalized_test_is_as_long_however_many_games_are_drawn(draws):
    sprt, generator, step = Sprt(0, 30, model="normalized"), np.random.default_rng(3), 20
    accepted, chances, ends = cache(sprt.accepted), pair_chances(0, draws), []
    for _ in range(400):
        counts = Pentanomial()
        while not accepted(counts):
            counts = Pentanomial(*(counts + generator.multinomial(step, chances)).tolist())
        ends.append((2 * counts.pairs, accepted(counts) == "H1"))
    games, wrong = np.mean(ends, axis=0)
    print(f"{games:.0f} games, {wrong:.1%} wrong")
    assert 650 <= games <= 900 and 0.015 <= wrong <= 0.07
