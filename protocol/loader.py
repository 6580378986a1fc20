"""Making an engine to suit a set of options, and carrying on without what cannot be had."""

from __future__ import annotations

import gc
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from itertools import combinations
from pathlib import Path
from typing import TYPE_CHECKING

from ..engine.errors import CrownheadError, SettingError, VariantError
from ..engine.rules.variant import Variant, require_variant
from .options import Options, find_option

if TYPE_CHECKING:
    from ..engine.book import Book
    from ..engine.engine import Engine
    from ..tablebase import Tablebase
    from ..tablebase.background import Background

Notify = Callable[[str], None]

# The options that can ask for more than the machine has, with their names
_MAY_FAIL = {option.field: option.name for option in map(find_option, ("Hash", "Threads", "Network"))}
# Another program's database of up to this size is checked in about a second.
_QUICKLY_CHECKED_BYTES = 256 << 20


class EngineLoader:
    """Keeps one engine, and makes another only when an option that it was made with has changed."""

    def __init__(self, notify: Notify) -> None:
        self._notify = notify
        self._engine: Engine | None = None
        self._asked_for: tuple[object, ...] = ()
        self._made_with = Options()
        self._tables: dict[tuple[str, Variant], Tablebase | None] = {}
        self._books: dict[tuple[str, Variant], Book | None] = {}
        # The work that the tables need before they can be opened, and what to say if it fails
        self._preparation: Background | None = None
        self._unprepared = ""
        self._growth: Background | None = None
        self._growing_to = 0, Variant.ENGLISH
        self._has_new_tables = False

    def engine(self, options: Options) -> Engine:
        wanted = options.hash_mb, options.threads, _table_key(options), options.table_pieces, options.network
        if self._engine is None or wanted != self._asked_for:
            self._engine = None
            with _explaining_delay(self._notify):
                self._engine = self._make_engine(options)
            self._asked_for = wanted
        return self._engine

    def book(self, options: Options) -> Book | None:
        key, books = (options.book_file, options.variant), self._books  # which another thread may forget
        if not options.own_book:
            return None
        if key not in books:
            self._books = books = {key: self._open_book(*key)}
        return books[key]

    def forget_book(self) -> None:
        self._books = {}

    def require_room_for(self, hash_mb: int) -> None:
        """Refuse a hash size that could not be had even once the present table is freed."""
        from ..engine.runtime.memory import require_memory

        held_mb = 0 if self._engine is None else self._made_with.hash_mb
        require_memory(f"a hash table of {hash_mb} MB", hash_mb - held_mb << 20)

    def give_up_tables(self, options: Options, error: Exception) -> None:
        self._warn(f"{error}; playing without tables")
        self._tables, self._engine = {_table_key(options): None}, None

    def check_background(self) -> None:
        """Note the work on the tables that has ended, and say why if it failed."""
        if (preparation := self._preparation) and preparation.has_ended:
            self._preparation = None
            if fault := preparation.wait():
                self._warn(f"{self._unprepared} ({fault}); playing without tables")
            self._has_new_tables = not fault
        if (growth := self._growth) and growth.has_ended:
            self._growth = None
            if fault := growth.wait():
                self._warn(fault)
            self._has_new_tables = not fault

    def take_up_new_tables(self, options: Options) -> None:
        """Call this between games, since the engine has to be made again."""
        if self._has_new_tables:
            self._tables, self._engine, self._has_new_tables = {}, None, False
            self.engine(options)
            if tables := self._tables.get(_table_key(options)):
                self._notify(f"the tables now have up to {tables.pieces} pieces")

    def close(self) -> None:
        self.check_background()
        for work in filter(None, (self._preparation, self._growth)):
            work.stop()
        self._preparation = self._growth = None

    def _warn(self, message: str) -> None:
        self._notify(f"warning: {message}")

    def _open_book(self, path: str, variant: Variant) -> Book | None:
        from ..engine.book import open_book

        if not path and variant is not Variant.ENGLISH:  # none is shipped
            return None
        try:
            if book := open_book(path or None, warn=self._warn):
                require_variant(f"the book {path}", book.variant, variant)
        except VariantError as error:
            self._warn(f"{error}; playing without a book")
            return None
        return book

    def _make_engine(self, options: Options) -> Engine:
        tables = self._open_tables(options) if options.table_pieces else None
        self._grow(None if options.table_path else tables, options.table_pieces, options.variant)
        from ..engine.engine import Engine  # only now, so that the tables grow while it compiles

        fault = ""
        for attempt in _fallbacks(options, self._made_with):
            if fault or self._asked_for:
                gc.collect()  # frees the last hash table before the next is made
            try:
                engine = Engine(
                    hash_mb=attempt.hash_mb,
                    threads=attempt.threads,
                    variant=attempt.variant,
                    tables=tables,
                    table_pieces=attempt.table_pieces,
                    network=attempt.network or None,
                )
            except CrownheadError as error:
                fault = fault or str(error)
                continue
            if fault:
                self._warn(f"{fault}; keeping {_differences(attempt, options)}")
            self._made_with = attempt
            return engine
        raise SettingError(f"the engine cannot start: {fault}")

    def _open_tables(self, options: Options) -> Tablebase | None:
        key, tables = _table_key(options), self._tables  # which another thread may forget meanwhile
        if key not in tables:
            try:
                self._tables = tables = {key: self._open_or_convert(*key)}
            except (CrownheadError, OSError) as error:
                self.give_up_tables(options, error)
        return tables.get(key)

    def _open_or_convert(self, path: str, variant: Variant) -> Tablebase | None:
        """A GUI waits for as many tables as a first start builds, but not for more."""
        from ..tablebase import Tablebase
        from ..tablebase.defaults import DEFAULT_PIECES, open_first_tables
        from ..tablebase.folder import holds_egdb, named_folder
        from ..tablebase.migration import convert_in_background, pieces_to_convert

        if holds_egdb(folder := named_folder(path or None)):
            require_variant(f"the database in {folder}", Variant.ENGLISH, variant)
            return self._open_or_check(folder)
        if variant is Variant.ENGLISH and pieces_to_convert(folder) > DEFAULT_PIECES:
            self._prepare(convert_in_background(folder), "the old tables were not converted")
            self._warn(f"converting the old tables in {folder}; games that start meanwhile do without them")
            return None
        if path:
            return Tablebase(path, variant=variant, warn=self._warn)
        return open_first_tables(self._notify, self._warn, variant)

    def _open_or_check(self, folder: Path) -> Tablebase | None:
        """Another program's database, which may take minutes to check."""
        from ..tablebase import Egdb
        from ..tablebase.egdb.checking import database_bytes, is_checked, start_check
        from ..tablebase.egdb.driver import identify

        database = identify(folder)
        if not is_checked(folder) and database_bytes(folder) > _QUICKLY_CHECKED_BYTES:
            self._prepare(start_check(folder), f"{database} cannot be used")
            self._warn(f"checking the files of {database}; games that start meanwhile do without it")
            return None
        self._notify(f"opening {database}")
        return Egdb(folder, warn=self._warn)

    def _prepare(self, work: Background, if_it_fails: str) -> None:
        if self._preparation:
            self._preparation.stop()
        self._preparation, self._unprepared = work, if_it_fails

    def _grow(self, default_tables: Tablebase | None, most_pieces: int, variant: Variant) -> None:
        """Have the default tables grow as far as they would be used. Each size is tried once."""
        from ..tablebase.folder import holds_egdb
        from ..tablebase.growth import Growth, is_due, pieces_to_build

        if default_tables and holds_egdb(default_tables.folder):
            default_tables = None
        try:
            pieces = min(pieces_to_build(), most_pieces) if default_tables else 0
            if (pieces, variant) == self._growing_to:
                return
            if self._growth:
                self._growth.stop()
            self._growth, self._growing_to = None, (pieces, variant)
            if default_tables and is_due(default_tables.folder, default_tables.materials, pieces, variant):
                self._growth = Growth(default_tables.folder, pieces, variant)
                self._notify(f"building the {pieces}-piece tables in the background, for later games")
        except (CrownheadError, OSError) as error:
            self._warn(f"{error}; building no larger tables")


