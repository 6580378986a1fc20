"""Searching without holding up the server. Games and analysis each have a pool of their own."""

import asyncio
import logging
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial

from ...engine import Analysis, Board, CrownheadError, Engine, Limits, Search
from ...engine.book import Book
from ...engine.endgame.tables import EndgameTables
from ...engine.search.control.driver import Report
from ...engine.settings import FULL_SKILL

HASH_MB = 32

_log = logging.getLogger(__name__)


class EnginePool:
    """Runs up to `size` searches at once. The rest wait their turn."""

    def __init__(self, size: int, tables: EndgameTables | None, book: Book | None = None) -> None:
        self._size, self._tables, self._book = size, tables, book
        self._slots = asyncio.Semaphore(size)
        self._threads = ThreadPoolExecutor(size, "crownhead pool")
        # The first is made now, which compiles the search before anybody waits for it.
        self._idle = [self._new_engine()]
        self._tasks: set[asyncio.Task[Analysis]] = set()

    @property
    def is_full(self) -> bool:
        return len(self._tasks) >= self._size

    def start(
        self,
        board: Board,
        seconds: float | None,
        *,
        multipv: int = 1,
        skill: int = FULL_SKILL,
        report: Report | None = None,
    ) -> asyncio.Task[Analysis]:
        """Search for `seconds`, or less while others wait, or with None until the task is cancelled."""

        def begin(engine: Engine) -> Search:
            limits = Limits(time=seconds and seconds * min(1, self._size / len(self._tasks)))
            return engine.start(board, limits, multipv=multipv, skill=skill, report=report)

        task = asyncio.create_task(self._in_turn(begin))
        self._tasks.add(task)
        task.add_done_callback(self._tasks.remove)
        return task

    async def _in_turn(self, begin: Callable[[Engine], Search]) -> Analysis:
        async with self._slots:
            try:
                return await self._attempt(begin)
            except CrownheadError as error:  # only damaged tables fail in the middle of a search
                _log.warning("%s; searching without tables", error)
                self._tables, self._idle = None, []
                return await self._attempt(begin)

    async def _attempt(self, begin: Callable[[Engine], Search]) -> Analysis:
        in_thread, tables = partial(asyncio.get_running_loop().run_in_executor, self._threads), self._tables
        engine = self._idle.pop() if self._idle else await in_thread(self._new_engine)
        search = begin(engine)
        result = in_thread(search.result)
        try:
            return await asyncio.shield(result)
        finally:
            # Even when cancelled, the engine must be at rest before the next search gets it.
            search.stop()
            await asyncio.wait([result])
            if tables is self._tables:
                self._idle.append(engine)

    def _new_engine(self) -> Engine:
        return Engine(hash_mb=HASH_MB, tables=self._tables, book=self._book)
