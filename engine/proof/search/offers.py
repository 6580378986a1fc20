"""Counting the steps that make the opponent capture, which is how a claimant forces its way into the tables.

The counts only steer the search, so they look no further than the first capture and the answer to it.
"""

from ...rules.bitboard import LONG_STEP, SHORT_STEP, empty_squares, movers
from ...runtime.intrinsics import popcount
from ...runtime.jit import inline


@inline
def count_offers(own: int, other: int, kings: int, side: int) -> tuple[int, int]:
    """The steps after which the opponent must capture, and those of them that are an exchange."""
    (up, down), (foes_up, foes_down) = movers(own, kings, side), movers(other, kings, side ^ 1)
    empty, foe_kings = empty_squares(own, other), other & kings
    # A foe that lands on one of these squares can jump on.
    on_up = (own & empty >> SHORT_STEP) >> SHORT_STEP | (own & empty >> LONG_STEP) >> LONG_STEP
    on_down = (own & empty << SHORT_STEP) << SHORT_STEP | (own & empty << LONG_STEP) << LONG_STEP

    def landings(step: int, across: int) -> tuple[int, int, int, int]:
        """Where foes land that jump up and down one axis, and where they are then not taken back."""
        guarded = up << across & empty >> across | down >> across & empty << across
        rising, falling = foes_up << 2 * step, foes_down >> 2 * step
        free_rising = ~(guarded | down >> step) | on_up | foe_kings << 2 * step & on_down
        free_falling = ~(guarded | up << step) | on_down | foe_kings >> 2 * step & on_up
        return rising, falling, rising & free_rising, falling & free_falling

    def count(short_up: int, short_down: int, long_up: int, long_down: int) -> int:
        """The steps that allow one of these landings."""
        # A piece that steps away opens its square to a foe that jumps its neighbour.
        opened = short_up & own << SHORT_STEP | short_down & own >> SHORT_STEP
        opened |= long_up & own << LONG_STEP | long_down & own >> LONG_STEP
        over_short = (short_up & empty) >> SHORT_STEP | (short_down & empty) << SHORT_STEP
        over_long = (long_up & empty) >> LONG_STEP | (long_down & empty) << LONG_STEP
        return (
            popcount(up & empty >> SHORT_STEP & (opened | short_down | over_long >> SHORT_STEP))
            + popcount(up & empty >> LONG_STEP & (opened | long_down | over_short >> LONG_STEP))
            + popcount(down & empty << SHORT_STEP & (opened | short_up | over_long << SHORT_STEP))
            + popcount(down & empty << LONG_STEP & (opened | long_up | over_short << LONG_STEP))
        )

    short, long = landings(SHORT_STEP, LONG_STEP), landings(LONG_STEP, SHORT_STEP)
    offers = count(short[0], short[1], long[0], long[1])
    return offers, offers - count(short[2], short[3], long[2], long[3])
