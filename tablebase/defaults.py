"""The tables of an engine that has been given none."""

from collections.abc import Callable

from .errors import DamagedTableError
from .folder import default_folder, take_turn
from .indexing.materials import materials_up_to
from .migration import open_snapshot
from .reader import Tablebase, issue_warning

DEFAULT_PIECES = 4


def open_default_tables(
    notify: Callable[[str], None] = lambda message: None, *, warn: Callable[[str], None] = issue_warning
) -> Tablebase:
    """Open the default folder, first building the tables of up to four pieces if any are missing.

    Of processes that start together, one builds. The rest wait for just these tables.
    """
    folder = default_folder()

    def any_is_missing() -> bool:
        try:
            snapshot = open_snapshot(folder, notify, probing=True)
            return not snapshot.faults and not all(map(snapshot.has_table, materials_up_to(DEFAULT_PIECES)))
        except DamagedTableError:
            return False  # opening the tables reports it

    def build() -> None:
        from .builder import build_tables

        build_tables(folder, pieces=DEFAULT_PIECES, wait=False, notify=notify)

    take_turn(folder, any_is_missing, build, notify)
    return Tablebase(folder, warn=warn)
