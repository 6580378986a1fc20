"""The games in play: every change is saved, then shown to those watching, then answered by the computer."""

import asyncio
import logging
from collections import OrderedDict
from collections.abc import AsyncGenerator, Callable
from contextlib import aclosing
from http import HTTPStatus

from ....engine import Analysis, Move, Variant
from ....tablebase import Tablebase
from ..engines import EnginePool
from ..errors import RefusalError
from ..settings import MOVE_SECONDS
from ..storage.receipts import Receipts
from ..streams import Watchers
from .drills import judged
from .edits import GameEdit
from .game import Game
from .store import GameStore

CACHED_GAMES = 256
RETRY_SECONDS = 5

_log = logging.getLogger(__name__)


class Lobby:
    """Only the event loop uses it, and nothing awaits between `game` and `commit`, so it needs no locks."""

    def __init__(
        self,
        store: GameStore,
        receipts: Receipts,
        engines: EnginePool,
        tables_of: Callable[[Variant], Tablebase | None],
        max_games: int,
    ) -> None:
        self._store, self._engines, self._tables_of, self._max_games = store, engines, tables_of, max_games
        self._recent: OrderedDict[str, Game] = OrderedDict()
        self._receipts, self._watchers = receipts, Watchers("boards connected")
        self._thinking: dict[str, asyncio.Task[None]] = {}
        self._hinting: dict[tuple[str, int], asyncio.Task[Analysis]] = {}

    def open(self, game: Game) -> Game:
        if self._store.count_open() >= self._max_games:
            message = f"the server has its limit of {self._max_games:,} open games: finish one first"
            raise RefusalError(message, HTTPStatus.SERVICE_UNAVAILABLE)
        return self.commit(game)

    def game(self, game_id: str) -> Game:
        game = self._recent.get(game_id) or self._store.load(game_id)
        if game is None:
            raise RefusalError("there is no such game on this server", HTTPStatus.NOT_FOUND)
        self._take_up(game)
        return game

    def commit(self, game: Game) -> Game:
        """Make this the present version of its game. If it cannot be saved, nothing changes."""
        return self._publish(self._save(game))

    def edit(self, game_id: str, edit: GameEdit, token: str) -> Game:
        game = self.game(game_id)
        edited = self._receipts.once(game_id, edit.id, lambda: self._save(edit.apply(game, token)))
        return self._publish(edited) if edited else game

    async def hint(self, game: Game) -> Move:
        """The engine's choice at full strength. Asking again while it thinks starts no second search."""
        key = game.id, game.version
        if key not in self._hinting:
            self._hinting[key] = self._engines.start(game.board, MOVE_SECONDS)
            self._hinting[key].add_done_callback(lambda _: self._hinting.pop(key))
        move = (await asyncio.shield(self._hinting[key])).best_move
        assert move is not None
        return move

    async def watch(self, game_id: str) -> AsyncGenerator[Game, None]:
        """The game now and after each change."""
        async with aclosing(self._watchers.watch(game_id)) as changes:
            async for _ in changes:
                yield self.game(game_id)

    def _save(self, game: Game) -> Game:
        if game.drill:
            game = judged(game, self._tables_of(game.board.variant))
        self._store.save(game)
        return game

    def _publish(self, game: Game) -> Game:
        if outdated := self._thinking.pop(game.id, None):
            outdated.cancel()
        self._take_up(game)
        self._watchers.tell(game.id)
        return game

    def _take_up(self, game: Game) -> None:
        self._recent[game.id] = game
        self._recent.move_to_end(game.id)
        if len(self._recent) > CACHED_GAMES:
            self._recent.popitem(last=False)
        if game.skill_to_move is not None and game.id not in self._thinking:
            self._thinking[game.id] = asyncio.create_task(self._reply(game, game.skill_to_move))

    async def _reply(self, game: Game, skill: int) -> None:
        analysis = await self._engines.start(game.board, MOVE_SECONDS, skill=skill)
        assert analysis.best_move is not None
        while True:
            try:
                self.commit(game.after(analysis.best_move))
                return
            except RefusalError as error:
                _log.warning("%s; trying again", error)
                await asyncio.sleep(RETRY_SECONDS)
