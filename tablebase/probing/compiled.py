"""The probes that compiled code calls. They take a context and a position in which the mover has no capture.

A result that is not stored is the best of the position's moves. That search ends, because every step from
such a position leads to one whose result is stored, or to a capture, and each capture takes a piece.
"""

import numpy as np
from numba import int64

from ...engine.endgame.resolve import MATE, PROBE_DAMAGED, PROBE_UNSTORED, RESULT, WIN, resolve_value
from ...engine.endgame.tables import PROBE_LOSS, PROBE_SLOW, PROBE_UNKNOWN
from ...engine.runtime.intrinsics import call_address, pointer, popcount, record_at, shift_right
from ...engine.runtime.jit import callback, typed_kernel
from ..format.cell_values import passing_plies
from .context import CONTEXT, cell_at, find_place, lacks_results, layers_of
from .patches import decoded_result

# A search asks about the same positions again and again. A word of `found_results` is a cell over its result.
FOUND_BITS = 17
_SCATTER = 0x2545F4914F6CDD1D
# The results of so many pieces take a megabyte, so reading them never waits long.
_QUICK_PIECES = 5
# How far a probe goes for its answer
_AT_HAND, _STORED, _SEARCHED = range(3)


@typed_kernel(int64(*[int64] * 6))
def _result(context: int, own: int, other: int, kings: int, side: int, effort: int) -> int:
    state, place = record_at(context, CONTEXT), find_place(context, own, other, kings, side)
    if place == 0:
        return PROBE_UNKNOWN
    cell = cell_at(state, place)
    if not lacks_results(state, place):
        result = decoded_result(state, cell)
        if result != PROBE_SLOW or (effort == _AT_HAND and popcount(own | other) > _QUICK_PIECES):
            return result
        return call_address(state.read_result, context, place)
    found = pointer(state.found_results + 8 * shift_right(cell * _SCATTER, 64 - FOUND_BITS), np.int64)
    if found[0] >> 2 == cell:
        return int(PROBE_LOSS + (found[0] & 3))
    if effort != _SEARCHED:
        return PROBE_SLOW if effort == _AT_HAND else PROBE_UNSTORED
    result = call_address(state.search_moves, context, own, other, kings, side)
    if result < PROBE_UNKNOWN:
        found[0] = cell << 2 | result - PROBE_LOSS
    return result


@callback
def search_moves(context: int, own: int, other: int, kings: int, side: int) -> int:
    state = record_at(context, CONTEXT)
    moves, sign = int(np.int64(state.moves.ctypes.data)), state.no_move_sign
    value = resolve_value(state.probe_stored, context, moves, sign, own, other, kings, side, int64(RESULT))
    return value - MATE if value >= WIN else (value > 0) - (value < 0)


@callback
def probe_stored(context: int, own: int, other: int, kings: int, side: int) -> int:
    """For the resolver: it says PROBE_UNSTORED in place of searching, and tells damage from absence."""
    return _result(context, own, other, kings, side, int64(_STORED))


@callback
def probe(context: int, own: int, other: int, kings: int, side: int) -> int:
    return min(_result(context, own, other, kings, side, int64(_SEARCHED)), PROBE_UNKNOWN)


@callback
def probe_quickly(context: int, own: int, other: int, kings: int, side: int) -> int:
    result = _result(context, own, other, kings, side, int64(_AT_HAND))
    return PROBE_UNKNOWN if result == PROBE_DAMAGED else result


@callback
def probe_distance(context: int, own: int, other: int, kings: int, side: int) -> int:
    """As `probe`, but it gives a loss its distance where that is stored, and tells damage from absence."""
    result = _result(context, own, other, kings, side, int64(_SEARCHED))
    if result != PROBE_LOSS or layers_of(context, own, other, kings) == 1:
        return result
    state, place = record_at(context, CONTEXT), find_place(context, own, other, kings, side)
    plies = call_address(state.read_plies, context, place)
    return plies - passing_plies(state.no_move_sign) - MATE if plies >= 0 else PROBE_DAMAGED
