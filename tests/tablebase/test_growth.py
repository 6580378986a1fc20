"""The default tables gain more pieces unasked. Most of these tests stop at five, which is quicker."""

import os
import shutil
import subprocess
import sys
import time

import filelock
import psutil
import pytest

from crownhead.engine import Result, SettingError
from crownhead.tablebase import Tablebase, build_tables, open_default_tables
from crownhead.tablebase.growth import is_due
from crownhead.tablebase.indexing.materials import materials_up_to
from crownhead.tablebase.store.writer import sole_writer
from support.commands import PATIENCE
from support.ugi import EngineProcess

FIRST_POSITION = "W:WK19,K23:B12,K28"
FIVE_PIECE_DRAW = "B:WK22,K23:B13,K14,K15"
SIX_PIECES = "W:WK19,K23,30:B1,12,K28"
SCRIPT = "from crownhead.tablebase import *; print(open_default_tables(print, warn=print).pieces)"
TAKEN_UP = "info string the tables now have up to 5 pieces"


@pytest.fixture
def home(tables, tmp_path, monkeypatch):
    """The default folder of someone who has four pieces."""
    monkeypatch.setenv("CROWNHEAD_TABLEBASE", str(tmp_path / "tables"))
    monkeypatch.setenv("CROWNHEAD_BUILD_PIECES", "5")
    shutil.copytree(tables.folder, tmp_path / "tables")
    (tmp_path / "tables" / "growth.begun").touch()  # so that a machine with one core waits too
    return tmp_path / "tables"


@pytest.fixture
def held_up(home):
    """Until this is released, the build waits as it would for another program's."""
    with filelock.FileLock(home / "growth.lock") as lock:
        yield lock


def opened():
    said = []
    with open_default_tables(said.append, warn=said.append) as tables:
        return tables.pieces, said


def wait_until(condition):
    deadline = time.monotonic() + PATIENCE
    while not (found := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.1)
    return found


def builder_of(process):
    return wait_until(psutil.Process(process.pid).children)[0]


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def is_known_as_a_draw(engine, limit="movetime 1000 depth 1"):
    return " score cp 0 " in engine.go(f"position fen {FIVE_PIECE_DRAW}", f"go {limit}")[-2]


def test_the_variable_keeps_the_tables_to_four_pieces(home, monkeypatch):
    monkeypatch.setenv("CROWNHEAD_BUILD_PIECES", "4")
    assert opened() == (4, [])
    monkeypatch.setenv("CROWNHEAD_BUILD_PIECES", "four")
    with pytest.raises(SettingError, match="CROWNHEAD_BUILD_PIECES must be 4, 5 or 6, not 'four'"):
        opened()


def test_a_large_set_is_not_added_to_for_lack_of_five_against_one(tmp_path):
    assert not is_due(tmp_path, materials_up_to(8, per_side=4), 6)
    assert is_due(tmp_path, materials_up_to(6)[:-1], 6)


@pytest.mark.slow
def test_a_script_gets_six_pieces_by_default_and_distances_for_five(home, monkeypatch):
    monkeypatch.delenv("CROWNHEAD_BUILD_PIECES")
    assert opened() == (6, [f"building the 6-piece tables in {home}, which happens once"])
    assert opened() == (6, [])
    tables = Tablebase()
    assert sum(table.positions for table in tables.stats()) == 2_571_945_320
    assert all(table.has_distances == (table.material.pieces <= 5) for table in tables.stats())
    assert tables.probe(FIRST_POSITION).plies == 61
    assert tables.probe(FIVE_PIECE_DRAW).result is Result.DRAW


@pytest.mark.slow
def test_scripts_that_start_together_all_get_the_tables_of_one_build(home, tmp_path):
    alone = shutil.copytree(home, tmp_path / "alone")
    scripts = [subprocess.Popen([sys.executable, "-c", SCRIPT], stdout=subprocess.PIPE) for _ in range(3)]
    assert [script.communicate(timeout=PATIENCE)[0].split()[-1] for script in scripts] == [b"5"] * 3
    build_tables(alone, pieces=5)
    assert (home / "data.mdb").stat().st_size == (alone / "data.mdb").stat().st_size


@pytest.mark.slow
def test_a_killed_script_leaves_nothing_running_and_the_next_goes_on(home):
    with subprocess.Popen([sys.executable, "-c", SCRIPT], stdout=subprocess.DEVNULL) as script:
        builder = builder_of(script)
        wait_until(lambda: Tablebase().pieces == 5)
        script.kill()
        wait_until(lambda: has_ended(builder))  # before anyone has collected the script's exit status
    assert Tablebase().pieces == 5
    assert set(open_default_tables().materials) == set(materials_up_to(5))


@pytest.mark.slow
def test_with_one_core_only_the_second_start_waits(home):
    (home / "growth.begun").unlink()
    script = "import crownhead.tablebase.defaults as defaults; defaults.usable_cores = lambda: 1; " + SCRIPT
    outputs = [subprocess.check_output([sys.executable, "-c", script], text=True) for _ in range(2)]
    assert [output.split()[-2:] for output in outputs] == [["starts", "4"], ["once", "5"]]


