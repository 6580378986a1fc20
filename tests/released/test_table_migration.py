"""Old tables are converted as they are opened, and come to no harm whatever happens meanwhile."""

import os
import queue
import subprocess
import sys
import time

import psutil
import pytest

from crownhead.engine import Limits, Result, Value
from crownhead.protocol.session import Session
from crownhead.tablebase import (
    DamagedTableError,
    Tablebase,
    TablebaseError,
    build_tables,
    open_default_tables,
    verify_tables,
)
from crownhead.tablebase.migration import pieces_to_convert
from crownhead.tablebase.store.writer import sole_writer
from support.commands import PATIENCE, crownhead
from support.endings import break_page, put_records, records, spoil_record

WON, PLIES = "W:WK26,K27:BK25", 5
DAMAGE = {
    "a head": lambda folder: spoil_record(folder, b"H" if is_first(folder) else b"R", "KKvK", in_head=True),
    "results": lambda folder: spoil_record(folder, b"R", "KKvK"),
    "distances": lambda folder: spoil_record(folder, b"D", "KvKK"),
    "the format record": lambda folder: put_records(folder, {b"format": b"?"}),
    "a page": break_page,
    "the end": lambda folder: os.truncate(folder / "data.mdb", (folder / "data.mdb").stat().st_size // 2),
}
# Opens a folder, and dies as the conversion is about to store its third batch.
KILLED = """
import os, sys
from crownhead.tablebase import Tablebase
from crownhead.tablebase.building import stored
steps = iter([stored.add_records] * 2 + [lambda *_: os._exit(9)])
stored.add_records = lambda *arguments: next(steps)(*arguments)
Tablebase(sys.argv[1], warn=print)
"""


@pytest.fixture
def old(stored):
    return stored("tablebase-2")


@pytest.fixture(params=["tablebase-1", "tablebase-2"])
def any_old(stored, request):
    return stored(request.param)


def is_first(folder):
    return folder.name == "tablebase-1"


def contents(folder):
    return (folder / "data.mdb").read_bytes()


def messages_of_opening(folder):
    said = []
    with Tablebase(folder, warn=said.append) as tables:
        assert tables.probe(WON) == Value(Result.WIN, PLIES)
        assert (len(tables.stats()), tables.folder) == (16, folder)
    return said


def test_they_are_converted_once_into_what_a_build_writes(any_old, three_piece_folder):
    (any_old / "data.mdb").chmod(0o640)
    mode = (any_old / "data.mdb").stat().st_mode
    (message,) = messages_of_opening(any_old)
    assert message.startswith("converting the tables")
    assert messages_of_opening(any_old) == []
    assert records(any_old) == records(three_piece_folder)
    assert (any_old / "data.mdb").stat().st_mode == mode
    assert not any(each.is_dir() for each in any_old.iterdir())


@pytest.mark.parametrize("name", ["tablebase-1-wdl", "tablebase-2-wdl"])
def test_results_alone_stay_results_alone(stored, name, three_piece_folder):
    with Tablebase(folder := stored(name), warn=print):
        results = {key: value for key, value in records(three_piece_folder).items() if key[:1] != b"D"}
        assert records(folder) == results


def test_a_record_that_format_one_has_lost_is_missed(stored):
    put_records(old := stored("tablebase-1"), {b"D\0\1\0\2\0\0\0\0": None})
    with pytest.raises(DamagedTableError, match="a record is missing"):
        Tablebase(old)


def test_a_conversion_that_an_earlier_release_began_is_begun_again(stored, three_piece_folder):
    old = stored("tablebase-1", "tablebase-2")
    old.with_name("tablebase-2").rename(old / "data.mdb.converting")
    assert len(messages_of_opening(old)) == 1
    assert records(old) == records(three_piece_folder)


def test_the_default_tables_are_converted_and_completed(old, monkeypatch, tables):
    monkeypatch.setenv("CROWNHEAD_TABLEBASE", str(old))
    assert open_default_tables().stats() == tables.stats()


def test_a_killed_conversion_leaves_the_old_file_and_resumes(any_old):
    before = contents(any_old)
    assert subprocess.run([sys.executable, "-c", KILLED, any_old], timeout=PATIENCE).returncode == 9
    assert contents(any_old) == before
    assert 0 < len(Tablebase(any_old / "data.mdb.converting").stats()) < 16
    assert len(messages_of_opening(any_old)) == 1


@pytest.mark.skipif(os.name != "posix", reason="needs POSIX limits")
def test_a_disk_that_fills_leaves_the_old_file(old):
    import resource

    before, limit = contents(old), (60_000, 60_000)
    finished = crownhead(
        *("tb", "probe", WON, "--dir", old),
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, limit),
    )
    assert finished.returncode == 1
    assert "cannot write the tables" in finished.stderr and "Traceback" not in finished.stderr
    assert contents(old) == before
    messages_of_opening(old)


