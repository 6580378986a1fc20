"""The client's side of a CheckerBoard library, which runs in the process of `checkerboard_host`."""

import json
import re
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

from ...engine.board import Board, position_of
from ...engine.errors import SettingError, quote
from ...engine.limits import Limits
from ...engine.pdn.game_types import ENGLISH_GAME_TYPE, variant_called
from ...engine.rules.pieces import Color
from ...engine.rules.variant import Variant
from ...engine.score import Score
from ..checkerboard import arguments as cb
from . import checkerboard_host
from .dialect import Dialect, Listener, Reply, Report, evaluation, legal_line, variant_setting
from .errors import EngineError, EngineMoveError, EngineStartError
from .spec import EngineSpec, find_file

_WARM_UP = Limits(time=0.1)
_USUAL_MOVES_TO_GO = 10  # about what CheckerBoard itself allows an engine that does not read the clock
_SAFE_SHARE_OF_CLOCK = 0.75
# The status line has no set form. These fit Cake's and GuiNN's.
_DEPTH = re.compile(r"\bdepth:? *(\d{1,4})", re.IGNORECASE)
_NODES = re.compile(r"\b(?i:nodes):? *(\d{1,18}(?:\.\d+)?)(?: ?([kKMGB])n?\b)?")
_MULTIPLES = {"K": 1e3, "M": 1e6, "G": 1e9, "B": 1e9, "": 1}
_SCORE = re.compile(r"\b(?:value|eval) *[=:<>]? *([-+]?\d{1,9})", re.IGNORECASE)
_LINE = re.compile(r"\b(?:pv|moves?)\b:? *((?:\d\d?(?:[-x] ?\d\d?)+,? *)+)", re.IGNORECASE)
_MOVE = re.compile(r"\d\d?(?:[-x] ?\d\d?)+", re.IGNORECASE)

_StatusListener = Callable[[str], None]


