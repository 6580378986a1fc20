"""What the client needs from a protocol."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass

from ...engine.board import Board
from ...engine.errors import AmbiguousMoveError, IllegalMoveError, quote
from ...engine.limits import Limits
from ...engine.pdn.game_types import variant_called
from ...engine.rules.move import Move
from ...engine.rules.pieces import Color
from ...engine.rules.variant import Variant
from ...engine.score import BAND_WIDTH, WIN, Score
from .errors import EngineError, EngineStartError
from .process import LineProcess
from .spec import VARIANT_OPTIONS, EngineSpec, find_program


@dataclass(frozen=True, slots=True)
class Reply:
    """An engine's legal move, the seconds that it took by our clock, and what it said of its search."""

    move: Move
    seconds: float
    score: Score | None = None
    depth: int | None = None
    nodes: int | None = None


@dataclass(frozen=True, slots=True)
class Report:
    """A line that an engine named after thinking for `seconds` by our clock. Its best has `rank` 1."""

    moves: tuple[Move, ...]
    seconds: float
    score: Score | None = None
    depth: int | None = None
    nodes: int | None = None
    rank: int = 1


Listener = Callable[[Report], None]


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
    def prepare(self, variant: Variant, draw_rules: str, multipv: int | None, timeout: float) -> None:
        """Sets the options, and lets the engine do all that is slow."""

    @abstractmethod
    def new_game(self, timeout: float) -> None: ...

    @abstractmethod
    def play(
        self, board: Board, limits: Limits, opponent: Limits, timeout: float | None, report: Listener | None
    ) -> Reply: ...


def options_to_set(
    chosen: Mapping[str, str], offered: Collection[str], ours: Mapping[str, object]
) -> dict[str, str]:
    """The user's options in the engine's spelling, after those of `ours` that it offers.

    A misspelt option would spoil a test unseen, so it is refused, unless the engine lists none at all.
    """
    spelling = {name.lower(): name for name in offered}
    for name in chosen:
        if offered and name.lower() not in spelling:
            raise EngineStartError(f"has no option {quote(name)} (it offers {', '.join(offered)})")
    wanted = {name: str(value) for name, value in ours.items() if value and name.lower() in spelling}
    wanted |= chosen
    return {spelling.get(name.lower(), name): value for name, value in wanted.items()}


def variant_setting(
    spec: EngineSpec, variant: Variant, offered: Mapping[str, Collection[str]]
) -> dict[str, str]:
    """The option that chooses a variant, in the engine's own words. `offered` has each option's choices.

    An engine with no such option would play English without a word, unless its SPEC knows better.
    """
    for name, choices in offered.items():
        for choice in choices if name.lower() in VARIANT_OPTIONS else ():
            if variant_called(choice) is variant:
                return {name: choice}
    if variant not in (Variant.ENGLISH, *spec.named_variants):
        cure = f"if it plays nothing else, add variant={variant} to its SPEC"
        raise EngineStartError(f"has no option to play {variant.full_name} ({cure})")
    return {}


def legal_line(
    board: Board, words: Iterable[str], parse: Callable[[Board, str], Move] = Board.parse_move
) -> tuple[Move, ...]:
    """An engine's line, as far as it can be played."""
    board, moves = board.copy(), []
    with suppress(IllegalMoveError, AmbiguousMoveError):
        for word in words:
            moves.append(board.push(parse(board, word)))
    return tuple(moves)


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
