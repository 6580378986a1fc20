"""Building tables."""

import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass

from ..engine.arguments import require, require_callback, whole_number
from ..engine.errors import SettingError
from ..engine.rules.variant import Variant
from ..engine.runtime.workers import open_workers
from .building.coordinator import Plan, add_tables
from .building.stored import StoredTables
from .folder import Folder, folder_path, variant_folder
from .indexing.materials import MAX_TABLE_PIECES, Material, materials_up_to, needed_for
from .migration import NEW_FOLDER, convert_in_place
from .store.snapshot import FORMAT_VERSION, Snapshot
from .store.writer import prepare, sole_writer


@dataclass(frozen=True, slots=True)
class BuildReport:
    """What one call built. Tables that were there already are not counted."""

    tables: int
    positions: int
    seconds: float


@dataclass(frozen=True, slots=True)
class BuildEstimate:
    """What a build has still to do. The disk includes checkpoints, and the memory is that of each process."""

    tables: int = 0
    positions: int = 0
    disk_bytes: int = 0
    memory_bytes: int = 0
    least_memory_bytes: int = 0
    seconds: float = 0.0


def build_tables(
    folder: Folder | None = None,
    *,
    pieces: int | None = None,
    per_side: int | None = None,
    materials: Iterable[Material | str] = (),
    wdl_only: bool = False,
    variant: Variant | str = Variant.ENGLISH,
    threads: int | None = None,
    scheduler: str | None = None,
    memory: int | None = None,
    wait: bool = True,
    notify: Callable[[str], None] = lambda message: None,
    progress: Callable[[int, int], None] = lambda done, total: None,
) -> BuildReport:
    """Build every table of up to `pieces` pieces, and those of `materials` with all that they depend on.

    `per_side` leaves out of the former those with more pieces than that on one side. Sound tables are kept
    and damaged ones replaced. `scheduler` is the address of a Dask scheduler, and `memory` a limit in bytes
    for each process. If another build has the folder, this waits, or with `wait=False` raises. `progress` is
    given a count that rises evenly with the work, and the number of positions, at which that count ends.
    """
    started, variant = time.perf_counter(), Variant(variant)
    path = variant_folder(folder_path(folder), variant)
    wanted = _wanted(pieces, per_side, materials)
    memory = None if memory is None else whole_number("memory", memory)
    require_callback("notify", notify)
    require_callback("progress", progress)
    with open_workers(threads, scheduler) as workers:
        Snapshot(path, variant)  # another's database is refused before anything is written beside it
        with sole_writer(path, wait, notify):
            if variant is Variant.ENGLISH:
                convert_in_place(path, notify, threads, scheduler, memory)
            prepare(path, variant, notify)
            built = add_tables(path, variant, wanted, not wdl_only, workers, memory, notify, progress)
    return BuildReport(len(built), sum(each.positions for each in built), time.perf_counter() - started)


def estimate_build(
    folder: Folder | None = None,
    *,
    pieces: int | None = None,
    per_side: int | None = None,
    materials: Iterable[Material | str] = (),
    wdl_only: bool = False,
    variant: Variant | str = Variant.ENGLISH,
    threads: int | None = None,
    scheduler: str | None = None,
    memory: int | None = None,
) -> BuildEstimate:
    """What `build_tables` would take with these arguments, even if it cannot fit. This writes nothing."""
    variant = Variant(variant)
    path, wanted = variant_folder(folder_path(folder), variant), _wanted(pieces, per_side, materials)
    memory = None if memory is None else whole_number("memory", memory)
    if Snapshot(path, variant).version < FORMAT_VERSION:
        path /= NEW_FOLDER  # old tables are solved again
    with open_workers(threads, scheduler) as workers:
        if not (stored := StoredTables(path, variant, wanted, not wdl_only)).unfinished:
            return BuildEstimate()
        plan = Plan(stored, not wdl_only, workers, memory)
    disk = plan.disk + plan.checkpoints
    return BuildEstimate(
        len(plan.tables), plan.positions, disk, plan.memory.peak, plan.memory.least, round(plan.seconds, 1)
    )


def _wanted(pieces: int | None, per_side: int | None, materials: Iterable[Material | str]) -> list[Material]:
    require("materials", materials, Iterable, "a list of materials")
    named = [materials] if isinstance(materials, str | Material) else materials
    chosen = [Material.parse(str(material)) for material in named]
    if pieces is None and not chosen:
        raise SettingError("say which tables to build: a number of pieces, or materials")
    pieces = None if pieces is None else whole_number("pieces", pieces)
    for count in [material.pieces for material in chosen] + ([] if pieces is None else [pieces]):
        if not 2 <= count <= MAX_TABLE_PIECES:
            raise SettingError(f"tables can have from 2 to {MAX_TABLE_PIECES} pieces, not {count}")
    if per_side is not None and (per_side := whole_number("per_side", per_side)) < 1:
        raise SettingError(f"the pieces on a side must be at least 1, not {per_side}")
    return needed_for([*materials_up_to(pieces or 0, per_side), *chosen])
