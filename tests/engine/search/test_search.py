import threading

import numpy as np
import pytest
from hypothesis import assume, given, settings, strategies as st

from crownhead.engine import Board, Color, Engine, IllegalMoveError, Limits, Score, SettingError, Variant
from crownhead.engine.evaluation.network import shipped_network
from crownhead.engine.limits import MAX_DEPTH
from crownhead.engine.score import WIN
from crownhead.engine.search.control.driver import FORCED_MOVE_DEPTH, FORCED_MOVE_SECONDS
from crownhead.engine.search.searcher import Searcher
from crownhead.engine.search.transposition import TranspositionTable
from support import slow_rules
from support.evaluation import Evaluator
from support.strategies import positions, variants

PAYNE = "W:WK26,K27:B21,K25"
# Black is two kings down, and a draw would be a windfall.
HOPELESS = "B:WK30,K31,K32,K29:BK1,K2"


@pytest.fixture(scope="module")
def shared_engine():
    return Engine(hash_mb=4)


@pytest.fixture
def engine(shared_engine):
    shared_engine.new_game()
    return shared_engine


@pytest.fixture(scope="module")
def plain_searcher():
    searcher = Searcher(shipped_network())
    searcher.state["selective"] = False
    return searcher


def minimax(position, depth, evaluate, variant, ply=0):
    children = slow_rules.successors(position)
    if not children:
        return WIN - ply if variant == "giveaway" else ply - WIN
    if depth <= 0 and not any("x" in move for move in children):
        return evaluate(slow_rules.fen(position))
    return max(-minimax(child, depth - 1, evaluate, variant, ply + 1) for child in children.values())


@settings(max_examples=60)
@given(positions(max_pieces=9), st.integers(1, 5), variants)
def test_without_pruning_the_search_equals_plain_minimax(plain_searcher, position, depth, variant):
    board = Board(slow_rules.fen(position), draw_rules="none", variant=variant)
    assume(board.legal_moves)
    plain_searcher.use_network(network := shipped_network(Variant(variant)))
    plain_searcher.use_hash(TranspositionTable(1))
    plain_searcher.set_root(board, board.legal_moves)
    plain_searcher.deepen(depth)
    assert plain_searcher.best_lines()[0].score.cp == minimax(position, depth, Evaluator(network), variant)


@settings(max_examples=40)
@given(positions())
def test_every_line_is_legal_and_the_lines_are_distinct_and_in_order(shared_engine, position):
    board = Board(slow_rules.fen(position))
    assume(board.legal_moves)
    lines = shared_engine.search(board, Limits(nodes=3000), multipv=3).lines
    assert len({line.moves[0] for line in lines}) == len(lines) == min(3, len(board.legal_moves))
    assert [line.score.cp for line in lines] == sorted((line.score.cp for line in lines), reverse=True)
    for line in lines:
        played = board.copy()
        assert tuple(played.push(move) for move in line.moves) == line.moves


def test_a_fixed_depth_search_repeats_after_a_new_game(engine):
    first = engine.search(Board(), Limits(depth=11))
    engine.search(Board(PAYNE), Limits(depth=9))
    engine.new_game()
    second = engine.search(Board(), Limits(depth=11))
    assert (second.nodes, second.lines, second.depth) == (first.nodes, first.lines, 11)


def test_a_win_is_scored_by_its_distance_from_both_sides(engine):
    board = Board(PAYNE)
    winner = engine.search(board, Limits(depth=24))
    board.push(winner.best_move)
    loser = engine.search(board, Limits(depth=24))
    assert (winner.score.plies, winner.score.mate, str(winner.score)) == (11, 6, "win in 11 plies")
    assert (loser.score.plies, loser.score.mate, loser.score.pov(Color.WHITE).mate) == (10, -5, 5)


def test_a_lost_position_has_no_move(engine):
    analysis = engine.search(Board("B:W9,14:B5"), Limits(depth=3))
    assert (analysis.best_move, analysis.score) == (None, Score.ending_in(0, Color.BLACK, won=False))


def test_any_depth_is_accepted_and_clamped(engine):
    assert engine.search(Board("B:WK32:BK1"), Limits(depth=10**9)).depth == MAX_DEPTH >= 250


