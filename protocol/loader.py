"""Making an engine to suit a set of options, and carrying on without what cannot be had."""

from __future__ import annotations

import gc
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from itertools import combinations
from typing import TYPE_CHECKING

from ..engine.errors import CrownheadError, SettingError
from .options import Options, find_option

if TYPE_CHECKING:
    from subprocess import Popen

    from ..engine.book import Book
    from ..engine.endgame.tables import EndgameTables
    from ..engine.engine import Engine

Notify = Callable[[str], None]

# The options that can ask for more than the machine has, with their names
_MAY_FAIL = {option.field: option.name for option in map(find_option, ("Hash", "Threads", "Network"))}


class EngineLoader:
    """Keeps one engine, and makes another only when an option that it was made with has changed."""

    def __init__(self, notify: Notify) -> None:
        self._notify = notify
        self._engine: Engine | None = None
        self._asked_for: tuple[object, ...] = ()
        self._made_with = Options()
        self._tables: dict[str, EndgameTables | None] = {}
        self._books: dict[str, Book | None] = {}
        self._conversion: Popen[str] | None = None

    def engine(self, options: Options) -> Engine:
        wanted = (options.hash_mb, options.threads, options.table_path, options.table_pieces, options.network)
        if self._engine is None or wanted != self._asked_for:
            self._engine = None
            with _explaining_delay(self._notify):
                self._engine = self._make_engine(options)
            self._asked_for = wanted
        return self._engine

    def book(self, options: Options) -> Book | None:
        from ..engine.book import open_book

        path, books = options.book_file, self._books  # which another thread may forget meanwhile
        if not options.own_book:
            return None
        if path not in books:
            self._books = books = {path: open_book(path or None, warn=self._warn)}
        return books[path]

    def forget_book(self) -> None:
        self._books = {}

    def require_room_for(self, hash_mb: int) -> None:
        """Refuse a hash size that could not be had even once the present table is freed."""
        from ..engine.runtime.memory import require_memory

        held_mb = 0 if self._engine is None else self._made_with.hash_mb
        require_memory(f"a hash table of {hash_mb} MB", hash_mb - held_mb << 20)

    def give_up_tables(self, options: Options, error: Exception) -> None:
        self._warn(f"{error}; playing without tables")
        self._tables, self._engine = {options.table_path: None}, None

    def take_up_converted_tables(self) -> None:
        """Call this between games, since the engine has to be made again."""
        if (conversion := self._conversion) and conversion.poll() is not None:
            self._conversion = None
            *_, fault = "the conversion was stopped", *conversion.communicate()[1].splitlines()
            if conversion.returncode:
                self._warn(f"{fault}; playing without tables")
            else:
                self._tables, self._engine = {}, None

    def _warn(self, message: str) -> None:
        self._notify(f"warning: {message}")

    def _make_engine(self, options: Options) -> Engine:
        from ..engine.engine import Engine

        tables = self._open_tables(options) if options.table_pieces else None
        fault = ""
        for attempt in _fallbacks(options, self._made_with):
            if fault or self._asked_for:
                gc.collect()  # frees the last hash table before the next is made
            try:
                engine = Engine(
                    hash_mb=attempt.hash_mb,
                    threads=attempt.threads,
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

    def _open_tables(self, options: Options) -> EndgameTables | None:
        path, tables = options.table_path, self._tables  # which another thread may forget meanwhile
        if path not in tables:
            try:
                self._tables = tables = {path: self._open_or_convert(path)}
            except (CrownheadError, OSError) as error:
                self.give_up_tables(options, error)
        return tables.get(path)

    def _open_or_convert(self, path: str) -> EndgameTables | None:
        """A GUI waits for as many tables as a first start builds, but not for more."""
        from ..tablebase import Tablebase, open_default_tables
        from ..tablebase.defaults import DEFAULT_PIECES
        from ..tablebase.folder import folder_path
        from ..tablebase.migration import convert_in_background, pieces_to_convert

        if pieces_to_convert(folder := folder_path(path or None)) > DEFAULT_PIECES:
            self._conversion = convert_in_background(folder)
            self._warn(f"converting the old tables in {folder}; games that start meanwhile do without them")
            return None
        return (
            Tablebase(path, warn=self._warn) if path else open_default_tables(self._notify, warn=self._warn)
        )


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
