"""The eleven-man ballot: each side loses a man from its two front rows, and then plays a dealt first move."""

from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

from .opening import Opening

_MEN = frozenset(range(1, 13))
_REMOVABLE = range(5, 13)
# Each first move, and the move that is played instead if its man is the one removed: the man behind comes up.
_MOVES = {
    (9, 13): (6, 9),
    (9, 14): (5, 9),
    (10, 14): (7, 10),
    (10, 15): (6, 10),
    (11, 15): (8, 11),
    (11, 16): (7, 11),
    (12, 16): (8, 12),
}
# The starts that are barred though White loses no man at once: the squares that Black's and White's men are
# removed from, and the two moves. In the first six White loses a man within a few moves. The rest are unsound
# by judgement. The deck that comes with CheckerBoard leaves out just these.
_UNSOUND = {
    (5, 28, "11-15", "21-17"),
    (7, 28, "11-15", "21-17"),
    (8, 28, "11-15", "21-17"),
    (12, 28, "11-15", "21-17"),
    (8, 24, "11-15", "28-24"),
    (12, 24, "11-15", "28-24"),
    (5, 27, "9-14", "23-18"),
    (8, 27, "9-14", "23-18"),
    (12, 26, "9-13", "21-17"),
}


class _Deal(NamedTuple):
    """One side's, with the squares as Black numbers them."""

    removed: int
    move: tuple[int, int]


def eleven_man_openings(*, with_barred: bool = False) -> Iterator[Opening]:
    """A side's 56 deals give 50 different positions, so there are 2,500. Players bar 100 of them."""
    deals: dict[frozenset[int], _Deal] = {}
    for removed, (dealt, instead) in product(_REMOVABLE, _MOVES.items()):
        move = instead if dealt[0] == removed else dealt
        deals.setdefault((_MEN - {removed}) ^ set(move), _Deal(removed, move))
    for black, white in product(deals.values(), repeat=2):
        whites = ",".join(str(33 - square) for square in sorted(_MEN - {white.removed}, reverse=True))
        blacks = ",".join(map(str, sorted(_MEN - {black.removed})))
        moves = "-".join(map(str, black.move)), "-".join(str(33 - square) for square in white.move)
        # Only here is a man lost at once: 14x21 lands at the edge, where nothing can take it back.
        loses_a_man = black.move[1] == 14 and moves[1] == "21-17"
        if with_barred or not (loses_a_man or (black.removed, 33 - white.removed, *moves) in _UNSOUND):
            yield Opening(moves, f"B:W{whites}:B{blacks}")
