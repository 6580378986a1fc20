"""The games on disk: an SQLite file with one row of JSON for each."""

import json
import sqlite3
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from http import HTTPStatus
from pathlib import Path

from ...engine import Board, CrownheadError
from .errors import RefusalError
from .game import Ending, Game, Mode, Seat, history_of
from .settings import OPEN_GAME_HOURS
from .views import Json, color_name, color_named

APPLICATION_ID = int.from_bytes(b"Crwn")
FORMAT_VERSION = 1
LOCK_WAIT_SECONDS = 2  # for a server that is still shutting down

_SCHEMA = f"""
    BEGIN;
    CREATE TABLE games (
        id TEXT PRIMARY KEY, finished INTEGER NOT NULL, changed REAL NOT NULL, record TEXT NOT NULL
    );
    CREATE INDEX open_games ON games (finished, changed);
    PRAGMA application_id = {APPLICATION_ID};
    PRAGMA user_version = {FORMAT_VERSION};
    COMMIT;
"""


class Store:
    """Holds the file, locked against a second server, until closed."""

    def __init__(self, path: Path) -> None:
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            self._database = sqlite3.connect(path, timeout=LOCK_WAIT_SECONDS, isolation_level=None)
            try:
                self._prepare(path)
            except BaseException:
                self.close()
                raise
        except sqlite3.Error as error:
            if error.sqlite_errorcode == sqlite3.SQLITE_BUSY:
                raise CrownheadError(
                    f"another server is using {path}: give this one its own --games"
                ) from None
            raise CrownheadError(f"cannot keep games in {path}: {error}") from None

    def save(self, game: Game) -> None:
        row = game.id, game.ending is not None, time.time(), json.dumps(_record(game))
        with _refusing("the game could not be saved"):
            self._database.execute("INSERT OR REPLACE INTO games VALUES (?, ?, ?, ?)", row)

    def load(self, game_id: str) -> Game | None:
        with _refusing("the game could not be read"):
            row = self._database.execute("SELECT record FROM games WHERE id = ?", [game_id]).fetchone()
            return None if row is None else _game(game_id, json.loads(row[0]))

    def count_open(self) -> int:
        since = time.time() - OPEN_GAME_HOURS * 3600
        with _refusing("the games could not be read"):
            return self._number(f"SELECT count(*) FROM games WHERE finished = 0 AND changed > {since}")

    def close(self) -> None:
        self._database.close()

    def _prepare(self, path: Path) -> None:
        self._database.executescript("PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE; COMMIT;")
        if not self._number("SELECT count(*) FROM sqlite_master"):
            self._database.executescript(_SCHEMA)
        if self._number("PRAGMA application_id") != APPLICATION_ID:
            raise CrownheadError(f"{path} is another program's database")
        if self._number("PRAGMA user_version") > FORMAT_VERSION:
            raise CrownheadError(f"{path} was written by a newer Crownhead: upgrade to open it")
        # A commit then outlives the process at once, and yet does not make every game wait for the disk.
        self._database.executescript("PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL;")

    def _number(self, query: str) -> int:
        return int(self._database.execute(query).fetchone()[0])


@contextmanager
def _refusing(failure: str) -> Iterator[None]:
    try:
        yield
    except (sqlite3.Error, KeyError, TypeError, ValueError) as error:
        raise RefusalError(f"{failure}: {error}", HTTPStatus.INTERNAL_SERVER_ERROR) from error


def _record(game: Game) -> Json:
    conceded = game.conceded
    return {
        "mode": game.mode,
        "seats": [asdict(seat) for seat in game.seats],
        "fen": game.history[0]["fen"],
        "draw_rules": game.board.draw_rules,
        "moves": [position["move"]["text"] for position in game.history[1:]],
        "date": game.date,
        "opening": game.opening,
        "version": game.version,
        "draw_offer": color_name(game.draw_offer),
        "conceded": conceded and {"winner": color_name(conceded.winner), "reason": conceded.reason},
    }


def _game(game_id: str, record: Json) -> Game:
    board = Board(record["fen"], draw_rules=record["draw_rules"])
    for move in record["moves"]:
        board.push(move)
    conceded = record["conceded"]
    return Game(
        id=game_id,
        mode=Mode(record["mode"]),
        seats=tuple(Seat(**seat) for seat in record["seats"]),
        board=board,
        history=history_of(board),
        date=record["date"],
        opening=record["opening"],
        version=record["version"],
        draw_offer=color_named(record["draw_offer"]),
        conceded=conceded and Ending(color_named(conceded["winner"]), conceded["reason"]),
    )
