"""Sharing out the proof of tables among threads, within a limit of memory."""

import random
from collections import defaultdict
from collections.abc import Callable, Mapping

from ...engine.runtime.workers import Workers, first_finished
from ..building.planning.batches import nearby_slices
from ..building.planning.budget import BASE_MEMORY, allowance
from ..building.workspace import Workspace
from ..format.cell_values import BLOCK_CELLS
from ..format.table import Table
from ..indexing.materials import Material, one_of_each_pair, reachable
from ..indexing.slices import Slice, slice_pairs
from ..probing.directory import Directory
from .cells import CellSource
from .successors import Finding, prove_pair, prove_sample

# Far more than any one position needs
LEAST_HELD_BLOCKS = 512
_BLOCK_BYTES = 2 * BLOCK_CELLS
_CACHE_BYTES = 2_000_000_000
# Few enough for a unit to end within seconds of a Ctrl-C
_SAMPLED_AT_ONCE = 20_000

_Findings = list[tuple[Material, Finding]]


def prove_tables(
    tables: Mapping[Material, Table],
    sample: int | None,
    workers: Workers,
    memory: int | None,
    progress: Callable[[int, int], None],
) -> dict[Material, list[Finding]]:
    """Prove `sample` positions of each table, or else all."""
    directory = Directory(list(tables.values()))
    with_distances = {each for each in tables if all(tables[later].distances for later in reachable(each))}
    pairs = [] if sample else [pair for each in one_of_each_pair(tables) for pair in slice_pairs(each)]
    own = max(map(_own_bytes, pairs), default=0)
    least = min(LEAST_HELD_BLOCKS, directory.blocks) * _BLOCK_BYTES
    room = allowance(memory, workers, BASE_MEMORY + own + least) - BASE_MEMORY
    # The moves of one row can reach all over another slice.
    held = min(least + 2 * max((2 * pair.cells for pair in pairs), default=0), room - own)
    largest = own + held
    workspace = workers.keep(Workspace, room if memory else min(room, largest + _CACHE_BYTES))

    def whole_pair(pair: Slice) -> _Findings:
        with workspace.room_for(held + _own_bytes(pair)):
            source = CellSource(
                directory,
                workspace,
                pair.material in with_distances,
                held // _BLOCK_BYTES,
                pair.material.both_sides(),
            )
            return [(each.material, finding) for each, finding in prove_pair(pair, source).items()]

    def some_of(material: Material, count: int, seed: int) -> _Findings:
        with workspace.room_for(held):
            source = CellSource(directory, workspace, material in with_distances, held // _BLOCK_BYTES)
            return [(material, prove_sample(material, count, seed, source))]

    done, positions = 0, sum(sample or each.positions for each in tables)
    progress(done, positions)
    units = [workers.submit(whole_pair, pair) for pair in pairs] + [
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


def _own_bytes(pair: Slice) -> int:
    """Of the slices of its own material that the proof of a pair reads."""
    slices, own = {*pair.both_sides(), *nearby_slices(pair, distances=True)}, pair.material.both_sides()
    return sum(2 * each.cells for each in slices if each.material in own)
