"""Time a table build, and find how much sooner than one core any number of workers could finish it.

    python benchmarks/tables.py --pieces 8 --per-side 4 --wdl-only --dir tables

The arguments are those of `crownhead tb build`. Memory is the process's own, without the mapped file.
"""

import sys
import time
from collections import defaultdict
from typing import Any

from crownhead.tablebase.benchmark import watching_memory
from crownhead.tablebase.building.planning.batches import nearby_slices
from crownhead.tablebase.building.solving import unit
from crownhead.tablebase.building.solving.unit import solve_pair
from crownhead.tablebase.indexing.materials import in_order, smaller_materials
from crownhead.tablebase.indexing.slices import Slice, slice_pairs
from crownhead.tools.cli import main

unit_seconds: dict[Slice, float] = {}


def timed_unit(pair: Slice, *arguments: Any) -> Any:
    started = time.thread_time()
    solved = solve_pair(pair, *arguments)
    unit_seconds[pair] = time.thread_time() - started
    return solved


def longest_chain(distances: bool) -> float:
    """A unit waits for the slices that it reads, and for its smaller tables, which are stored in order."""
    ends: dict[Slice, float] = defaultdict(float)
    stored, latest = defaultdict(float), 0.0
    for material in in_order({pair.material for pair in unit_seconds}):
        opened = max((stored[each] for each in smaller_materials(material)), default=0)
        for pair in filter(unit_seconds.__contains__, slice_pairs(material)):
            start = max([opened, *(ends[each] for each in nearby_slices(pair, distances))])
            ends[pair] = ends[pair.twin()] = start + unit_seconds[pair]
            latest = max(latest, ends[pair])
        stored[material] = stored[material.swapped()] = latest
    return latest


if __name__ == "__main__":
    unit.solve_pair = timed_unit
    with watching_memory() as sizes:
        main(["tb", "build", *sys.argv[1:]], standalone_mode=False)
    print(f"{time.process_time():.0f} s of processor time, {max(sizes) / 1e9:.2f} GB of memory")
    if unit_seconds:
        work, chain = sum(unit_seconds.values()), longest_chain("--wdl-only" not in sys.argv)
        print(f"{len(unit_seconds):,} pairs: {work:.0f} s, chain {chain:.1f} s, ratio {work / chain:.1f}")
