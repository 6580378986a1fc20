"""The SQLite file that holds the games, the studies and the list of loaded files."""

import sqlite3
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from http import HTTPStatus
from pathlib import Path

from ....engine import CrownheadError
from ..errors import RefusalError
from ..settings import MAX_DATABASE_BYTES, MB

APPLICATION_ID = int.from_bytes(b"Crwn")
FORMAT_VERSION = 3
LOCK_WAIT_SECONDS = 2  # for a server that is still shutting down

_SCHEMA = f"""
    CREATE TABLE IF NOT EXISTS games (
        id TEXT PRIMARY KEY, finished INTEGER NOT NULL, changed REAL NOT NULL, record TEXT NOT NULL
    );
    CREATE INDEX IF NOT EXISTS open_games ON games (finished, changed);
    CREATE TABLE studies (
        id TEXT PRIMARY KEY, owner TEXT NOT NULL, changed REAL NOT NULL, version INTEGER NOT NULL,
        edited INTEGER NOT NULL, game TEXT NOT NULL, digest TEXT NOT NULL, summary TEXT NOT NULL,
        review TEXT, tree TEXT NOT NULL, original TEXT NOT NULL
    );
    CREATE INDEX studies_of_owners ON studies (owner, game);
    CREATE TABLE changes (study TEXT NOT NULL, id TEXT NOT NULL, summary TEXT NOT NULL, patch TEXT NOT NULL);
    CREATE INDEX changes_of_studies ON changes (study);
    CREATE TABLE deleted_studies (id TEXT PRIMARY KEY) WITHOUT ROWID;
    CREATE TABLE files (
        id TEXT PRIMARY KEY, owner TEXT NOT NULL, name TEXT NOT NULL, digest TEXT NOT NULL,
        size INTEGER NOT NULL, encoding TEXT
    );
    CREATE TABLE adoptions (browser TEXT, owner TEXT, PRIMARY KEY (browser, owner)) WITHOUT ROWID;
    CREATE TABLE receipts (
        target TEXT, edit TEXT, status INTEGER NOT NULL, cause TEXT, PRIMARY KEY (target, edit)
    ) WITHOUT ROWID;
    PRAGMA application_id = {APPLICATION_ID}
"""


def create_tables(sql: sqlite3.Connection) -> None:
    for statement in _SCHEMA.split(";"):  # executescript would commit
        sql.execute(statement)


class Database:
    """Holds the file, locked against a second server, until closed. Only the event loop may use it.

    `upgrade` brings a file of an older version to today's.
    """

    def __init__(self, path: Path, upgrade: Callable[["Database", int], None]) -> None:
        self.path = path
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            self._connection = sqlite3.connect(path, timeout=LOCK_WAIT_SECONDS, isolation_level=None)
            try:
                self._prepare(upgrade)
            except BaseException:
                self.close()
                raise
        except sqlite3.Error as error:
            if error.sqlite_errorcode == sqlite3.SQLITE_BUSY:
                raise CrownheadError(
                    f"another server is using {path}: stop it, or give this one its own --games"
                ) from None
            raise CrownheadError(f"cannot keep games in {path}: {error}") from None

    @contextmanager
    def transaction(self, failure: str) -> Iterator[sqlite3.Connection]:
        """All of its changes are made or none, and one that is begun inside another is part of it.

        A fault of the disk or of a record is refused as `failure`.
        """
        try:
            if self._connection.in_transaction:
                yield self._connection
            else:
                with self._connection:
                    self._connection.execute("BEGIN")
                    yield self._connection
        except CrownheadError:  # such as an illegal move, which is a ValueError too
            raise
        except (sqlite3.Error, KeyError, TypeError, ValueError) as error:
            raise RefusalError(f"{failure}: {error}", HTTPStatus.INTERNAL_SERVER_ERROR) from error

    def check_room(self) -> None:
        pages = self._number("PRAGMA page_count") - self._number("PRAGMA freelist_count")
        if pages * self._number("PRAGMA page_size") > MAX_DATABASE_BYTES:
            message = f"the server has used its {MAX_DATABASE_BYTES // MB:,} MB: delete some studies"
            raise RefusalError(message, HTTPStatus.INSUFFICIENT_STORAGE)

    def close(self) -> None:
        self._connection.close()

    def _prepare(self, upgrade: Callable[["Database", int], None]) -> None:
        run = self._connection.executescript
        run("PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE; COMMIT;")
        is_new = not self._number("SELECT count(*) FROM sqlite_master")
        if not is_new and self._number("PRAGMA application_id") != APPLICATION_ID:
            raise CrownheadError(f"{self.path} is another program's database")
        version = 0 if is_new else self._number("PRAGMA user_version")
        if version > FORMAT_VERSION:
            raise CrownheadError(f"{self.path} was written by a newer Crownhead: upgrade to open it")
        with self.transaction(f"cannot keep games in {self.path}") as sql:
            if is_new:
                create_tables(sql)
            elif version < FORMAT_VERSION:
                upgrade(self, version)
            if version < FORMAT_VERSION:
                sql.execute(f"PRAGMA user_version = {FORMAT_VERSION}")
        # A commit then outlives the process at once, and yet does not make every game wait for the disk.
        run("PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL;")

    def _number(self, query: str) -> int:
        return int(self._connection.execute(query).fetchone()[0])
