"""The client's side of UGI and of UCI, which differ in a few words."""

import re
from itertools import pairwise

from ...engine.board import Board, root_position
from ...engine.limits import Limits
from ...engine.notation.fen import STARTING_FEN, format_fen, parse_fen
from ...engine.rules.move import Move
from ...engine.rules.pieces import Color
from ...engine.rules.variant import Variant
from ...engine.score import Score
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
from .errors import EngineStartError

_OPTION = re.compile(r"option\s+name\s+(.{1,200}?)(\s+type\s.*)?")
_BEFORE_CHOICE = re.compile(r"\svar\s+")
_SIDES = {"ugi": ("p1", "p2"), "uci": ("b", "w")}
_START = parse_fen(STARTING_FEN)
_REFUSAL = "info string error:"


class UgiDialect(Dialect):
    _moves: tuple[Move, ...] = ()
    _moves_text = ""

    def greet(self, timeout: float) -> str:
        name = ""
        self._offered: dict[str, list[str]] = {}
        for line in self.process.ask(self.spec.protocol, timeout=timeout):
            if line == f"{self.spec.protocol}ok":
                break
            if line.startswith("id name "):
                name = line.removeprefix("id name ")
            elif option := _OPTION.fullmatch(line):
                self._offered[option[1]] = _BEFORE_CHOICE.split(option[2] or "")[1:]
        return name

    def prepare(self, variant: Variant, draw_rules: str, multipv: int | None, timeout: float) -> None:
        ours = {
            **variant_setting(self.spec, variant, self._offered),
            "DrawRules": draw_rules,
            "MultiPV": multipv,
        }
        options = options_to_set(self.spec.options, self._offered, ours)
        settings = [f"setoption name {name} value {value}" for name, value in options.items()]
        for line in self.process.ask(*settings, "isready", timeout=timeout):
            if line == "readyok":
                break
            if line.startswith(_REFUSAL):
                raise EngineStartError(f"refused an option:{line.removeprefix(_REFUSAL)[:300]}")

    def new_game(self, timeout: float) -> None:
        for line in self.process.ask(f"{self.spec.protocol}newgame", "isready", timeout=timeout):
            if line == "readyok":
                break

    def play(
        self, board: Board, limits: Limits, opponent: Limits, timeout: float | None, report: Listener | None
    ) -> Reply:
        said, request = [], (self._position(board), self._go(board.turn, limits, opponent))
        for line in self.process.ask(*request, timeout=timeout, live=bool(report)):
            if line.startswith("bestmove"):
                break
            said.append(line)
            if report and (moves := legal_line(board, _line_in(line))):
                fields = _info_fields(line)
                rank = integer(fields.get("multipv")) or 1
                report(Report(moves, self.process.answer_seconds, *_figures(fields, board), rank))
        words = line.split()[1:]
        move = board.parse_move(words[0] if words else "")
        return Reply(move, self.process.answer_seconds, *_figures(_latest_fields(said), board))

    def _position(self, board: Board) -> str:
        """A game only grows, so the text of its earlier moves is kept."""
        root, moves = root_position(board), board.move_stack
        if moves[: len(self._moves)] != self._moves:
            self._moves, self._moves_text = (), ""
        self._moves_text += "".join(f" {move}" for move in moves[len(self._moves) :])
        self._moves = moves
        start = "startpos" if root == _START else f"fen {format_fen(root)}"
        return f"position {start} moves{self._moves_text}" if moves else f"position {start}"

    def _go(self, turn: Color, limits: Limits, opponent: Limits) -> str:
        fields: dict[str, int | None] = {}
        if limits.clock is not None:
            other = limits if opponent.clock is None else opponent
            clocks = dict(
                zip(_SIDES[self.spec.protocol], (other, limits) if turn else (limits, other), strict=True)
            )
            fields |= {f"{side}time": _milliseconds(clock.clock) for side, clock in clocks.items()}
            fields |= {f"{side}inc": round(clock.increment * 1000) for side, clock in clocks.items()}
            fields["movestogo"] = limits.moves_to_go
        fields |= {"movetime": _milliseconds(limits.time), "depth": limits.depth, "nodes": limits.nodes}
        return " ".join(["go", *(f"{name} {value}" for name, value in fields.items() if value is not None)])


def _milliseconds(seconds: float | None) -> int | None:
    """Never 0, which some engines take for no limit."""
    return None if seconds is None else max(1, int(seconds * 1000 + 1e-6))


def _info_fields(line: str) -> dict[str, str]:
    return dict(pairwise(line.partition(" string ")[0].split()))


def _line_in(line: str) -> list[str]:
    return line.partition(" string ")[0].partition(" pv ")[2].split() if line.startswith("info") else []


def _latest_fields(lines: list[str]) -> dict[str, str]:
    """The last word on the best line: read backwards, as far as the last score."""
    latest: dict[str, str] = {}
    for fields in map(_info_fields, reversed(lines)):
        if "info" in fields and fields.get("multipv", "1") == "1":
            latest = fields | latest
            if "score" in fields:
                break
    return latest


def _figures(fields: dict[str, str], board: Board) -> tuple[Score | None, int | None, int | None]:
    return _score(fields, board), integer(fields.get("depth")), integer(fields.get("nodes"))


def _score(fields: dict[str, str], board: Board) -> Score | None:
    if (moves := integer(fields.get("mate"))) is not None:
        winner = board.turn if moves > 0 else board.turn.opponent
        # The game ends on an even ply if the side that is to move now is the one that is left with no move.
        is_odd = winner is not board.variant.winner_with_no_move(board.turn)
        return mate_score(2 * abs(moves) - is_odd, board.turn, won=moves > 0)
    cp = integer(fields.get("cp"))
    return None if cp is None else evaluation(cp, board.turn)
