"""An engine in another process, behind the same few methods whatever it speaks."""

import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Self

from ...engine.arguments import real_number, require, require_callback
from ...engine.board import Board
from ...engine.errors import AmbiguousMoveError, IllegalMoveError, SettingError, printable
from ...engine.limits import Limits, depth_limit
from ...engine.rules.draws import DrawRules
from ...engine.rules.variant import Variant
from ...engine.settings import MULTIPV
from .checkerboard_dialect import CheckerBoardDialect, check_limits
from .dialect import Dialect, Listener, Reply
from .errors import EngineError, EngineMoveError, EngineStartError, EngineTimeoutError
from .hub_dialect import HubDialect
from .process import LineProcess, TrafficListener
from .spec import MAX_NAME_LENGTH, EngineSpec
from .ugi_dialect import UgiDialect

SECONDS_TO_GREET = 30.0
SECONDS_TO_PREPARE = 300.0  # enough to compile, or to load databases
SECONDS_FOR_NEW_GAME = 60.0
_DIALECTS: dict[str, type[Dialect]] = {
    "ugi": UgiDialect,
    "uci": UgiDialect,
    "hub": HubDialect,
    "checkerboard": CheckerBoardDialect,
}


class EngineClient:
    """Use it in a `with` block, which starts the engine and closes it.

    After an `EngineError` the engine has been killed, and `start` brings up a fresh one. An engine that
    offers options for them is told `draw_rules` and `multipv`. `on_traffic` hears each line, from any thread,
    after its direction: `>` to the engine, `<` from it, `!` from its stderr. Threads that share a client
    wait their turn, except for `close` and `kill`.

    The engine starts in `variant`, which is by default that of its spec or English. It is started again for a
    board of the other variant.
    """

    def __init__(
        self,
        spec: EngineSpec | str,
        *,
        variant: Variant | str | None = None,
        draw_rules: DrawRules | str = DrawRules.ACF,
        multipv: int | None = None,
        on_traffic: TrafficListener | None = None,
    ) -> None:
        require("spec", spec, EngineSpec | str, "an EngineSpec or its text")
        require_callback("on_traffic", on_traffic)
        self.spec = EngineSpec.parse(spec) if isinstance(spec, str) else spec
        self.name = self.spec.name or Path(self.spec.command[0]).stem
        """The spec's name, or else the engine's own once it has started."""
        self._variant = Variant(variant or min(self.spec.named_variants, default=Variant.ENGLISH))
        self._draw_rules = DrawRules(draw_rules)
        self._multipv = None if multipv is None else MULTIPV.check(multipv)
        self._on_traffic = on_traffic
        self._process: LineProcess | None = None
        self._dialect: Dialect | None = None
        self._turn = threading.Lock()

    def __enter__(self) -> Self:
        self.start()
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    @property
    def is_running(self) -> bool:
        """Whether the engine has started, and has not since failed or been closed."""
        return self._dialect is not None

    @property
    def cpu_seconds(self) -> float:
        """The processor time that the running engine has used."""
        return self._process.cpu_seconds() if self._process else 0.0

    def start(self) -> None:
        """Starts the engine, sets its options and waits until it is ready. The error shows what it wrote."""
        with self._turn:
            self._start(self._variant)

    def _start(self, variant: Variant) -> None:
        self.close()
        self._process = None
        spec, dialect_type = self.spec, _DIALECTS[self.spec.protocol]
        try:
            if spec.directory and not os.path.isdir(spec.directory):
                raise EngineError(f"has no folder {spec.directory}")
            if others := spec.named_variants - {variant}:
                named, wanted = others.pop().full_name, variant.full_name
                raise EngineError(f"plays {named} by its SPEC, not {wanted}: see --variant")
            with self._killing_on_failure():
                self._process = LineProcess(*dialect_type.launch(spec), self._on_traffic)
                dialect = dialect_type(spec, self._process)
                own_name = self._greet(dialect)
                dialect.prepare(variant, self._draw_rules, self._multipv, spec.startup or SECONDS_TO_PREPARE)
        except (EngineError, OSError, ValueError) as error:
            cause = error if isinstance(error, EngineError) else f"could not be run ({error})"
            output = "".join(f"\n  | {printable(line)}" for line in self.last_output())
            raise EngineStartError(f"cannot start {' '.join(spec.command)}: it {cause}{output}") from None
        self.name = spec.name or printable(own_name)[:MAX_NAME_LENGTH].strip() or self.name
        self._dialect, self._variant = dialect, variant

    def new_game(self, *, timeout: float = SECONDS_FOR_NEW_GAME) -> None:
        if timeout is not None:
            timeout = real_number("timeout", timeout)
        with self._exchange() as dialect:
            dialect.new_game(timeout)

    def play(
        self,
        board: Board,
        limits: Limits,
        *,
        opponent: Limits | None = None,
        timeout: float | None = None,
        report: Listener | None = None,
    ) -> Reply:
        """Asks for a move, and leaves the board as it is.

        `opponent` gives the other side's clock. With no `timeout`, in seconds, this waits for ever.
        `report` hears each line that the engine names while it thinks.
        """
        require("board", board, Board)
        require("limits", limits, Limits, "Limits, such as Limits(depth=10)")
        require("opponent", opponent, Limits | None, "Limits or None")
        require_callback("report", report)
        board, timeout = board.copy(), None if timeout is None else real_number("timeout", timeout)
        if limits.mate:  # which few engines know
            limits = replace(limits, mate=None, depth=depth_limit(limits, board.variant))
        if not limits.is_bounded:
            raise SettingError("an engine that is asked for a move needs a limit")
        if self.spec.protocol == "checkerboard":
            check_limits(limits)
        if not board.legal_moves:
            raise IllegalMoveError(f"the game is over, as {board.turn} has no move")
        with self._exchange(board.variant) as dialect:
            try:
                return dialect.play(board, limits, opponent or limits, timeout, report)
            except (IllegalMoveError, AmbiguousMoveError) as error:
                raise EngineMoveError(f"answered badly: {printable(str(error))[:300]}") from None

    def last_output(self) -> list[str]:
        """The last lines that the engine wrote to either stream."""
        return self._process.last_output() if self._process else []

    def close(self) -> None:
        """Asks the engine to quit, and kills it if it has not within a second."""
        self._dialect = None
        if self._process:
            self._process.close("quit")

    def kill(self) -> None:
        """Ends the engine at once. Another thread may call this to cut a `play` short."""
        self._dialect = None
        if self._process:
            self._process.kill()

    def _greet(self, dialect: Dialect) -> str:
        try:
            return dialect.greet(self.spec.startup or SECONDS_TO_GREET)
        except EngineTimeoutError as error:
            raise EngineStartError(f"{error} (is proto={self.spec.protocol} right?)") from None

    @contextmanager
    def _exchange(self, variant: Variant | None = None) -> Iterator[Dialect]:
        with self._turn:
            if self._dialect and variant and variant is not self._variant:
                self._start(variant)
            dialect = self._dialect
            if dialect is None:
                raise EngineError("is not running")
            with self._killing_on_failure():
                yield dialect

    @contextmanager
    def _killing_on_failure(self) -> Iterator[None]:
        """An exchange that was cut short leaves the engine in a state that nobody knows."""
        try:
            yield
        except BaseException:
            self.kill()
            raise
