"""Slices: the positions of one cohort against another."""

from functools import cache
from typing import NamedTuple

from .cohorts import Cohort, cohorts_of
from .materials import Material

# A row of a slice is padded to a whole number of these, so that it can be worked on a vector at a time.
CHUNK_BITS = 5
CHUNK = 1 << CHUNK_BITS


class Slice(NamedTuple):
    """It has a row for each of the other side's armies, and a column for each of the mover's."""

    mover: Cohort
    other: Cohort

    @property
    def material(self) -> Material:
        return Material(self.mover.men, self.mover.kings, self.other.men, self.other.kings)

    @property
    def cells(self) -> int:
        return row_length(self.mover) * self.other.size

    def twin(self) -> "Slice":
        """The same positions with the other side to move."""
        return Slice(self.other, self.mover)

    def both_sides(self) -> list["Slice"]:
        """This slice and its twin, unless they are the same."""
        return [self] if self.mover == self.other else [self, self.twin()]


@cache
def row_length(mover: Cohort) -> int:
    return -(-mover.size // CHUNK) * CHUNK


def slices_of(material: Material) -> list[Slice]:
    """In the order that their blocks are numbered."""
    return [Slice(mover, other) for mover in cohorts_of(*material[:2]) for other in cohorts_of(*material[2:])]
