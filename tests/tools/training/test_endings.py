"""Learning the close endings from the tables."""

import random

import numba
import numpy as np
import pytest

from crownhead.engine import Color
from crownhead.engine.evaluation.network import Network, shipped_network
from crownhead.engine.evaluation.routes import ENDINGS, GENERAL
from crownhead.engine.notation.fen import format_fen, parse_fen
from crownhead.engine.rules.position import Position
from crownhead.engine.runtime.workers import open_workers
from crownhead.engine.score import WIN
from crownhead.tools.training.dataset import datasets_of, examples_of
from crownhead.tools.training.endings import is_held_out, label_endings, label_shard
from crownhead.tools.training.files import TrainingError, save_arrays
from crownhead.tools.training.fitting import Schedule, fit
from crownhead.tools.training.gradient.losses import CURVES, chances_delta, game_delta
from crownhead.tools.training.model import Model
from crownhead.tools.training.samples import value_of
from crownhead.tools.training.selfplay import Player, play_shard
from support.evaluation import Evaluator
from support.positions import random_fen

GENERAL_NET = shipped_network().general


def quietly(done, total):
    assert 0 <= done <= total


def fens(samples):
    return [format_fen(Position(*sample.item()[:3], Color.BLACK)) for sample in samples]


@pytest.fixture(scope="module")
def samples(five_piece_tables):
    return label_shard(Player(GENERAL_NET, 1, five_piece_tables), 60_000, seed=1, index=0)


@pytest.mark.slow
def test_every_label_is_the_tables_value_with_its_distance(samples, five_piece_tables):
    some = samples[::40]
    values = map(five_piece_tables.probe, fens(some))
    assert some["score"].tolist() == [value.result.sign * (WIN - (value.plies or 0)) for value in values]
    assert 0.1 < np.mean(some["score"] == 0) < 0.7  # the draws a piece down, which are rare, are sought out


@pytest.mark.slow
def test_a_fit_teaches_the_endings_and_leaves_the_general_net_alone(samples, tmp_path):
    save_arrays(tmp_path / "samples.npz", samples=samples, net=ENDINGS)
    done = fit(datasets_of([tmp_path]), GENERAL_NET, Schedule(2, 0.005, 0), tmp_path / "new.net", quietly)
    assert done.loss < 0.8 * done.loss_before
    assert (done.network.nets, done.network.general) == (2, GENERAL_NET)
    assert Network.load(tmp_path / "new.net") == done.network
    examples, evaluate = examples_of(samples[:300]), Evaluator(done.network)
    examples["target"] = [value_of(evaluate(fen)) for fen in fens(samples[:300])]
    with open_workers(1) as workers:
        assert Model(done.network, 0, workers, ENDINGS).loss(examples) < 2e-4  # the engine's rounding


def test_a_new_ending_net_begins_by_judging_as_the_general_one():
    with open_workers(1) as workers:
        network = Model(GENERAL_NET, 0, workers, ENDINGS).to_network()
    generator, before, after = random.Random(1), Evaluator(GENERAL_NET), Evaluator(network)
    for fen in (random_fen(generator, pieces) for pieces in range(4, 10) for _ in range(20)):
        assert after(fen) == pytest.approx(before(fen), abs=1)


def test_files_of_games_and_of_endings_go_to_their_own_nets(tmp_path):
    games = play_shard(Player(GENERAL_NET, nodes=10), games=3, seed=1, index=0)
    save_arrays(tmp_path / "a.npz", samples=games[:20], net=ENDINGS)
    save_arrays(tmp_path / "b.npz", samples=games[:30])
    assert [(each.net, each.samples) for each in datasets_of([tmp_path])] == [(GENERAL, 30), (ENDINGS, 20)]


def test_a_draw_that_looks_won_pulls_harder_than_any_error_in_a_game():
    curve = CURVES[GENERAL_NET.variant]
    assert chances_delta(170.0, 0.0, curve) > 5 * max(game_delta(score, 0.0) for score in range(400))
    assert chances_delta(150.0, value_of(150.0), curve) == pytest.approx(0, abs=0.01)
    assert chances_delta(120.0, value_of(160.0), curve) < 0 < chances_delta(200.0, value_of(160.0), curve)


def test_a_slice_is_held_out_for_both_colours_and_only_from_seven_pieces():
    generator, held = (
        random.Random(2),
        numba.njit(lambda black, white, kings: is_held_out(black, white, kings)),
    )

    def is_held(position):
        return held(position.pieces(Color.BLACK), position.pieces(Color.WHITE), position.kings)

    small, large = ([parse_fen(random_fen(generator, pieces)) for _ in range(800)] for pieces in (6, 8))
    assert not any(map(is_held, small))
    assert [*map(is_held, large)] == [is_held(position.flipped()) for position in large]
    assert 20 < sum(map(is_held, large)) < 100


def test_tables_of_four_pieces_are_refused_by_name(tables, tmp_path):
    with open_workers(1) as workers, pytest.raises(TrainingError, match="five pieces or more"):
        label_endings(tmp_path, Player(GENERAL_NET, 1, tables), 10, 0, workers, quietly)


@pytest.mark.slow
def test_the_shipped_ending_net_misjudges_under_half_as_many_as_the_general_one(samples):
    def misjudged(network):
        scores = np.array([*map(Evaluator(network), fens(samples[::20]))])
        return np.mean(np.sign(scores) * (abs(scores) >= 50) != np.sign(samples["score"][::20]))

    assert misjudged(shipped_network()) < misjudged(GENERAL_NET) / 2
