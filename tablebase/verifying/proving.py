"""Sharing out the proof of tables among threads, within a limit of memory."""

import random
from collections import defaultdict
from collections.abc import Callable, Mapping

from ...engine.rules.variant import Variant
from ...engine.runtime.workers import Workers, first_finished
from ..building.planning.batches import nearby_knots
from ..building.planning.budget import BASE_MEMORY, allowance
from ..building.workspace import Workspace
from ..format.blocks import patches_along
from ..format.table import Table
from ..format.threats import SIDE
from ..indexing.knots import Knot, knots_of
from ..indexing.materials import Material, one_of_each_pair, reachable
from ..probing.directory import Directory
from .cells import PAGE_BYTES, CellSource
from .successors import Finding, prove_knot, prove_sample

# Far more than any one position needs
LEAST_HELD_PAGES = 512
_CACHE_BYTES = 2_000_000_000
# Few enough for a unit to end within seconds of a Ctrl-C
_SAMPLED_AT_ONCE = 20_000

_Findings = list[tuple[Material, Finding]]


def prove_tables(
    tables: Mapping[Material, Table],
    variant: Variant,
    sample: int | None,
    workers: Workers,
    memory: int | None,
    progress: Callable[[int, int], None],
) -> dict[Material, list[Finding]]:
    """Prove `sample` positions of each table, or else all."""
    directory = Directory(list(tables.values()), variant)
    with_distances = {each for each in tables if all(tables[later].distances for later in reachable(each))}
    knots = [] if sample else [knot for each in one_of_each_pair(tables) for knot in knots_of(each)]
    own = max(map(_own_bytes, knots), default=0)
    least = min(LEAST_HELD_PAGES, directory.pages) * PAGE_BYTES
    room = allowance(memory, workers, BASE_MEMORY + own + least) - BASE_MEMORY
    # The moves of one row can reach all over another knot.
    held = min(least + 2 * max(map(_knot_bytes, knots), default=0), room - own)
    largest = own + held
    workspace = workers.keep(Workspace, room if memory else min(room, largest + _CACHE_BYTES))

    def whole_knot(knot: Knot) -> _Findings:
        with workspace.room_for(held + _own_bytes(knot)):
            source = CellSource(
                directory,
                workspace,
                knot.material in with_distances,
                held // PAGE_BYTES,
                knot.material.both_sides(),
            )
            return [(each.material, finding) for each, finding in prove_knot(knot, source).items()]

    def some_of(material: Material, count: int, seed: int) -> _Findings:
        with workspace.room_for(held):
            source = CellSource(directory, workspace, material in with_distances, held // PAGE_BYTES)
            return [(material, prove_sample(material, count, seed, source))]

    done, positions = 0, sum(sample or each.positions for each in tables)
    progress(done, positions)
    units = [workers.submit(whole_knot, knot) for knot in knots] + [
        workers.submit(some_of, each, min(left, _SAMPLED_AT_ONCE), random.getrandbits(63))
        for left in range(sample or 0, 0, -_SAMPLED_AT_ONCE)
        for each in tables
    ]
    findings = defaultdict(list)
    for unit in units:
        first_finished([unit])
        for material, finding in unit.result():
            findings[material].append(finding)
            done += sum(finding.stats[:3])
        progress(done, positions)
    return findings


def _own_bytes(knot: Knot) -> int:
    """Of the knots of its own material that the proof of a knot reads."""
    knots, own = {*knot.both_sides(), *nearby_knots(knot, distances=True)}, knot.material.both_sides()
    return sum(_knot_bytes(each) for each in knots if each.material in own)


def _knot_bytes(knot: Knot) -> int:
    return 2 * SIDE * SIDE * patches_along(knot.mover.size, SIDE) * patches_along(knot.other.size, SIDE)
