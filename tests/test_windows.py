"""Crownhead on Python for Windows, where paths, pipes, locks and mapped files behave otherwise."""

import os
import re
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest

from crownhead.engine import Board, Result, Value
from crownhead.protocol.checkerboard.compiler import build_bridge, find_compiler
from crownhead.protocol.checkerboard.game import Claim
from crownhead.tablebase import Tablebase, verify_tables
from crownhead.tablebase.format.records import RESULT_RECORD
from crownhead.tablebase.indexing.materials import materials_up_to
from support.commands import crownhead_json
from support.egdb import DRIVER_SOURCE, listing
from support.endings import FIRST_POSITION, break_page, flip_bit, spoil_record
from support.positions import every_position
from support.windows import installed_on_windows, windows_path
from support.wine import Gui, build_host

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def windows(tmp_path_factory):
    scratch = tmp_path_factory.mktemp("windows")
    kept = Path(os.environ.get("CROWNHEAD_TEST_WINDOWS") or scratch).absolute()
    with installed_on_windows(kept, scratch) as windows:
        yield windows
    shutil.rmtree(scratch)  # over a gigabyte, which pytest would keep


@pytest.fixture(scope="module")
def built_on_windows(windows, tmp_path_factory):
    folder = tmp_path_factory.mktemp("built") / "Mÿ tables 棋"
    windows.crownhead_json("tb", "build", "--pieces", 4, "--threads", 2, "--dir", windows_path(folder))
    return folder


@pytest.fixture
def cake(tmp_path):
    """A copy of Cake's four pieces, with the real driver above it, as CheckerBoard has them."""
    if not (home := os.environ.get("CROWNHEAD_TEST_EGDB")):
        pytest.skip("CROWNHEAD_TEST_EGDB names no folder with egdb64.dll and Cake's 4-piece database in db")
    shutil.copy(Path(home, "egdb64.dll"), tmp_path)
    return shutil.copytree(Path(home, "db"), tmp_path / "Cakë's db")


def test_the_search_visits_the_same_nodes(windows):
    assert windows.crownhead_json("bench")[0]["nodes"] == crownhead_json("bench")[0]["nodes"]


def test_the_engine_builds_its_own_tables_and_answers_through_a_pipe(windows):
    finished = windows.crownhead(stdin=f"ugi\nposition fen {FIRST_POSITION}\ngo depth 2\n")
    assert " score mate 31 " in finished.stdout, finished.stdout + finished.stderr
    assert finished.stdout.splitlines()[-1].startswith("bestmove ")


def test_the_engine_builds_the_giveaway_tables_beside_them(windows):
    commands = "setoption name Variant value giveaway\nposition fen B:W22:B15\ngo depth 2 searchmoves 15-19\n"
    finished = windows.crownhead(stdin=commands)
    assert " score mate 9 " in finished.stdout, finished.stdout + finished.stderr


def test_tables_that_were_built_there_are_right_here(built_on_windows, tables):
    assert verify_tables(built_on_windows) == []
    with Tablebase(built_on_windows) as built:
        assert built.stats() == tables.stats()


@pytest.mark.parametrize(
    "spoil",
    [break_page, lambda folder: spoil_record(folder, RESULT_RECORD, "KKvK")],
    ids=["a page", "a block"],
)
def test_damaged_tables_are_repaired(windows, built_on_windows, tmp_path, spoil):
    folder = shutil.copytree(built_on_windows, tmp_path / "tables")
    spoil(folder)
    assert windows.crownhead("tb", "verify", "--dir", windows_path(folder)).returncode == 1
    # A collection at a lucky moment would hide a cycle that keeps the file mapped.
    script = "import gc; gc.disable(); from crownhead.tools.cli import main; main()"
    windows.python("-c", script, "tb", "build", "--pieces", 4, "--dir", windows_path(folder))
    assert verify_tables(folder) == []
    assert Tablebase(folder).probe(FIRST_POSITION) == Value(Result.WIN, 61)


def test_a_folder_that_cannot_be_written_is_not_waited_for(windows, tmp_path):
    tmp_path.chmod(0o555)
    if os.access(tmp_path, os.W_OK):
        pytest.skip("this user can write anywhere")
    finished = windows.crownhead("tb", "build", "--pieces", 2, "--dir", windows_path(tmp_path))
    assert finished.returncode == 1
    assert "cannot write the tables" in finished.stderr


def test_a_match_is_played_and_recorded(windows, tmp_path):
    engines = ["--engine", f'cmd="{windows_path(windows.script)}"', "--engine", "random"]
    games = tmp_path / "my games.pdn"
    (result,) = windows.crownhead_json(
        "match", *engines, "--games", 2, "--depth", 6, "--pdn", windows_path(games)
    )
    assert (result["games"], result["wins"]) == (2, 2)
    (checked,) = crownhead_json("pdn", "check", games)
    assert (checked["games"], checked["errors"]) == (2, [])