def _table_key(options: Options) -> tuple[str, Variant]:
    return options.table_path, options.variant


def _fallbacks(options: Options, last: Options) -> list[Options]:
    """What to try: as asked, then with as few as possible of the `last` values, and then of the defaults."""
    attempts = [
        replace(options, **{field: getattr(source, field) for field in fields})
        for source in (last, Options())
        for count in range(len(_MAY_FAIL) + 1)
        for fields in combinations(_MAY_FAIL, count)
    ]
    return list(dict.fromkeys(attempts))


def _differences(used: Options, asked: Options) -> str:
    return " and ".join(
        f"{name} at {getattr(used, field) or 'its default'}"
        for field, name in _MAY_FAIL.items()
        if getattr(used, field) != getattr(asked, field)
    )


@contextmanager
def _explaining_delay(notify: Notify) -> Iterator[None]:
    """Say once that the engine is compiling, if Numba does begin to."""
    from numba.core import event

    class Announcer(event.Listener):  # type: ignore[misc]
        has_spoken = False

        def on_start(self, _: object) -> None:
            if not self.has_spoken:
                self.has_spoken = True
                notify("compiling the engine: this happens once, and takes under a minute")

        def on_end(self, _: object) -> None:
            pass

    with event.install_listener("numba:compile", Announcer()):
        yield
