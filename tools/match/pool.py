"""The engines that one worker process keeps alive between the games of a match."""

import threading
import time
from collections import defaultdict, deque
from collections.abc import Iterator
from contextlib import contextmanager

from ...engine.board import Board
from ...engine.tables import EndgameTables
from ...protocol.client import EngineClient
from .settings import Match

MAX_LOGGED_LINES = 20_000  # for one engine in one game; the latest are kept
_MAX_LOGGED_LENGTH = 2_000

_pools: dict[str, "EnginePool"] = {}
_pools_lock = threading.Lock()


class AbandonedError(Exception):
    """The match has stopped, so this game counts for nothing."""


class Seat:
    """One process of one player, and its traffic since that was last collected."""

    def __init__(self, match: Match, player: int, *, log: bool) -> None:
        self.traffic: deque[tuple[float, str, str]] = deque(maxlen=MAX_LOGGED_LINES)
        spec = match.players[player].spec
        self.client = EngineClient(spec, draw_rules=match.draw_rules, on_traffic=self._note if log else None)

    def collect_traffic(self) -> list[tuple[float, str, str]]:
        return [self.traffic.popleft() for _ in range(len(self.traffic))]

    def _note(self, direction: str, line: str) -> None:
        self.traffic.append((time.time(), direction, line[:_MAX_LOGGED_LENGTH]))


class EnginePool:
    def __init__(self) -> None:
        self._idle: defaultdict[int, list[Seat]] = defaultdict(list)
        self._busy: set[Seat] = set()
        self._changed = threading.Condition()
        self._tables: EndgameTables | None = None
        self.closed = False

    @contextmanager
    def seat(self, match: Match, player: int, *, log: bool) -> Iterator[Seat]:
        """Lends an idle engine, or else one that has yet to be started."""
        with self._changed:
            if self.closed:
                raise AbandonedError
            seat = self._idle[player].pop() if self._idle[player] else Seat(match, player, log=log)
            self._busy.add(seat)
        try:
            yield seat
        finally:
            with self._changed:
                self._busy.remove(seat)
                self._idle[player].append(seat)
                self._changed.notify_all()

    def tables(self, match: Match) -> EndgameTables | None:
        """The tables that adjudicate, if any."""
        with self._changed:
            if self._tables is None and match.adjudication.tablebase is not None:
                from ...tablebase import Tablebase  # compiles a probe, which most matches do not need

                self._tables = Tablebase(match.adjudication.tablebase)
                self._tables.lookup(Board())  # loads the compiled probe before any clock runs
            return self._tables

    def close(self) -> None:
        """Cuts short the games in progress, and ends every engine."""
        with self._changed:
            self.closed = True
            while self._busy:  # again and again, as a game may be just starting its engine
                for seat in self._busy:
                    seat.client.kill()
                self._changed.wait(0.05)
        while self._idle:
            for seat in self._idle.popitem()[1]:
                seat.client.close()
        self._tables = None


def pool_for(run: str) -> EnginePool:
    """This process's pool for one run of a match. Once closed it stays, so no late game revives it."""
    with _pools_lock:
        return _pools.setdefault(run, EnginePool())
