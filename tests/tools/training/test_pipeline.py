import numpy as np
import pytest

from crownhead.engine import Color
from crownhead.engine.evaluation.network import Network, shipped_network
from crownhead.engine.notation.fen import format_fen
from crownhead.engine.rules.position import Position
from crownhead.engine.runtime.workers import open_workers
from crownhead.engine.score import TABLE_WIN, WIN
from crownhead.engine.search.margins import Margins
from crownhead.tools.match.statistics import Pentanomial
from crownhead.tools.training import dataset as dataset_module
from crownhead.tools.training.dataset import Dataset, examples_of, read_samples
from crownhead.tools.training.duel import duel
from crownhead.tools.training.files import TrainingError, save_arrays
from crownhead.tools.training.fitting import Schedule, fit
from crownhead.tools.training.gradient.backprop import LAYERS, TRACE
from crownhead.tools.training.gradient.losses import ERROR_CAP
from crownhead.tools.training.model import Model
from crownhead.tools.training.samples import DISCOUNT, SAMPLE, targets_of, value_of
from crownhead.tools.training.selfplay import Player, generate, play_shard
from crownhead.tools.training.tuning import tune
from support.commands import crownhead, crownhead_json
from support.evaluation import Evaluator


def quietly(done, total):
    assert 0 <= done <= total


@pytest.fixture(scope="module")
def samples():
    return play_shard(Player(shipped_network(), nodes=50), games=100, seed=1, index=0)


@pytest.fixture
def dataset(tmp_path_factory, samples):
    folder = tmp_path_factory.mktemp("games")
    for number, part in enumerate(np.array_split(samples, 4)):
        save_arrays(folder / f"{number}.npz", samples=part)
    return Dataset([folder])


@pytest.fixture(scope="module")
def workers():
    with open_workers(2) as workers:
        yield workers


def engine_values(network, samples):
    evaluate = Evaluator(network)
    positions = (Position(int(s["own"]), int(s["other"]), int(s["kings"]), Color.BLACK) for s in samples)
    return np.array([value_of(evaluate(format_fen(position))) for position in positions], np.float32)


def test_a_target_blends_in_later_scores_only_along_best_play():
    game = np.zeros(3, SAMPLE)
    game["score"], game["link"] = [0, 60, -60], [-1, 0, 0]
    alone, blended = targets_of(game, 0.0), targets_of(game, 0.5)
    assert blended == pytest.approx([-0.5 * DISCOUNT * alone[1], alone[1], alone[2]])
    assert alone[1] == pytest.approx(0.7, abs=0.01)


def test_a_proved_win_takes_its_distance_from_the_measured_loss_that_follows():
    game = np.zeros(3, SAMPLE)
    game["score"], game["link"] = [TABLE_WIN, 60 - WIN, 0], [-1, -1, 0]
    assert targets_of(game, 0.5)[:2] == pytest.approx([DISCOUNT**61, -(DISCOUNT**60)])


def test_the_trainer_and_the_engine_compute_the_same_network(samples, workers):
    model, examples = Model(shipped_network().general, 0, workers), examples_of(samples[:500])
    for _ in range(2):
        examples["target"] = engine_values(model.to_network(), examples)
        # What is left is the engine's rounding.
        assert model.loss(examples) < 2e-4
        model.learn(examples_of(samples), 0.01, share=1, batches=1000)


@pytest.mark.parametrize("layer", [*LAYERS.names, "rows"])
def test_the_gradient_is_the_slope_of_the_loss_in_level_positions(samples, workers, layer):
    batch = samples[np.bitwise_count(samples["own"]) == np.bitwise_count(samples["other"])]
    batch, model = examples_of(batch[batch["kings"] == 0][:40]), Model(Network(), 0, workers)
    batch["target"] = engine_values(model.to_network(), batch) - np.float32(ERROR_CAP / 2)
    traces = np.empty(len(batch), TRACE)
    model._run(batch, traces, learn=True)
    if layer == "rows":
        weights = model._rows.reshape(-1, len(traces[0]["deltas"]))
        gradient = np.zeros_like(weights)
        for trace in traces:
            gradient[trace["rows"][: trace["count"]]] += trace["deltas"]
    else:
        weights, gradient = model._layers[layer], model._gradients[layer]
    size = np.linalg.norm(gradient)
    step, losses = 1e-3 * gradient / size, []
    for change in (step, -2 * step):
        weights += change
        losses.append(model.loss(batch) * len(batch) / 2)
    assert (losses[0] - losses[1]) / 2e-3 == pytest.approx(size, rel=0.03)


@pytest.mark.slow
def test_a_tiny_run_learns_to_beat_counting_material(tmp_path, workers):
    blank = Player(Network(), nodes=50)
    shards = generate(tmp_path, blank, 2000, 0, workers, quietly)
    done = fit([Dataset(shards)], Network(), Schedule(2, 0.003, 0), tmp_path / "new.net", quietly)
    learner = Player(Network.load(tmp_path / "new.net"), nodes=50)
    assert done.loss < done.loss_before
    assert duel(learner, blank, 150, 0, workers, quietly).score > 0.6


