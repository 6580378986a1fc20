"""`analyse` on lists, on chosen moves and with other engines."""

import io
import json
import signal
import subprocess
import sys

import pytest
from click.testing import CliRunner

from crownhead.engine import Board, Limits
from crownhead.engine.pdn import read_games
from crownhead.tools.analysis import analyse, read_positions
from crownhead.tools.cli import main
from support.commands import PATIENCE, interruptible
from support.opponents import mock

START, PAYNE, SHORT = Board().fen(), "W:WK26,K27:B21,K25", "B:W18,K27:B1,5"

pytestmark = pytest.mark.usefixtures("tables")


def run(*arguments, **options):
    return CliRunner().invoke(main, ["analyse", *map(str, arguments)], catch_exceptions=False, **options)


def objects(*arguments, **options):
    return [json.loads(line) for line in run(*arguments, "--json", **options).stdout.splitlines()]


@pytest.mark.parametrize(
    ("text", "fen"),
    [
        (f"{SHORT} 5-9 1-6 a name", SHORT),
        (f"12. {SHORT}.  # 11-15", SHORT),
        (f"```\n{SHORT}\n-----\n```", SHORT),
        ("b: w18, k 27 : b1, 5", SHORT),
        ("B:W18 K27:B1 5", SHORT),
        ("B:W18,K27:B1, 5-6", f"{SHORT},6"),
        (f'Name;FEN;Note\nOne;"{SHORT}";not 9-14', SHORT),
        (f"{SHORT}\tnot 9-14", SHORT),
    ],
)
def test_a_fen_ends_where_its_moves_or_words_begin(text, fen):
    (listed,) = read_positions(io.StringIO(text))
    assert (listed.error, Board(listed.fen).fen()) == (None, fen)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("nonsense", "bad FEN"),
        ("B:W33:B1", "no square 33"),
        (f'"{SHORT}', "never closed"),
        ("B:W" + "1," * 100_000, "characters long"),
        (f"{SHORT} 10-14", "illegal move 10-14"),
        (f"{SHORT} 2. 5-9", "put a remark after #"),
        (f"{SHORT} moves 5-9", "put a remark after #"),
    ],
    ids=lambda value: value[:30],
)
def test_a_bad_line_has_its_number_and_the_rest_go_on(line, cause):
    first, bad, last = read_positions(io.StringIO(f"{PAYNE}\n\n{line}\n{SHORT}\n"))
    assert (first.fen, bad.line, last.line, last.fen) == (PAYNE, 3, 4, SHORT) and cause in bad.error


def test_a_list_answers_as_single_positions_do(tmp_path):
    path, saved = tmp_path / "list.txt", tmp_path / "lines.pdn"
    path.write_text(f"My positions\n{START}\nB:W33:B1\n{PAYNE}\n{START}\n")
    finished = run(path, "--nodes", 3000, "--json", "--pdn", saved)
    first, bad, payne, again = map(json.loads, finished.stdout.splitlines())
    assert finished.exit_code == 1 and "line 3: bad FEN" in finished.stderr and "title" in finished.stderr
    assert (bad["line"], payne["line"], payne["lines"][0]["plies"]) == (3, 4, 11)
    assert first["lines"] == again["lines"] == objects(START, "--nodes", 3000)[0]["lines"]
    assert 2000 < first["nodes"] < 4000
    assert [game.start().fen() for game in read_games(saved)] == [START, PAYNE, START]


def test_pdn_is_not_taken_for_a_list(tmp_path):
    (tmp_path / "game.pdn").write_text(f"1. 11-15 {{compare {SHORT}}} *")
    assert objects(tmp_path / "game.pdn", "--depth", 1)[0]["fen"].startswith("W:")
    assert "this is PDN" in run("-", input=f'[FEN "{SHORT}"] 1. 5-9 *').stderr


@pytest.mark.skipif(sys.platform == "win32", reason="it sends SIGINT")
def test_each_line_is_answered_as_it_comes_and_ctrl_c_keeps_it(tmp_path):
    arguments = "analyse", "-", "--depth", 3, "--json", "--pdn", tmp_path / "lines.pdn"
    with interruptible(*arguments, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        print(PAYNE, file=process.stdin, flush=True)
        assert json.loads(process.stdout.readline())["fen"] == PAYNE
        process.send_signal(signal.SIGINT)
        assert process.wait(PATIENCE) == 1
    assert len(list(read_games(tmp_path / "lines.pdn"))) == 1


def test_only_the_chosen_moves_are_shown(tables):
    (found,) = objects(START, "--depth", 4, "--only", "9-13, 12-16 10-14 10-15")
    assert {line["moves"][0] for line in found["lines"]} == {"9-13", "12-16", "10-14", "10-15"}
    (line,) = analyse(Board(PAYNE), tables, Limits(depth=4), moves=["26-30"]).lines
    assert (str(line.moves[0]), line.result) == ("26-30", "draw")
    assert "illegal move 9-13" in objects("-", "--only", "9-13", input=PAYNE)[0]["error"]


def test_only_the_tables_prove_another_engines_line():
    claimed, ending = objects("-", "--engine", mock(score="mate 3"), "--depth", 5, input=f"{START}\n{PAYNE}")
    (line,) = claimed["lines"]
    assert (claimed["bestmove"], claimed["depth"], line["plies"], line["proved"]) == ("10-14", 7, 5, False)
    assert line["wdl"] == [999, 1, 0] and ending["lines"][0]["proved"]


def test_another_engine_is_started_again_after_a_crash(tmp_path):
    spec = mock(fault="crash", once=tmp_path / "once")
    failed, answered = objects("-", "--engine", spec, "--depth", 1, input=f"{START}\n{START}")
    assert (failed["error"], answered["bestmove"]) == ("the engine exited with status 3", "10-14")
    assert "the engine exited" in run(START, "--engine", mock(fault="crash")).stderr
    assert "cannot start" in run(START, "--engine", "no-such-engine").stderr


def test_a_player_with_no_score_still_gives_a_move():
    assert "no score" in run(START, "--engine", "random").stdout
    assert "cannot be compared" in run(START, "--engine", "random", "--only", "9-13 9-14").stderr
