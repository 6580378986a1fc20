"""Searching without holding up the server. Games and analysis each have a pool of their own."""

import asyncio
import logging
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import NamedTuple

from ...engine import Analysis, Board, CrownheadError, Engine, Limits, Search, Variant
from ...engine.book import Book
from ...engine.endgame.tables import EndgameTables
from ...engine.search.control.driver import Report
from ...engine.settings import FULL_SKILL
from ..analysis.lines.proving import solver_share
from ..analysis.lines.search import LineSearch

HASH_MB = 32

_log = logging.getLogger(__name__)


class _Player(NamedTuple):
    engine: Engine
    tables: EndgameTables | None


_Begin = Callable[[_Player, Limits], Search | LineSearch]


class EnginePool:
    """Runs up to `size` searches at once. The rest wait their turn."""

    def __init__(
        self, size: int, tables_of: Callable[[Variant], EndgameTables | None], book: Book | None = None
    ) -> None:
        self._size, self._tables_of, self._book = size, tables_of, book
        self._slots = asyncio.Semaphore(size)
        self._threads = ThreadPoolExecutor(size, "crownhead pool")
        self._damaged: set[Variant] = set()
        self._idle = {variant: list[_Player]() for variant in Variant}
        # The first is made now, which compiles the search before anybody waits for it.
        self._idle[Variant.ENGLISH].append(self._new_player(Variant.ENGLISH))
        self._tasks: set[asyncio.Task[Analysis]] = set()

    @property
    def is_full(self) -> bool:
        return len(self._tasks) >= self._size

    def start(self, board: Board, seconds: float, *, skill: int = FULL_SKILL) -> asyncio.Task[Analysis]:
        """Find a move in `seconds`, or less while others wait."""
        return self._queue(
            board, seconds, lambda player, limits: player.engine.start(board, limits, skill=skill)
        )

    def analyse(
        self, board: Board, seconds: float | None, lines: int, report: Report
    ) -> asyncio.Task[Analysis]:
        """With None it goes on until it is cancelled. Where the solver has a part, it gives `Findings`."""

        def begin(player: _Player, limits: Limits) -> Search | LineSearch:
            if solver_share(board, player.tables):
                return LineSearch(player.engine, board, player.tables, limits, lines, report)
            moves = board.legal_moves or None  # a forced move is searched in full only if it is named
            return player.engine.start(board, limits, multipv=lines, moves=moves, report=report)

        return self._queue(board, seconds, begin)

    def _queue(self, board: Board, seconds: float | None, begin: _Begin) -> asyncio.Task[Analysis]:
        task = asyncio.create_task(self._in_turn(board.variant, seconds, begin))
        self._tasks.add(task)
        task.add_done_callback(self._tasks.remove)
        return task

    async def _in_turn(self, variant: Variant, seconds: float | None, begin: _Begin) -> Analysis:
        async with self._slots:
            limits = Limits(time=seconds and seconds * min(1, self._size / len(self._tasks)))
            try:
                return await self._attempt(variant, limits, begin)
            except CrownheadError as error:  # only damaged tables fail in the middle of a search
                _log.warning("%s; searching without tables", error)
                self._damaged.add(variant)
                self._idle[variant] = []
                return await self._attempt(variant, limits, begin)

    async def _attempt(self, variant: Variant, limits: Limits, begin: _Begin) -> Analysis:
        in_thread = partial(asyncio.get_running_loop().run_in_executor, self._threads)
        idle = self._idle[variant]  # which gives way to another list if the tables fail
        player = idle.pop() if idle else await in_thread(self._new_player, variant)
        search = begin(player, limits)
        result = in_thread(search.result)
        try:
            return await asyncio.shield(result)
        finally:
            # Even when cancelled, the engine must be at rest before the next search gets it.
            search.stop()
            await asyncio.wait([result])
            idle.append(player)

    def _new_player(self, variant: Variant) -> _Player:
        tables = None if variant in self._damaged else self._tables_of(variant)
        return _Player(Engine(hash_mb=HASH_MB, tables=tables, book=self._book, variant=variant), tables)
