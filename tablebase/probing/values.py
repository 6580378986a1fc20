"""Whole values, as the resolver gives them, of the positions that the tables cover."""

from functools import cache

from numba import int64

from ...engine.endgame.resolve import DISTANCE, MATE, RESULT, UNKNOWN, has_distance, resolve_value
from ...engine.rules.movegen import has_move
from ...engine.rules.outcome import Result, Value
from ...engine.runtime.intrinsics import record_at
from ...engine.runtime.jit import Int64Array, inline, typed_kernel
from .context import CONTEXT, layers_of


@inline
def is_covered(context: int, own: int, other: int, kings: int, side: int) -> bool:
    """A finished game needs no table. It is not enough that a position's captures lead into one."""
    return layers_of(context, own, other, kings) > 0 or other == 0 or not has_move(own, other, kings, side)


@typed_kernel(int64(int64, int64[::1], *[int64] * 4))
def read_value(context: int, moves: Int64Array, own: int, other: int, kings: int, side: int) -> int:
    """With a distance, unless the position's table has none. `moves` is the resolver's scratch space."""
    if not is_covered(context, own, other, kings, side):
        return UNKNOWN
    wanted = RESULT if layers_of(context, own, other, kings) == 1 else DISTANCE
    state, scratch = record_at(context, CONTEXT), int64(moves.ctypes.data)
    return resolve_value(
        state.probe_distance, context, scratch, state.no_move_sign, own, other, kings, side, wanted
    )


@cache
def decode_value(value: int) -> Value:
    result = Result.WIN if value > 0 else Result.LOSS if value < 0 else Result.DRAW
    return Value(result, MATE - abs(value) if has_distance(value) else None)
