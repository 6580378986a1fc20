"""One build from start to end: plan it, hand out its units, and store each batch that they finish."""

from collections.abc import Callable, Sequence
from pathlib import Path

from ...engine.runtime.workers import Workers
from ..format.records import SolvedSlice
from ..indexing.materials import Material
from ..indexing.slices import Slice
from .planning.batches import batches_of, effort
from .planning.budget import MemoryPlan, check_disk, disk_needed, size_text
from .stored import StoredTables


def add_tables(
    folder: Path,
    wanted: Sequence[Material],
    distances: bool,
    workers: Workers,
    memory: int | None,
    notify: Callable[[str], None] = lambda message: None,
    progress: Callable[[int, int], None] = lambda done, total: None,
) -> list[Material]:
    """Finish these materials and their swaps in a sound file, and return the tables that were lacking."""
    stored = StoredTables(folder, wanted, distances)
    if not (todo := stored.unfinished):
        return []
    batches = [batch for material in todo for batch in batches_of(material, stored.lacks)]
    plan, disk = MemoryPlan(batches, distances, memory, workers), disk_needed(batches, distances)
    check_disk(folder, disk)
    tables = [each for material in todo for each in material.both_sides()]
    positions, kept = (
        sum(each.positions for each in tables),
        {each: stored.positions(each) for each in tables},
    )
    work = sum(effort(each) * each.positions for each in tables)
    done = sum(effort(each) * count for each, count in kept.items())
    notify(
        f"building {positions - sum(kept.values()):,} positions in {folder}, with at most about "
        f"{size_text(disk)} of disk and {size_text(plan.peak)} of memory"
    )
    progress(done * positions // work, positions)
    from .schedule import Schedule  # its kernels are of no use to a build that has nothing to do

    def advance(solved: dict[Slice, SolvedSlice]) -> None:
        nonlocal done
        done += sum(
            effort(each.material) * sum(solved[each].stats[:3]) for each in solved if stored.lacks(each)
        )
        progress(done * positions // work, positions)

    for solved in Schedule(batches, workers, plan, distances, stored.table).run(advance):
        stored.add(solved)
    return tables
