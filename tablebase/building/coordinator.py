"""One build from start to end: plan it, hand out its units, and store each batch that they finish."""

from collections.abc import Callable, Sequence
from contextlib import nullcontext
from pathlib import Path

from ...engine.rules.variant import Variant
from ...engine.runtime.workers import Workers, open_workers, usable_cores
from ..format.records import SolvedSlice
from ..indexing.materials import Material
from ..indexing.slices import Slice
from .planning.budget import MemoryPlan, check_disk, checkpoint_bytes, size_text, tables_bytes
from .planning.effort import build_seconds, effort
from .shelf import checkpoints_size, forget_materials
from .stored import StoredTables


class Plan:
    """What a build that has something to do will take. Making a plan writes nothing."""

    def __init__(self, stored: StoredTables, distances: bool, workers: Workers, memory: int | None) -> None:
        todo = stored.unfinished
        self.tables = [each for material in todo for each in material.both_sides()]
        self.lacking = {each: each.positions - stored.positions(each) for each in self.tables}
        self.positions = sum(self.lacking.values())
        self.memory = MemoryPlan(todo, distances, stored.variant, memory, workers)
        self.disk = sum(
            tables_bytes(material, distances, stored.variant)
            * sum(self.lacking[each] for each in material.both_sides())
            // sum(each.positions for each in material.both_sides())
            for material in todo
        )
        self.checkpoints = checkpoint_bytes(todo, distances)
        cores = workers.count if workers.memory is not None else min(workers.count, usable_cores())
        self.efforts = {each: effort(each, distances, self.memory.for_crowned > 0) for each in self.tables}
        self.work = sum(self.efforts[each] * count for each, count in self.lacking.items())
        self.seconds = build_seconds(self.work, cores)


def add_tables(
    folder: Path,
    variant: Variant,
    wanted: Sequence[Material],
    distances: bool,
    workers: Workers,
    memory: int | None,
    notify: Callable[[str], None] = lambda message: None,
    progress: Callable[[int, int], None] = lambda done, total: None,
) -> list[Material]:
    """Finish these materials and their swaps in a sound file, and return the tables that were lacking."""
    stored = StoredTables(folder, variant, wanted, distances)
    if not stored.unfinished:
        forget_materials(folder, wanted, distances)
        return []
    plan = Plan(stored, distances, workers, memory)
    plan.memory.check()
    check_disk(folder, plan.disk + max(plan.checkpoints - checkpoints_size(folder), 0))
    positions = sum(each.positions for each in plan.tables)
    work = sum(plan.efforts[each] * each.positions for each in plan.tables)
    done = work - plan.work
    notify(
        f"building {plan.positions:,} positions in {folder}, with at most about "
        f"{size_text(plan.disk + plan.checkpoints)} of disk and {size_text(plan.memory.peak)} of memory"
    )
    progress(done * positions // work, positions)
    from .schedule import Schedule  # its kernels are of no use to a build that has nothing to do

    def advance(solved: dict[Slice, SolvedSlice]) -> None:
        nonlocal done
        done += sum(
            plan.efforts[each.material] * sum(solved[each].stats[:3]) for each in solved if stored.lacks(each)
        )
        progress(done * positions // work, positions)

    with nullcontext(workers) if workers.memory is None else open_workers() as own_threads:
        todo = stored.unfinished
        schedule = Schedule(
            folder, variant, todo, distances, stored.lacks, stored.table, workers, own_threads, plan.memory
        )
        for solved in schedule.run(advance):
            stored.add(solved)
    forget_materials(folder, wanted, distances)
    return plan.tables
