"""Hub, version 2."""

import math
import re
import time
from collections.abc import Callable, Mapping
from enum import StrEnum

from ...engine.analysis import Analysis, Line
from ...engine.errors import CrownheadError, SettingError, quote
from ...engine.rules.variant import Variant
from ...engine.score import Score
from ...engine.version import AUTHOR, NAME, VERSION
from ..options import OPTIONS, Option, find_option
from ..session import Job, Session
from . import text as hub_text
from .level import Level

# The one parameter that only Hub has. The first value is the default.
ORIENTATIONS = ("standard", "pydraughts")
# Clients read a score past 90 men as a distance, so a win whose distance is unknown stays below that.
PROVED_WIN_MEN = 80
_PYDRAUGHTS_START = "W" + "b" * 12 + "e" * 8 + "w" * 12
# pydraughts does not quote a value that has spaces, so a text runs on to the next argument.
_UNQUOTED_TEXT = re.compile(r'(?<!\S)value=([^"\s].*?)(?=\s[a-z-]+=|$)')

Arguments = Mapping[str, str]


class HubServer:
    """Parses lines into calls on the session, and prints what the session reports."""

    def __init__(self, session: Session, send: Callable[[str], None]) -> None:
        self._session, self._send = session, send
        self._orientation: str | None = None
        self._variant: str = session.options.variant
        self._level = Level()
        self._go_at = time.perf_counter()
        self._commands: dict[str, Callable[[Arguments], None]] = {
            "hub": self._identify,
            "init": self._init,
            "new-game": self._new_game,
            "pos": self._pos,
            "level": self._level.update,
            "go": self._go,
            "stop": lambda _: session.stop(),
            "ponder-hit": lambda _: session.ponderhit(),
            "ping": lambda _: send("pong"),
        }

    def handle(self, command: str, arguments: str) -> None:
        parsed = {
            name.lower(): value for name, value in hub_text.parse_line(f"{command} {arguments}")[1].items()
        }
        if command == "set-param":
            self._set_param(parsed, arguments)
        elif command in self._commands:
            self._commands[command](parsed)

    def refuse(self, command: str, reason: str) -> None:
        if command == "pos":
            self._session.forget_position()
        self._say("error", {"message": reason})
        # After these the client would wait for ever.
        if command == "go":
            self._session.run_in_turn(Job(), lambda: None, self._answer)
        elif answer := {"init": "ready", "ping": "pong"}.get(command):
            self._send(answer)

    def notify(self, message: str) -> None:
        if message.startswith("error: "):
            self._say("error", {"message": message.removeprefix("error: ")})
        else:
            self._say("info", {"message": message.replace("=", ":")})  # pydraughts splits at every `=`

    def keep_alive(self) -> None:
        self._say("info", {"time": f"{time.perf_counter() - self._go_at:.3f}"})

    def _identify(self, _: Arguments) -> None:
        self._say("id", {"name": NAME, "version": VERSION, "author": AUTHOR})
        choice = {"value": ORIENTATIONS[0], "type": "enum", "values": " ".join(ORIENTATIONS)}
        self._say("param", {"name": "orientation", **choice})
        for option in OPTIONS:
            if option.field not in ("ponder", "show_wdl"):  # Hub always names the reply, and has no chances
                self._say("param", _declare(option, getattr(self._session.options, option.field)))
        self._send("wait")

    def _set_param(self, arguments: Arguments, text: str) -> None:
        if "name" not in arguments or "value" not in arguments:
            raise CrownheadError("write set-param name=NAME value=VALUE")
        name, value = arguments["name"].lower(), arguments["value"]
        if name == "orientation":
            self._orient(value.lower())
            return
        try:
            option = find_option(name)
        except SettingError:
            self.notify(f"warning: there is no parameter {quote(name)}")
            return
        if option.field == "variant":
            self._variant = value
        unquoted = _UNQUOTED_TEXT.search(text) if type(option.default) is str else None
        self._session.set_option(name, unquoted[1] if unquoted else value)

    def _orient(self, orientation: str) -> None:
        if orientation not in ORIENTATIONS:
            raise SettingError(
                f"unknown orientation {quote(orientation)}: choose from {', '.join(ORIENTATIONS)}"
            )
        self._orientation = orientation

    def _check_variant(self) -> None:
        """A variant that was refused is refused again, as a Russian board looks like an English one."""
        Variant(self._variant)

    def _init(self, _: Arguments) -> None:
        self._session.prepare()
        self._send("ready")

    def _new_game(self, _: Arguments) -> None:
        self._session.new_game()
        self._session.prepare()

    def _pos(self, arguments: Arguments) -> None:
        self._check_variant()
        if "pos" not in arguments:
            raise CrownheadError('write pos pos=POSITION, and then moves="..." if there are any')
        text = arguments["pos"]
        likely = "pydraughts" if text == _PYDRAUGHTS_START else "standard"
        fen = hub_text.fen_of(text, flipped=(self._orientation or likely) == "pydraughts")
        self._session.set_position(fen, arguments.get("moves", "").split(), hub_text.parse_move)

    def _go(self, arguments: Arguments) -> None:
        self._check_variant()
        limits = self._level.take(analysing="analyze" in arguments)
        self._go_at = time.perf_counter()
        self._session.search(
            limits,
            self._report,
            self._answer,
            ponder="ponder" in arguments,
            hold=not limits.is_bounded,
            use_book="analyze" not in arguments,
        )

    def _report(self, analysis: Analysis) -> None:
        # The best line goes last, for clients that show only the latest.
        for rank, line in reversed(list(enumerate(analysis.lines, 1))):
            self._say("info", _info(analysis, rank, line))

    def _answer(self, analysis: Analysis | None) -> None:
        moves = analysis.lines[0].moves if analysis else ()
        self._say("done", dict(zip(("move", "ponder"), map(hub_text.format_move, moves), strict=False)))

    def _say(self, command: str, arguments: Mapping[str, object]) -> None:
        self._send(hub_text.format_line(command, arguments))


def _declare(option: Option, value: object) -> dict[str, object]:
    declared = {"name": re.sub(r"(?<=[a-z])(?=[A-Z])", "-", option.name).lower(), "value": value}
    if option.bounds is not None:
        return declared | {"type": "int", "min": option.bounds.least, "max": option.bounds.most}
    if isinstance(value, StrEnum):
        return declared | {"type": "enum", "values": " ".join(type(value))}
    if isinstance(value, bool):
        return declared | {"value": str(value).lower(), "type": "bool"}
    return declared | {"type": "string"}


def _info(analysis: Analysis, rank: int, line: Line) -> dict[str, object]:
    return {
        "depth": analysis.depth,
        "multi-pv": rank,
        "score": f"{_men(line.score):.2f}",
        "nodes": analysis.nodes,
        "time": f"{analysis.seconds:.3f}",
        "nps": f"{analysis.nps / 1e6:.1f}",
        "pv": " ".join(map(hub_text.format_move, line.moves)),
    }


def _men(score: Score) -> float:
    if not score.is_decisive:
        return score.cp / 100
    return math.copysign(PROVED_WIN_MEN if score.plies is None else 100 - score.plies / 100, score.cp)
