"""The engine under test, and what a step is."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from ...engine.board import Board
from ...engine.limits import Limits
from ...engine.notation.fen import STARTING_FEN
from ...engine.openings import Opening
from ...engine.rules.variant import Variant
from ..client import EngineClient, EngineCrashError, EngineError, EngineSpec, Reply
from ..client.process import LineProcess, TrafficListener

MOMENT = Limits(time=0.02)
# No opening leads here, so an engine must search and cannot answer from its book.
OUT_OF_BOOK = "B:W21-28,30,31:B2,3,5-12"


class Subject(EngineClient):
    """A client that can also say things that no match would."""

    def __init__(
        self, spec: EngineSpec, variant: Variant, timeout: float, on_traffic: TrafficListener
    ) -> None:
        super().__init__(spec, variant=variant, on_traffic=on_traffic)
        self.variant, self.timeout = variant, timeout

    @property
    def process(self) -> LineProcess:
        assert self._process is not None
        return self._process

    def board(self, fen: str = STARTING_FEN, moves: str = "") -> Board:
        return Opening(tuple(moves.split()), fen).board(variant=self.variant)

    def move(self, board: Board, limits: Limits = MOMENT) -> Reply:
        return self.play(board, limits, timeout=(limits.clock or limits.time or 0) + self.timeout)

    def exchange(self, *lines: str, until: str, never: str | None = None) -> str:
        """Send the lines, and return the first that comes back with `until` as its first word."""
        answers = self.process.ask(*lines, timeout=self.timeout)
        while (word := (line := next(answers)).partition(" ")[0]) != until:
            require(word != never, f"sent {never} where {until} was due")
        return line

    @contextmanager
    def expecting_exit(self) -> Iterator[None]:
        try:
            yield
        except EngineCrashError:
            require(self.process.has_exited(), "closed its output, but kept running")
        self.kill()


@dataclass(frozen=True, slots=True)
class Step:
    """`run` raises an `EngineError` if the engine does not do what `demand` says."""

    name: str
    demand: str
    run: Callable[[Subject], object]


def require(condition: bool, fault: str) -> None:
    if not condition:
        raise EngineError(fault)
