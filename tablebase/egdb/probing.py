"""Results from compiled code, by way of the driver.

Where either side has a capture, the databases hold whatever value packs best. So the driver is asked only
about positions in which neither has, and a small search settles the others. Threat can answer threat for
ever, so that search takes a repetition for a draw. Its root keeps its result, because the fastest win never
repeats a position. It keeps bounds, so that a search which is cut short says less but nothing false.
"""

import ctypes
from collections.abc import Collection

import numpy as np
from numba import from_dtype, int64, types
from numpy.typing import NDArray

from ...engine.endgame.tables import PROBE_DRAW, PROBE_LOSS, PROBE_SLOW, PROBE_UNKNOWN, PROBE_WIN
from ...engine.notation.bitboards import add_ghosts, drop_ghosts
from ...engine.rules.movegen import MAX_MOVES, can_capture, can_step, generate_moves, has_move, play
from ...engine.rules.position import Position
from ...engine.rules.squares import MAX_PIECES
from ...engine.runtime.intrinsics import call_address, load_shared, pointer, popcount, record_at
from ...engine.runtime.jit import Int64Array, Record, callback, inline, kernel, typed_kernel
from ..indexing.materials import Material
from .driver import DRAW, LOSS, WIN, Driver

# The search gives up after so many positions, and follows no line for more than so many steps.
_MOST_NODES, _MOST_STEPS = 20_000, 32
_MOST_PLIES = _MOST_STEPS + 2 * MAX_PIECES
# A quick probe gives up sooner, and uses only the blocks in the driver's cache.
_MOST_QUICK_NODES = 32

# A material is absent, or stored, or stored only with the other side to move.
_ABSENT, _STORED, _SWAP_STORED = range(3)
_COUNTS = MAX_PIECES + 1

_STATE = np.dtype(
    [
        ("lookup", np.int64),
        ("handle", np.int64),
        ("has_spoken", np.int64),  # an address, like the next two
        ("coverage", np.int64),
        ("squares", np.int64),
        ("pieces", np.int64),
        ("is_quick", np.int64),
        ("nodes_left", np.int64),
        ("met_horizon", np.int64),
        ("line", np.int64, (_MOST_PLIES, 3)),
        ("moves", np.int64, _MOST_PLIES * MAX_MOVES),
    ]
)
_STATE_TYPE = from_dtype(_STATE)


class Coverage:
    """What the probes of one database share: its driver, and the materials that have a table."""

    def __init__(self, driver: Driver | None, stored: Collection[Material]) -> None:
        self.driver, self.table = driver, np.full([_COUNTS] * 4, _ABSENT, np.int8)
        self.materials = frozenset(each for material in stored for each in material.both_sides())
        self.pieces = max((material.pieces for material in stored), default=0)
        for material in self.materials:
            self.table[material] = _STORED if material in stored else _SWAP_STORED


class EgdbProbe:
    """The engine's `CompiledProbe`, for one thread at a time."""

    def __init__(self, coverage: Coverage) -> None:
        self._coverage, self._states = coverage, np.empty(1, _STATE)
        self._squares = np.empty(3, np.uint32)
        self._state = state = self._states[0]
        if driver := coverage.driver:
            state["lookup"], state["handle"] = driver.lookup_address, driver.handle
            state["has_spoken"] = ctypes.addressof(driver.has_spoken)
        state["coverage"], state["pieces"] = coverage.table.ctypes.data, coverage.pieces
        state["squares"] = self._squares.ctypes.data
        self.context: int = self._states.ctypes.data
        self.function: int = probe.address
        self.quick_function: int = probe_quickly.address

    def result(self, position: Position) -> int:
        """One of the `PROBE_` constants, for any position."""
        return _result(self._state, *position, False)

    def results(self, positions: Int64Array) -> NDArray[np.int8]:
        """The same, for the columns of `black, white, kings, turn`."""
        results = np.empty(positions.shape[1], np.int8)
        _results(self._state, positions, results)
        return results


@inline
def _coverage_of(state: Record, own: int, other: int, kings: int) -> int:
    if popcount(own | other) > state.pieces:
        return _ABSENT
    mover = popcount(own & ~kings) * _COUNTS + popcount(own & kings)
    opponent = popcount(other & ~kings) * _COUNTS + popcount(other & kings)
    return int(pointer(state.coverage, np.int8)[mover * _COUNTS * _COUNTS + opponent])