def test_an_epoch_holds_every_example_once_except_those_held_out(dataset, samples, monkeypatch):
    monkeypatch.setattr(dataset_module, "SHUFFLED_TOGETHER", len(samples) // 3)
    learnt = np.concatenate(list(dataset.batches(1, np.random.default_rng(0))))
    assert 0 < len(dataset.held_out) < len(samples) / 30
    assert sorted([*learnt["own"], *dataset.held_out["own"]]) == sorted(samples["own"])


def test_more_games_leave_the_earlier_ones_held_out(dataset):
    fewer = Dataset(dataset._files[1:3]).held_out
    assert set(fewer.tolist()) < set(dataset.held_out.tolist())


def test_the_tuner_moves_a_reckless_margin_the_right_way(workers):
    reckless = Margins(fade=500)
    player = Player(shipped_network(), nodes=500, margins=reckless)
    *_, tuned = tune(player, {"fade": 500}, 400, 0, workers)
    assert tuned.games == 400 and tuned.gains["fade"] < -0.01
    assert tuned.margins.fade < 500
    assert tuned.margins._replace(fade=500) == reckless


def test_self_play_repeats_on_any_number_of_threads_and_plays_only_what_is_missing(tmp_path):
    def play(threads):
        with open_workers(threads) as workers:
            return generate(tmp_path, Player(shipped_network(), nodes=10), 260, 5, workers, quietly)

    kept, lost = play(1)
    first, written = read_samples(lost), kept.stat().st_mtime_ns
    lost.unlink()
    play(2)
    assert np.array_equal(read_samples(lost), first) and kept.stat().st_mtime_ns == written


def test_an_interrupted_fit_goes_on_to_the_same_network_on_other_threads(tmp_path, dataset):
    def interrupt(done, total):
        if done > total * 0.6:
            raise KeyboardInterrupt

    arguments, steps = ([dataset], Network(), Schedule(2, 0.002, 0)), []
    whole = fit(*arguments, tmp_path / "whole.net", quietly, threads=1)
    with pytest.raises(KeyboardInterrupt):
        fit(*arguments, tmp_path / "resumed.net", interrupt)
    resumed = fit(*arguments, tmp_path / "resumed.net", lambda done, total: steps.append(done / total))
    assert resumed.network == whole.network and steps[0] > 0.5
    assert sorted(path.name for path in tmp_path.iterdir()) == ["resumed.net", "whole.net"]


@pytest.mark.parametrize(
    "spoil",
    [lambda good: good[:-50], lambda good: good[:900] + b"?" + good[901:], lambda _: b"hello", lambda _: b""],
)
def test_a_damaged_shard_is_named(tmp_path, spoil):
    with open_workers(1) as workers:
        (shard,) = generate(tmp_path, Player(Network(), nodes=10), 5, 0, workers, quietly)
    shard.write_bytes(spoil(shard.read_bytes()))
    with pytest.raises(TrainingError, match=f"{shard.name} is damaged"):
        Dataset([tmp_path])


@pytest.mark.slow
def test_the_run_command_keeps_its_champion_and_goes_on_from_where_it_stopped(tmp_path):
    small = [
        "--start",
        "blank",
        "--games",
        150,
        "--nodes",
        20,
        "--epochs",
        1,
        "--test-pairs",
        10,
        "--test-nodes",
        50,
    ]
    first = crownhead_json("train", "run", tmp_path, "--generations", 1, *small)
    both = crownhead_json("train", "run", tmp_path, "--generations", 2, *small)
    assert [result["generation"] for result in both] == [1, 2] and both[:1] == first
    champions = [Network().name] + [result["network"] for result in both if result["won"]]
    assert Network.load(tmp_path / "best.net").name == champions[-1]


@pytest.mark.parametrize(("pairs", "won"), [((0, 20, 50, 24, 0), False), ((0, 10, 50, 34, 0), True)])
def test_a_challenger_wins_only_by_more_than_noise(tmp_path, pairs, won):
    assert Pentanomial(*pairs).score > 0.5
    save_arrays(tmp_path / "generation-001" / "result.npz", pairs=pairs)
    (tmp_path / "generation-001" / "challenger.net").write_bytes(Network().to_bytes())
    (result,) = crownhead_json("train", "run", tmp_path, "--generations", 1)
    assert result["won"] is won


@pytest.mark.slow
def test_the_steps_as_separate_commands(tmp_path):
    games, network = tmp_path / "games", tmp_path / "new.net"
    assert crownhead("train", "play", games, "--games", 100, "--nodes", 20).returncode == 0
    (fitted,) = crownhead_json("train", "fit", games, "--output", network, "--epochs", 1)
    (tested,) = crownhead_json("train", "test", network, "shipped", "--pairs", 20, "--nodes", 100)
    assert tested["network"] == fitted["network"] and tested["elo"] < 0
    assert "exists already" in crownhead("train", "fit", games, "--output", network).stderr
