"""A database for the stand-in driver in egdb_driver.c, with the traps that real ones have."""

import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest

from crownhead.engine.notation.bitboards import add_ghosts
from crownhead.engine.rules.movegen import can_capture, can_step
from crownhead.tablebase import Material
from crownhead.tablebase.indexing.materials import materials_up_to

from .positions import every_position

DRIVER_SOURCE = Path(__file__).with_name("egdb_driver.c")
CAKE, KINGSROW = 2, 9
# Of four pieces it has only one table, and of three only those in which the mover has more.
COVERED = [*materials_up_to(3), Material.parse("KKvKK")]
_RECORD = np.dtype([("squares", np.uint32, 3), ("turn", np.uint16), ("value", np.uint16)])


def build_driver(folder):
    compiler = shutil.which("cc") or shutil.which("gcc") or pytest.skip("there is no C compiler")
    library = folder / "stand-in.dll"
    subprocess.run([compiler, "-shared", "-fPIC", "-o", library, DRIVER_SOURCE], check=True)
    return library


def write_database(folder, tables):
    """Its value is wrong wherever either side has a capture, or the mover has no move."""
    stored = [each for each in COVERED if sum(each[:2]) >= sum(each[2:])]
    positions = np.hstack([every_position(material) for material in stored])
    black, white, kings = add_ghosts(positions[:3])
    turn = positions[3]
    own, other = np.where(turn, [white, black], [black, white])
    is_quiet = ~can_capture(own, other, kings, turn) & ~can_capture(other, own, kings, 1 - turn)
    is_wrong = ~(is_quiet & can_step(own, other, kings, turn))
    records = np.empty(len(turn), _RECORD)
    records["squares"], records["turn"] = positions[:3].T, turn
    records["value"] = np.array([3, 1, 2])[(tables.probe_batch(*positions) + is_wrong) % 3]
    data = np.sort(records.view("S16")).view(np.uint8)
    data.tofile(folder / "db4.cpr")
    (folder / "db4.idx").write_text(f"{CAKE} 4 {data.sum(dtype=np.uint32)}")


def change_kind(folder, kind):
    _, *rest = (folder / "db4.idx").read_text().split()
    (folder / "db4.idx").write_text(" ".join([str(kind), *rest]))


def listing(folder):
    """It changes if anything is written in the folder, even for a moment."""
    return {path: path.stat().st_mtime_ns for path in [folder, *folder.iterdir()]}
