"""The counts of a table, or of a part of one."""

import struct
from collections.abc import Sequence
from typing import NamedTuple, Self

from ...engine.rules.position import Position

STATS = struct.Struct("<QQQH3QH")


class Stats(NamedTuple):
    """`longest_win` is in plies, and is 0, with no example, where there is no win or no distance.

    Within `progress_plies` the winner can force a capture, a man's move or the end, and still be winning.
    """

    wins: int = 0
    losses: int = 0
    draws: int = 0
    longest_win: int = 0
    example: Position | None = None
    progress_plies: int = 0

    @classmethod
    def from_bytes(cls, data: bytes) -> Self:
        wins, losses, draws, longest, own, other, kings, progress = STATS.unpack_from(data)
        return cls(
            wins, losses, draws, longest, Position(own, other, kings, 0) if longest else None, progress
        )

    def to_bytes(self) -> bytes:
        return STATS.pack(*self[:4], *(self.example[:3] if self.example else (0, 0, 0)), self.progress_plies)


def total(parts: Sequence[Stats]) -> Stats:
    longest = max(parts, key=lambda part: part.longest_win, default=Stats())
    return longest._replace(
        wins=sum(part.wins for part in parts),
        losses=sum(part.losses for part in parts),
        draws=sum(part.draws for part in parts),
        progress_plies=max((part.progress_plies for part in parts), default=0),
    )
