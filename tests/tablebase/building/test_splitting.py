"""Knots that are cut into cohorts, folded by symmetry, split between workers and kept in checkpoints."""

import json
import mmap
import subprocess
import sys
from collections import Counter
from contextlib import closing

import numpy as np
import pytest

from crownhead.tablebase import build_tables
from crownhead.tablebase.building import matrix, schedule, shelf, splitting
from crownhead.tablebase.building.planning import layout
from crownhead.tablebase.building.shelf import CHECKPOINTS, DiskShelf
from crownhead.tablebase.building.solving.loader import Loader
from support import small_limits
from support.commands import PATIENCE
from support.endings import endings, flip_bit, records


def build_with_small_limits(folder, **options):
    """The checkpoints that it wrote. If it was not told to die, its tables must have the known values."""
    command = [sys.executable, "-P", small_limits.__file__, json.dumps({"folder": str(folder), **options})]
    finished = subprocess.run(command, capture_output=True, text=True, timeout=PATIENCE)
    lines = finished.stdout.splitlines()
    assert (finished.returncode, finished.stderr) == (int("die_after" in options), "")
    if "die_after" not in options:
        report, compared = json.loads(lines.pop()), 4 if options.get("wdl_only") else 5
        listed = endings(5, options.get("variant", "english"))
        known = {str(material): list(ending[:compared]) for material, ending in listed.items()}
        assert report["counts"]
        assert all(counts[:compared] == known[name] for name, counts in report["counts"].items())
        assert report["faults"] == []
        assert not (folder / CHECKPOINTS).exists()
    return lines


@pytest.mark.parametrize(
    ("wdl_only", "large_bytes"), [(True, 60_000), pytest.param(False, 600_000, marks=pytest.mark.slow)]
)
def test_cut_legions_give_the_known_values(tmp_path, wdl_only, large_bytes):
    assert build_with_small_limits(tmp_path, pieces=4, wdl_only=wdl_only, threads=3, large_bytes=large_bytes)


@pytest.mark.slow
@pytest.mark.parametrize(("wdl_only", "large_bytes"), [(True, 60_000), (False, 600_000)])
def test_cut_legions_give_the_known_values_of_giveaway(tmp_path, wdl_only, large_bytes):
    options = {"pieces": 4, "wdl_only": wdl_only, "threads": 2, "large_bytes": large_bytes}
    assert build_with_small_limits(tmp_path, variant="giveaway", **options)


def test_a_killed_build_goes_on_from_each_kind_of_checkpoint(tmp_path):
    options = {"materials": ["KKvKK"], "wdl_only": True, "threads": 1, "large_bytes": 60_000}
    whole = build_with_small_limits(tmp_path / "whole", **options)
    tile, slice_ = (
        next(name for name in whole if name.startswith(f"{kind}_KKvKK")) for kind in ("tile", "slice")
    )
    written = [
        name
        for last in (tile, "sweeps", slice_)
        for name in build_with_small_limits(tmp_path / "killed", die_after=last, **options)
    ]
    written += build_with_small_limits(tmp_path / "killed", **options)
    assert Counter(written) == Counter([*whole, "sweeps"])
    assert records(tmp_path / "killed") == records(tmp_path / "whole")


@pytest.mark.slow
def test_a_cluster_gives_the_same_file_as_threads(tmp_path):
    from support.cluster import Cluster

    options = {"materials": ["KKKvKK", "KKMvKK"], "wdl_only": True, "large_bytes": 600_000}
    with closing(Cluster(tmp_path)) as cluster:
        cluster.add_workers(2, "--preload", small_limits.__file__)
        assert build_with_small_limits(tmp_path / "cluster", scheduler=cluster.address, **options)
        assert cluster.files_written() == []
    build_with_small_limits(tmp_path / "threads", threads=2, **options)
    assert records(tmp_path / "cluster") == records(tmp_path / "threads")


@pytest.fixture
def all_on_disk(monkeypatch):
    """Every knot is split and has a checkpoint after each sweep, and those with only kings are folded."""
    monkeypatch.setattr(layout, "FOLDED_CELLS", 0)
    monkeypatch.setattr(layout, "LARGE_BYTES", 0)
    monkeypatch.setattr(splitting, "CHECKPOINT_SECONDS", 0)
    monkeypatch.setattr(shelf, "_UNSYNCED_BYTES", 10_000)


@pytest.fixture
def interrupted(tmp_path, all_on_disk, monkeypatch):
    """A folder whose build stopped after the fifth sweep of two kings against one."""
    put, sweeps = DiskShelf.put, []

    def put_or_stop(self, name, arrays):
        put(self, name, arrays)
        sweeps.extend(tmp_path.glob(f"{CHECKPOINTS}/KKvK-*/*/sweeps.npz"))
        if len(sweeps) == 5:
            raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(DiskShelf, "put", put_or_stop)
        build_tables(tmp_path, pieces=3, threads=1)
    monkeypatch.setattr(splitting, "CHECKPOINT_SECONDS", 60)
    return sweeps[-1]


@pytest.mark.parametrize("harm", ["none", "a bit", "the end"])
def test_checkpoints_never_change_the_file(interrupted, three_piece_folder, tmp_path, harm):
    if harm == "a bit":
        flip_bit(interrupted, 1000)
    elif harm == "the end":
        interrupted.write_bytes(interrupted.read_bytes()[:-100])
    build_tables(tmp_path, pieces=3, threads=2)
    assert records(tmp_path) == records(three_piece_folder)
    assert not (tmp_path / CHECKPOINTS).exists()


def test_a_build_of_other_tables_leaves_the_checkpoints(interrupted, tmp_path):
    build_tables(tmp_path, pieces=2)
    assert interrupted.exists()


@pytest.mark.parametrize(("threads", "splits"), [(1, False), (4, True)])
def test_a_small_knot_is_split_only_for_idle_workers(tables, tmp_path, monkeypatch, threads, splits):
    made = []
    monkeypatch.setattr(layout, "SPLIT_BYTES", 0)
    monkeypatch.setattr(
        schedule, "SplitKnot", lambda *given: made.append(given) or splitting.SplitKnot(*given)
    )
    build_tables(tmp_path, materials=["KKvKK"], threads=threads)
    assert bool(made) == splits
    assert records(tmp_path).items() < records(tables.folder).items()


def test_slices_from_checkpoints_are_cached_in_pages_of_their_own(tmp_path, monkeypatch):
    """On the heap they would leave gaps, which took a build of nine pieces past its limit of memory."""
    owners = []

    def keep(loader, slice_, values):
        while isinstance(values.base, np.ndarray):
            values = values.base
        owners.append(type(getattr(values.base, "obj", None)))

    monkeypatch.setattr(layout, "LARGE_BYTES", 0)
    monkeypatch.setattr(matrix, "_OWN_PAGES_BYTES_IF_CACHED", 1)
    monkeypatch.setattr(Loader, "keep", keep)
    build_tables(tmp_path, materials=["KKvK"])
    assert set(owners) == {mmap.mmap}
