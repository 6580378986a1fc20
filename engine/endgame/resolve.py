"""The value of any position, from a compiled probe that knows only those with no capture.

A value is one number, ordered so that a position has the greatest value of its moves. From the least: losses,
the longest last; a loss of no known distance; a draw; wins, the shortest last; and then whatever leaves the
best of those in doubt.
"""

import numpy as np
from numba import int64

from ..rules.movegen import MAX_MOVES, can_capture, can_step, generate_moves, play
from ..rules.squares import MAX_PIECES
from ..runtime.intrinsics import call_address, pointer
from ..runtime.jit import inline, typed_kernel
from .tables import PROBE_DRAW, PROBE_LOSS, PROBE_SLOW, PROBE_UNKNOWN, PROBE_WIN

# The int64s of scratch space that the resolver needs.
RESOLVE_MOVES = 2 * MAX_PIECES * MAX_MOVES

# A win in n plies is MATE - n, and a loss is n - MATE.
MATE = 10_000
# A probe that has distances gives that value for a loss. It may also say why it does not know,
# or that the position is one whose moves must be searched.
PROBE_DAMAGED, PROBE_UNSTORED = PROBE_SLOW + 1, PROBE_SLOW + 2
LOSS, DRAW = PROBE_LOSS, PROBE_DRAW
WIN, UNKNOWN, DAMAGED = MATE + PROBE_WIN, MATE + PROBE_UNKNOWN, MATE + PROBE_DAMAGED
# What is wanted: the result alone, its distance too if it is a loss, or its distance in any case.
RESULT, DISTANCE_OF_LOSS, DISTANCE = range(3)


@inline
def has_distance(value: int) -> bool:
    return (abs(value) > -LOSS) & (abs(value) <= MATE)


@inline
def value_of_move(reply: int) -> int:
    """For its maker, given the value of the position that it leads to."""
    if has_distance(reply):
        return 1 - reply if reply > 0 else -1 - reply
    return WIN if reply == LOSS else LOSS if reply == WIN else reply


@typed_kernel(int64(*[int64] * 9))
def resolve_value(
    probe: int,
    context: int,
    moves: int,
    no_move_sign: int,
    own: int,
    other: int,
    kings: int,
    side: int,
    wanted: int,
) -> int:
    """`moves` is the address of the scratch space, and `no_move_sign` is the variant's."""
    captures = can_capture(own, other, kings, side)
    if not captures and other and can_step(own, other, kings, side):
        answer = call_address(probe, context, own, other, kings, side)
        # No table stores the distance of a win. It follows from the quickest loss that a move leads to.
        if answer != PROBE_UNSTORED and (answer != PROBE_WIN or wanted != DISTANCE):
            return answer + MATE if answer > PROBE_DRAW else answer
    of_replies = RESULT if wanted == RESULT else DISTANCE if captures else DISTANCE_OF_LOSS
    count = generate_moves(own, other, kings, side, pointer(moves, np.int64), 0)
    best = -MATE if count else no_move_sign * MATE
    for number in range(count):
        next_own, next_other, next_kings = play(own, other, kings, pointer(moves, np.int64)[number])
        reply = resolve_value(
            probe,
            context,
            moves + 8 * count,
            no_move_sign,
            next_own,
            next_other,
            next_kings,
            1 - side,
            of_replies,
        )
        if wanted == RESULT and reply < DRAW:
            return WIN
        best = max(best, value_of_move(reply))
    return best


@inline
def resolve(
    probe: int, context: int, moves: int, no_move_sign: int, own: int, other: int, kings: int, side: int
) -> int:
    """The result alone, as one of the `PROBE_` constants."""
    value = resolve_value(probe, context, moves, no_move_sign, own, other, kings, side, int64(RESULT))
    return PROBE_UNKNOWN if value >= UNKNOWN else (value > DRAW) - (value < DRAW)
