"""The games on disk: one row of JSON for each."""

import json
import time
from collections.abc import Sequence
from dataclasses import asdict

from ....engine import Board
from ....engine.rules.outcome import Result
from ..settings import OPEN_GAME_HOURS
from ..storage.database import Database
from ..views import Json, color_name, color_named
from .game import Drill, Ending, Game, Mode, Seat, history_of


class GameStore:
    def __init__(self, database: Database) -> None:
        self._transaction = database.transaction

    def save(self, game: Game) -> None:
        row = game.id, game.ending is not None, time.time(), json.dumps(_record(game))
        with self._transaction("the game could not be saved") as sql:
            sql.execute("INSERT OR REPLACE INTO games VALUES (?, ?, ?, ?)", row)

    def load(self, game_id: str) -> Game | None:
        with self._transaction("the game could not be read") as sql:
            row = sql.execute("SELECT record FROM games WHERE id = ?", [game_id]).fetchone()
            return None if row is None else _game(game_id, json.loads(row[0]))

    def count_open(self) -> int:
        query = "SELECT count(*) FROM games WHERE finished = 0 AND changed > ?"
        with self._transaction("the games could not be read") as sql:
            return int(sql.execute(query, [time.time() - OPEN_GAME_HOURS * 3600]).fetchone()[0])

    def index(self, game_ids: Sequence[str]) -> list[Json]:
        """Those of the games that are here: whether each is finished, and when it last changed."""
        query = "SELECT id, finished, changed FROM games WHERE id IN (SELECT value FROM json_each(?))"
        with self._transaction("the games could not be read") as sql:
            rows = sql.execute(query, [json.dumps(game_ids)]).fetchall()
        return [{"id": id_, "finished": bool(over), "changed": changed} for id_, over, changed in rows]


def _record(game: Game) -> Json:
    conceded = game.conceded
    return {
        "mode": game.mode,
        "seats": [asdict(seat) for seat in game.seats],
        "fen": game.history[0]["fen"],
        "draw_rules": game.board.draw_rules,
        "variant": game.board.variant,
        "moves": [position["move"]["text"] for position in game.history[1:]],
        "date": game.date,
        "first_ply": game.first_ply,
        "dealt": game.dealt,
        "ballot": game.ballot,
        "opening": game.opening,
        "version": game.version,
        "draw_offer": color_name(game.draw_offer),
        "conceded": conceded and {"winner": color_name(conceded.winner), "reason": conceded.reason},
        "drill": game.drill and asdict(game.drill),
    }


def _game(game_id: str, record: Json) -> Game:
    board = Board(record["fen"], draw_rules=record["draw_rules"], variant=record["variant"])
    for move in record["moves"]:
        board.push(move)
    conceded, drill = record["conceded"], record["drill"]
    return Game(
        id=game_id,
        mode=Mode(record["mode"]),
        seats=tuple(Seat(**seat) for seat in record["seats"]),
        board=board,
        history=history_of(board),
        date=record["date"],
        first_ply=record["first_ply"],
        dealt=record["dealt"],
        ballot=record["ballot"],
        opening=record["opening"],
        version=record["version"],
        draw_offer=color_named(record["draw_offer"]),
        conceded=conceded and Ending(color_named(conceded["winner"]), conceded["reason"]),
        drill=drill and Drill(**drill | {name: Result(drill[name]) for name in ("goal", "result")}),
    )
