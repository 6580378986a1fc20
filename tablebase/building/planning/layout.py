"""How a knot lies in memory while it is solved, and whether one unit of work may solve it."""

from typing import NamedTuple, Self

from ....engine.rules.variant import Variant
from ...indexing.cohorts import REPRESENTATIVES, Legion
from ...indexing.knots import Knot
from ...indexing.slices import Slice
from ..matrix import DISTANCES, RESULTS, matrix_bytes

# From so many cells, a knot with only kings repays the time that it takes to compile the kernels that fold.
FOLDED_CELLS = 1 << 26
# A knot with larger matrices takes over half a minute, so it is always split, and its parts are kept on disk.
LARGE_BYTES = 1 << 30
# One with smaller matrices would gain less by being split than it costs to send its parts about.
SPLIT_BYTES = 1 << 24


class Layout(NamedTuple):
    """A knot and its twin are two halves, each with a row for every army of the side that is not to move.

    A half has a column for each of the mover's armies, or if it is `folded`, for their representatives. That
    takes a quarter of the room, since with only kings the board's mirror images have the same values.
    """

    knot: Knot
    packing: int
    folded: bool
    variant: Variant

    @classmethod
    def of(cls, knot: Knot, distances: bool, variant: Variant = Variant.ENGLISH) -> Self:
        mover, other = knot
        folded = not mover.men + other.men and mover.size * other.size >= FOLDED_CELLS
        return cls(knot, DISTANCES if distances else RESULTS, folded, variant)

    @property
    def halves(self) -> list[Knot]:
        """A knot that is its own twin has one."""
        return [Knot(self._columns(mover), other) for mover, other in self.knot.both_sides()]

    @property
    def tiles(self) -> list[Slice]:
        """The parts of the halves that can be prepared apart."""
        return [each for half in self.halves for each in half.slices]

    @property
    def matrix_bytes(self) -> int:
        """Of all that the sweeps work on. A single half needs a second copy of its values."""
        matrices = (3 if self.packing == DISTANCES else 2) + (self.knot.mover == self.knot.other)
        return matrices * sum(map(self.bytes_of, self.halves))

    @property
    def is_large(self) -> bool:
        return self.matrix_bytes > LARGE_BYTES

    @property
    def is_worth_splitting(self) -> bool:
        return self.matrix_bytes > SPLIT_BYTES

    def bytes_of(self, part: Knot | Slice) -> int:
        """Of one matrix."""
        return matrix_bytes(part.other.size, part.mover.size, self.packing)

    def _columns(self, legion: Legion) -> Legion:
        return legion._replace(number=REPRESENTATIVES) if self.folded else legion
