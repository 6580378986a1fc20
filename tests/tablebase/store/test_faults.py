"""Interrupted builds, rival builders and damaged files, with real processes."""

import json
import os
import random
import signal
import subprocess
import sys
import time
from contextlib import suppress

import lmdb
import numpy as np
import pytest

from crownhead.engine import BoardBatch, Result, SettingError, Value
from crownhead.tablebase import (
    DamagedTableError,
    MissingTableError,
    Tablebase,
    TablebaseError,
    build_tables,
    verify_tables,
)
from crownhead.tablebase.benchmark import random_positions
from crownhead.tablebase.store.snapshot import format_record
from crownhead.tablebase.store.writer import sole_writer
from support.commands import CROWNHEAD, PATIENCE, crownhead
from support.endings import FIRST_POSITION, flip_bit, put_records, records, spoil_record

LOST = "W:WK14:BK1,K2"
posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals and limits")


def start_build(folder, pieces, **options):
    command = [CROWNHEAD, "tb", "build", "--pieces", str(pieces), "--dir", folder, "--json"]
    return subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True, **options)


def wait_for_tables(folder, count):
    deadline = time.monotonic() + PATIENCE
    while time.monotonic() < deadline:
        with suppress(MissingTableError):
            if len(Tablebase(folder).stats()) >= count:
                return
        time.sleep(0.01)
    pytest.fail("the build made no progress")


def assert_refused(finished, message):
    assert finished.returncode == 1
    assert message in finished.stdout + finished.stderr
    assert "Traceback" not in finished.stderr


def assert_resumes(folder, tables):
    kept = len(Tablebase(folder).stats())
    assert verify_tables(folder) == []
    assert build_tables(folder, pieces=4).tables == max(len(tables.stats()) - kept, 0)
    assert records(tables.folder).items() <= records(folder).items()


@pytest.mark.parametrize("ctrl_c", [False, pytest.param(True, marks=posix_only)])
def test_an_interrupted_build_keeps_its_tables_and_resumes(tables, tmp_path, ctrl_c):
    # A shell that runs the tests in the background has them ignore Ctrl-C.
    options = {"preexec_fn": lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)} if ctrl_c else {}
    with start_build(tmp_path, 5, **options) as build:
        try:
            wait_for_tables(tmp_path, 30)  # which also reads while the build writes
            build.send_signal(signal.SIGINT) if ctrl_c else build.kill()
            _, errors = build.communicate(timeout=PATIENCE)
        finally:
            build.kill()
    assert build.returncode != 0
    assert "Traceback" not in errors
    assert not ctrl_c or "the same command resumes" in errors
    assert_resumes(tmp_path, tables)


@posix_only
def test_a_full_disk_keeps_the_finished_tables(tables, tmp_path):
    import resource

    limit = (500_000, 500_000)
    finished = crownhead(
        *("tb", "build", "--pieces", 4, "--dir", tmp_path),
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, limit),
    )
    assert_refused(finished, "cannot write the tables")
    assert 16 <= len(Tablebase(tmp_path).stats()) < 41
    assert_resumes(tmp_path, tables)


def test_a_second_builder_waits_or_is_refused(folder):
    with sole_writer(folder, wait=False, notify=print):
        with pytest.raises(TablebaseError, match="another build is running"):
            build_tables(folder, pieces=3, wait=False)
        build = start_build(folder, 3)
        said = build.stderr.readline()
    assert json.loads(build.communicate(timeout=PATIENCE)[0])["tables"] == 0
    assert "waiting for another build" in said


def test_engines_that_start_together_build_the_default_tables_once(tables, tmp_path):
    value = f"tablebase.open_default_tables(print).probe({FIRST_POSITION!r})"
    script = f"from crownhead import tablebase; print({value}.plies)"
    environment = {**os.environ, "CROWNHEAD_TABLEBASE": str(tmp_path / "new")}
    options = {"env": environment, "cwd": tmp_path, "stdout": subprocess.PIPE, "text": True}
    starts = [subprocess.Popen([sys.executable, "-c", script], **options) for _ in range(2)]
    outputs = [start.communicate(timeout=PATIENCE)[0] for start in starts]
    assert [output.split()[-1] for output in outputs] == ["61"] * 2
    assert sum("building" in output for output in outputs) == 1