def test_the_bridge_plays_and_its_folder_does_not_lock_the_player_out(windows, tmp_path, monkeypatch):
    host = build_host(tmp_path, 64)
    (tmp_path / "built.dll").write_bytes(build_bridge(64, print))  # Wine has no compiler
    script = """if True:
        import pathlib, sys
        from crownhead.protocol.checkerboard import installer
        home = pathlib.Path(sys.argv[1])
        installer.build_bridge = lambda *_: (home / "built.dll").read_bytes()
        installer.install_bridge(home, options_folder=home / "options")
        (home / "options" / "plain").mkdir()
    """
    windows.python("-c", script, windows_path(tmp_path))
    private = tmp_path / "options" / "crownhead64"
    assert private.stat().st_mode == private.with_name("plain").stat().st_mode  # Wine's form of its rights

    for name, folder in windows.folders.items():
        monkeypatch.setenv(name, folder)
    gui, board = Gui(host, tmp_path / "engines" / "crownhead64.dll", private), Board("B:W6,14,22:B1")
    try:
        assert gui.play(board) == (board.legal_moves[0], Claim.WIN)
    finally:
        gui.process.kill()


def test_egdb_gives_our_result_in_every_position_of_cakes_database(cake, windows, tables, tmp_path):
    script = """if True:
        import sys, numpy
        from concurrent.futures import ThreadPoolExecutor
        from crownhead.tablebase import open_tables
        egdb, positions = open_tables(sys.argv[1], warn=len), numpy.load(sys.argv[2])
        parts = numpy.array_split(positions, 100, axis=1)
        found = ThreadPoolExecutor(2).map(lambda part: egdb.probe_batch(*part), parts)
        numpy.save(sys.argv[2], numpy.hstack(list(found)))
    """
    positions = [every_position(material).astype(np.uint32) for material in materials_up_to(4)]
    np.save(file := tmp_path / "exchanged.npy", np.hstack(positions))
    windows.python("-c", script, windows_path(cake), windows_path(file))
    assert np.array_equal(np.load(file), np.hstack([tables.probe_batch(*each) for each in positions]))


def test_egdb_serves_the_engine_the_solver_and_the_checker_and_is_not_written_to(cake, windows, tmp_path):
    exchange, before = "W:WK10,K17,K21:BK1,K18", listing(cake)
    where, proof = ["--dir", windows_path(cake)], tmp_path / "exchange.proof"
    (probed,) = windows.crownhead_json("tb", "probe", FIRST_POSITION, *where)
    assert (probed["result"], probed["plies"]) == ("win", None)

    option = f"setoption name TablebasePath value {windows_path(cake)}"
    played = windows.crownhead(stdin=f"ugi\n{option}\nposition fen {exchange}\ngo depth 6\n").stdout
    assert "opening Cake's 4-piece database" in played and played.splitlines()[-1] == "bestmove 17-22", played
    assert re.search(r" tbhits [1-9]", played)

    (solved,) = windows.crownhead_json("solve", exchange, "--proof", windows_path(proof), *where)
    assert solved["result"] == "win"
    windows.crownhead_json("check-proof", windows_path(proof), *where)
    crownhead_json("check-proof", proof)

    assert "only probes" in windows.crownhead("tb", "build", "--pieces", 2, *where).stderr
    assert listing(cake) == before


@pytest.mark.parametrize(
    ("spoil", "words"),
    [
        (lambda folder: flip_bit(folder / "db4.cpr", 100_000), "db4.cpr failed crc check"),
        (lambda folder: os.truncate(folder / "db4.cpr", 100_000), "db4.cpr failed crc check"),
        (lambda folder: os.truncate(folder / "db3.idx", 1000), "db3.idx"),
        (lambda folder: (folder / "db3.cpr").unlink(), "db3.cpr"),
        (lambda folder: (folder / "db4.idx").unlink(), "does not know the database"),
    ],
    ids=["a bit", "data cut short", "an index cut short", "no data", "no index"],
)
def test_egdb_is_not_trusted_with_damaged_files(cake, windows, spoil, words):
    spoil(cake)
    finished = windows.crownhead("tb", "probe", FIRST_POSITION, "--dir", windows_path(cake))
    assert finished.returncode == 1 and words in finished.stderr, finished.stdout + finished.stderr


def test_egdb_is_explained_where_it_cannot_be_loaded(windows, tmp_path):
    def error():
        return windows.crownhead("tb", "probe", FIRST_POSITION, "--dir", windows_path(folder)).stderr

    (folder := tmp_path / "棋").mkdir()
    (folder / "db4.idx").touch()
    assert "only through egdb64.dll, which was not found" in error()
    for bits, words in [(32, "it must be the 64-bit egdb64.dll"), (64, "outside the system's code page")]:
        subprocess.run(
            [*find_compiler(bits), "-shared", DRIVER_SOURCE, "-o", folder / "egdb64.dll"], check=True
        )
        assert words in error()
