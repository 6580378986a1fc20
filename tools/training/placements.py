"""Positions made at random, for what games seldom reach."""

from ...engine.rules.squares import ALL_SQUARES, BLACK_CROWNS, BOARD_BITS, WHITE_CROWNS
from ...engine.runtime.intrinsics import popcount
from ...engine.runtime.jit import Int64Array, inline
from ...engine.runtime.rng import random_below


@inline
def random_placement(owned: int, others: int, random: Int64Array) -> tuple[int, int, int]:
    """`own, other, kings` with Black to move. Each side may have any number of kings."""
    own = other = kings = 0
    own_kings, other_kings = random_below(random, owned + 1), random_below(random, others + 1)
    for piece in range(owned + others):
        is_own = piece < owned
        is_king = piece < own_kings if is_own else piece - owned < other_kings
        free = ALL_SQUARES & ~(own | other | (0 if is_king else BLACK_CROWNS if is_own else WHITE_CROWNS))
        square = 0
        while not square & free:
            square = 1 << random_below(random, BOARD_BITS)
        own, other, kings = own | square * is_own, other | square * (not is_own), kings | square * is_king
    return own, other, kings


@inline
def without_a_piece(pieces: int, random: Int64Array) -> int:
    """The same pieces but one."""
    later = pieces
    for _ in range(random_below(random, popcount(pieces))):
        later &= later - 1
    return pieces ^ (later & -later)