def test_open_tables_stay_right_while_a_build_adds_to_them(tmp_path):
    build_tables(tmp_path, pieces=3, wdl_only=True)
    batch = random_positions(20_000, 3, np.random.default_rng(1))
    early = Tablebase(tmp_path)
    before = early.probe_batch(*batch)
    build_tables(tmp_path, pieces=3)
    build_tables(tmp_path, materials=["KKvKM"])
    assert (early.probe_batch(*batch) == before).all()
    assert early.lookup(FIRST_POSITION) is None
    assert Tablebase(tmp_path).probe(FIRST_POSITION) == Value(Result.WIN, 61)


@pytest.mark.parametrize("share", [0, 0.001, 0.1, 0.5, 0.9, 0.99999])
def test_a_truncated_file_is_refused_and_rebuilt(folder, three_piece_folder, share):
    os.truncate(folder / "data.mdb", int((folder / "data.mdb").stat().st_size * share))
    if share == 0.5:
        assert_refused(crownhead("tb", "probe", LOST, "--dir", folder), "truncated")
    with pytest.raises(DamagedTableError, match="truncated"):
        Tablebase(folder)
    build_tables(folder, pieces=3)
    assert records(folder) == records(three_piece_folder)


def test_a_file_that_may_be_someone_elses_is_set_aside_and_not_deleted(tmp_path):
    (tmp_path / "data.mdb").write_text("an Access database, say")
    build_tables(tmp_path, pieces=2)
    assert (tmp_path / "data.mdb.damaged-1").read_text() == "an Access database, say"


@pytest.mark.parametrize(("kind", "in_head"), [(b"R", True), (b"D", True), (b"R", False), (b"D", False)])
def test_a_flipped_bit_is_an_error_and_only_its_table_is_rebuilt(folder, three_piece_folder, kind, in_head):
    spoil_record(folder, kind, "KvKK", in_head)
    if kind == b"R" and not in_head:
        assert_refused(crownhead("tb", "probe", LOST, "--dir", folder), "KvKK is damaged")
        with pytest.raises(DamagedTableError):
            Tablebase(folder).probe_batch(3, 1 << 13, 3 | 1 << 13, 1)
    with pytest.raises(DamagedTableError, match="KvKK is damaged"):
        Tablebase(folder).lookup_batch(BoardBatch.from_fens([LOST]))
    with pytest.raises(DamagedTableError, match=r"KvKK is damaged.*tb build"):
        Tablebase(folder).probe(LOST)
    assert build_tables(folder, pieces=3).tables == 2
    assert records(folder) == records(three_piece_folder)


def survives_flips(folder, sound, places):
    """Each flip is either reported or harmless, and LMDB itself can write to whatever is let through."""
    clean, expected, caught = (folder / "data.mdb").read_bytes(), records(sound), 0
    for byte, bit in places:
        (folder / "fresh").write_bytes(clean)
        (folder / "fresh").replace(folder / "data.mdb")
        flip_bit(folder / "data.mdb", byte, bit)
        if verify_tables(folder):
            caught += 1
        else:
            put_records(folder, {b"format": format_record()})
            assert records(folder) == expected, (byte, bit)
            assert verify_tables(folder) == [], (byte, bit)
    return caught


def page_heads(folder, length):
    size = (folder / "data.mdb").stat().st_size
    return [(page + byte, bit) for page in range(0, size, 4096) for byte in range(length) for bit in range(8)]


def test_flipped_bits_in_lmdbs_own_pages_never_crash_or_mislead(folder, three_piece_folder):
    generator, size = random.Random(1), (folder / "data.mdb").stat().st_size
    anywhere = [(generator.randrange(size), generator.randrange(8)) for _ in range(60)]
    places = generator.sample(page_heads(folder, 24), 100) + anywhere
    assert survives_flips(folder, three_piece_folder, places) > 30


