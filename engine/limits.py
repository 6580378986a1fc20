"""What ends a search."""

import math
from dataclasses import dataclass

from .arguments import convert_fields, real_number, whole_number
from .errors import SettingError
from .rules.variant import Variant

MAX_DEPTH = 250


def _count(name: str, value: object) -> float:
    """A count that comes from a division may have a fraction, which is dropped."""
    if isinstance(value, int):
        return value
    number = real_number(name, value)
    return int(number) if math.isfinite(number) else number


_LEAST = {"depth": 1, "mate": 1, "nodes": 1, "moves_to_go": 1, "time": 0, "increment": 0}


@dataclass(frozen=True, slots=True, kw_only=True)
class Limits:
    """The search ends at the first limit that it reaches; with none it runs until stopped.

    Times are in seconds. `time` is for this move. `clock`, `increment` and `moves_to_go` describe the
    mover's clock and leave the engine to share it out. A depth past `MAX_DEPTH` is clamped. `mate`
    asks for a win within so many moves: nothing is pruned, so the search finds one if there is any.
    """

    depth: int | None = None
    nodes: int | None = None
    time: float | None = None
    clock: float | None = None
    increment: float = 0.0
    moves_to_go: int | None = None
    mate: int | None = None

    def __post_init__(self) -> None:
        if self.increment is None:
            object.__setattr__(self, "increment", 0.0)
        convert_fields(self, whole_number, "depth", "mate")
        convert_fields(self, _count, "nodes", "moves_to_go")
        convert_fields(self, real_number, "time", "clock", "increment")
        for name, least in _LEAST.items():
            value = getattr(self, name)
            if value is not None and not least <= value < math.inf:
                raise SettingError(f"{name.replace('_', ' ')} must be a number from {least} up, not {value}")
        # A clock that has run out is no error: clients send one, and still want a move.
        if self.clock is not None and not math.isfinite(self.clock):
            raise SettingError(f"clock must be a number, not {self.clock}")

    @property
    def is_bounded(self) -> bool:
        return any(limit is not None for limit in (self.depth, self.mate, self.nodes, self.time, self.clock))


def depth_limit(limits: Limits, variant: Variant = Variant.ENGLISH) -> int:
    """The last depth to search. Where having no move wins, it is the loser who moves last."""
    mate_plies = 2 * (limits.mate or MAX_DEPTH) - (variant.no_move_sign < 0)
    return min(limits.depth or MAX_DEPTH, mate_plies, MAX_DEPTH)
