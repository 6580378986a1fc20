"""The ways of going about a claim. They decide only where the search looks, never what counts as proved."""

from typing import NamedTuple

from ..proof import Claim


class Style(NamedTuple):
    # The cost where the opponent moves, for each unit of its dearest reply's and of the others'
    dearest_weight: float
    others_weight: float
    # What a move's cost counts for, against those of the others, once it has been explored
    explored_price: float
    # A move is kept until it costs this many times the next best.
    patience: float
    # A sweep opens the dearest of the loose ends, so many for each member that the last sweep had.
    breadth: float
    # A loose end that costs less than this is proved in one go.
    small_cost: float


# Force the way into the tables.
FORCING = Style(
    dearest_weight=1, others_weight=1, explored_price=1.1, patience=1.5, breadth=0.3, small_cost=30
)
# Go back to known positions until the opponent has nothing new to try. Its replies overlap almost wholly.
CLOSING = Style(
    dearest_weight=0.37, others_weight=0.06, explored_price=0.1, patience=15, breadth=100, small_cost=0
)

# A side's tasks: to hold the draw or to win by forcing, and to hold the draw by closing
KINDS = 3


class Task(NamedTuple):
    """A claim in one style. Each task has costs of its own in the graph."""

    claim: Claim
    is_closing: bool = False

    @property
    def style(self) -> Style:
        return CLOSING if self.is_closing else FORCING

    @property
    def number(self) -> int:
        return KINDS * self.claim.color + self.claim.must_win + 2 * self.is_closing
