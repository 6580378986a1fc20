"""Materials: there is a table for each."""

import re
from collections.abc import Iterable
from functools import cache
from math import comb
from typing import NamedTuple

from ...engine.arguments import require
from ...engine.errors import SettingError, quote
from ...engine.rules.position import Position

MAX_TABLE_PIECES = 10
# From so many pieces the size of a table matters more than the time that one probe takes.
LARGE_TABLE_PIECES = 7
ROW_SQUARES = 4
MAN_ROWS = 7
BOARD_SQUARES = 32
_NAME = re.compile(r"([KM]{1,12})V([KM]{1,12})")


class Material(NamedTuple):
    """What each side has, the side to move first. It prints as `KKMvKM`: a letter for each king and man."""

    mover_men: int
    mover_kings: int
    other_men: int
    other_kings: int

    @classmethod
    def parse(cls, text: str) -> "Material":
        require("a material", text, str, "a name such as KKMvKM")
        match = _NAME.fullmatch("".join(text.split()).upper())
        if not match:
            raise SettingError(
                f"{quote(text)} is not a material: write K for each king and M for each man, as in KKMvKM"
            )
        return cls(*(side.count(letter) for side in match.groups() for letter in "MK"))

    @property
    def pieces(self) -> int:
        return sum(self)

    @property
    def larger_side(self) -> int:
        return max(self.mover_men + self.mover_kings, self.other_men + self.other_kings)

    @property
    def positions(self) -> int:
        """The arrangements with no man on its own crowning row."""
        # The mover's men on their back row are out of the way of the other men, who would be kings there.
        men = sum(
            comb(4, back) * comb(24, self.mover_men - back) * comb(28 - self.mover_men + back, self.other_men)
            for back in range(min(4, self.mover_men) + 1)
        )
        free = BOARD_SQUARES - self.mover_men - self.other_men
        return men * comb(free, self.mover_kings) * comb(free - self.mover_kings, self.other_kings)

    def swapped(self) -> "Material":
        """The same pieces with the other side to move."""
        return Material(self.other_men, self.other_kings, self.mover_men, self.mover_kings)

    def both_sides(self) -> list["Material"]:
        """This material and its swap, unless they are the same."""
        return [self] if self == self.swapped() else [self, self.swapped()]

    def __str__(self) -> str:
        return (
            f"{'K' * self.mover_kings}{'M' * self.mover_men}v{'K' * self.other_kings}{'M' * self.other_men}"
        )


def material_of(position: Position) -> Material:
    own, other, kings, _ = position
    return Material(
        *(pieces.bit_count() for pieces in (own & ~kings, own & kings, other & ~kings, other & kings))
    )


def materials_up_to(pieces: int, per_side: int | None = None) -> list[Material]:
    sizes = range(1, min(pieces - 1, per_side or pieces) + 1)
    sides = [(men, count - men) for count in sizes for men in range(count + 1)]
    return in_order(
        Material(*mover, *other) for mover in sides for other in sides if sum(mover + other) <= pieces
    )


@cache
def reachable(material: Material) -> frozenset[Material]:
    """Every material that a game can pass through from this one, with either side to move."""

    def later(men: int, kings: int) -> list[tuple[int, int]]:
        return [(m, k) for m in range(men + 1) for k in range(men + kings - m + 1) if m + k]

    found = {Material(*mover, *other) for mover in later(*material[:2]) for other in later(*material[2:])}
    return frozenset(found | {each.swapped() for each in found})


@cache
def smaller_materials(material: Material) -> list[Material]:
    """What captures can turn a material into."""
    return sorted(each for each in reachable(material) if each.pieces < material.pieces)


def needed_for(materials: Iterable[Material]) -> list[Material]:
    """What a build of these has to solve, in order."""
    return one_of_each_pair(frozenset().union(*map(reachable, materials)))


def one_of_each_pair(materials: Iterable[Material]) -> list[Material]:
    """A material and its swap are built together, under the name that has the larger army first."""
    return in_order({max(each, each.swapped(), key=lambda m: (sum(m[:2]), m)) for each in materials})


def in_order(materials: Iterable[Material]) -> list[Material]:
    """Sorted so that each comes after what it can reach, and soon after what a crowning turns it into."""
    return sorted(
        materials,
        key=lambda m: (m.pieces, min(sum(m[:2]), sum(m[2:])), m.mover_men + m.other_men, m),
    )
