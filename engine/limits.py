"""What ends a search."""

import math
from dataclasses import dataclass

from .errors import SettingError

MAX_DEPTH = 250


@dataclass(frozen=True, slots=True, kw_only=True)
class Limits:
    """The search ends at the first limit that it reaches; with none it runs until stopped.

    Times are in seconds. `time` is for this move. `clock`, `increment` and `moves_to_go` describe the
    mover's clock and leave the engine to share it out. A depth past `MAX_DEPTH` is clamped.
    """

    depth: int | None = None
    nodes: int | None = None
    time: float | None = None
    clock: float | None = None
    increment: float = 0.0
    moves_to_go: int | None = None

    def __post_init__(self) -> None:
        for name, least in (("depth", 1), ("nodes", 1), ("moves_to_go", 1), ("time", 0), ("increment", 0)):
            value = getattr(self, name)
            if value is not None and not least <= value < math.inf:
                raise SettingError(f"{name.replace('_', ' ')} must be a number from {least} up, not {value}")
        # A clock that has run out is no error: clients send one, and still want a move.
        if self.clock is not None and not math.isfinite(self.clock):
            raise SettingError(f"clock must be a number, not {self.clock}")

    @property
    def is_bounded(self) -> bool:
        return any(limit is not None for limit in (self.depth, self.nodes, self.time, self.clock))
