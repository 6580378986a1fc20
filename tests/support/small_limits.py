"""Limits so small that tables of four pieces are cut, folded, split and stored as those of ten are.

They change the index, so they must be set before anything else in a process, and no other can read its
tables. A Dask worker takes this file as its `--preload`.
"""

import json
import os
import sys

from crownhead.tablebase import Tablebase, build_tables, verify_tables
from crownhead.tablebase.building import shelf
from crownhead.tablebase.building.planning import batches, budget, layout
from crownhead.tablebase.format import table
from crownhead.tablebase.indexing import cohorts


def dask_setup(worker=None):
    for bits in (cohorts.LEGION_BITS, cohorts.COHORT_BITS):
        bits.update({2: 8, 3: 8})
    table.ONE_SIDED_PIECES = 1
    layout.FOLDED_CELLS, layout.SPLIT_BYTES, batches.BATCH_CELLS = 0, 0, 200_000


def build(folder, large_bytes, die_after=None, variant="english", **options):
    """Print each checkpoint's name, and then the counts and the faults. `die_after` names a checkpoint."""
    from crownhead.tablebase.building import splitting

    layout.LARGE_BYTES, put = large_bytes, shelf.DiskShelf.put
    if die_after == "sweeps":
        splitting.CHECKPOINT_SECONDS = 0

    def put_and_tell(self, name, arrays):
        put(self, name, arrays)
        print(name, flush=True)
        if name == die_after:
            os._exit(1)

    budget._crowned_bytes = lambda *_: 50_000
    shelf.DiskShelf.put = put_and_tell
    build_tables(folder, variant=variant, **options)
    counts = {
        str(each.material): [each.positions, each.wins, each.losses, each.draws, each.longest_win_plies]
        for each in Tablebase(folder, variant=variant).stats()
    }
    print(
        json.dumps({"counts": counts, "faults": verify_tables(folder, deep=True, variant=variant, threads=1)})
    )


if __name__ == "__main__":
    dask_setup()
    build(**json.loads(sys.argv[1]))
