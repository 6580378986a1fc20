import json

import pytest

from crownhead.engine.pdn import format_game, read_games
from support.cases import case
from support.commands import crownhead, crownhead_json

pytestmark = pytest.mark.usefixtures("tables")

QUICK = "--nodes", 3000, "--threads", 1
GIFT = "11-15 23-19 8-11 22-17 4-8"


def test_a_check_prints_an_object_a_faulty_move_and_goes_on_past_a_bad_game(tmp_path):
    (file := tmp_path / "mine.pdn").write_text(f"1. 9-9 *\n{format_game(case('repertoire.pdn'))}")
    finished = crownhead("repertoire", "check", file, "--side", "black", "--json", *QUICK)
    first, _ = map(json.loads, finished.stdout.splitlines())
    assert [first[name] for name in ("game", "moves", "better", "proved")] == [
        2,
        ["10-14", "22-18", "12-16", "24-20", "8-12"],
        "16-19",
        False,
    ]
    assert finished.returncode == 1 and "game 1, line 1" in finished.stderr


def test_an_export_passes_its_check(tmp_path):
    file = tmp_path / "white.pdn"
    (written,) = crownhead_json("book", "export", "11-15", "--side", "white", "--plies", 3, "-o", file)
    assert written["pdn"] == file.read_text() and written["lines"] > 1
    checked = crownhead("repertoire", "check", file, "--unanswered", 1, *QUICK)
    assert "unanswered at the start" not in checked.stdout and "Faulty moves: 0 of" in checked.stdout


def test_traps_take_several_files_after_one_flag_and_are_saved(tmp_path):
    files = [tmp_path / name for name in ("one.pdn", "two.pdn", "known.pdn")]
    for file, moves in zip(files, ("9-13", f"{GIFT} 19-16", "11-15 22-18"), strict=True):
        file.write_text(f"{moves} *")
    flags = "--played-in", *files[:2], "--unplayed-in", files[2], "-o", tmp_path / "traps.pdn"
    (trap,) = crownhead_json("book", "traps", *flags, "11-15", *QUICK)
    assert (trap["moves"], trap["tempting"], trap["cook"]) == (GIFT.split(), "19-16", 2)
    (game,) = read_games(tmp_path / "traps.pdn")
    assert str(game.moves[5].variations[0][0].move) == trap["right"]


def test_an_input_is_not_replaced_and_a_file_without_moves_is_refused(tmp_path):
    (file := tmp_path / "letter.pdn").write_text("Dear reader")
    assert "is an input" in crownhead("book", "traps", "--unplayed-in", file, "-o", file).stderr
    refused = crownhead("repertoire", "check", file)
    assert refused.returncode == 1 and "letter.pdn" in refused.stderr and "Traceback" not in refused.stderr
