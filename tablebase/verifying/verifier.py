"""Checking tables: their bytes against their checksums, and their values against the rules."""

from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING

from ...engine.arguments import require_callback, whole_number
from ...engine.errors import SettingError
from ...engine.notation.fen import format_fen
from ...engine.rules.variant import Variant
from ...engine.runtime.workers import open_workers
from ..errors import DamagedTableError
from ..folder import Folder, folder_path, variant_folder
from ..format.stats import total
from ..format.table import Table
from ..indexing.materials import reachable
from ..migration import open_snapshot
from ..store.checksums import check_records

if TYPE_CHECKING:
    from .successors import Finding


def verify_tables(
    folder: Folder | None = None,
    *,
    deep: bool = False,
    sample: int | None = None,
    variant: Variant | str = Variant.ENGLISH,
    threads: int | None = None,
    memory: int | None = None,
    notify: Callable[[str], None] = lambda message: None,
    progress: Callable[[int, int], None] = lambda done, total: None,
) -> list[str]:
    """A line for each fault; none if every checksum holds and the values that were asked for are proved.

    `deep` proves every value, and `sample` so many from each table, chosen at random.
    """
    if sample is not None and (sample := whole_number("sample", sample)) < 1:
        raise SettingError(f"a sample must have at least 1 position, not {sample}")
    memory = None if memory is None else whole_number("memory", memory)
    require_callback("progress", progress)
    require_callback("notify", notify)
    variant = Variant(variant)
    try:
        snapshot = open_snapshot(
            variant_folder(folder_path(folder), variant), variant, notify, threads=threads
        )
    except DamagedTableError as error:
        return [str(error)]
    if not snapshot.exists:
        return [f"there are no tables in {snapshot.folder}"]
    _, damaged, faults = check_records(snapshot)
    whole = (snapshot.whole_table(each) for each in snapshot.materials if each not in damaged)
    tables = {table.material: table for table in whole if table}
    if not faults:
        lost = frozenset().union(*map(reachable, tables)) - tables.keys()
        faults = [f"the table {material} is missing, and others depend on it" for material in sorted(lost)]
    provable = {each: table for each, table in tables.items() if reachable(each) <= tables.keys()}
    if provable and (deep or sample):
        from .proving import prove_tables  # only a proof waits for it to compile

        with open_workers(threads) as workers:
            try:
                findings = prove_tables(
                    provable, variant, None if deep else sample, workers, memory, progress
                )
            except DamagedTableError as error:
                return [*faults, str(error)]
        for material in sorted(findings):
            faults += _faults(tables[material], findings[material], deep)
    return faults


def _faults(table: Table, findings: list["Finding"], counted_all: bool) -> Iterator[str]:
    material, counted = table.material, total([finding.stats for finding in findings])
    if failing := [finding for finding in findings if finding.failed]:
        count, fen = sum(finding.failed for finding in failing), format_fen(failing[0].first_failure)
        yield f"the table {material} has wrong values: {count:,} fail their proof, the first at {fen}"
    elif not counted_all:
        return
    elif table.stats.longest_win and not counted.longest_win:
        yield f"the distances of {material} cannot be proved until the tables that it leads to have theirs"
    elif counted[:4] != table.stats[:4] or sum(counted[:3]) != material.positions:
        yield f"the table {material} has counts or a longest win that its values do not bear out"
