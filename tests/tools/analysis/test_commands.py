"""Most of these run in this process, which spares each the time to load the compiled code."""

import json

import pytest
from click.testing import CliRunner

from crownhead.engine import Board
from crownhead.engine.pdn import read_games
from crownhead.tools.cli import main
from support.commands import crownhead, crownhead_json
from support.positions import FIRST_POSITION, FIRST_POSITION_DRAWN

THREE_KINGS = "B:WK22,K23:BK1,K14,K15"
GAMES = '[Event "Caf\u00e9"]\n1. 11-15 23-19 *\n\n[Event "Two"]\n1. 9-13 *\n'

pytestmark = pytest.mark.usefixtures("tables")


def run(*arguments):
    return CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)


def run_json(*arguments):
    return json.loads(run(*arguments, "--json").stdout)


@pytest.fixture
def games(tmp_path):
    (tmp_path / "in.pdn").write_text(GAMES, encoding="utf-8")
    return tmp_path / "in.pdn"


def test_a_proof_is_saved_checked_and_rejected_once_damaged(tmp_path):
    path = tmp_path / "three.proof"
    (solved,) = crownhead_json("solve", THREE_KINGS, "--nodes", 50_000_000, "--proof", path)
    assert (solved["result"], solved["bestmove"]) == ("win", solved["line"][0])
    assert "is a win for Black" in crownhead("check-proof", path).stdout
    path.write_bytes(path.read_bytes()[:-4] + bytes(4))
    rejected = run("check-proof", path)
    assert rejected.exit_code == 1
    assert f"fails at {run_json('check-proof', path)['fails_at']}: the move" in rejected.stderr


def test_unknown_has_no_best_move_no_proof_and_a_marked_opinion(tmp_path):
    arguments = "solve", Board().fen(), "--time", 0, "--proof", tmp_path / "none"
    fields = run_json(*arguments)
    assert (fields["result"], fields["bestmove"]) == ("unknown", None)
    assert "opinion, not proved" in run(*arguments).stdout
    assert not list(tmp_path.iterdir())


def test_analyse_gives_the_lines_asked_for():
    fields = run_json("analyse", Board().fen(), "--depth", 5, "--multipv", 4)
    assert (fields["depth"], fields["bestmove"]) == (5, fields["lines"][0]["moves"][0])
    assert len({line["moves"][0] for line in fields["lines"]}) == 4
    assert {line["result"] for line in fields["lines"]} == {None}


def test_analyse_is_exact_in_the_tables():
    (line,) = run_json("analyse", FIRST_POSITION, "--multipv", 1)["lines"]
    assert (line["result"], line["plies"], len(line["moves"])) == ("win", 61, 61)
    shown = run("analyse", FIRST_POSITION_DRAWN).stdout
    assert str(Board(FIRST_POSITION_DRAWN)) in shown
    assert "draw (exact)" in shown


def test_analyse_is_exact_after_a_capture_into_the_tables(tables):
    board = Board("B:W18,K32:BK1,K2,14")
    (line,) = run_json("analyse", board.fen(), "--depth", 3)["lines"]
    board.push(line["moves"][0])
    assert line["plies"] == len(line["moves"]) == tables.probe(board).plies + 1


def test_analyse_takes_a_finished_game():
    assert run_json("analyse", "B:W18:B")["bestmove"] is None


def test_annotate_writes_games_and_charts(games, tmp_path):
    finished = crownhead(
        "annotate", games, "--depth", 4, "-o", tmp_path / "out.pdn", "--chart", tmp_path / "c.svg"
    )
    assert (finished.returncode, finished.stdout) == (0, "")
    assert [game.tags["Event"] for game in read_games(tmp_path / "out.pdn")] == ["Caf\u00e9", "Two"]
    assert sorted(path.name for path in tmp_path.glob("*.svg")) == ["c-2.svg", "c.svg"]
    assert run("annotate", games, "--depth", 4).stdout_bytes == (tmp_path / "out.pdn").read_bytes()
    assert run_json("annotate", games, "--depth", 4, "--game", 2)["moves"][0]["move"] == "9-13"


def test_annotate_and_analyse_keep_the_move_numbers_and_take_an_encoding(games, tmp_path):
    games.write_text('[Black "Иван"] [FEN "W:WK26,K27:B21,K25"] 40... 26-30 41. 25-29 *', encoding="cp1251")
    annotated = run("annotate", games, "--depth", 2, "--encoding", "cp1251").stdout
    assert "Иван" in annotated and "40... 26-30" in annotated
    run("analyse", games, "--move", 41, "--depth", 2, "--encoding", "cp1251", "--pdn", tmp_path / "lines.pdn")
    assert "40... 26-30 41. " in (tmp_path / "lines.pdn").read_text()


def test_annotate_writes_a_bad_game_too_and_says_so(games):
    games.write_text("1. 11-15 11-16 24-20 *")
    finished = run("annotate", games, "--depth", 2)
    assert (finished.exit_code, "game 1, line 1" in finished.stderr, "24-20" in finished.stdout) == (
        1,
        True,
        True,
    )


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["solve", "B:W33:B1"], "no square 33"),
        (["solve", THREE_KINGS, "--time", "nan"], "time must be"),
        (["solve", THREE_KINGS, "--memory", "1MB"], "at least 32"),
        (["solve", THREE_KINGS, "--proof", "nowhere/a.proof"], "no folder"),
        (["analyse", THREE_KINGS, "--dir", "nowhere"], "no tables"),
        (["annotate", "in.pdn", "--game", "3"], "no game 3"),
        (["check-proof", "in.pdn"], "not a Crownhead proof"),
    ],
)
def test_bad_input_is_named(arguments, message, games, monkeypatch):
    monkeypatch.chdir(games.parent)
    finished = run(*arguments)
    assert finished.exit_code in (1, 2)
    assert message in finished.stderr
