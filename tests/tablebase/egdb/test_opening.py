"""Opening another program's database, or saying why not, and never writing in its folder."""

import os
import shutil

import pytest

from crownhead.engine import Board, Limits, SettingError
from crownhead.protocol import loader
from crownhead.protocol.checkerboard.commands import answer_command
from crownhead.protocol.checkerboard.preferences import Preferences
from crownhead.protocol.options import Options
from crownhead.tablebase import (
    DriverError,
    Egdb,
    Tablebase,
    TablebaseError,
    build_tables,
    open_default_tables,
    open_tables,
    verify_tables,
)
from crownhead.tools.web.play.drills import CLASSICS, mined_sizes
from support.commands import crownhead, crownhead_json
from support.egdb import KINGSROW, change_kind, listing
from support.endings import flip_bit
from support.opponents import wait_until

TWO_KINGS_WIN = "B:WK32:BK1,K2"


def uses_tables(engine):
    return engine.search(Board(TWO_KINGS_WIN), Limits(depth=2)).table_hits > 0


def test_files_are_checked_once_and_again_when_they_change(copy):
    warnings = []
    for _ in range(2):
        Egdb(copy, warn=warnings.append)
    assert warnings == [f"checking the files of Cake's 4-piece database in {copy}, which happens once"]
    flip_bit(copy / "db4.cpr", 14)
    with pytest.raises(
        TablebaseError, match=r"cannot be used: a file is damaged.*db4\.cpr fails its crc check"
    ):
        Egdb(copy, warn=print)


def test_a_file_that_the_driver_can_do_without_is_no_fault_and_hides_none(copy):
    change_kind(copy, KINGSROW)
    assert Egdb(copy, warn=print).pieces == 4
    os.truncate(copy / "db4.cpr", 1600)
    with pytest.raises(TablebaseError, match="fails its crc check"):
        Egdb(copy, warn=print)


@pytest.mark.parametrize(
    ("spoil", "words"),
    [
        (lambda folder: (folder / "db4.cpr").unlink(), "did not open the database: there is no db4.cpr"),
        (lambda folder: (folder / "db4.idx").unlink(), "does not know the database"),
        (lambda folder: change_kind(folder, 10), "is for Italian draughts"),
        (lambda folder: change_kind(folder, 5), "is not one of wins, losses and draws"),
        (lambda folder: change_kind(folder, 99), "is not one of wins, losses and draws"),
    ],
)
def test_a_database_that_cannot_be_used_is_refused(copy, spoil, words):
    spoil(copy)
    with pytest.raises(TablebaseError, match=words):
        open_tables(copy, warn=print)


def test_a_driver_that_cannot_be_loaded_is_explained(database, monkeypatch):
    for file, words in [
        (database / "absent.dll", "is not a file"),
        (database / "db4.idx", "the 64-bit egdb64"),
    ]:
        monkeypatch.setenv("CROWNHEAD_EGDB_DRIVER", str(file))
        with pytest.raises(DriverError, match=words):
            open_tables(database)


@pytest.mark.skipif(os.name == "nt", reason="Windows can load it")
def test_other_systems_are_told_that_the_driver_needs_windows(database, monkeypatch):
    monkeypatch.delenv("CROWNHEAD_EGDB_DRIVER")
    with pytest.raises(DriverError, match=r"only through egdb64\.dll, which needs Python for Windows"):
        open_tables(database)


def test_a_path_that_would_overrun_the_driver_is_refused(copy):
    with pytest.raises(DriverError, match="longer than 160 bytes"):
        open_tables(copy.rename(copy.with_name("x" * 160)))


@pytest.mark.parametrize("text", ["1GB", "8", "-1", "9" * 5000])
def test_a_bad_size_of_cache_is_refused(database, monkeypatch, text):
    monkeypatch.setenv("CROWNHEAD_EGDB_CACHE_MB", text)
    with pytest.raises(SettingError, match="CROWNHEAD_EGDB_CACHE_MB must be a whole number from 128"):
        open_tables(database)


@pytest.mark.parametrize("task", [lambda folder: build_tables(folder, pieces=2), verify_tables, Tablebase])
def test_its_folder_is_never_taken_for_ours(database, task):
    with pytest.raises(TablebaseError, match="holds another program's database, which Crownhead only probes"):
        task(database)


def test_our_own_tables_come_first_in_a_folder_that_has_both(database, folder):
    shutil.copy(database / "db4.idx", folder)
    assert open_tables(folder).probe(TWO_KINGS_WIN).plies


def test_commands_read_it_and_replace_none_of_it(egdb):
    (found,) = crownhead_json("tb", "probe", TWO_KINGS_WIN, "--dir", egdb.folder)
    assert (found["result"], found["plies"]) == ("win", None)
    refused = crownhead("solve", TWO_KINGS_WIN, "--dir", egdb.folder, "--proof", egdb.folder / "db4.cpr")
    assert refused.returncode == 2 and "is an input" in refused.stderr


def test_the_classic_drills_that_it_covers_are_offered_and_no_mined_ones(egdb):
    assert (CLASSICS[0].view(egdb)["goal"], mined_sizes(egdb)) == ("win", [])


def test_checkerboard_is_told_what_the_folder_holds(database, tmp_path):
    reply = answer_command(f"set check_wld_dir {database}", Preferences(tmp_path))
    assert reply == (True, f"found Cake's 4-piece database in {database}")


def test_nothing_is_built_in_it_if_it_is_the_default_folder(database, monkeypatch):
    monkeypatch.setenv("CROWNHEAD_TABLEBASE", str(database))
    monkeypatch.setenv("CROWNHEAD_BUILD_PIECES", "6")
    assert open_default_tables(warn=print).pieces == 4
    assert uses_tables(loader.EngineLoader(print).engine(Options(hash_mb=1)))


@pytest.mark.parametrize("is_sound", [True, False])
def test_an_engine_plays_on_while_a_large_one_is_checked(copy, monkeypatch, is_sound):
    monkeypatch.setattr(loader, "_QUICKLY_CHECKED_BYTES", 0)
    if not is_sound:
        flip_bit(copy / "db4.cpr", 14)
    heard, options, before = [], Options(hash_mb=1, table_path=str(copy)), listing(copy)
    engines = loader.EngineLoader(heard.append)
    assert not uses_tables(engines.engine(options))

    def has_ended():
        engines.check_background()
        engines.take_up_new_tables(options)
        return any("now have up to 4 pieces" in line or "fails its crc check" in line for line in heard)

    wait_until(has_ended)
    assert uses_tables(engines.engine(options)) is is_sound
    assert listing(copy) == before
