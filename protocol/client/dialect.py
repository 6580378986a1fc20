"""What the client needs from a protocol."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Mapping
from dataclasses import dataclass

from ...engine.board import Board
from ...engine.errors import quote
from ...engine.limits import Limits
from ...engine.rules.move import Move
from ...engine.rules.pieces import Color
from ...engine.score import BAND_WIDTH, WIN, Score
from .errors import EngineError, EngineStartError
from .process import LineProcess
from .spec import EngineSpec, find_program


@dataclass(frozen=True, slots=True)
class Reply:
    """An engine's legal move, the seconds that it took by our clock, and what it said of its search."""

    move: Move
    seconds: float
    score: Score | None = None
    depth: int | None = None
    nodes: int | None = None


class Dialect(ABC):
    """One protocol's words. Each method waits for the engine's answer, or raises an `EngineError`."""

    def __init__(self, spec: EngineSpec, process: LineProcess) -> None:
        self.spec = spec
        self.process = process

    @staticmethod
    def launch(spec: EngineSpec) -> tuple[list[str], str | None]:
        """The command to run, and the folder to run it in."""
        program = find_program(spec.command[0], spec.directory)
        if program is None:
            raise EngineError("was not found")
        return [program, *spec.command[1:]], spec.directory

    @abstractmethod
    def greet(self, timeout: float) -> str:
        """Shakes hands, and returns the name that the engine gives, if any."""

    @abstractmethod
    def prepare(self, draw_rules: str, timeout: float) -> None:
        """Sets the options, and lets the engine do all that is slow."""

    @abstractmethod
    def new_game(self, timeout: float) -> None: ...

    @abstractmethod
    def play(self, board: Board, limits: Limits, opponent: Limits, timeout: float | None) -> Reply: ...


def options_to_set(
    chosen: Mapping[str, str], offered: Collection[str], ours: Mapping[str, str]
) -> dict[str, str]:
    """The user's options in the engine's spelling, after those of `ours` that it offers.

    A misspelt option would spoil a test unseen, so it is refused, unless the engine lists none at all.
    """
    spelling = {name.lower(): name for name in offered}
    for name in chosen:
        if offered and name.lower() not in spelling:
            raise EngineStartError(f"has no option {quote(name)} (it offers {', '.join(offered)})")
    wanted = {name: value for name, value in ours.items() if name.lower() in spelling} | dict(chosen)
    return {spelling.get(name.lower(), name): value for name, value in wanted.items()}


def evaluation(cp: int, color: Color) -> Score:
    """However large, an engine's evaluation must not read as a distance to the end."""
    return Score(max(BAND_WIDTH - WIN, min(cp, WIN - BAND_WIDTH)), color)


def mate_score(plies: int, color: Color, *, won: bool) -> Score:
    return Score.ending_in(max(0, min(plies, BAND_WIDTH - 1)), color, won=won)


def integer(text: str | None) -> int | None:
    """What engines say of their searches is only a courtesy, so a bad number is no fault."""
    try:
        return int(text) if text and len(text) <= 20 else None
    except ValueError:
        return None
