import io
import json
from pathlib import Path

import pytest

from crownhead.engine import Board, DrawRules, Result
from crownhead.engine.pdn import format_game, parse_games
from crownhead.tablebase import Tablebase, find_positions
from crownhead.tools.study import Verdict, check_problem, read_problems
from support.positions import FIRST_POSITION

TWO_KEYS = "B:W21,K5:BK17,K14"
PAYNE = "W:WK26,K27:B21,K25"


def printed(fen, result, moves=""):
    return parse_games(f'[FEN "{fen}"] [Result "{result}"] {moves} *')[0]


def texts(moves):
    return [str(move) for move in moves]


def test_a_problem_with_two_keys_is_cooked(tables):
    report = check_problem(TWO_KEYS, tables)
    assert (sorted(texts(report.keys)), report.verdict) == (["17-13", "17-22"], Verdict.COOKED)


def test_keys_and_duals_are_the_moves_that_the_tables_give(tables):
    verdicts = set()
    for found in find_positions(tables, "KMvKM", limit=60, seed=4):
        report, board, duals = check_problem(found.fen, tables), Board(found.fen), {}
        assert (report.result, report.plies, report.keys) == (found.result, found.plies, found.keys)
        for ply, move in enumerate(report.solution, 1):
            result = tables.probe(board).result
            keeping = {each for each, worth in tables.probe_moves(board) if worth.result is result}
            assert move in keeping
            if len(keeping) > 1 and ply % 2 == (found.result is not Result.LOSS):
                duals[ply] = keeping - {move}
            board.push(move)
        assert {dual.ply: set(dual.others) for dual in report.duals} == duals
        assert found.plies in (None, len(report.solution))
        verdicts.add(report.verdict)
    assert verdicts == {Verdict.SOUND, Verdict.DUALS, Verdict.COOKED}


@pytest.mark.parametrize(
    ("claim", "words"), [("1-0", "Black wins, but White wins"), ("1/2-1/2", "it is a draw, but White wins")]
)
def test_a_wrong_result_is_named(tables, claim, words):
    report = check_problem(printed(PAYNE, claim), tables)
    assert report.verdict is Verdict.WRONG and words in report.faults[0]


def test_a_wrong_solution_is_named_unless_it_is_marked_as_wrong(tables):
    report = check_problem(printed(PAYNE, "0-1", "1. 26-30"), tables)
    [slip] = report.slips
    assert (slip.ply, slip.throws_away, set(slip.better)) == (1, Result.WIN, set(report.keys))
    assert report.faults[0].startswith("White's 1. 26-30 throws away the win, which ")
    assert not check_problem(printed(PAYNE, "0-1", "1. 26-30?"), tables).faults


def test_a_weak_defence_in_the_solution_is_a_fault(tables):
    report = check_problem(printed("B:WK10:BK23", "1/2-1/2", "1. 23-19 10-15"), tables)
    assert [(slip.ply, slip.throws_away) for slip in report.slips] == [(2, Result.DRAW)]


def test_an_illegal_solution_still_leaves_the_problem_checked(tables):
    report = check_problem(printed(PAYNE, "0-1", "1. 26-19"), tables)
    assert report.result is Result.WIN and "illegal move 26-19" in report.faults[0]


def test_beyond_the_tables_nothing_is_said_that_larger_tables_deny(tables, three_piece_folder):
    small, proved = Tablebase(three_piece_folder), 0
    for found in find_positions(tables, "KMvMM", no_captures=True, limit=16, seed=5):
        report = check_problem(found.fen, small, time=None, nodes=20_000)
        assert report.result in (None, found.result)
        if report.result:
            proved += 1
            assert report.keys and set(report.keys) <= set(found.keys) <= {*report.keys, *report.undecided}
            assert not check_problem(report.game(), tables).faults
    assert proved > 2


