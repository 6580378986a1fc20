"""The games in play: every change is saved, then shown to those watching, then answered by the computer."""

import asyncio
import logging
from collections import OrderedDict, defaultdict
from collections.abc import AsyncGenerator
from http import HTTPStatus

from .engines import EnginePool
from .errors import RefusalError
from .game import Game
from .settings import MAX_WATCHERS, MOVE_SECONDS
from .store import Store

CACHED_GAMES = 256
RETRY_SECONDS = 5

_log = logging.getLogger(__name__)


class Lobby:
    """Only the event loop uses it, and nothing awaits between `game` and `commit`, so it needs no locks."""

    def __init__(self, store: Store, engines: EnginePool, max_games: int) -> None:
        self._store, self._engines, self._max_games = store, engines, max_games
        self._recent: OrderedDict[str, Game] = OrderedDict()
        self._watchers: defaultdict[str, set[asyncio.Event]] = defaultdict(set)
        self._thinking: dict[str, asyncio.Task[None]] = {}

    def open(self, game: Game) -> None:
        if self._store.count_open() >= self._max_games:
            message = f"the server has its limit of {self._max_games:,} open games: finish one first"
            raise RefusalError(message, HTTPStatus.SERVICE_UNAVAILABLE)
        self.commit(game)

    def game(self, game_id: str) -> Game:
        game = self._recent.get(game_id) or self._store.load(game_id)
        if game is None:
            raise RefusalError("there is no such game on this server", HTTPStatus.NOT_FOUND)
        self._take_up(game)
        return game

    def commit(self, game: Game) -> None:
        """Make this the present version of its game. If it cannot be saved, nothing changes."""
        self._store.save(game)
        if outdated := self._thinking.pop(game.id, None):
            outdated.cancel()
        self._take_up(game)
        for changed in self._watchers.get(game.id, ()):
            changed.set()

    async def watch(self, game_id: str) -> AsyncGenerator[Game, None]:
        """The game now and after each change. A slow reader skips to the latest, and delays nobody."""
        if sum(map(len, self._watchers.values())) >= MAX_WATCHERS:
            message = f"the server has its limit of {MAX_WATCHERS} boards connected"
            raise RefusalError(message, HTTPStatus.SERVICE_UNAVAILABLE)
        changed = asyncio.Event()
        self._watchers[game_id].add(changed)
        try:
            while True:
                yield self.game(game_id)
                await changed.wait()
                changed.clear()
        finally:
            self._watchers[game_id].remove(changed)
            if not self._watchers[game_id]:
                del self._watchers[game_id]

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
                return self.commit(game.after(analysis.best_move))
            except RefusalError as error:
                _log.warning("%s; trying again", error)
                await asyncio.sleep(RETRY_SECONDS)
