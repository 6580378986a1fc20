"""Probing NumPy arrays of positions."""

import numpy as np
from numpy.typing import NDArray

from ...engine.endgame.resolve import RESOLVE_MOVES, resolve
from ...engine.endgame.tables import PROBE_UNKNOWN, CompiledProbe
from ...engine.notation.bitboards import add_ghosts
from ...engine.rules.position import Position
from ...engine.runtime.intrinsics import record_at
from ...engine.runtime.jit import Int64Array, inline, kernel
from .context import CONTEXT, PATCH_BITS, cell_number
from .values import is_covered


def probe_all(probe: CompiledProbe, positions: Int64Array) -> NDArray[np.int8] | Position:
    """The results, or else a position that could not be read."""
    flat = positions.reshape(4, -1)
    # Most of a probe's time goes in decoding, so positions in the same patch are taken together.
    patches = np.empty(flat.shape[1], np.uint16)
    _find_patches(probe.context, flat, patches)
    order = np.argsort(patches, kind="stable")
    flat = flat.take(order, axis=1)
    found, moves = np.empty(len(order), np.int8), np.empty(RESOLVE_MOVES, np.int64)
    done = _probe_all(probe.function, probe.context, moves.ctypes.data, flat, found)
    if done < len(found):
        return Position(*map(int, _position(flat, done)))
    results = np.empty_like(found)
    results[order] = found
    return results.reshape(positions.shape[1:])


@inline
def _position(positions: Int64Array, index: int) -> tuple[int, int, int, int]:
    black, white, kings = positions[0, index], positions[1, index], positions[2, index]
    turn = positions[3, index]
    own, other = (white, black) if turn else (black, white)
    return add_ghosts(own), add_ghosts(other), add_ghosts(kings), turn


@kernel
def _find_patches(context: int, positions: Int64Array, patches: NDArray[np.uint16]) -> None:
    """Only the low bits of each patch's number, which sort fastest and are what chooses its slot."""
    for index in range(len(patches)):
        own, other, kings, side = _position(positions, index)
        patches[index] = cell_number(context, own, other, kings, side) >> PATCH_BITS


@kernel
def _probe_all(probe: int, context: int, moves: int, positions: Int64Array, results: NDArray[np.int8]) -> int:
    no_move_sign = record_at(context, CONTEXT).no_move_sign
    for index in range(len(results)):
        own, other, kings, side = _position(positions, index)
        if not is_covered(context, own, other, kings, side):
            return index
        results[index] = resolve(probe, context, moves, no_move_sign, own, other, kings, side)
        if results[index] == PROBE_UNKNOWN:
            return index
    return len(results)