@inline
def _ask_driver(state: Record, own: int, other: int, kings: int, side: int) -> tuple[int, int]:
    squares = pointer(state.squares, np.uint32)
    squares[side], squares[1 - side], squares[2] = drop_ghosts(own), drop_ghosts(other), drop_ghosts(kings)
    answer = call_address(state.lookup, state.handle, state.squares, side, state.is_quick)
    answer &= 0xFFFFFFFF  # a C int
    if not WIN <= answer <= DRAW or load_shared(state.has_spoken):
        return PROBE_LOSS, PROBE_WIN
    result = PROBE_WIN if answer == WIN else PROBE_LOSS if answer == LOSS else PROBE_DRAW
    return result, result


@inline
def _repeats(state: Record, own: int, other: int, kings: int, ply: int) -> bool:
    for earlier in range(ply - 4, -1, -2):
        if (state.line[earlier, 0], state.line[earlier, 1], state.line[earlier, 2]) == (own, other, kings):
            return True
    return False


@typed_kernel(types.UniTuple(int64, 2)(_STATE_TYPE, *[int64] * 9))
def _bounds(
    state: Record,
    own: int,
    other: int,
    kings: int,
    side: int,
    alpha: int,
    beta: int,
    steps: int,
    ply: int,
    start: int,
) -> tuple[int, int]:
    """The least and the most that the result can be. `start` is the free part of the list of moves."""
    state.nodes_left -= 1
    if not can_capture(own, other, kings, side):
        if not can_step(own, other, kings, side):
            return PROBE_LOSS, PROBE_LOSS
        coverage = _coverage_of(state, own, other, kings)
        if coverage == _ABSENT and other:
            return PROBE_LOSS, PROBE_WIN
        if coverage == _STORED and not can_capture(other, own, kings, 1 - side):
            return _ask_driver(state, own, other, kings, side)
        if _repeats(state, own, other, kings, ply):
            return PROBE_DRAW, PROBE_DRAW
        if steps == 0 or state.nodes_left <= 0:
            state.met_horizon = True
            return PROBE_LOSS, PROBE_WIN
        steps -= 1
    state.line[ply, 0], state.line[ply, 1], state.line[ply, 2] = own, other, kings
    end = generate_moves(own, other, kings, side, state.moves, start)
    least = most = PROBE_LOSS
    for index in range(start, end):
        next_own, next_other, next_kings = play(own, other, kings, state.moves[index])
        low, high = _bounds(
            state, next_own, next_other, next_kings, 1 - side, -beta, -max(alpha, least), steps, ply + 1, end
        )
        least, most = max(least, -high), max(most, -low)
        if least >= beta:
            return least, PROBE_WIN
    return least, most


@typed_kernel(int64(_STATE_TYPE, *[int64] * 5))
def _result(state: Record, own: int, other: int, kings: int, side: int, is_quick: int) -> int:
    """A finished game needs no table. It is not enough that a position's captures lead into one."""
    if _coverage_of(state, own, other, kings) == _ABSENT and other and has_move(own, other, kings, side):
        return PROBE_UNKNOWN
    state.is_quick, state.nodes_left, steps = is_quick, _MOST_QUICK_NODES if is_quick else _MOST_NODES, 1
    while True:
        state.met_horizon = False
        least, most = _bounds(state, own, other, kings, side, PROBE_LOSS, PROBE_WIN, steps, 0, 0)
        if least == most:
            return least
        if not state.met_horizon or state.nodes_left <= 0 or steps == _MOST_STEPS:
            return PROBE_SLOW if is_quick else PROBE_UNKNOWN
        steps *= 2


@kernel
def _results(state: Record, positions: Int64Array, results: NDArray[np.int8]) -> None:
    for index in range(len(results)):
        side, kings = positions[3, index], add_ghosts(positions[2, index])
        own, other = add_ghosts(positions[side, index]), add_ghosts(positions[1 - side, index])
        results[index] = _result(state, own, other, kings, side, False)


@callback
def probe(context: int, own: int, other: int, kings: int, side: int) -> int:
    return _result(record_at(context, _STATE), own, other, kings, side, False)


@callback
def probe_quickly(context: int, own: int, other: int, kings: int, side: int) -> int:
    return _result(record_at(context, _STATE), own, other, kings, side, True)
