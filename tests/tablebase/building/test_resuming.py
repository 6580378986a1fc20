"""Builds that stop in the middle of a table."""

import random
import subprocess
import sys

import pytest

from crownhead.tablebase import Material, Tablebase, build_tables, verify_tables
from crownhead.tablebase.building import stored
from crownhead.tablebase.building.planning import batches
from crownhead.tablebase.store.snapshot import Snapshot
from support.endings import records

MATERIAL = Material.parse("KMMvK")
# Prints its progress, and makes a batch of every pair of slices.
SMALL_STEPS = """
import sys
from crownhead.tablebase import build_tables
from crownhead.tablebase.building.planning import batches
batches.BATCH_CELLS = 1
build_tables(sys.argv[1], pieces=4, progress=lambda done, total: print(done, flush=True))
"""


@pytest.fixture
def half_built(tmp_path, monkeypatch):
    """A folder with some of the slices of MATERIAL."""
    monkeypatch.setattr(batches, "BATCH_CELLS", 200_000)

    def add_or_stop(folder, added, add_records=stored.add_records):
        if len(Snapshot(folder).records_of(MATERIAL)) >= 4:
            raise KeyboardInterrupt
        add_records(folder, added)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(stored, "add_records", add_or_stop)
        build_tables(tmp_path, materials=[MATERIAL])
    return tmp_path


def stats_of(tables, material):
    return [each for each in tables.stats() if each.material == material]


def test_an_unfinished_table_is_neither_used_nor_a_fault(half_built):
    assert stats_of(Tablebase(half_built), MATERIAL) == []
    assert Tablebase(half_built).lookup("B:WK32:B1,2,K3") is None
    assert verify_tables(half_built, deep=True) == []


@pytest.mark.parametrize("batch_cells", [200_000, 1 << 29])
def test_a_build_goes_on_from_the_middle_of_a_table(half_built, tables, monkeypatch, batch_cells):
    monkeypatch.setattr(batches, "BATCH_CELLS", batch_cells)
    before, calls = records(half_built), []
    build_tables(half_built, materials=[MATERIAL], progress=lambda *call: calls.append(call))
    assert 0 < calls[0][0] < calls[-1][0] == calls[-1][1] == 2 * MATERIAL.positions
    assert before.items() < records(half_built).items()
    assert stats_of(Tablebase(half_built), MATERIAL) == stats_of(tables, MATERIAL)


def test_a_build_that_is_killed_again_and_again_ends_like_an_undisturbed_one(tables, tmp_path):
    rng = random.Random(1)
    for _ in range(3):
        with subprocess.Popen([sys.executable, "-c", SMALL_STEPS, tmp_path], stdout=subprocess.PIPE) as build:
            for _ in range(rng.randrange(8, 25)):
                build.stdout.readline()
            build.kill()
    assert build_tables(tmp_path, pieces=4).tables > 0
    assert Tablebase(tmp_path).stats() == tables.stats()
    assert verify_tables(tmp_path, deep=True) == []
