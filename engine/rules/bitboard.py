"""Compiled steps on sets of squares. Black's men move up the bits and White's down."""

from ..runtime.intrinsics import reverse_bits, shift_right
from ..runtime.jit import inline
from .squares import ALL_SQUARES, BOARD_BITS

SHORT_STEP = 4
LONG_STEP = 5
STEPS = (SHORT_STEP, LONG_STEP, -SHORT_STEP, -LONG_STEP)


@inline
def flip(squares: int) -> int:
    """Turn the board round: square s becomes 33 - s."""
    return shift_right(reverse_bits(squares), 64 - BOARD_BITS)


@inline
def empty_squares(own: int, other: int) -> int:
    return ALL_SQUARES & ~(own | other)


@inline
def movers(own: int, kings: int, side: int) -> tuple[int, int]:
    """The pieces of `side` that may move up the bits, and those that may move down."""
    white = -side  # all ones or all zeros, to save a branch that no processor could predict
    return own & (kings | ~white), own & (kings | white)


@inline
def steppers_by_direction(up: int, down: int, empty: int) -> tuple[int, int, int, int]:
    """The pieces among `up` and `down` that can step in each of the `STEPS`."""
    return (
        up & empty >> SHORT_STEP,
        up & empty >> LONG_STEP,
        down & empty << SHORT_STEP,
        down & empty << LONG_STEP,
    )


@inline
def jumpers_by_direction(up: int, down: int, victims: int, empty: int) -> tuple[int, int, int, int]:
    """Those that can jump in each."""
    return (
        up & (victims & empty >> SHORT_STEP) >> SHORT_STEP,
        up & (victims & empty >> LONG_STEP) >> LONG_STEP,
        down & (victims & empty << SHORT_STEP) << SHORT_STEP,
        down & (victims & empty << LONG_STEP) << LONG_STEP,
    )


@inline
def jumpers(up: int, down: int, victims: int, empty: int) -> int:
    """Those that can jump at all."""
    first, second, third, fourth = jumpers_by_direction(up, down, victims, empty)
    return first | second | third | fourth
