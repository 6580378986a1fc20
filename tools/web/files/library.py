"""The files of games that browsers have loaded. A copy of each is kept in a folder beside the database."""

import hashlib
import re
import shutil
from dataclasses import astuple, dataclass
from functools import lru_cache, partial
from http import HTTPStatus
from pathlib import Path
from tempfile import SpooledTemporaryFile

from starlette.concurrency import run_in_threadpool

from ....engine.pdn import Game, PdnError
from ...study import Collection
from ..errors import RefusalError
from ..jobs import Progress
from ..settings import MAX_LIBRARY_BYTES, MB
from ..storage.browsers import OWNED, Browser
from ..storage.database import Database
from ..tokens import new_id
from ..views import Json

OPEN_COLLECTIONS = 4


@dataclass(frozen=True)
class File:
    id: str
    owner: str
    name: str
    digest: str
    size: int
    encoding: str | None

    def view(self) -> Json:
        return {"id": self.id, "name": self.name}


class Library:
    def __init__(self, database: Database) -> None:
        self._transaction, self._path = database.transaction, partial(copy_path, database)
        self._open = lru_cache(OPEN_COLLECTIONS)(_collection)

    def files(self, browser: Browser) -> list[File]:
        with self._transaction("the files could not be listed") as sql:
            rows = sql.execute(f"SELECT * FROM files WHERE {OWNED} ORDER BY rowid DESC", [browser.owners])
            return [File(*row) for row in rows]

    def file(self, browser: Browser, file_id: str) -> File:
        for file in self.files(browser):
            if file.id == file_id:
                return file
        raise RefusalError("this browser has no such file", HTTPStatus.NOT_FOUND)

    def check_room(self, size: int) -> None:
        with self._transaction("the files could not be listed") as sql:
            used = sql.execute("SELECT total(size) FROM files").fetchone()[0]
        if used + size > MAX_LIBRARY_BYTES:
            message = f"the server keeps at most {MAX_LIBRARY_BYTES // MB:,} MB of files: remove one first"
            raise RefusalError(message, HTTPStatus.INSUFFICIENT_STORAGE)

    def take_in(
        self,
        owner: str,
        name: str,
        encoding: str | None,
        upload: SpooledTemporaryFile[bytes],
        progress: Progress,
    ) -> File:
        """Copy an upload and index it. This is the slow part, for a thread, and `add` must follow."""
        file_id = new_id()
        path = self._path(file_id)
        try:
            with upload:
                upload.seek(0)
                digest = hashlib.file_digest(upload, "sha256").hexdigest()
                upload.seek(0)
                path.parent.mkdir(parents=True)
                with path.open("wb") as copy:
                    shutil.copyfileobj(upload, copy)
            collection = _collection(path, encoding, progress)
            if not any(game.plies or not game.error for game in collection.find()):
                raise unreadable(collection.errors[0][1] if collection.errors else None)
        except BaseException:
            shutil.rmtree(path.parent, ignore_errors=True)
            raise
        return File(file_id, owner, name, digest, path.stat().st_size, encoding)

    def add(self, browser: Browser, file: File) -> File:
        """List a file, unless the browser has loaded the same bytes before."""
        for earlier in self.files(browser):
            if (earlier.digest, earlier.encoding) == (file.digest, file.encoding) and self._path(
                earlier.id
            ).exists():
                self.remove(file)
                return earlier
        with self._transaction("the file could not be saved") as sql:
            sql.execute("INSERT INTO files VALUES (?, ?, ?, ?, ?, ?)", astuple(file))
        return file

    def remove(self, file: File) -> None:
        with self._transaction("the file could not be removed") as sql:
            sql.execute("DELETE FROM files WHERE id = ?", [file.id])
        self._open.cache_clear()
        shutil.rmtree(self._path(file.id).parent, ignore_errors=True)

    async def collection(self, file: File) -> Collection:
        if not (path := self._path(file.id)).exists():
            raise RefusalError(f"the server's copy of {file.name} is gone: load it again", HTTPStatus.GONE)
        return await run_in_threadpool(self._open, path, file.encoding)

    async def game(self, file: File, number: int) -> Game:
        return await run_in_threadpool((await self.collection(file)).game, number)


def copy_path(database: Database, file_id: str) -> Path:
    return database.path.with_name(f"{database.path.name}-files") / file_id / "games.pdn"


def _collection(path: Path, encoding: str | None, progress: Progress | None = None) -> Collection:
    """Its index lies beside the copy, and is removed with it."""
    return Collection(path, faulty=True, encoding=encoding, cache=path.parent, progress=progress)


def unreadable(fault: PdnError | None) -> RefusalError:
    """Why a text has no game to show, and what to do about it."""
    if fault and fault.needs_encoding:
        return RefusalError(
            f"{fault_words(fault)}. Choose its encoding, and load it again", HTTPStatus.BAD_REQUEST
        )
    cause = f" (line {fault.line}: {fault.message})" if fault else ""
    advice = "Load a PDN file, or paste moves such as 1. 11-15 23-19"
    message = f"that text has no game that can be read{cause}. {advice}"
    return RefusalError(message, HTTPStatus.BAD_REQUEST)


def fault_words(fault: PdnError) -> str:
    """Without the advice on a flag, which a page does not have."""
    return re.sub(r"(, or |[:;])(?![^:;]*, or )[^:;]*--encoding.*", "", fault.message)
