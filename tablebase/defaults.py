"""The tables of an engine that has been given none."""

from collections.abc import Callable

from .folder import default_folder
from .materials import materials_up_to
from .reader import Tablebase
from .snapshot import Snapshot

DEFAULT_PIECES = 4


def open_default_tables(notify: Callable[[str], None] = lambda message: None) -> Tablebase:
    """Open the default folder, first building the tables of up to four pieces if any are missing.

    Processes that start together take turns, so one builds and the rest find it done.
    """
    folder = default_folder()
    snapshot = Snapshot(folder)
    if not snapshot.faults and not set(materials_up_to(DEFAULT_PIECES)) <= set(snapshot.materials):
        from .builder import build_tables

        build_tables(folder, pieces=DEFAULT_PIECES, notify=notify)
    return Tablebase(folder)