@pytest.mark.parametrize(("rules", "saved"), [("acf", True), ("forty-move", False)])
def test_the_losing_side_takes_a_third_occurrence_from_the_game(engine, rules, saved):
    board = Board(HOPELESS.replace("B:", "W:", 1), draw_rules=rules)
    for move in ["32-27", "1-6", "27-32", "6-1", "32-27", "1-6", "27-32"]:
        board.push(move)
    analysis = engine.search(board, Limits(depth=4))
    assert (analysis.score.cp == 0 and str(analysis.best_move) == "6-1") == saved


def test_the_search_sees_the_move_counter_run_out(engine):
    board = Board(HOPELESS, draw_rules="forty-move")
    for move in ["1-6", "32-27", "6-1", "27-32"] * 19:
        board.push(move)
    assert engine.search(board, Limits(depth=8)).score.cp == 0
    board.draw_rules = "none"
    engine.new_game()
    assert engine.search(board, Limits(depth=8)).score.cp < -50


def test_a_node_limit_is_kept(engine):
    assert 5000 <= engine.search(Board(), Limits(nodes=5000)).nodes < 5500


@pytest.mark.parametrize(
    "limits", [Limits(nodes=1), Limits(time=0), Limits(clock=-1), Limits(clock=0.001, moves_to_go=1)]
)
def test_there_is_a_move_however_little_is_allowed(engine, limits):
    assert engine.search(Board(), limits).best_move in Board().legal_moves


def test_only_the_given_moves_are_searched(engine):
    lines = engine.search(Board(), Limits(depth=5), moves=["12-16", "9-13", "9-13"], multipv=5).lines
    assert sorted(str(line.moves[0]) for line in lines) == ["12-16", "9-13"]
    with pytest.raises(IllegalMoveError):
        engine.search(Board(), Limits(depth=5), moves=["1-5"])


def test_every_depth_is_reported_once(engine):
    reports = []
    final = engine.search(Board(), Limits(depth=6), report=reports.append)
    assert [report.depth for report in reports] == [1, 2, 3, 4, 5, 6]
    assert reports[-1] == final


@pytest.mark.parametrize(("ponder", "depths"), [(False, [1, 3]), (True, [1, 2, 3])])
def test_the_first_moments_report_only_a_new_move_while_a_clock_runs(engine, monkeypatch, ponder, depths):
    monkeypatch.setattr("crownhead.engine.search.control.driver.SILENT_SECONDS", 1000)
    reports = []
    limits = Limits(depth=3, time=1000)
    engine.start(Board(), limits, moves=["11-15"], report=reports.append, ponder=ponder).result()
    assert [report.depth for report in reports] == depths


def test_an_error_in_a_report_reaches_the_caller_and_the_engine_lives_on(engine):
    with pytest.raises(ZeroDivisionError):
        engine.search(Board(), Limits(depth=6), report=lambda _: 1 / 0)
    assert engine.search(Board(), Limits(depth=2)).depth == 2


def test_pondering_ignores_the_clock_until_the_hit(engine):
    deep = threading.Event()
    search = engine.start(Board(), Limits(time=0), ponder=True, report=lambda a: a.depth >= 12 and deep.set())
    assert deep.wait(60) and not search.done()
    search.ponderhit()
    assert search.result().depth >= 12


def test_a_new_search_stops_the_last(engine):
    endless = engine.start(Board(), Limits())
    engine.search(Board(), Limits(depth=1))
    assert endless.done() and endless.result().best_move in Board().legal_moves


def test_several_threads_find_the_same_win():
    assert Engine(hash_mb=4, threads=3).search(Board(PAYNE), Limits(depth=24)).score.plies == 11


@pytest.mark.parametrize("settings", [{"hash_mb": 0}, {"threads": 0}, {"table_pieces": -1}])
def test_a_setting_out_of_range_is_refused(settings):
    with pytest.raises(SettingError, match="must be from"):
        Engine(**settings)


@pytest.mark.parametrize("limit", [{"depth": 0}, {"time": -1}, {"time": np.nan}, {"clock": np.inf}])
def test_a_senseless_limit_is_refused(limit):
    with pytest.raises(SettingError, match=next(iter(limit))):
        Limits(**limit)


def test_one_chosen_move_is_searched_in_full_but_a_forced_one_is_not(engine):
    assert engine.search(Board(), Limits(depth=9, time=1000), moves=["11-15"]).depth == 9
    forced = engine.search(Board("B:W18,21,23-32:B1-10,12,15"), Limits(time=60))
    assert forced.depth >= FORCED_MOVE_DEPTH and FORCED_MOVE_SECONDS <= forced.seconds < 60