class CheckerBoardDialect(Dialect):
    _is_new_game = True

    @staticmethod
    def launch(spec: EngineSpec) -> tuple[list[str], str | None]:
        library = find_file(spec.command[0], spec.directory)
        if library is None:
            raise EngineError("was not found")
        # Engines look for their files from CheckerBoard's folder, which is the one above `engines`.
        folder = Path(library).parent
        home = folder.parent if folder.name.lower() == "engines" else folder
        return [sys.executable, "-I", "-S", checkerboard_host.__file__, library], spec.directory or str(home)

    def greet(self, timeout: float) -> str:
        game_type = self._command("get gametype", timeout)
        if game_type not in (None, "", ENGLISH_GAME_TYPE):
            raise EngineStartError(f"plays game type {quote(game_type)}, not English draughts (21)")
        return self._command("name", timeout) or ""

    def prepare(self, variant: Variant, draw_rules: str, multipv: int | None, timeout: float) -> None:
        # The game type is 21 in both variants. Crownhead's bridge can be asked, but Suicidal Cake cannot.
        played = variant_called(self._command("get variant", timeout) or "")
        offered = {"variant": list(Variant)} if played else {}
        ours = {} if played is variant else variant_setting(self.spec, variant, offered)
        for name, value in {**ours, **self.spec.options}.items():
            command = f"set {name.lower()} {value}"
            if len(command.encode()) > cb.MAX_COMMAND_LENGTH:
                raise EngineStartError(
                    f"takes commands of up to {cb.MAX_COMMAND_LENGTH} bytes: {name} is too long"
                )
            # Cake takes some settings without saying so.
            if (
                self._command(command, timeout) is None
                and self._command(f"get {name.lower()}", timeout) != value
            ):
                raise EngineStartError(f"refused {quote(command)}")
        # Engines load their books and databases in their first search.
        self._search(Board(), _WARM_UP, timeout)

    def new_game(self, timeout: float) -> None:
        self._command("get gametype", timeout)  # shows that the host is still there
        self._is_new_game = True

    def play(
        self, board: Board, limits: Limits, opponent: Limits, timeout: float | None, report: Listener | None
    ) -> Reply:
        def on_status(status: str) -> None:
            line = _LINE.search(status)
            if report and line and (moves := legal_line(board, _MOVE.findall(line[1]))):
                report(Report(moves, self.process.answer_seconds, *self._figures(status, board.turn)))

        answer = self._search(board, limits, timeout, on_status if report else None)
        self._is_new_game = False
        move = cb.move_leading_to(board, answer["board"])
        if move is None:
            raise EngineMoveError("returned a board that no legal move leads to")
        on_status(answer["status"])
        return Reply(move, self.process.answer_seconds, *self._figures(answer["status"], board.turn))

    def _search(
        self, board: Board, limits: Limits, timeout: float | None, on_status: _StatusListener | None = None
    ) -> dict[str, Any]:
        self._command(cb.history_command(board), timeout)
        request = {
            "board": cb.cells_of(position_of(board)),
            "color": cb.COLORS[board.turn],
            **self._timing(limits),
        }
        request["info"] |= cb.NEW_GAME * self._is_new_game
        if on_status:
            request["live"] = True
        return self._call(request, timeout, on_status)

    def _timing(self, limits: Limits) -> dict[str, Any]:
        """`play_now` is when the host interrupts the search, since these engines expect no flag to fall."""
        if limits.clock is None:
            exact = self.spec.timing == "exact"
            play_now = limits.time if exact else None
            return {
                "maxtime": limits.time,
                "info": cb.EXACT_TIME * exact,
                "moreinfo": 0,
                "play_now": play_now,
            }
        clock = max(limits.clock, 0.001)
        info, moreinfo = cb.pack_clock(clock, limits.increment)
        share = limits.increment + clock / (
            limits.moves_to_go + 1 if limits.moves_to_go else _USUAL_MOVES_TO_GO
        )
        if limits.moves_to_go:
            info = moreinfo = 0  # the interface has no periods, so the engine gets only its share
        latest = min(clock * _SAFE_SHARE_OF_CLOCK, limits.time or clock)
        return {"maxtime": min(share, latest), "info": info, "moreinfo": moreinfo, "play_now": latest}

    def _figures(self, status: str, turn: Color) -> tuple[Score | None, int | None, int | None]:
        return self._score(status, turn), _number(_DEPTH, status), _nodes(status)

    def _score(self, status: str, turn: Color) -> Score | None:
        cp = _number(_SCORE, status)
        if cp is None or self.spec.score is None:
            return None
        return evaluation(cp, turn if self.spec.score == "mover" else Color.BLACK).pov(turn)

    def _command(self, command: str, timeout: float | None) -> str | None:
        """The reply, or None if the engine does not know the command."""
        answer = self._call({"command": command}, timeout)
        return str(answer["reply"]).strip() if answer["handled"] else None

    def _call(
        self, request: dict[str, Any], timeout: float | None, on_status: _StatusListener | None = None
    ) -> dict[str, Any]:
        answers = map(_decoded, self.process.ask(json.dumps(request, separators=(",", ":")), timeout=timeout))
        while "thinking" in (answer := next(answers)) and on_status:
            on_status(answer["thinking"])
        return answer


def _decoded(line: str) -> dict[str, Any]:
    try:
        return dict(json.loads(line))
    except (ValueError, TypeError):
        raise EngineError(f"garbled its host's reply: {quote(line)}") from None


def check_limits(limits: Limits) -> None:
    if limits.depth or limits.nodes:
        raise SettingError("a CheckerBoard engine can be limited only by time, not by depth or nodes")


def _nodes(status: str) -> int | None:
    found = _NODES.search(status)
    return round(float(found[1]) * _MULTIPLES[(found[2] or "").upper()]) if found else None


def _number(pattern: re.Pattern[str], status: str) -> int | None:
    found = pattern.search(status)
    return int(found[1]) if found else None
