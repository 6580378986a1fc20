"""How long an engine may think, and the clock that holds it to that."""

import math
import re
from dataclasses import dataclass

from ...engine.arguments import convert_fields, real_number, require, whole_number
from ...engine.errors import SettingError, quote
from ...engine.limits import Limits

CLOCK_MARGIN = 0.1
MOVETIME_MARGIN = 0.5
MAX_SECONDS = 10_000_000
_SECONDS = r"(?:[0-9]+\.?[0-9]*|\.[0-9]+)"
_CLOCK = re.compile(rf"(?:([0-9]{{1,6}})/)?(?:([0-9]{{1,6}}):)?({_SECONDS})s?(?:\+({_SECONDS})s?)?")


@dataclass(frozen=True, kw_only=True)
class TimeControl:
    """A clock of `base` seconds, renewed every `moves` moves, or a fixed time; and a depth or nodes."""

    base: float | None = None
    increment: float = 0.0
    moves: int | None = None
    movetime: float | None = None
    depth: int | None = None
    nodes: int | None = None

    def __post_init__(self) -> None:
        convert_fields(self, real_number, "base", "increment", "movetime", "nodes")
        convert_fields(self, whole_number, "moves", "depth")
        if self.base is not None and self.movetime is not None:
            raise SettingError("give a clock or a fixed time a move, not both")
        for seconds in (self.movetime, None if self.base is None else self.base + self.increment):
            if seconds is not None and not 0 < seconds <= MAX_SECONDS:
                raise SettingError(
                    f"a time must be above 0 and at most {MAX_SECONDS:,} seconds, not {seconds:g}"
                )
        # This checks the rest.
        Limits(depth=self.depth, nodes=self.nodes, increment=self.increment, moves_to_go=self.moves)

    @classmethod
    def parse(
        cls,
        tc: str | None = None,
        *,
        movetime: float | None = None,
        depth: int | None = None,
        nodes: int | None = None,
    ) -> "TimeControl":
        """`tc` is `[MOVES/][MINUTES:]SECONDS[+INCREMENT]`, as in `10+0.1` or `40/2:00`."""
        require("a time control", tc, str | None, "text such as 10+0.1")
        if tc is None:
            return cls(movetime=movetime, depth=depth, nodes=nodes)
        found = _CLOCK.fullmatch("".join(tc.split()))
        if not found:
            raise SettingError(f"{quote(tc)} is not a time control: write 10+0.1, 60 or 40/2:00")
        moves, minutes, seconds, increment = found.groups()
        return cls(
            base=60 * int(minutes or 0) + float(seconds),
            increment=float(increment or 0),
            moves=int(moves) if moves else None,
            movetime=movetime,
            depth=depth,
            nodes=nodes,
        )

    @property
    def pdn_tag(self) -> str:
        """The clock in PDN's grammar: `-` for none, and `?` for one that the grammar cannot describe."""
        if self.base is None:
            return "?" if self.movetime else "-"
        if self.base % 1 or self.increment % 1 or (self.moves and self.increment):
            return "?"
        return str(TimeControl(base=self.base, increment=self.increment, moves=self.moves))

    def __bool__(self) -> bool:
        return self != TimeControl()

    def __str__(self) -> str:
        words = [
            f"{name}={value:.10g}"
            for name in ("movetime", "depth", "nodes")
            if (value := getattr(self, name))
        ]
        if self.base is not None:
            period = f"{self.moves}/" if self.moves else ""
            words.insert(
                0, f"{period}{self.base:.10g}" + (f"+{self.increment:.10g}" if self.increment else "")
            )
        return " ".join(words) or "-"


class Clock:
    """One side's time in one game.

    A flag falls once the clock is more than `margin` below zero. The debt stays on the clock, so that
    the margin forgives a stall of the machine without becoming extra time on every move.
    """

    def __init__(self, control: TimeControl, margin: float | None = None) -> None:
        self._control = control
        self._margin = margin if margin is not None else MOVETIME_MARGIN if control.movetime else CLOCK_MARGIN
        self._left = None if control.base is None else control.base or control.increment
        self._moves_made = 0

    @property
    def limits(self) -> Limits:
        control = self._control
        return Limits(
            depth=control.depth,
            nodes=control.nodes,
            time=control.movetime,
            clock=None if self._left is None else max(self._left, 0.0),
            increment=control.increment,
            moves_to_go=control.moves - self._moves_made % control.moves if control.moves else None,
        )

    @property
    def allowance(self) -> float:
        """The seconds after which the next move loses on time: infinite at a fixed depth or node count."""
        seconds = self._control.movetime if self._left is None else self._left
        return math.inf if seconds is None else seconds + self._margin

    def punch(self, seconds: float) -> None:
        self._moves_made += 1
        control = self._control
        if self._left is not None and control.base is not None:
            period_over = control.moves is not None and self._moves_made % control.moves == 0
            self._left += control.increment - seconds + control.base * period_over
