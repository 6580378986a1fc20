"""The solver's part in an analysis and in a review."""

import math
import subprocess
import sys

import pytest

from crownhead.engine import Board, Limits, Line, Result, Score
from crownhead.engine.board import set_host_ply_limit
from crownhead.engine.pdn import parse_games
from crownhead.engine.proof import check_proof, solve
from crownhead.tablebase import Tablebase, find_positions
from crownhead.tools.analysis import Judgement, Review, analyse, annotate_game
from crownhead.tools.analysis.analyst import Analyst
from crownhead.tools.analysis.lines.proving import MoveProver
from crownhead.tools.analysis.notes import summary_text
from support.commands import crownhead, crownhead_json
from support.positions import DRAWN_BEYOND_THE_TABLES, PAYNE, WON_BEYOND_THE_TABLES

ENOUGH = Limits(nodes=80_000)


@pytest.fixture(scope="module")
def small(three_piece_folder):
    return Tablebase(three_piece_folder)


def test_nothing_is_proved_that_larger_tables_deny(tables, small):
    results = set()
    for found in find_positions(tables, "MMvMM", no_captures=True, min_moves=3, limit=8, seed=2):
        board = Board(found.fen)
        findings, truth = analyse(board, small, ENOUGH, multipv=2), dict(tables.probe_moves(board))
        assert findings.result in (None, found.result)
        assert all(line.result in (None, truth[line.moves[0]].result) for line in findings.lines)
        if findings.proof and findings.result:
            results.add(findings.result)
            assert findings.lines[0].result is findings.result
            check_proof(findings.proof, small)
    assert results


def test_a_limit_of_nodes_repeats_and_is_the_searchs_own(tables):
    first, second = (analyse(Board(DRAWN_BEYOND_THE_TABLES), tables, ENOUGH, multipv=3) for _ in range(2))
    assert (first.result, first.lines, first.nodes) == (Result.DRAW, second.lines, second.nodes)


def test_an_analysis_with_no_limit_ends_once_the_draw_and_its_lines_are_proved(tables):
    reports = []
    findings = analyse(Board(DRAWN_BEYOND_THE_TABLES), tables, Limits(), multipv=2, report=reports.append)
    assert [line.result for line in findings.lines] == [Result.DRAW] * 2
    assert (reports[0].result, reports[-1].result) == (None, Result.DRAW)


def test_a_move_that_draws_does_not_settle_the_position(tables):
    board = Board(DRAWN_BEYOND_THE_TABLES)
    findings = analyse(board, tables, ENOUGH, moves=[solve(board, tables).best_move])
    assert (findings.lines[0].result, findings.result) == (Result.DRAW, None)


@pytest.mark.parametrize(("limit", "result"), [(80, Result.WIN), (2, None)])
def test_a_win_is_claimed_only_if_the_draw_rules_allow_it(small, limit, result):
    set_host_ply_limit(board := Board(PAYNE), limit)
    prover = MoveProver(board, small, None, is_whole=True)
    list(prover.prove([], math.inf, 1_000_000))
    line = prover.lines[prover.key]
    assert (prover.proof.at_least, line.score.is_decisive, line.result) == (Result.WIN, True, result)


def test_the_work_of_a_solve_is_used_by_the_shortest_analysis(tables, tmp_path):
    for fen, result in ((DRAWN_BEYOND_THE_TABLES, Result.DRAW), (WON_BEYOND_THE_TABLES, Result.WIN)):
        solve(Board(fen), tables, work=tmp_path / "work")
        assert analyse(Board(fen), tables, Limits(depth=1)).result is None
        findings = analyse(Board(fen), tables, Limits(depth=1), work=tmp_path / "work")
        assert findings.result is findings.lines[0].result is result


@pytest.mark.parametrize("is_lost_already", [False, True])
def test_a_proof_overturns_a_losing_move_that_is_none(tables, is_lost_already):
    board = Board(WON_BEYOND_THE_TABLES if is_lost_already else DRAWN_BEYOND_THE_TABLES)
    move = solve(board, tables).best_move
    if is_lost_already:
        board.push(move)
        move = board.legal_moves[0]
    rival = Line(Score(0, board.turn), (next(other for other in board.legal_moves if other != move),))
    blamed = Review(move, Score(-200, board.turn), rival, Judgement.BLUNDER, None, Result.LOSS, Result.DRAW)
    review = Analyst(None, tables, ENOUGH, lambda: None).with_proof(blamed, board)
    truth = Result.LOSS if is_lost_already else Result.DRAW
    assert (review.judgement, review.result, review.best_result, review.proved) == (None, truth, truth, True)


def test_a_losing_move_beyond_the_tables_is_proved(tables, small):
    (found,) = find_positions(
        tables, "MMvMM", result=Result.DRAW, only_move=True, no_captures=True, min_moves=3, limit=1, seed=3
    )
    losing = next(move for move in Board(found.fen).legal_moves if move not in found.keys)
    (game,) = parse_games(f'[FEN "{found.fen}"] {losing} *')
    annotated = annotate_game(game, small, Limits(nodes=400_000))  # which sets the effort of the proof too
    assert (
        summary_text(annotated).endswith("draws (proved).") and annotated.losing_move.better == found.keys[0]
    )
    assert annotated.reviews[0].proved and annotated.reviews[0].chances == (0, 0, 1000)


@pytest.mark.slow
@pytest.mark.usefixtures("tables")
def test_the_command_says_what_is_proved(tmp_path):
    assert "Proved: a draw for Black." in crownhead("analyse", DRAWN_BEYOND_THE_TABLES).stdout
    crownhead("solve", WON_BEYOND_THE_TABLES, "--work", tmp_path)
    (fields,) = crownhead_json("analyse", WON_BEYOND_THE_TABLES, "--depth", 1, "--work", tmp_path)
    assert (fields["result"], fields["lines"][0]["proved"], fields["lines"][0]["wdl"]) == (
        "win",
        True,
        [1000, 0, 0],
    )


@pytest.mark.slow
@pytest.mark.usefixtures("tables")
def test_a_short_search_does_not_load_the_solver():
    script = f"""
import sys
from crownhead.tools.cli import main
try:
    main(["analyse", "{DRAWN_BEYOND_THE_TABLES}", "--nodes", "10000"])
finally:
    print([name for name in sys.modules if name.startswith("crownhead.engine.proof.")])
"""
    printed = subprocess.run(
        [sys.executable, "-c", script], capture_output=True, text=True, check=True
    ).stdout
    assert "Depth" in printed and printed.endswith("[]\n")


def test_a_position_with_a_forced_move_gets_all_its_time():
    board = Board("B:W18,21,23-32:B1-10,12,15")
    assert len(board.legal_moves) == 1
    assert analyse(board, None, Limits(time=0.3)).seconds >= 0.25
