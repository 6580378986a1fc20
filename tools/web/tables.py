"""The tables of each variant. Giveaway's are opened, or built, only once somebody plays it."""

import threading
from collections.abc import Callable

from ...engine import CrownheadError, Variant
from ...tablebase import Tablebase, open_default_tables, open_tables
from ...tablebase.defaults import open_first_tables
from ...tablebase.growth import Growth, is_due, pieces_to_build


class TableSets:
    """The `given` tables and the other variant's in their folder, or else the default ones."""

    def __init__(self, given: Tablebase | None, notify: Callable[[str], None]) -> None:
        self._given, self._notify, self._opening = given, notify, threading.Lock()
        self._sets: dict[Variant, Tablebase | None] = {} if given is None else {given.variant: given}

    def of(self, variant: Variant) -> Tablebase | None:
        """The first call for a variant may take some seconds."""
        if variant not in self._sets:
            with self._opening:
                if variant not in self._sets:
                    self._sets[variant] = self._open(variant)
        return self._sets[variant]

    def _open(self, variant: Variant) -> Tablebase | None:
        notify = self._notify
        try:
            if self._given is not None:
                return open_tables(self._given.folder, warn=notify, variant=variant)
            if variant is Variant.ENGLISH:
                return open_default_tables(notify, warn=notify)
            # A player is waiting, so the larger tables are built for later starts.
            tables = open_first_tables(notify, notify, variant)
            if is_due(tables.folder, tables.materials, pieces := pieces_to_build(), variant):
                Growth(tables.folder, pieces, variant)
            return tables
        except (CrownheadError, OSError) as error:
            notify(f"warning: {error}; serving without tables for {variant.full_name}")
            return None
