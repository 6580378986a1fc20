"""That units of work need nothing but their arguments, so that they can run anywhere."""

import pickle
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from multiprocessing import get_context

from crownhead.engine.parallel import first_finished, open_workers
from crownhead.tablebase import build_tables
from support.endings import records


class OtherProcess:
    count = 1

    def __init__(self, executor):
        self.submit = executor.submit

    def share(self, value):
        return pickle.loads(pickle.dumps(value))


def test_another_process_builds_the_same_tables(three_piece_folder, tmp_path, monkeypatch):
    @contextmanager
    def in_another_process(threads):
        with ProcessPoolExecutor(1, get_context("spawn")) as executor:
            yield OtherProcess(executor)

    monkeypatch.setattr("crownhead.tablebase.builder.open_workers", in_another_process)
    build_tables(tmp_path, pieces=3)
    assert records(tmp_path) == records(three_piece_folder)


def test_a_build_with_no_memory_to_spare_gives_the_same_tables(three_piece_folder, tmp_path, monkeypatch):
    monkeypatch.setattr("crownhead.tablebase.shelf.SliceCache.put", lambda *arguments: None)
    build_tables(tmp_path, pieces=3, memory=352_000_000)
    assert records(tmp_path) == records(three_piece_folder)


def test_progress_rises_to_the_number_of_positions(tmp_path):
    calls = []
    report = build_tables(tmp_path, pieces=2, progress=lambda *call: calls.append(call))
    assert calls == sorted(calls)
    assert calls[-1] == (report.positions, report.positions) == (3488, 3488)


def test_local_workers_return_results_and_errors():
    with open_workers(2) as workers:
        good, bad = workers.submit(len, workers.share("abc")), workers.submit(int, "x")
        assert first_finished([good]) == {good}
        assert good.result() == 3
        assert isinstance(bad.exception(), ValueError)