@pytest.mark.slow
def test_every_bit_at_the_head_of_every_page_may_flip(folder, three_piece_folder):
    metas = [place for place in page_heads(folder, 152) if place[0] < 8192]
    assert survives_flips(folder, three_piece_folder, metas + page_heads(folder, 20)) > 1000


@pytest.mark.parametrize(
    ("record", "message"),
    [(format_record(4), "format 4, which is newer"), (format_record(rules="suicide"), "the rules 'suicide'")],
)
def test_a_newer_format_or_other_rules_are_refused_and_left_alone(folder, record, message):
    put_records(folder, {b"format": record})
    before = (folder / "data.mdb").read_bytes()
    assert_refused(crownhead("tb", "build", "--pieces", 2, "--dir", folder), message)
    with pytest.raises(TablebaseError, match=message):
        Tablebase(folder)
    assert (folder / "data.mdb").read_bytes() == before


@pytest.mark.parametrize("kind", ["plain", "empty", "named", "version 1"])
def test_someone_elses_lmdb_is_refused_and_left_alone(tmp_path, kind):
    with lmdb.open(str(tmp_path), max_dbs=2, lib_version=int(kind == "version 1")) as environment:
        database = environment.open_db(b"users", dupsort=True) if kind == "named" else None
        with environment.begin(write=True, db=database) as transaction:
            for number in range(0 if kind == "empty" else 100):
                transaction.put(b"format" if number else b"Hello", b"%d" % number)
    before = {file: file.read_bytes() for file in tmp_path.iterdir()}
    if kind == "plain":
        assert_refused(crownhead("tb", "stats", "--dir", tmp_path), "not a Crownhead tablebase")
    for attempt in (Tablebase, lambda folder: build_tables(folder, pieces=2)):
        with pytest.raises(TablebaseError, match="not a Crownhead tablebase"):
            attempt(tmp_path)
    assert {file: file.read_bytes() for file in tmp_path.iterdir()} == before


def test_a_read_only_folder_is_probed_without_a_write(folder):
    for lock in ("lock.mdb", "build.lock"):
        (folder / lock).unlink(missing_ok=True)
    (folder / "data.mdb").chmod(0o444)
    folder.chmod(0o555)
    try:
        assert "loss in" in crownhead("tb", "probe", LOST, "--dir", folder).stdout
        assert os.listdir(folder) == ["data.mdb"]  # the root user could have written
    finally:
        folder.chmod(0o755)


def test_what_cannot_fit_is_refused_before_it_starts(tmp_path, monkeypatch):
    with pytest.raises(TablebaseError, match=r"need about .* GB of memory, and 1\.0 GB is allowed"):
        build_tables(tmp_path, materials=["KKKKvKKKK"], memory=10**9)
    monkeypatch.setattr("shutil.disk_usage", lambda folder: type("Usage", (), {"free": 10**6}))
    with pytest.raises(TablebaseError, match=r"need about .* MB of disk"):
        build_tables(tmp_path, pieces=5)
    assert Tablebase(tmp_path).stats() == []


@pytest.mark.parametrize(
    "arguments",
    [
        {},
        {"pieces": 1},
        {"pieces": 11},
        {"pieces": "4"},
        {"pieces": 4, "per_side": 0},
        {"materials": ["KvQ"]},
        {"materials": 5},
        {"pieces": 2, "threads": 0},
        {"pieces": 2, "memory": "3GB"},
    ],
)
def test_impossible_requests_are_refused(tmp_path, arguments):
    with pytest.raises(SettingError):
        build_tables(tmp_path, **arguments)


def test_a_repair_keeps_every_sound_record(folder, three_piece_folder):
    spoil_record(folder, b"R", "KKvK")
    build_tables(folder, pieces=3, wdl_only=True)
    assert records(folder) == records(three_piece_folder)


def test_a_repair_without_distances_leaves_those_of_the_sound_twin(folder):
    spoil_record(folder, b"D", "KKvK")
    build_tables(folder, pieces=3, wdl_only=True)
    assert verify_tables(folder) == []
    assert Tablebase(folder).probe(LOST).plies
    assert "cannot be proved until" in verify_tables(folder, deep=True)[0]
