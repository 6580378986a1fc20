"""Asking the tables during a search, which must not wait long for them when it is against a clock.

A probe is slow if it has to decode a part of a table, and far slower if that is not in memory. Nothing
portable says in advance which it will be. So slow probes are timed, and rationed to a share of the search's
time. The more depth an answer would save, the larger the share that it may draw on.
"""

from ..endgame.tables import PROBE_UNKNOWN
from ..runtime.clock import read_clock
from ..runtime.intrinsics import call_address, load_shared, popcount
from ..runtime.jit import Record, inline, subroutine

# In hundredths of the time: the share at the horizon, what each ply of depth adds, and the most.
_LEAST_SHARE, _SHARE_A_PLY, _MOST_SHARE = 6, 1, 12
# Once the ration is spent, reading the clock at every leaf would cost as much again.
_PAUSE_NODES = 200


@inline
def probe(state: Record, own: int, other: int, kings: int, side: int) -> int:
    """What the tables say of a position in which the mover has no capture, however long that takes."""
    return _ask(state, state.probe_function, own, other, kings, side)


@inline
def first_probe(state: Record, own: int, other: int, kings: int, side: int) -> int:
    """The same, but PROBE_SLOW where that would come out of the ration."""
    return _ask(state, state.first_probe_function, own, other, kings, side)


@subroutine
def slow_probe(state: Record, own: int, other: int, kings: int, side: int, depth: int) -> int:
    """PROBE_UNKNOWN if the search cannot afford it."""
    if (depth <= 0 and state.nodes < state.ration_pause) or load_shared(state.stop_address):
        return PROBE_UNKNOWN
    started = read_clock(state.table_clock)
    if state.ration_start == 0:
        state.ration_start = started
    share = min(_LEAST_SHARE + _SHARE_A_PLY * depth, _MOST_SHARE)
    # Where the root is in the tables too, a line without an answer would not compare with the others.
    is_rationed = popcount(state.own | state.other) > state.table_pieces
    if is_rationed and 100 * state.slow_probe_ticks > share * (started - state.ration_start):
        state.ration_pause = state.nodes + _PAUSE_NODES
        return PROBE_UNKNOWN
    result = probe(state, own, other, kings, side)
    state.slow_probe_ticks += read_clock(state.table_clock) - started
    return result


@inline
def _ask(state: Record, function: int, own: int, other: int, kings: int, side: int) -> int:
    if popcount(own | other) > state.table_pieces:
        return PROBE_UNKNOWN
    result = call_address(function, state.probe_context, own, other, kings, side)
    state.table_hits += result < PROBE_UNKNOWN
    return result
