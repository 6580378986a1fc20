"""The rules of movement: the one generator behind the board, the search and the tables.

A position is `own, other, kings, side`, as in `Position`. A move is one integer:

    bits  5-29  the captured pieces, in their own places (a piece on the edge cannot be taken)
    bits 32-37  the bit that the piece starts on
    bits 38-43  the bit that it ends on
    bits 44-61  the direction of each jump, two bits apiece, the last jump lowest
"""

from ..runtime.intrinsics import natural, popcount, trailing_zeros
from ..runtime.jit import Int64Array, inline, subroutine
from .bitboard import (
    LONG_STEP,
    SHORT_STEP,
    empty_squares,
    jumpers,
    jumpers_by_direction,
    movers,
    steppers_by_direction,
)
from .squares import BLACK_CROWNS, WHITE_CROWNS

# One king has at most 16 capture paths, as a test shows, and a side has at most 12.
MAX_MOVES = 192
CAPTURED = (1 << 32) - 1
FROM_SHIFT = 32
TO_SHIFT = 38
PATH_SHIFT = 44
CROWNS = BLACK_CROWNS | WHITE_CROWNS


@inline
def origin(move: int) -> int:
    return move >> FROM_SHIFT & 63


@inline
def destination(move: int) -> int:
    return move >> TO_SHIFT & 63


@inline
def captured(move: int) -> int:
    return move & CAPTURED


@inline
def play(own: int, other: int, kings: int, move: int) -> tuple[int, int, int]:
    """`own, other, kings` after a move, where `own` is now the opponent's, who moves next."""
    start, end, taken = 1 << origin(move), 1 << destination(move), captured(move)
    was_king = kings >> origin(move) & 1
    # A man cannot reach its own back row, so either row crowns.
    return other ^ taken, own ^ start ^ end, kings & ~(start | taken) | end & (CROWNS | -was_king)


@inline
def can_capture(own: int, other: int, kings: int, side: int) -> bool:
    up, down = movers(own, kings, side)
    return jumpers(up, down, other, empty_squares(own, other)) != 0


@inline
def can_step(own: int, other: int, kings: int, side: int) -> bool:
    up, down = movers(own, kings, side)
    reached = up << SHORT_STEP | up << LONG_STEP | down >> SHORT_STEP | down >> LONG_STEP
    return reached & empty_squares(own, other) != 0


@inline
def has_move(own: int, other: int, kings: int, side: int) -> bool:
    return can_step(own, other, kings, side) or can_capture(own, other, kings, side)


@inline
def count_steps(own: int, other: int, kings: int, side: int) -> int:
    """The number of moves, where there is no capture."""
    up, down = movers(own, kings, side)
    first, second, third, fourth = steppers_by_direction(up, down, empty_squares(own, other))
    return popcount(first) + popcount(second) + popcount(third) + popcount(fourth)


@inline
def generate_moves(own: int, other: int, kings: int, side: int, moves: Int64Array, end: int) -> int:
    """Append the legal moves at `moves[end:]` and return the new end."""
    if can_capture(own, other, kings, side):
        return generate_captures(own, other, kings, side, moves, end)
    return generate_steps(own, other, kings, side, moves, end)


@inline
def generate_steps(own: int, other: int, kings: int, side: int, moves: Int64Array, end: int) -> int:
    up, down = movers(own, kings, side)
    first, second, third, fourth = steppers_by_direction(up, down, empty_squares(own, other))
    end = _append_steps(first, SHORT_STEP, moves, end)
    end = _append_steps(second, LONG_STEP, moves, end)
    end = _append_steps(third, -SHORT_STEP, moves, end)
    return _append_steps(fourth, -LONG_STEP, moves, end)


@inline
def _append_steps(pieces: int, step: int, moves: Int64Array, end: int) -> int:
    while pieces:
        start = trailing_zeros(pieces)
        moves[natural(end)] = (start << FROM_SHIFT) + (start + step << TO_SHIFT)
        end += 1
        pieces &= pieces - 1
    return end


@subroutine
def generate_captures(own: int, other: int, kings: int, side: int, moves: Int64Array, end: int) -> int:
    """Append every complete chain. The list is its own work queue: a chain grows in place until it ends."""
    up, down = movers(own, kings, side)
    empty = empty_squares(own, other)
    pieces = jumpers(up, down, other, empty)
    while pieces:
        start = trailing_zeros(pieces)
        pieces &= pieces - 1
        # A man keeps a man's directions to the end of its move, so crowning ends the chain.
        goes_up, goes_down = up >> start & 1, down >> start & 1
        landings = empty | 1 << start
        growing = end = natural(end)
        moves[end] = start << FROM_SHIFT | start << TO_SHIFT
        end += 1
        while growing < end:
            growing, end = natural(growing), natural(end)
            chain = moves[growing]
            here = destination(chain)
            exits = _exits(goes_up << here, goes_down << here, other & ~captured(chain), landings) >> here
            if exits:
                moves[growing] = _jump(chain, trailing_zeros(exits))
                exits &= exits - 1
                while exits:
                    moves[end] = _jump(chain, trailing_zeros(exits))
                    end += 1
                    exits &= exits - 1
            else:
                growing += 1
    return end


@inline
def _exits(up: int, down: int, victims: int, empty: int) -> int:
    """A bit for each direction in which one piece can jump, counted from that piece's own bit."""
    first, second, third, fourth = jumpers_by_direction(up, down, victims, empty)
    return first | second << 1 | third << 2 | fourth << 3


@inline
def _jump(chain: int, direction: int) -> int:
    step = (SHORT_STEP + (direction & 1)) * (1 - (direction & 2))
    path = (chain >> PATH_SHIFT) << 2 | direction
    moved = (chain & (1 << PATH_SHIFT) - 1) + (2 * step << TO_SHIFT)
    return moved | 1 << destination(chain) + step | path << PATH_SHIFT


@inline
def hop(start: int, step: int, other: int) -> int:
    """The move of the piece on a bit in one of the `STEPS`: a step, or the next jump of a chain."""
    taken = other & 1 << start + step
    return taken | start << FROM_SHIFT | start + (2 * step if taken else step) << TO_SHIFT


@inline
def may_jump_on(move: int, kings: int) -> bool:
    """Whether a chain goes on after a `hop`, if there is more to take. Crowning ends it."""
    is_crowned = not kings >> origin(move) & 1 and CROWNS >> destination(move) & 1
    return captured(move) != 0 and not is_crowned
