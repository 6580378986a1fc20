import json
import os
import struct
from pathlib import Path

import pytest

from crownhead.engine import Analysis, Board, Engine, Limits, Line, Score, SettingError, Variant
from crownhead.engine.board import position_of, set_host_ply_limit
from crownhead.protocol.checkerboard import BridgeError, arguments as cb, compiler, install_bridge
from crownhead.protocol.checkerboard.commands import answer_command
from crownhead.protocol.checkerboard.game import PLY_LIMIT, Claim, Game, claim, limits_of
from crownhead.protocol.checkerboard.preferences import Preferences
from support.commands import crownhead

KINGS = "B:WK29,K32:BK1,K4"
SHUFFLE = ["1-5", "29-25", "5-1", "25-29"]


def played(fen, moves):
    board = Board(fen)
    for move in moves:
        board.push(move)
    return board


def test_a_board_of_cells_reads_back():
    board = Board("W:W18,K27:BK1,5")
    cells = cb.cells_of(position_of(board))
    assert Board(cb.fen_of(cells, 1)).fen() == board.fen()
    cells[cb.CELL_OF_SQUARE[2]] = 7
    with pytest.raises(ValueError, match="7 on square 2"):
        cb.fen_of(cells, 1)


@pytest.mark.parametrize(
    ("asked_at", "move_is_played"),
    [(range(9), True), (range(0, 9, 2), True), ([0, 1, 1, 2, 3, 4, 5, 6, 7, 8], False)],
    ids=["both sides", "one side", "analysis"],
)
def test_history_is_rebuilt_from_successive_boards(asked_at, move_is_played):
    game, moves = Game(), SHUFFLE * 3
    for ply in asked_at:
        board = game.arrive_at(played(KINGS, moves[:ply]).fen(), "", Variant.ENGLISH, interrupted=False)
        assert len(board.move_stack) == ply
        game.answer_with(board.parse_move(moves[ply]) if move_is_played else board.legal_moves[-1])
    assert str(board.outcome()) == "Drawn: threefold repetition"
    assert not game.arrive_at(KINGS, "", Variant.ENGLISH, interrupted=True).move_stack


@pytest.mark.parametrize(
    ("history", "plies"),
    [(" ".join([KINGS, *SHUFFLE]), 4), (f"{KINGS} 1-5", 0), (f"{KINGS} 1-32", 0), ("rubbish", 0)],
)
def test_gamehist_counts_only_if_it_leads_to_the_board(history, plies):
    board = Game().arrive_at(KINGS, history, Variant.ENGLISH, interrupted=True)
    assert (board.fen(), len(board.move_stack)) == (KINGS, plies)


def test_the_three_kinds_of_time():
    assert limits_of(2, cb.EXACT_TIME, 0) == Limits(time=2)
    assert limits_of(3, 0, 0) == Limits(clock=80, moves_to_go=20, time=9)
    assert limits_of(9, 1 << 2, 3000 << 16 | 500) == Limits(clock=3, increment=0.5)
    assert limits_of(9, 2 << 2, 3000 << 16 | 500) == Limits(clock=30, increment=5)
    assert limits_of(9, 3 << 2, (40000 << 16 | 10) - (1 << 32)) == Limits(clock=4000, increment=1)


@pytest.mark.parametrize(
    ("moves", "move", "cp", "expected"),
    [
        ([], "1-5", 2000, Claim.UNKNOWN),
        ([], "1-5", 0, Claim.UNKNOWN),
        ([], "1-5", 19_990, Claim.UNKNOWN),  # the tables gave no distance
        ([], "1-5", 30_000 - 77, Claim.WIN),
        ([], "1-5", 30_000 - 79, Claim.UNKNOWN),  # CheckerBoard calls the 79th quiet ply a draw
        ([], "1-5", 20 - 30_000, Claim.LOSS),
        (SHUFFLE[:2], "5-9", 30_000 - 77, Claim.UNKNOWN),  # the count could run out first
        (SHUFFLE, "1-6", 30_000 - 9, Claim.UNKNOWN),  # so could a third repetition
        (SHUFFLE + SHUFFLE[:3], "25-29", 0, Claim.DRAW),
    ],
)
def test_only_certain_results_are_claimed(moves, move, cp, expected):
    board = played(KINGS, moves)
    assert claim(board, Analysis((Line(Score(cp, board.turn), (board.parse_move(move),)),))) is expected


@pytest.mark.parametrize(("limit", "plies"), [(None, 3), (PLY_LIMIT, None)])
def test_no_win_is_announced_that_checkerboards_count_would_stop(tables, limit, plies):
    board = played("W:WK25:B14,K26", ["25-21", *["26-31", "21-25", "31-26", "25-21"] * 19])
    board.draw_rules = "forty-move"
    set_host_ply_limit(board, limit)
    assert Engine(tables=tables).search(board, Limits(depth=6), moves=["26-22"]).score.plies == plies


