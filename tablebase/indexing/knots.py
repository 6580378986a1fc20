"""Knots: the positions of one legion against another.

Kings lead to and fro among the slices of a knot and of its twin, so all of those are solved together.
"""

from typing import NamedTuple

from .cohorts import Legion, after_a_step, legions_of
from .materials import LARGE_TABLE_PIECES, Material
from .slices import Slice

# A large table is taken a band of the other side's legions at a time, so that what it reads fits the cache.
_BANDS = 3


class Knot(NamedTuple):
    mover: Legion
    other: Legion

    @property
    def material(self) -> Material:
        return Material(self.mover.men, self.mover.kings, self.other.men, self.other.kings)

    @property
    def cells(self) -> int:
        """Of this knot and its twin."""
        return sum(mover.size * other.size for mover, other in self.both_sides())

    @property
    def slices(self) -> list[Slice]:
        return [Slice(mover, other) for mover in self.mover.cohorts for other in self.other.cohorts]

    @property
    def all_slices(self) -> list[Slice]:
        """Its own and its twin's."""
        return [each for side in self.both_sides() for each in side.slices]

    @property
    def pairs(self) -> list[Slice]:
        """One slice of each pair of twins in this knot and its twin."""
        return [each for each in self.slices if self.mover != self.other or each.mover >= each.other]

    def twin(self) -> "Knot":
        """The same positions with the other side to move."""
        return Knot(self.other, self.mover)

    def both_sides(self) -> list["Knot"]:
        """This knot and its twin, unless they are the same."""
        return [self] if self.mover == self.other else [self, self.twin()]

    def after_a_step(self) -> list["Knot"]:
        """The knots, besides its twin, that the mover's steps lead to."""
        return [Knot(self.other, legion) for legion in after_a_step(self.mover)]


def knot_of(slice_: Slice) -> Knot:
    return Knot(slice_.mover.legion, slice_.other.legion)


def knots_of(material: Material) -> list[Knot]:
    """One knot of each pair of twins in a material and its swap, each after those that its steps reach."""
    movers, others = legions_of(*material[:2]), legions_of(*material[2:])
    symmetric = material == material.swapped()
    knots = [Knot(mover, other) for mover in movers for other in others if not symmetric or mover >= other]
    bands = _BANDS if material.pieces >= LARGE_TABLE_PIECES else 1
    return sorted(knots, key=lambda knot: knot.other.number * bands // len(others))