def test_a_disk_that_is_too_full_is_refused_at_once(any_old, monkeypatch):
    before = contents(any_old)
    monkeypatch.setattr("shutil.disk_usage", lambda folder: type("Usage", (), {"free": 1000}))
    with pytest.raises(TablebaseError, match=r"need about .* of disk"):
        Tablebase(any_old, warn=print)
    assert contents(any_old) == before
    assert not any(each.is_dir() for each in any_old.iterdir())


def test_a_folder_that_cannot_be_written_is_converted_once_into_the_cache(old, tmp_path, monkeypatch):
    monkeypatch.setattr("crownhead.tablebase.migration.cache_folder", lambda: tmp_path / "cache")
    (old / "build.lock").mkdir()  # which even the root user cannot open to write
    before = contents(old), sorted(old.iterdir())
    assert pieces_to_convert(old) == 3
    assert len(messages_of_opening(old)) == 1
    assert (pieces_to_convert(old), messages_of_opening(old)) == (0, [])
    assert verify_tables(old, deep=True, threads=1) == []
    assert (contents(old), sorted(old.iterdir())) == before


def test_a_file_that_another_program_holds_is_read_from_its_copy_and_replaced_later(old, monkeypatch):
    def replace_all_but_the_old_file(source, target, replace=os.replace):
        if target == old / "data.mdb":
            raise PermissionError(13, "Access is denied")
        replace(source, target)

    before = contents(old)
    with monkeypatch.context() as patch:
        patch.setattr(os, "replace", replace_all_but_the_old_file)
        assert [len(messages_of_opening(old)) for _ in range(2)] == [1, 0]
        with pytest.raises(TablebaseError, match="close the programs"):
            build_tables(old, pieces=3)
    assert contents(old) == before
    assert messages_of_opening(old) == []
    assert not any(each.is_dir() for each in old.iterdir())


@pytest.mark.skipif(sys.platform != "linux", reason="reads the list of mapped files as Linux gives it")
def test_neither_file_is_mapped_when_one_replaces_the_other(old, monkeypatch):
    replace, mapped = os.replace, []

    def watched_replace(source, target):
        if target == old / "data.mdb":
            mapped.append([each.path for each in psutil.Process().memory_maps() if str(old) in each.path])
        replace(source, target)

    monkeypatch.setattr(os, "replace", watched_replace)
    messages_of_opening(old)
    assert mapped == [[]]


@pytest.mark.parametrize("part", DAMAGE)
def test_damaged_ones_are_refused_until_a_build_repairs_them(any_old, three_piece_folder, part):
    DAMAGE[part](any_old)
    before = contents(any_old)
    with pytest.raises(DamagedTableError, match=r"is damaged.*tb build"):
        Tablebase(any_old)
    assert "is damaged" in verify_tables(any_old)[0]
    assert contents(any_old) == before
    build_tables(any_old, pieces=3)
    assert records(any_old) == records(three_piece_folder)


@pytest.fixture
def session(old, monkeypatch):
    """An engine for which three pieces are too many to wait for, and what it has said."""
    monkeypatch.setattr("crownhead.tablebase.defaults.DEFAULT_PIECES", 2)
    said = []
    session = Session(said.append)
    session.set_option("TablebasePath", str(old))
    session.set_position(WON, [])
    yield session, said
    session.close()


def plies_in_a_new_game(session):
    answers = queue.SimpleQueue()
    session.new_game()
    session.search(Limits(depth=1, time=PATIENCE), lambda analysis: None, answers.put)
    return answers.get(timeout=PATIENCE).score.plies


def wait_until(condition):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.2)


def test_an_engine_plays_on_while_large_ones_are_converted(old, session):
    session, said = session
    with sole_writer(old, wait=False, notify=print):  # so that the conversion cannot end
        assert plies_in_a_new_game(session) is None
    wait_until(lambda: plies_in_a_new_game(session) == PLIES)
    assert [line.split(" in ")[0] for line in said if "warning" in line] == [
        "warning: converting the old tables"
    ]


def test_an_engine_says_why_a_conversion_failed(old, session):
    session, said = session
    DAMAGE["results"](old)
    wait_until(lambda: plies_in_a_new_game(session) is None and "KKvK is damaged" in said[-1])


def test_a_conversion_ends_with_its_engine(old):
    script = f"""
import os, sys
from crownhead.tablebase.migration import convert_in_background
print(convert_in_background({str(old)!r}).process.pid, flush=True)
sys.stdin.read()
os._exit(0)
"""
    with sole_writer(old, wait=False, notify=print):
        with subprocess.Popen([sys.executable, "-c", script], stdin=-1, stdout=-1) as engine:
            conversion = psutil.Process(int(engine.stdout.readline()))
            wait_until(lambda: conversion.nice() >= 10)  # it has started, and given way
        wait_until(lambda: not conversion.is_running() or conversion.status() == psutil.STATUS_ZOMBIE)