def test_dialog_settings_reach_the_engine_and_are_remembered(tmp_path):
    first = Preferences(tmp_path)
    for command in ["hashsize 128", "searchthreads 2", "dbpath my tables", "allscores 1", "Skill 7"]:
        assert answer_command(f"set {command}", first)[0]
    assert answer_command("set hashsize 0", first) == (False, "Hash must be from 1 to 65536, not 0")
    assert answer_command("set dbmbytes 64", first) == answer_command("get dbmbytes", first) == (False, "?")
    assert "there are no tables in" in answer_command(f"set check_wld_dir {tmp_path}", first)[1]

    later = Preferences(tmp_path)
    later.load()
    options = later.options
    assert (options.hash_mb, options.threads, options.table_path, options.skill) == (128, 2, "my tables", 7)
    assert (options.multipv, options.table_pieces) == (64, 24)
    answer_command("set enable_wld 0", later)
    assert (later.options.table_pieces, answer_command("get max_dbpieces", later)) == (0, (True, "24"))


@pytest.mark.parametrize(
    ("name", "files", "meant"),
    [
        ("my.book", ["Engines/my.book", "my.book"], "Engines/my.book"),
        ("my.book", ["my.book"], "my.book"),
        ("my.book", [], "Engines/my.book"),
        (".\\my.book", ["Engines/my.book", "my.book"], "my.book"),
        ("", [], ""),
    ],
)
def test_a_bare_name_for_the_book_means_a_file_beside_the_dll(tmp_path, monkeypatch, name, files, meant):
    monkeypatch.chdir(tmp_path)
    Path("Engines").mkdir()
    for file in files:
        Path(file).touch()
    assert answer_command(f"set bookfile {name}", Preferences(tmp_path))[0]
    later = Preferences(tmp_path)
    later.load()
    assert Path(later.options.book_file) == Path(meant)
    assert Path(answer_command("get bookfile", later)[1]).name == "my.book" * bool(name)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_the_first_format_of_options_opens(tmp_path, encoding):
    stored = {"format": 1, "options": {"Hash": "32", "from a later release": "1", "allscores": "1"}}
    (tmp_path / "options.json").write_text(json.dumps(stored), encoding)
    preferences = Preferences(tmp_path)
    preferences.load()
    assert (preferences.options.hash_mb, preferences.all_scores) == (32, True)


@pytest.mark.parametrize("text", ["", "[]", '{"format": 2}', '{"format": 1, "options": {"Hash": "x"}}'])
def test_damaged_options_are_named_and_kept(tmp_path, text):
    (tmp_path / "options.json").write_text(text)
    preferences = Preferences(tmp_path)
    with pytest.raises(SettingError, match="cannot read the options in"):
        preferences.load()
    preferences.set("hashsize", "8")
    assert (tmp_path / "options.unreadable").read_text() == text
    (tmp_path / "options.json").write_text("damaged again")
    with pytest.raises(SettingError):
        preferences.load()
    preferences.set("hashsize", "8")
    assert {path.read_text() for path in tmp_path.glob("*.unreadable*")} == {text, "damaged again"}


@pytest.mark.skipif(os.name == "nt", reason="Windows needs no translation")
def test_a_path_from_wine_is_found_through_its_drive(tmp_path, monkeypatch):
    (tmp_path / "dosdevices").mkdir()
    (tmp_path / "dosdevices" / "c:").symlink_to("../drive_c")
    monkeypatch.setenv("WINEPREFIX", str(tmp_path))
    preferences = Preferences(tmp_path)
    answer_command(r"set dbpath C:\My Games\tables", preferences)
    assert preferences.options.table_path == str(tmp_path.resolve() / "drive_c" / "My Games" / "tables")


def test_install_says_what_is_missing(tmp_path, monkeypatch):
    finished = crownhead("checkerboard", "install", tmp_path / "absent")
    assert (finished.returncode, finished.stderr.count("\n")) == (1, 1)
    assert "there is no folder" in finished.stderr

    header = bytes(0x3C) + struct.pack("<I4sH", 0x40, b"PE", 0x14C)
    (tmp_path / "CheckerBoard.EXE").write_bytes(header)
    monkeypatch.setenv("PATH", "")
    monkeypatch.setattr(compiler.importlib.util, "find_spec", lambda name: None)
    with pytest.raises(BridgeError, match=r"no C compiler for 32-bit Windows.*\[checkerboard\]"):
        install_bridge(tmp_path)
    assert len(list(tmp_path.iterdir())) == 1
