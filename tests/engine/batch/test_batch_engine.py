import signal
import threading
from dataclasses import astuple

import numpy as np
import pytest

from crownhead.engine import (
    BatchEngine,
    Board,
    BoardBatch,
    Color,
    Engine,
    Limits,
    Score,
    SettingError,
    move_to_actions,
)
from crownhead.engine.evaluation.network import Network
from support.positions import PAYNE


@pytest.fixture(scope="module")
def engine():
    return BatchEngine(threads=2)


@pytest.fixture(scope="module")
def games():
    """Positions from all stages of random games."""
    batch, fens = BoardBatch(3), []
    for seed in range(50):
        batch.step(batch.random_actions(seed))
        fens += batch.copy(~batch.jumping & ~batch.done).fens()
    return BoardBatch.from_fens(fens)


@pytest.fixture(scope="module")
def counting_engine(tmp_path_factory):
    """One whose network counts material and nothing else."""
    file = tmp_path_factory.mktemp("network") / "material.net"
    file.write_bytes(Network().to_bytes())
    return BatchEngine(network=file)


def test_the_evaluation_is_for_the_mover_once_captures_are_played_out(counting_engine):
    fens = ["B:W32:B1,2", "W:W32:B1,2", "B:W18,32:B14", "B:W9,14:B5"]
    lost = Score.ending_in(0, Color.BLACK, won=False).cp
    assert counting_engine.evaluate(BoardBatch.from_fens(fens)).tolist() == [100, -100, 0, lost]


def test_a_jump_that_is_under_way_must_be_finished(counting_engine):
    # After 1x10, the man on 12 has a double jump, which is not Black's to play.
    batch = BoardBatch.from_fens(["B:W6,14,16,24,29:B1,7,12"])
    batch.step([3])
    fresh = BoardBatch.from_fens(batch.fens())
    assert counting_engine.evaluate(batch)[0] + 100 == counting_engine.evaluate(fresh)[0]
    assert counting_engine.search(batch, Limits(depth=1)).actions.tolist() == [38]


def test_an_evaluation_depends_on_no_other_game(engine, games):
    rows = np.random.default_rng(0).integers(len(games), size=5000)
    assert (engine.evaluate(games.copy(rows)) == engine.evaluate(games)[rows]).all()


def test_at_depth_1_the_scores_are_those_of_the_engine(engine, games):
    found, single = engine.search(games, Limits(depth=1)), Engine(hash_mb=1)
    for fen, action, score in zip(games.fens(), found.actions, found.scores, strict=True):
        board = Board(fen)
        moves = [move for move in board.legal_moves if move_to_actions(board, move)[0] == action]
        for among in (None, moves):
            assert single.search(board, Limits(depth=1), moves=among).score.cp == score


def test_deeper_it_visits_the_engines_very_nodes(engine, games):
    found, single = engine.search(games, Limits(depth=5)), Engine(hash_mb=1)
    for fen, action, score, _, nodes in zip(games.fens(), *astuple(found), strict=True):
        single.new_game()
        analysis = single.search(Board(fen), Limits(depth=5))
        assert (analysis.score.cp, analysis.nodes) == (score, nodes)
        assert move_to_actions(Board(fen), analysis.best_move)[0] == action


@pytest.mark.parametrize("limits", [Limits(depth=7), Limits(nodes=1000)])
def test_a_search_depends_on_no_other_game_nor_on_the_threads(engine, games, limits):
    forwards = np.array(astuple(engine.search(games, limits)))
    backwards = np.array(astuple(BatchEngine(threads=1).search(games.copy(slice(None, None, -1)), limits)))
    assert (forwards == backwards[:, ::-1]).all()
    _, _, depths, nodes = forwards
    assert set(depths) == {7} if limits.depth else depths.min() > 1 and nodes.max() < 1200


def test_a_search_finds_a_win_and_passes_over_a_finished_game(engine):
    found = engine.search(BoardBatch.from_fens([PAYNE, "B:W9,14:B5"]), Limits(depth=24))
    assert [Score(score, Color.WHITE).plies for score in found.scores] == [11, 0]
    assert found.actions[1] == -1


@pytest.mark.parametrize(("rules", "draws"), [("acf", True), ("forty-move", False)])
def test_a_search_knows_what_would_repeat(counting_engine, rules, draws):
    board = Board("B:WK32:BK1,K2,K3,4")
    batch = BoardBatch.from_fens([board.fen()], draw_rules=rules)
    for move in (["1-6", "32-27", "6-1", "27-32"] * 2)[:-1]:
        batch.step(move_to_actions(board, move))
        board.push(move)
    assert (counting_engine.search(batch, Limits(depth=2)).scores[0] == 0) == draws


def test_a_search_reads_the_tables(engine, tables):
    batch, limits = BoardBatch.from_fens(["W:WK19,K23:B12,K28,K18"]), Limits(depth=2)
    (with_tables,), (without,) = (
        each.search(batch, limits).scores for each in (BatchEngine(tables=tables), engine)
    )
    assert with_tables != without


@pytest.mark.parametrize("limits", [Limits(), Limits(time=1), Limits(depth=3, clock=1), Limits(mate=2)])
def test_only_a_depth_or_nodes_can_limit_a_batch(engine, limits):
    with pytest.raises(SettingError, match="depth or a number of nodes"):
        engine.search(BoardBatch(1), limits)


def test_ctrl_c_stops_a_search_and_leaves_the_engine_fit_for_use(engine):
    engine.search(BoardBatch(1), Limits(depth=1))
    usual = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):
            threading.Timer(0.05, signal.raise_signal, [signal.SIGINT]).start()
            engine.search(BoardBatch(4), Limits(depth=200))
    finally:
        signal.signal(signal.SIGINT, usual)
    assert engine.search(BoardBatch(1), Limits(depth=3)).depths.tolist() == [3]
