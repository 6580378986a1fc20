"""Whole files as people save them, through the commands that read them."""

import gzip
import io
import json
import zipfile
from pathlib import Path

import pytest
from click.testing import CliRunner

from crownhead.engine import Board, DrawRules
from crownhead.engine.pdn import Game, format_game, parse_games, read_games
from crownhead.tools.analysis import read_position
from crownhead.tools.cli import main
from crownhead.tools.study import Collection, Query
from crownhead.tools.study.archive import collection
from support import cases

CASES = Path(__file__).with_name("cases")
GAME = '[Black "Иванов"]\n[FEN "W:WK26,K27:B21,K25"]\n1. 26-30? *\n'
READERS = [
    "pdn check {}",
    "games find {}",
    "games explore {}",
    "problem check {} --nodes 100",
    "sheet {}",
    "annotate {} --nodes 100",
    "diagram {}",
    "diagram {} --game 1",
    "tb probe {}",
    "book build new.book --positions 1 --nodes 1000 --repertoire {}",
    "match --engine random --engine random --games 2 --openings {}",
]


@pytest.fixture(autouse=True)
def scratch(tmp_path, monkeypatch):
    monkeypatch.setattr(collection, "cache_folder", lambda: tmp_path / "cache")
    monkeypatch.chdir(tmp_path)


def run(command, *files):
    words = [str(file) for word in command.split() for file in (files if word == "{}" else [word])]
    return CliRunner().invoke(main, words, catch_exceptions=False)


def saved(content):
    Path("file.pdn").write_bytes(content)
    return "file.pdn"


def zipped():
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        archive.writestr("games.pdn", GAME)
    return data.getvalue()


UNREADABLE = {
    "not text but application/zip": zipped(),
    "not text but application/gzip": gzip.compress((CASES / "numbers-from-40.pdn").read_bytes(), mtime=0),
    "mixes UTF-8 with another encoding: --encoding": (CASES / "two-encodings.pdn").read_bytes(),
    "Russian draughts": b'[Variant "Russian giveaway"] [FEN "W:WK26,K27:B21,K25"] 1... 26-30 *',
    "skips every line that begins with ;": b'Our games\n;[Event "x"]\n;1. 11-15 *\n',
    "skips every line that begins with %": b"% 1. 11-15 23-19 *\n",
    "in braces for a comment": b"{1. 11-15\n23-19 *}\n",
}


@pytest.mark.parametrize("command", READERS)
@pytest.mark.parametrize("cause", UNREADABLE)
def test_every_command_fails_with_the_cause(command, cause):
    finished = run(command, saved(UNREADABLE[cause]))
    assert finished.exit_code == 1
    assert cause in finished.output


def test_the_cause_is_given_whichever_game_is_asked_for():
    assert "application/zip" in run("diagram {} --game 2", saved(zipped())).output


def test_games_that_begin_with_a_semicolon_are_not_lost_without_a_word():
    [game] = read_games(CASES / "semicolon-games.txt")
    assert "begins with ;" in game.error.message


def test_one_file_with_no_game_fails_a_search_of_several():
    finished = run("games find {}", CASES / "red-tag.pdn", saved(zipped()))
    assert (finished.exit_code, "Found 1 of 1" in finished.stdout) == (1, True)
    assert "no game could be read in file.pdn" in finished.stderr


@pytest.mark.parametrize("command", READERS)
def test_every_command_takes_an_encoding(command):
    """This one shares no letter with ASCII."""
    assert run(command, saved(GAME.encode("cp500", "ignore"))).exit_code == 1
    assert run(f"{command} --encoding cp500", "file.pdn").exit_code == 0


def test_a_named_encoding_costs_only_the_games_that_are_in_another():
    *games, last = read_games(CASES / "two-encodings.pdn", encoding="utf-8")
    assert [(game.tags["Black"], game.error) for game in games] == [("José Müller", None)] * 5
    assert (last.error.line, last.error.needs_encoding) == (21, True)
    assert format_game(last).encode().startswith('[Black "Ren\ufffd"]'.encode())


@pytest.mark.parametrize("text", ['{Ren\u00e9}\n[Event "x"] 11-15 *', '[Event "x"] 11-15 *\n{Ren\u00e9}'])
def test_a_comment_between_games_is_not_garbled_without_a_word(text):
    [game] = read_games(io.BytesIO(text.encode("cp1252")), encoding="utf-8")
    assert game.error.needs_encoding


def test_an_index_made_with_one_encoding_is_not_used_for_another():
    file, query = saved(GAME.encode("cp1251")), Query(black="Иванов")
    found = [len(Collection(file, encoding=name).find(query)) for name in (None, "cp1251", None)]
    assert found == [0, 1, 0]


def test_an_indexed_game_keeps_its_numbers():
    for _ in range(2):
        assert (
            "40... 19-15 41. 1-5 15-10 42."
            in run("games find {} --pdn", CASES / "numbers-from-40.pdn").stdout
        )


@pytest.mark.parametrize(
    ("name", "move", "fen"),
    [("white-first-numbers", 2, "B:WK15,K23:BK1"), ("numbers-from-40", 42, "B:WK10,K23:BK5")],
)
def test_a_move_is_found_by_its_printed_number(name, move, fen):
    assert json.loads(run(f"tb probe {{}} --move {move} --json", CASES / f"{name}.pdn").stdout)["fen"] == fen


@pytest.mark.parametrize("moves", ["1. 11-15 *", "11-15 good"])
@pytest.mark.parametrize(
    "tags",
    [
        '[Red "Ann"] [White "Bob"]',
        '[RED "Ann"] [White "Bob"]',
        '[Black "?"] [Red "Ann"] [White "Bob"]',
        '[Black "Ann"] [Red "Bob"]',
    ],
)
def test_red_is_the_first_player_unless_black_is(tags, moves):
    [game] = parse_games(f"{tags} {moves}")
    assert (game.tags["Black"], game.tags["White"]) == ("Ann", "Bob")


def test_a_game_keeps_its_draw_rules():
    board = Board(draw_rules="fifty-move")
    board.push("11-15")
    [game] = parse_games(format_game(Game.from_board(board)))
    assert game.end().draw_rules is read_position(game, move=1).draw_rules is DrawRules.FIFTY_MOVE
    assert game.start("none").draw_rules is DrawRules.NONE
    assert "DrawRules" not in Game.from_board(Board()).tags


def test_a_probe_of_a_game_gives_its_verdict_beside_the_value_in_the_tables():
    file = cases.CASES / "count-nearly-out.pdn"
    found = json.loads(run("tb probe {} --move end --json", file).stdout)
    assert (found["result"], found["plies"], found["verdict"]) == ("win", 29, "draw")
    assert "Under the acf draw rules: draw" in run("tb probe {} --move end", file).stdout
    assert "verdict" not in json.loads(run("tb probe {} --json", found["fen"]).stdout)
    assert "draw rules" not in run("tb probe {}", found["fen"]).stdout