@pytest.mark.slow
def test_a_build_that_the_user_began_is_not_waited_for(home):
    with sole_writer(home, wait=False, notify=print):
        assert opened()[0] == 4
    assert opened()[0] == 5


@pytest.mark.slow
@pytest.mark.parametrize(
    ("shortage", "cause"),
    [
        ("psutil.virtual_memory = lambda: Figures(available=10**8)", "of memory, and 100.0 MB is available"),
        ("shutil.disk_usage = lambda _: Figures(free=10**5)", "of disk"),
        ("os.access = lambda *_: False", "cannot be written"),
        ("os._exit(9)", "its process was stopped"),
    ],
    ids=["memory", "disk", "read-only", "killed"],
)
def test_a_failure_is_told_once_and_tried_again_after_a_day(home, tmp_path, monkeypatch, shortage, cause):
    imports = "import os, psutil, shutil\nfrom types import SimpleNamespace as Figures\n"
    (tmp_path / "sitecustomize.py").write_text(imports + shortage)
    with monkeypatch.context() as patch:
        patch.setenv("PYTHONPATH", str(tmp_path), prepend=os.pathsep)
        pieces, (_, warning) = opened()
    assert pieces == 4
    assert warning.startswith("carrying on without the 5-piece tables") and cause in warning
    assert opened() == (4, [])
    os.utime(home / "growth.failed", (time.time() - 25 * 3600,) * 2)
    assert is_due(home, materials_up_to(4), 5)


@pytest.mark.slow
def test_a_failure_in_a_read_only_folder_is_remembered_in_the_cache(home, tmp_path, monkeypatch):
    monkeypatch.setattr("crownhead.tablebase.growth.cache_folder", lambda: tmp_path / "cache")
    (home / "build.lock").unlink(missing_ok=True)
    (home / "build.lock").mkdir()  # which not even an administrator can write
    assert "cannot be written" in opened()[1][-1]
    assert opened() == (4, [])
    assert not (home / "growth.failed").exists()


@pytest.mark.slow
@pytest.mark.parametrize("new_game", ["uginewgame", f"position fen {SIX_PIECES}"])
def test_an_engine_plays_meanwhile_and_takes_the_tables_up_only_in_a_new_game(held_up, new_game):
    with EngineProcess() as engine:
        assert engine.ask()[-1].endswith("5-piece tables in the background, for later games")
        assert not is_known_as_a_draw(engine)
        builder = builder_of(engine.process)
        wait_until(lambda: builder.nice() >= 10)
        held_up.release()
        wait_until(lambda: has_ended(builder))
        assert engine.ask() == []
        assert not is_known_as_a_draw(engine)
        assert TAKEN_UP in engine.go(new_game, "go movetime 1000 depth 1")
        assert is_known_as_a_draw(engine)


@pytest.mark.slow
def test_a_quick_move_does_not_pay_for_opening_the_tables(held_up):
    with EngineProcess() as engine:
        engine.ask()
        builder = builder_of(engine.process)
        held_up.release()
        wait_until(lambda: has_ended(builder))
        assert not is_known_as_a_draw(engine, "movetime 900 depth 1")
        assert engine.ask("uginewgame") == [TAKEN_UP]


@pytest.mark.slow
def test_an_engine_repeats_a_search_to_a_depth_though_the_tables_have_grown(held_up):
    def search():
        engine.ask("uginewgame", f"position fen {SIX_PIECES}")
        return engine.go("go depth 10")[-2].split(" nodes ")[1].split()[0]

    with EngineProcess() as engine:
        nodes, builder = search(), builder_of(engine.process)
        held_up.release()
        wait_until(lambda: has_ended(builder))
        assert search() == nodes
    with EngineProcess() as engine:
        assert search() != nodes


@pytest.mark.slow
@pytest.mark.parametrize("command", ["quit", "setoption name TablebasePieces value 4\nisready"])
def test_the_build_ends_when_its_engine_has_no_use_for_it(home, held_up, command):
    with EngineProcess() as engine:
        engine.ask()
        builder = builder_of(engine.process)
        engine.send(command)
        wait_until(lambda: has_ended(builder))
    assert is_due(home, Tablebase().materials, 5)


@pytest.mark.slow
def test_an_engine_says_why_the_build_failed(held_up):
    with EngineProcess() as engine:
        engine.ask()
        builder_of(engine.process).kill()
        (warning,) = wait_until(engine.ask)
        assert warning.startswith("info string warning: carrying on without the 5-piece tables")
    with EngineProcess() as engine:
        assert engine.ask() == []


@pytest.mark.slow
def test_a_folder_that_an_engine_is_given_is_not_added_to(home):
    with EngineProcess() as engine:
        assert engine.ask(f"setoption name TablebasePath value {home}") == []
        assert not psutil.Process(engine.process.pid).children()
