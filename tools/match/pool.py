"""The engines that one worker process keeps alive between the games of a match."""

import threading
import time
from collections import defaultdict, deque
from collections.abc import Iterator
from contextlib import contextmanager

from ...engine.board import Board
from ...protocol.client import EngineClient
from .function_client import FunctionClient
from .settings import Match

MAX_LOGGED_LINES = 20_000  # for one engine in one game; the latest are kept
_MAX_LOGGED_LENGTH = 2_000


class AbandonedError(Exception):
    """The match has stopped, so this game counts for nothing."""


class Seat:
    """One process of one player, and its traffic since that was last collected."""

    def __init__(self, match: Match, player: int, *, log: bool) -> None:
        self.traffic: deque[tuple[float, str, str]] = deque(maxlen=MAX_LOGGED_LINES)
        spec, function = match.players[player].spec, match.players[player].function
        self.client = (
            FunctionClient(function, spec.name or spec.command[-1])
            if function
            else EngineClient(
                spec,
                variant=match.variant,
                draw_rules=match.draw_rules,
                on_traffic=self._note if log else None,
            )
        )

    def collect_traffic(self) -> list[tuple[float, str, str]]:
        return [self.traffic.popleft() for _ in range(len(self.traffic))]

    def _note(self, direction: str, line: str) -> None:
        self.traffic.append((time.time(), direction, line[:_MAX_LOGGED_LENGTH]))


class EnginePool:
    def __init__(self, match: Match, log: bool) -> None:
        self._match, self._log = match, log
        self._idle: defaultdict[int, list[Seat]] = defaultdict(list)
        self._busy: set[Seat] = set()
        self._changed = threading.Condition()
        self.closed = False
        Board().push("11-15")  # loads the compiled rules now, and not while an engine's clock runs

    @contextmanager
    def seat(self, player: int) -> Iterator[Seat]:
        """Lends an idle engine, or else one that has yet to be started."""
        with self._changed:
            if self.closed:
                raise AbandonedError
            seat = (
                self._idle[player].pop() if self._idle[player] else Seat(self._match, player, log=self._log)
            )
            self._busy.add(seat)
        try:
            yield seat
        finally:
            with self._changed:
                self._busy.remove(seat)
                self._idle[player].append(seat)
                self._changed.notify_all()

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
