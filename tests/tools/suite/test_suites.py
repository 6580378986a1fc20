import io
import json

import pytest
from click.testing import CliRunner

from crownhead.engine import Board, Limits
from crownhead.tools.cli import main
from crownhead.tools.match import Player, Respondent
from crownhead.tools.suite import read_suite, run_suite
from support.opponents import mock

START, SHORT, SHOT = Board().fen(), "B:W18,K27:B1,5", "W:W19,27,31:B5,12,17"


def read(text):
    return list(read_suite(io.StringIO(text)))


def answers(problem):
    return " ".join(map(str, problem.answers))


def run(text, spec, *flags):
    finished = CliRunner().invoke(
        main, ["suite", "-", "--engine", spec, *flags], text, catch_exceptions=False
    )
    return finished, [json.loads(line) for line in finished.stdout.splitlines() if "--json" in flags]


@pytest.mark.parametrize(
    "text",
    [
        f"{SHORT} 5-9 1-6",
        f"{SHORT}. 5-9!, 1 - 6 Classics A-1, 1-0 in 1946  # not 11-15",
        f"{SHORT} bm 05-09 or 1\u20136; id One",
        f"3\t{SHORT}\t5-9\t1-6\t2026-01-15",
        f'No,FEN,Moves,Note\n1,"{SHORT}",5-9 1-6,not 11-15',
    ],
)
def test_a_line_is_a_fen_and_its_answers(text):
    (problem,) = read(text)
    assert (problem.error, problem.fen, answers(problem)) == (None, SHORT, "5-9 1-6")


@pytest.mark.parametrize(
    "rest", ["", "am 5-9", "5-9?", "5-9 1-G", "5-9 18-14", "5-9 but not 1-6", "5-9;01-Jun"]
)
def test_doubtful_answers_are_refused(rest):
    (problem,) = read(f"{SHORT} {rest}")
    assert problem.error and not problem.answers


def test_a_solution_in_pdn_gives_the_solvers_first_move():
    plain, losers, slip, game = read(
        f'[FEN "{SHORT}"] 1. 5-9 (1. 1-6!) 18-15 *  [FEN "{SHORT}"] 1. 5-9 (1. 1-6) 27-23 0-1\n'
        f'[FEN "{SHORT}"] 1. 5-9? 18-15 *  [Event "Whole"] 1. 11-15 *'
    )
    assert [*map(answers, (plain, losers, slip))] == ["5-9 1-6", "27-23", "18-15"]
    assert losers.fen == "W:W18,K27:B1,9" and "starting position" in game.passed_over


def test_a_problem_with_no_solution_has_its_answers_proved(tables):
    fens = SHOT, "B:W21,K5:BK17,K14", "W:WK1:BK14,K15,K23", "B:WK32:BK1"
    problems = read("".join(f'[FEN "{fen}"] *\n' for fen in fens))
    with Respondent(Player.from_function(lambda board: board.legal_moves[0]), Limits()) as engine:
        shot, cooked, lost, dead = (each.problem for each in run_suite(problems, engine, tables))
    assert (answers(shot), answers(cooked)) == ("19-16", "17-13 17-22")
    assert (lost.passed_over, dead.passed_over) == ("the side to move is lost", "no move is wrong")


def test_it_is_solved_from_when_the_engine_last_came_round():
    spec = mock(doubts="10-14,9-13,11-15,10-14")
    finished, (held, missed, total) = run(f"{START} 10-14 11-15\n{START} 9-13", spec, "--json")
    assert (held["solved"], held["depth"], missed["solved"], missed["move"]) == (True, 3, False, "10-14")
    assert (finished.exit_code, total["solved"], total["positions"]) == (0, 1, 2)


@pytest.mark.parametrize("fault", ["crash", "hang", "illegal"])
def test_a_bad_line_or_a_failure_stops_nothing(fault, tmp_path):
    spec = mock(fault=fault, once=tmp_path / "once", after=1)
    lines = [f"{START} 10-14"] * 2 + ["B:W33:B1 1-5"]
    finished, _ = run("\n".join([*lines, lines[0]]), spec, "--depth", "1", "--timeout", "3")
    assert "line 2: the engine" in finished.stderr and "line 3: bad FEN" in finished.stderr
    assert finished.exit_code == 1 and "Mock solved 2 of 3" in finished.stdout


def test_ctrl_c_gives_the_totals_so_far(monkeypatch):
    def interrupted(problems, engine, tables):
        yield from run_suite(problems[:1], engine, tables)
        raise KeyboardInterrupt

    monkeypatch.setattr("crownhead.tools.suite.run_suite", interrupted)
    finished, (_, total) = run(f"{START} 10-14\n" * 2, mock(), "--json")
    assert (finished.exit_code, total["solved"], total["positions"]) == (1, 1, 1)
