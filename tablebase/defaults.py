"""The tables of an engine that has been given none."""

from collections.abc import Callable
from contextlib import suppress

from ..engine.errors import CrownheadError
from ..engine.rules.variant import Variant
from ..engine.runtime.workers import usable_cores
from .errors import DamagedTableError
from .folder import default_folder, holds_egdb, take_turn, variant_folder
from .growth import Growth, has_begun, is_due, pieces_to_build
from .indexing.materials import materials_up_to
from .migration import open_snapshot
from .opening import open_tables
from .reader import Tablebase, issue_warning

# The tables that every default folder has, whatever else could be built
DEFAULT_PIECES = 4


def open_default_tables(
    notify: Callable[[str], None] = lambda message: None,
    *,
    variant: Variant | str = Variant.ENGLISH,
    warn: Callable[[str], None] = issue_warning,
) -> Tablebase:
    """Open the default folder, first building what it lacks: five pieces, and the results of six.

    If more than four cannot be built, `warn` is told why, and the tables that are there are returned. Each
    variant's are built only when they are first opened.
    """
    if holds_egdb(default_folder()):
        return open_tables(variant=variant, warn=warn)
    pieces, variant = pieces_to_build(), Variant(variant)
    tables = open_first_tables(notify, warn, variant)
    if not is_due(tables.folder, tables.materials, pieces, variant):
        return tables
    building = f"building the {pieces}-piece tables in {variant_folder(tables.folder, variant)}"
    if usable_cores() == 1 and not has_begun(tables.folder, variant):  # waiting would double the start
        notify(f"{building} in the background, for later starts")
        Growth(tables.folder, pieces, variant)
        return tables
    tables.close()  # Windows cannot repair a file that is mapped
    notify(f"{building}, which happens once")
    growth = Growth(tables.folder, pieces, variant, urgent=True)
    _compile_engine()
    if fault := growth.wait():
        warn(fault)
    return Tablebase(tables.folder, variant=variant, warn=warn)


def _compile_engine() -> None:
    """Most programs want it next. It takes about as long as the build, and can use only one core."""
    from ..engine.engine import Engine

    with suppress(CrownheadError):
        Engine(hash_mb=1)


def open_first_tables(
    notify: Callable[[str], None], warn: Callable[[str], None], variant: Variant = Variant.ENGLISH
) -> Tablebase:
    """Open the default folder as soon as it has the tables of up to four pieces.

    Of processes that start together, one builds. The rest wait for just these tables.
    """
    folder = default_folder()
    home = variant_folder(folder, variant)

    def any_is_missing() -> bool:
        try:
            snapshot = open_snapshot(home, variant, notify, probing=True)
            return not snapshot.faults and not all(map(snapshot.has_table, materials_up_to(DEFAULT_PIECES)))
        except DamagedTableError:
            return False  # opening the tables reports it

    def build() -> None:
        from .builder import build_tables

        build_tables(folder, pieces=DEFAULT_PIECES, variant=variant, wait=False, notify=notify)

    take_turn(home, any_is_missing, build, notify)
    return Tablebase(folder, variant=variant, warn=warn)
