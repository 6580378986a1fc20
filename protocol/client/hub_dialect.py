"""The client's side of Hub, version 2."""

import math
from collections.abc import Iterator

from ...engine.board import Board
from ...engine.limits import Limits
from ...engine.rules.pieces import Color
from ...engine.rules.variant import Variant
from ...engine.score import Score
from ..hub import text as hub_text
from .dialect import (
    Dialect,
    Listener,
    Reply,
    Report,
    evaluation,
    integer,
    legal_line,
    mate_score,
    options_to_set,
    variant_setting,
)
from .errors import EngineError

_WINNING_MEN = 90  # beyond this a score is 100, less a hundredth for each ply to the end


class HubDialect(Dialect):
    def greet(self, timeout: float) -> str:
        name = ""
        self._offered: dict[str, list[str]] = {}
        for command, arguments in self._ask("hub", until="wait", timeout=timeout):
            if command == "id":
                name = f"{arguments.get('name', '')} {arguments.get('version', '')}"
            elif command == "param" and "name" in arguments:
                self._offered[arguments["name"]] = arguments.get("values", "").split()
        return name

    def prepare(self, variant: Variant, draw_rules: str, multipv: int | None, timeout: float) -> None:
        ours = {"variant": variant, "orientation": "standard", "draw-rules": draw_rules, "multi-pv": multipv}
        ours |= variant_setting(self.spec, variant, self._offered)
        options = options_to_set(self.spec.options, self._offered, ours)
        settings = [hub_text.format_line("set-param", {"name": n, "value": v}) for n, v in options.items()]
        list(self._ask(*settings, "init", until="ready", timeout=timeout))

    def new_game(self, timeout: float) -> None:
        list(self._ask("new-game", "ping", until="pong", timeout=timeout))

    def play(
        self, board: Board, limits: Limits, opponent: Limits, timeout: float | None, report: Listener | None
    ) -> Reply:
        position = {"pos": hub_text.format_position(board.root())}
        if board.move_stack:
            position["moves"] = " ".join(map(hub_text.format_move, board.move_stack))
        request = (
            hub_text.format_line("pos", position),
            hub_text.format_line("level", _level(limits)),
            "go think",
        )
        latest: dict[str, str] = {}
        for command, arguments in self._ask(*request, until="done", timeout=timeout, live=bool(report)):
            if command != "info":
                continue
            rank = integer(arguments.get("multi-pv")) or 1
            if rank == 1:
                latest |= arguments
            if report and (moves := legal_line(board, arguments.get("pv", "").split(), hub_text.parse_move)):
                report(Report(moves, self.process.answer_seconds, *_figures(arguments, board.turn), rank))
        move = hub_text.parse_move(board, arguments.get("move", ""))
        return Reply(move, self.process.answer_seconds, *_figures(latest, board.turn))

    def _ask(
        self, *lines: str, until: str, timeout: float | None, live: bool = False
    ) -> Iterator[tuple[str, dict[str, str]]]:
        for line in self.process.ask(*lines, timeout=timeout, live=live):
            command, arguments = hub_text.parse_line(line)
            if command == "error":
                raise EngineError(f"reported an error: {arguments.get('message', '')[:300]}")
            yield command, arguments
            if command == until:
                return


def _level(limits: Limits) -> dict[str, object]:
    level: dict[str, object] = {"depth": limits.depth, "nodes": limits.nodes}
    if limits.time is not None:
        level["move-time"] = f"{limits.time:.3f}"
    if limits.clock is not None:
        # Hub adds the increment before the move, and our clock has it already.
        clock = max(limits.clock, 0.001)
        increment = min(limits.increment, clock)
        level |= {"moves": limits.moves_to_go, "time": f"{clock - increment:.3f}"}
        level["inc"] = f"{increment:.3f}" if increment else None
    return {name: value for name, value in level.items() if value is not None}


def _figures(info: dict[str, str], color: Color) -> tuple[Score | None, int | None, int | None]:
    return _score(info.get("score", ""), color), integer(info.get("depth")), integer(info.get("nodes"))


def _score(text: str, color: Color) -> Score | None:
    try:
        men = float(text)
    except ValueError:
        return None
    if not math.isfinite(men * 100):
        return None
    if abs(men) > _WINNING_MEN:
        return mate_score(round((100 - abs(men)) * 100), color, won=men > 0)
    return evaluation(round(men * 100), color)
