import asyncio
import json
import sqlite3
from contextlib import aclosing, closing
from dataclasses import replace

import pytest

from crownhead.engine import Board, CrownheadError
from crownhead.tools.web import streams
from crownhead.tools.web.engines import EnginePool
from crownhead.tools.web.formats import open_database
from crownhead.tools.web.play.edits import Rename
from crownhead.tools.web.play.game import history_of
from crownhead.tools.web.play.lobby import Lobby
from crownhead.tools.web.play.store import GameStore
from crownhead.tools.web.settings import MAX_PLIES
from crownhead.tools.web.storage import database as database_module
from crownhead.tools.web.storage.database import FORMAT_VERSION
from crownhead.tools.web.storage.receipts import Receipts
from support.commands import PATIENCE

TOKEN = "test"
# Every later release must open this. The computer is to move, and the game was left long ago.
FORMAT_1 = {
    "mode": "computer",
    "seats": [
        {
            "name": "Ada",
            "key": "9f86d081884c7d659a2feaa0c55ad015a3bf4f1b2b0b822cd15d6c15b0f00a08",
            "skill": None,
        },
        {"name": "Crownhead", "key": None, "skill": 2},
    ],
    "fen": "B:W21-32:B1-12",
    "draw_rules": "forty-move",
    "moves": ["11-15", "22-18", "15x22"],
    "date": "2026-01-02",
    "opening": None,
    "version": 3,
    "draw_offer": None,
    "conceded": None,
}


def run_sql(path, script):
    with closing(sqlite3.connect(path)) as database:
        database.executescript(script)


@pytest.fixture
def path(tmp_path):
    path = tmp_path / "games.sqlite"
    run_sql(
        path,
        f"""
        CREATE TABLE games (id TEXT PRIMARY KEY, finished INTEGER, changed REAL, record TEXT);
        INSERT INTO games VALUES ('old', 0, 0, '{json.dumps(FORMAT_1)}'), ('spoilt', 0, 0, '{{}}');
        PRAGMA application_id = {0x4372776E};
        PRAGMA user_version = 1;
        """,
    )
    return path


@pytest.fixture
def database(path):
    with closing(open_database(path)) as opened:
        yield opened


@pytest.fixture
def store(database):
    return GameStore(database)


@pytest.fixture
def lobby(database, store):
    return Lobby(store, Receipts(database), EnginePool(1, lambda _: None), lambda _: None, max_games=1)


def test_a_game_in_the_first_format_opens_with_its_seat(store):
    game = store.load("old")
    assert game.board.fen() == "W:W21,23,24,25,26,27,28,29,30,31,32:B1,2,3,4,5,6,7,8,9,10,12,22"
    assert game.board.draw_rules == "forty-move"
    assert game.resign(TOKEN).ending.reason == "Black resigned"


def test_a_saved_game_comes_back_the_same(store):
    game = store.load("old").rename(TOKEN, "Zoë").resign(TOKEN)
    store.save(game)
    assert store.load("old").view() == game.view()


def test_a_game_counts_as_open_only_while_it_is_unfinished_and_recent(store):
    game = store.load("old")
    counts = [store.count_open()]
    for version in (game, game.resign(TOKEN)):
        store.save(version)
        counts.append(store.count_open())
    assert counts == [0, 1, 0]


def test_a_game_with_no_draw_rules_ends_at_the_limit_of_plies(store):
    board = Board("B:WK32:BK1", draw_rules="none")
    for move in ["1-5", "32-28", "5-1", "28-32"] * (MAX_PLIES // 4):
        board.push(move)
    assert (
        "limit of 2,000 plies"
        in replace(store.load("old"), board=board, history=history_of(board)).ending.reason
    )


def test_a_spoilt_game_is_refused_by_itself(store):
    with pytest.raises(CrownheadError, match="could not be read"):
        store.load("spoilt")


def test_the_computer_answers_a_move_that_was_left_unanswered(lobby):
    async def await_reply():
        async with aclosing(lobby.watch("old")) as versions:
            return [(await anext(versions)).ply, (await anext(versions)).ply]

    assert asyncio.run(asyncio.wait_for(await_reply(), PATIENCE)) == [3, 4]


def test_watchers_past_the_limit_are_refused_until_one_leaves(lobby, monkeypatch):
    async def crowd():
        async with aclosing(lobby.watch("old")) as first:
            await anext(first)
            with pytest.raises(CrownheadError, match="limit of 1 boards"):
                await anext(lobby.watch("old"))
        return await anext(lobby.watch("old"))

    monkeypatch.setattr(streams, "MAX_WATCHERS", 1)
    assert asyncio.run(crowd()).id == "old"


def test_a_change_that_cannot_be_saved_does_not_happen(database, store, lobby):
    over = store.load("old").resign(TOKEN)
    lobby.commit(over)
    database._connection.execute("PRAGMA query_only = ON")
    rename = Rename(color="black", name="Grace")
    with pytest.raises(CrownheadError, match="could not be saved"):
        lobby.edit("old", rename, TOKEN)
    assert lobby.game("old").seats[0].name == "Ada"
    database._connection.execute("PRAGMA query_only = OFF")
    assert lobby.edit("old", rename, TOKEN).seats[0].name == "Grace"


def test_an_edit_whose_receipt_cannot_be_saved_does_not_happen(database, store, lobby):
    lobby.commit(store.load("old").resign(TOKEN))
    database._connection.execute(
        "CREATE TRIGGER full BEFORE INSERT ON receipts BEGIN SELECT raise(ABORT, 'the disk is full'); END"
    )
    with pytest.raises(CrownheadError, match="could not be saved: the disk is full"):
        lobby.edit("old", Rename(color="black", name="Grace"), TOKEN)
    assert [game.seats[0].name for game in (lobby.game("old"), store.load("old"))] == ["Ada", "Ada"]


def test_a_second_server_is_kept_out_of_the_file(store, path, monkeypatch):
    monkeypatch.setattr(database_module, "LOCK_WAIT_SECONDS", 0)
    with pytest.raises(CrownheadError, match="another server is using"):
        open_database(path)


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda path: run_sql(path, f"PRAGMA user_version = {FORMAT_VERSION + 1}"), "newer Crownhead"),
        (lambda path: run_sql(path, "PRAGMA application_id = 0"), "another program's database"),
        (lambda path: path.write_text("1. 11-15 *\n" * 50), "not a database"),
    ],
)
def test_a_file_that_is_not_ours_to_write_is_refused_and_left_alone(path, spoil, message):
    spoil(path)
    before = path.read_bytes()
    with pytest.raises(CrownheadError, match=message):
        open_database(path)
    assert path.read_bytes() == before
