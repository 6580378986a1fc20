"""Time a table build, and find how much sooner than one core any number of workers could finish it.

    python benchmarks/tables.py --pieces 8 --per-side 4 --wdl-only --dir tables

The arguments are those of `crownhead tb build`. Memory is the process's own, without the mapped file.
"""

import sys
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import wraps
from typing import Any

from crownhead.tablebase.benchmark import watching_memory
from crownhead.tablebase.building import splitting
from crownhead.tablebase.building.planning.batches import nearby_knots
from crownhead.tablebase.building.planning.layout import Layout
from crownhead.tablebase.building.solving import unit
from crownhead.tablebase.indexing.knots import Knot, knot_of, knots_of
from crownhead.tablebase.indexing.materials import one_of_each_pair, smaller_materials
from crownhead.tools.cli import main

PREPARE, SWEEP, PACK = range(3)
# The processor time of each call, by knot and by step
seconds: dict[Knot, list[list[float]]] = defaultdict(lambda: [[], [], []])


def note(knot: Knot, step: int, started: float) -> None:
    whole = Knot(*(legion._replace(number=max(legion.number, 0)) for legion in knot))
    seconds[max(whole, whole.twin())][step].append(time.thread_time() - started)


def timed(function: Callable[..., Any], step: int, knot: Callable[[Any], Knot]) -> Callable[..., Any]:
    @wraps(function)
    def call(first: Any, *arguments: Any, **options: Any) -> Any:
        started = time.thread_time()
        result = function(first, *arguments, **options)
        note(knot(first), step, started)
        return result

    return call


def timed_sweeps(
    layout: Layout, *arguments: Any, sweeps: Any = unit.sweeps, **options: Any
) -> Iterator[None]:
    started = time.thread_time()
    yield from sweeps(layout, *arguments, **options)
    note(layout.knot, SWEEP, started)


def longest_chain(distances: bool, cores: int) -> float:
    """A knot waits for the knots that it reads, and for its smaller tables, which are stored in order.

    If it can be split, it takes its slowest tile, its sweeps on so many `cores`, and its slowest pair.
    """
    ends: dict[Knot, float] = defaultdict(float)
    stored, latest = defaultdict(float), 0.0
    for material in one_of_each_pair(knot.material for knot in seconds):
        opened = max((stored[each] for each in smaller_materials(material)), default=0)
        for knot in knots_of(material):
            prepare, sweep, pack = seconds.get(max(knot, knot.twin()), [[], [], []])
            layout, taken = Layout.of(knot, distances), sum(prepare + sweep + pack)
            if layout.is_large or layout.is_worth_splitting:
                taken = max(prepare, default=0) + sum(sweep) / cores + max(pack, default=0)
            start = max([opened, *(ends[each] for each in nearby_knots(knot, distances))])
            ends[knot] = ends[knot.twin()] = start + taken
            latest = max(latest, ends[knot])
        stored[material] = stored[material.swapped()] = latest
    return latest


if __name__ == "__main__":
    unit.prepare_tile = timed(unit.prepare_tile, PREPARE, knot_of)
    unit.pack_pair = timed(unit.pack_pair, PACK, knot_of)
    for module in unit, splitting:
        module.sweeps = timed_sweeps
        module.cut_slice = timed(module.cut_slice, SWEEP, lambda layout: layout.knot)
    # All of a knot's sweeps then count on one thread's clock.
    sweep_parts = splitting.sweep_parts
    splitting.sweep_parts = lambda *arguments: sweep_parts(*arguments[:-1], 1)
    with watching_memory() as sizes:
        main(["tb", "build", *sys.argv[1:]], standalone_mode=False)
    print(f"{time.process_time():.0f} s of processor time, {max(sizes) / 1e9:.2f} GB of memory")
    if seconds:
        steps = [sum(sum(each[step]) for each in seconds.values()) for step in (PREPARE, SWEEP, PACK)]
        print(
            f"{len(seconds):,} knots: {{:.0f}} s to prepare, {{:.0f}} to sweep, {{:.0f}} to pack".format(
                *steps
            )
        )
        for cores in 1, 8:
            chain = longest_chain("--wdl-only" not in sys.argv, cores)
            print(f"a coordinator of {cores}: chain {chain:.1f} s, ratio {sum(steps) / chain:.1f}")