def test_what_is_not_proved_is_unknown_whatever_is_stated(tables):
    report = check_problem(printed("W:W19,20,21,22,27:B10,11,12,13,14", "1/2-1/2"), tables, nodes=100)
    assert (report.result, report.keys, report.faults, report.verdict) == (None, (), (), Verdict.UNKNOWN)


def test_a_win_that_comes_too_late_is_a_draw(tables, monkeypatch):
    monkeypatch.setattr(DrawRules.ACF, "ply_limit", 10)
    report = check_problem(printed(FIRST_POSITION, "0-1"), tables)
    assert (report.result, report.proved, report.is_cut_short) == (Result.DRAW, True, True)
    assert report.keys and "White wins, but it is a draw" in report.faults[0]


def test_the_solvers_win_is_only_likely_unless_it_is_shown_to_come_in_time(
    three_piece_folder, run, monkeypatch
):
    arguments = "problem", "check", PAYNE, "--nodes", 5000, "--dir", three_piece_folder
    assert "Result:    win" in run(*arguments).stdout
    monkeypatch.setattr(DrawRules.ACF, "ply_limit", 2)
    assert "Result:    likely win" in run(*arguments).stdout


def test_a_solution_that_repeats_is_wrong_unless_no_rule_draws(tables):
    problem = printed("B:WK19,K23:BK1", "0-1", "1-5 23-26 5-1 26-23 " * 2)
    assert "is drawn by the acf rules, at 4... 26-23" in check_problem(problem, tables).faults[0]
    assert not check_problem(problem, tables, draw_rules="none").faults


def test_a_finished_position_is_lost_with_no_keys(tables):
    report = check_problem("B:W18:B", tables)
    assert (report.result, report.plies, report.keys, report.solution) == (Result.LOSS, 0, (), ())


def test_a_report_as_a_game_has_the_duals_as_variations(tables):
    [game] = parse_games(format_game(check_problem(TWO_KEYS, tables).game()))
    first = game.moves[0]
    assert sorted(texts([first.move, first.variations[0][0].move])) == ["17-13", "17-22"]


@pytest.mark.parametrize(
    "text",
    [
        f"Club problems\n{TWO_KEYS}  # cooked\n\n{PAYNE}\n",
        f'Name,FEN\r\nOne,"{TWO_KEYS}"\r\nTwo,"{PAYNE}"\r\n',
        f'[FEN "{TWO_KEYS}"]\n[FEN "{PAYNE}."]\n',
    ],
)
def test_problems_are_read_from_a_list_a_spreadsheet_or_pdn(text):
    games = read_problems(io.BytesIO(text.encode("utf-16")))
    assert [game.start().fen() for game in games] == [Board(TWO_KEYS).fen(), PAYNE]


def test_the_command_checks_fens_and_files_and_goes_on_past_a_bad_one(tables, run):
    Path("book.pdn").write_text(f'[FEN "{PAYNE}"] 0-1\n[Event "A game"] 1. 11-15 *', encoding="utf-8")
    finished = run("problem", "check", "B:W33:B1", TWO_KEYS, "book.pdn", "--json", status=1)
    bad, cooked, payne = map(json.loads, finished.stdout.splitlines())
    assert (bad["result"], bad["keys"]) == ("unknown", []) and "no square 33" in bad["error"]
    assert (sorted(cooked["keys"]), cooked["duals"][0]["ply"]) == (["17-13", "17-22"], 1)
    assert (payne["problem"], payne["result"], payne["plies"], payne["stated"]) == (3, "win", 11, "win")
    assert "Passed over: 1" in finished.stderr


def test_only_a_fault_fails_the_command(tables, run):
    assert "Verdict:   cooked" in run("problem", "check", TWO_KEYS).stdout
    assert "result is wrong" in run("problem", "check", "-", input=f'[FEN "{PAYNE}"] 1-0', status=1).stdout
    assert "no problem to check" in run("problem", "check", "-", input="", status=1).stderr
    assert "absent.pdn" in run("problem", "check", "absent.pdn", status=1).stderr
