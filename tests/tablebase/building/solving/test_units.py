"""The builder's units of work, and the memory that they share."""

import pickle
import shutil
import sys
import time
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress

import psutil
import pytest

from crownhead.tablebase import Tablebase, TablebaseError, build_tables
from crownhead.tablebase.building.planning import budget
from crownhead.tablebase.building.solving.loader import Loader
from crownhead.tablebase.building.workspace import MOST_CACHED, Workspace
from support.commands import CROWNHEAD, PATIENCE
from support.endings import records


def test_units_need_only_their_arguments_and_no_cache(three_piece_folder, tmp_path, monkeypatch):
    monkeypatch.setattr(Workspace, "cached", lambda self, key, make, size_of: make())
    build_tables(tmp_path, pieces=3)
    assert records(tmp_path) == records(three_piece_folder)


def test_kept_rows_spare_a_crowning_from_loading_its_slices(tables, tmp_path, monkeypatch):
    loaded, solved = [], Loader.solved
    monkeypatch.setattr(budget, "_crowned_bytes", lambda *_: 10**7)
    monkeypatch.setattr(
        Loader, "solved", lambda self, each: loaded.append(each.material) or solved(self, each)
    )
    build_tables(tmp_path, materials=["KMvKM"], memory=2 * 10**9)
    assert max(material.pieces for material in loaded) == 3
    assert records(tmp_path).items() < records(tables.folder).items()


def test_a_unit_waits_for_room_and_gives_up_when_the_work_stops():
    workspace = Workspace(200)

    def work():
        with workspace.room_for(100):
            pass

    with ThreadPoolExecutor() as threads, workspace.room_for(100):
        with workspace.room_for(100):
            third = threads.submit(work)
            assert not wait([third], 0.05).done
        third.result(PATIENCE)
        with workspace.room_for(100):
            third = threads.submit(work)
            workspace.close()
            with pytest.raises(TablebaseError):
                third.result(PATIENCE)


def test_the_cache_gives_way_to_a_unit_and_drops_the_least_recently_used():
    workspace, made = Workspace(3), []

    def use(*keys):
        for key in keys:
            workspace.cached(key, lambda key=key: made.append(key), lambda _: 1)

    use("a", "b", "c", "a")
    with workspace.room_for(1):
        use("a", "c")
    use("b")
    assert made == ["a", "b", "c", "b"]


def test_the_cache_holds_no_more_entries_than_a_process_can_map():
    workspace, made = Workspace(10**12), []
    for key in [*range(MOST_CACHED + 1), 1, 0]:
        workspace.cached(key, lambda key=key: made.append(key), lambda _: 1)
    assert made[-2:] == [MOST_CACHED, 0]


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="tells the mapped file from other memory as Linux does")
def test_a_build_stays_within_its_memory(tmp_path):
    command = [CROWNHEAD, "tb", "build", "--material", "KKKMvKM", "--memory", "1.5GB", "--dir", tmp_path]
    peak = 0
    with psutil.Popen(command) as build:
        while build.poll() is None:
            with suppress(psutil.Error):
                peak = max(peak, build.memory_info().rss - build.memory_info().shared)
            time.sleep(0.01)
    assert build.returncode == 0
    assert 0.5e9 < peak < 1.5e9


def test_pickled_tables_need_no_folder(folder):
    with Tablebase(folder) as tables:
        pickled, expected = pickle.dumps(tables), tables.probe_moves("B:WK29:BK22,K23")
    shutil.rmtree(folder)
    assert pickle.loads(pickled).probe_moves("B:WK29:BK22,K23") == expected


def test_progress_rises_to_the_number_of_positions(tmp_path):
    calls = []
    report = build_tables(tmp_path, pieces=2, progress=lambda *call: calls.append(call))
    assert calls == sorted(calls)
    assert calls[-1] == (report.positions, report.positions) == (3488, 3488)
