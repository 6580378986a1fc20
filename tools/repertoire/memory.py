"""Searches, kept between runs. A file that is damaged or cannot be written only costs the time to search."""

import hashlib
import json
import sqlite3
import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from ...engine.analysis import Line
from ...engine.rules.move import Move
from ...engine.rules.pieces import Color
from ...engine.score import Score

FILE_NAME = "searches-1.sqlite"
MOST_SEARCHES = 500_000
_KEY_BYTES = 16


class Memory:
    """Threads may share it, and so may processes."""

    def __init__(self, folder: Path) -> None:
        self._lock = threading.Lock()
        self._database = _open_file(folder / FILE_NAME) or _open(":memory:")

    def close(self) -> None:
        self._database.close()

    def answer(self, question: str, search: Callable[[], Line]) -> Line:
        """The `question` must name all that the answer depends on."""
        key = hashlib.sha256(question.encode()).digest()[:_KEY_BYTES]
        with self._lock, suppress(sqlite3.Error):
            for (text,) in self._database.execute(
                "SELECT line FROM searches WHERE key = ?", [key]
            ).fetchall():
                return _unpack(text)
        line = search()
        with self._lock, suppress(sqlite3.Error):
            self._database.execute("INSERT OR IGNORE INTO searches VALUES (?, ?)", [key, _pack(line)])
        return line


def _open_file(path: Path) -> sqlite3.Connection | None:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        return _open(path)
    except (OSError, sqlite3.OperationalError):
        return None
    except sqlite3.DatabaseError:  # it is damaged, so the next run begins another
        with suppress(OSError):
            path.unlink()
        return None


def _open(path: Path | str) -> sqlite3.Connection:
    database = sqlite3.connect(path, isolation_level=None, check_same_thread=False)
    try:
        database.executescript(
            f"""PRAGMA synchronous = OFF;
            CREATE TABLE IF NOT EXISTS searches (key BLOB UNIQUE, line TEXT);
            DELETE FROM searches WHERE rowid <= (SELECT max(rowid) FROM searches) - {MOST_SEARCHES};"""
        )
    except sqlite3.Error:
        database.close()
        raise
    return database


def _pack(line: Line) -> str:
    moves = [(move.path, move.captures) for move in line.moves]
    return json.dumps([line.score.cp, line.score.color, line.is_drawn, moves], separators=(",", ":"))


def _unpack(text: str) -> Line:
    cp, color, is_drawn, moves = json.loads(text)
    played = tuple(Move(tuple(path), tuple(captures)) for path, captures in moves)
    return Line(Score(cp, Color(color)), played, is_drawn)
