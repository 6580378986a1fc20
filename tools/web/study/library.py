"""The files of games that browsers have loaded. A copy of each is kept in a folder beside the database."""

import hashlib
import shutil
from dataclasses import astuple, dataclass
from functools import lru_cache
from http import HTTPStatus
from pathlib import Path
from tempfile import SpooledTemporaryFile

from starlette.concurrency import run_in_threadpool

from ....engine.pdn import Game
from ...study import Collection
from ..database import Database
from ..errors import RefusalError
from ..jobs import Progress
from ..settings import MAX_LIBRARY_BYTES, MB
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
    games: int

    def view(self) -> Json:
        return {"id": self.id, "name": self.name, "games": self.games}


class Library:
    def __init__(self, database: Database) -> None:
        self._transaction = database.transaction
        self._folder = database.path.with_name(f"{database.path.name}-files")
        self._open = lru_cache(OPEN_COLLECTIONS)(_collection)

    def files(self, owner: str) -> list[File]:
        with self._transaction("the files could not be listed") as sql:
            rows = sql.execute("SELECT * FROM files WHERE owner = ? ORDER BY rowid DESC", [owner])
            return [File(*row) for row in rows]

    def file(self, owner: str, file_id: str) -> File:
        for file in self.files(owner):
            if file.id == file_id:
                return file
        raise RefusalError("this browser has no such file", HTTPStatus.NOT_FOUND)

    def check_room(self, size: int) -> None:
        with self._transaction("the files could not be listed") as sql:
            used = sql.execute("SELECT total(size) FROM files").fetchone()[0]
        if used + size > MAX_LIBRARY_BYTES:
            message = f"the server keeps at most {MAX_LIBRARY_BYTES // MB:,} MB of files: remove one first"
            raise RefusalError(message, HTTPStatus.INSUFFICIENT_STORAGE)

    def take_in(self, owner: str, name: str, upload: SpooledTemporaryFile[bytes], progress: Progress) -> File:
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
            collection = _collection(path, progress)
            if not len(collection):
                raise collection.errors[0][1] if collection.errors else no_game()
        except BaseException:
            shutil.rmtree(path.parent, ignore_errors=True)
            raise
        return File(file_id, owner, name, digest, path.stat().st_size, len(collection))

    def add(self, file: File) -> File:
        """List a file, unless its owner has loaded the same bytes before."""
        for earlier in self.files(file.owner):
            if earlier.digest == file.digest and self._path(earlier.id).exists():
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
        return await run_in_threadpool(self._open, path)

    async def game(self, file: File, number: int) -> Game:
        return await run_in_threadpool((await self.collection(file)).game, number)

    def _path(self, file_id: str) -> Path:
        return self._folder / file_id / "games.pdn"


def _collection(path: Path, progress: Progress | None = None) -> Collection:
    """Its index lies beside the copy, and is removed with it."""
    return Collection(path, cache=path.parent, progress=progress)


def no_game() -> RefusalError:
    return RefusalError("there is no game in that text", HTTPStatus.BAD_REQUEST)
