"""The seam through which the engine reads endgame tables, whoever stores them and however."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, Protocol

from ..arguments import refuse
from ..rules.variant import Variant, require_variant

if TYPE_CHECKING:
    from ..board import Board
    from ..rules.outcome import Value

# What a compiled probe answers, for the side to move.
PROBE_LOSS = -1
PROBE_DRAW = 0
PROBE_WIN = 1
PROBE_UNKNOWN = 2
# Only `quick_function` says this.
PROBE_SLOW = 3
# The tables of so many pieces may be too large for memory, so that any probe could wait for the disk.
DISK_PIECES = 7


class CompiledProbe(Protocol):
    """One thread's way into the tables from compiled code. The addresses hold while this object lives."""

    @property
    def function(self) -> int:
        """The address of `int64 probe(context, own, other, kings, side)`, which takes five int64.

        It is called without the GIL, on positions where both sides have pieces and the mover has no
        capture. It returns one of the `PROBE_` constants, and may always say `PROBE_UNKNOWN`.
        """

    @property
    def quick_function(self) -> int:
        """The same, but it says `PROBE_SLOW` where the answer takes real work, or may wait for the disk."""

    @property
    def context(self) -> int:
        """The first argument for those functions."""


class EndgameTables(Protocol):
    """What the engine needs from a set of tables. Values ignore move counters and repetition."""

    @property
    def variant(self) -> Variant: ...

    @property
    def pieces(self) -> int:
        """The most pieces in any position that is covered."""

    def lookup(self, board: Board) -> Value | None:
        """The value of any position, finished ones included, or None where it is not covered."""

    def progress_bounds(self, board: Board) -> tuple[int, int] | None:
        """Plies within which the winner can force a capture, a man's move or the end, and still be winning.

        The first holds for any position with this material, and the second for any that can follow from one.
        """

    def open_probe(self) -> CompiledProbe:
        """A new probe, for one thread at a time."""

    def report_damage(self) -> None:
        """Tell the user if a probe has said `PROBE_UNKNOWN` because a table is damaged."""


def require_tables(tables: Any, variant: Variant | None = None) -> None:
    """They must be tables, and of the `variant` if there is one."""
    if tables is not None:
        if not hasattr(tables, "open_probe"):
            refuse("tables", tables, "a Tablebase or None")
        require_variant("the tables", tables.variant, variant or tables.variant)
