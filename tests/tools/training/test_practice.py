"""Learning from quick games as they are played."""

import numpy as np
import pytest

from crownhead.engine import Board, Color
from crownhead.engine.evaluation.network import Network, shipped_network
from crownhead.engine.notation.fen import format_fen
from crownhead.engine.rules.position import Position
from crownhead.engine.runtime.workers import open_workers
from crownhead.tools.match.statistics import estimate
from crownhead.tools.training.duel import duel
from crownhead.tools.training.practice import rounds
from crownhead.tools.training.practice.examples import EXAMPLES_AN_ENDING, quick_examples
from crownhead.tools.training.practice.quick_games import LESSON, _learn_backwards
from crownhead.tools.training.practice.rounds import Practice, practise
from crownhead.tools.training.samples import value_of
from crownhead.tools.training.selfplay import Player
from support.commands import crownhead, crownhead_json
from support.evaluation import Evaluator

SHORT = Practice(samples=20_000, depth=1, rate=0.002, keep=0.5, seed=3)


def quietly(done, total):
    assert 0 <= done <= total


def test_only_the_surprise_after_a_move_is_passed_back():
    game = np.zeros(2, LESSON).view(np.recarray)
    # Black explores a move that it knows to be worse. White then expects a little, and wins.
    game.side, game.value, game.chosen, game.trust = [0, 1], [0.1, 0.2], [-0.2, 0.2], 0.5
    unfinished = game.copy()
    _learn_backwards(game, -1, 0)
    assert game.value == pytest.approx([0.1 - 0.5 * 0.4, 0.2 + 0.5 * 0.8])
    _learn_backwards(unfinished, 2, 0)
    assert unfinished.value == pytest.approx([0.1, 0.2])


@pytest.mark.slow
def test_the_examples_are_quiet_positions_above_the_tables_and_a_few_endings_to_remember(tables):
    general = shipped_network().general
    examples = quick_examples(Player(shipped_network(), 1, tables), general, 2, 1600, 1)
    boards = [Board(format_fen(Position(*example.item()[:3], Color.BLACK))) for example in examples]
    assert not any(move.captures for board in boards for move in board.legal_moves)
    is_ending = np.array([len(board.pieces()) <= tables.pieces for board in boards])
    assert is_ending.sum() == len(examples) // EXAMPLES_AN_ENDING
    opinions = np.array([*map(value_of, map(Evaluator(general), (board.fen() for board in boards)))])
    assert examples["target"][is_ending] == pytest.approx(opinions[is_ending])
    assert 0.7 < np.corrcoef(examples["target"][~is_ending], opinions[~is_ending])[0, 1] < 0.99


@pytest.mark.slow
def test_practice_from_nothing_soon_beats_counting_material(tmp_path, tables):
    with open_workers(2) as workers:
        plan = Practice(samples=1_500_000, depth=1, rate=0.005, keep=0.5, seed=1)
        network = practise(Network(), plan, tables, tmp_path / "new.net", workers, quietly)
        counts = duel(Player(network, 300, tables), Player(Network(), 300, tables), 100, 0, workers, quietly)
    assert estimate(counts).elo > 100


@pytest.mark.slow
def test_an_interrupted_practice_goes_on_to_the_same_network_on_other_threads(tmp_path, tables, monkeypatch):
    monkeypatch.setattr(rounds, "ROUNDS_A_CHECKPOINT", 1)
    reports = []

    def interrupt(done, total):
        if 2 * done >= total:
            raise KeyboardInterrupt

    with open_workers(1) as workers:
        whole = practise(shipped_network(), SHORT, tables, tmp_path / "whole.net", workers, quietly)
        with pytest.raises(KeyboardInterrupt):
            practise(shipped_network(), SHORT, tables, tmp_path / "new.net", workers, interrupt)
    with open_workers(3) as workers:
        resumed = practise(
            shipped_network(), SHORT, tables, tmp_path / "new.net", workers, lambda *at: reports.append(at)
        )
    assert resumed == whole == Network.load(tmp_path / "new.net") and len(reports) == 2
    assert whole.general != shipped_network().general
    assert (
        whole.weights[len(whole.general.weights) :] == shipped_network().weights[len(whole.general.weights) :]
    )
    assert sorted(path.name for path in tmp_path.iterdir()) == ["new.net", "whole.net"]


@pytest.mark.slow
def test_the_command_writes_a_network_and_replaces_none(tmp_path):
    line = ["train", "practise", "--samples", "1000", "--output", str(tmp_path / "new.net")]
    (told,) = crownhead_json(*line)
    assert Network.load(tmp_path / "new.net").name == told["network"]
    assert "exists already" in crownhead(*line).stderr


@pytest.mark.slow
def test_the_command_learns_giveaway_from_nothing_and_keeps_it_from_english(tmp_path):
    new, giveaway = tmp_path / "new.net", ("--variant", "giveaway")
    crownhead_json("train", "practise", "--start", "blank", "--samples", 500_000, "--output", new, *giveaway)
    (told,) = crownhead_json("train", "test", new, "blank", "--pairs", 100, "--nodes", 300, *giveaway)
    assert told["elo"] > 100
    assert "the network cannot be used for English draughts" in crownhead("train", "test", new).stderr


@pytest.mark.slow
def test_the_games_of_one_variant_teach_only_its_networks(tmp_path):
    crownhead("train", "play", tmp_path, "--games", 2000, "--nodes", 50, "--variant", "giveaway")
    fit = ["train", "fit", tmp_path, "--epochs", 2, "--output", tmp_path / "new.net"]
    assert "is for the rules 'giveaway', not english" in crownhead(*fit).stderr
    (told,) = crownhead_json(*fit, "--variant", "giveaway")
    assert told["loss"] < told["loss_before"]
    assert Network.load(tmp_path / "new.net").variant == "giveaway"
