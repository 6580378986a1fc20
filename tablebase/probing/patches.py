"""Reading cells from the mapped file. Each thread keeps the patches that it has decoded."""

import numpy as np

from ...engine.endgame.resolve import PROBE_DAMAGED
from ...engine.endgame.tables import PROBE_LOSS, PROBE_SLOW
from ...engine.runtime.intrinsics import pointer, record_at, store_shared
from ...engine.runtime.jit import Record, callback, inline
from ..format import distances, results
from ..format.blocks import BLOCK_BITS, BLOCK_PATCHES, CODED, find_patch, patches_along, patches_in_block
from ..format.threats import SIDE, SIDE_BITS, fill_strip, find_threats
from .armies import COHORT, list_armies
from .checksum import crc32
from .context import (
    BLOCKS,
    CHECKS,
    CONTEXT,
    ENTRIES,
    PATCH_BITS,
    cell_at,
    first_patch,
    row_and_column,
    slice_at,
)

DISTANCES = np.dtype([("moves", np.int16, distances.CELLS)])
PATCH_BYTES, DISTANCES_BYTES = results.PATCH.itemsize, DISTANCES.itemsize
# A slot's state is its patch, over the rows that are decoded, or over _UNIFORM plus the patch's one result.
_STATE_BITS, _UNIFORM = 8, 2 * SIDE
_PROGRESS = (1 << _STATE_BITS) - 1
_UNCHECKED, _SOUND, _BROKEN = range(3)
_RESULT_LAYER, _DISTANCE_LAYER = range(2)


@inline
def decoded_result(state: Record, cell: int) -> int:
    """One of the `PROBE_` constants, which is PROBE_SLOW unless the cell has been decoded."""
    number, row = cell >> PATCH_BITS, cell >> SIDE_BITS & SIDE - 1
    slot = number & state.last_slot
    progress: int = pointer(state.patch_states, np.int64)[slot] ^ number << _STATE_BITS
    if not row < progress <= _PROGRESS:
        return PROBE_SLOW
    if progress >= _UNIFORM:
        return PROBE_LOSS + progress - _UNIFORM
    return PROBE_LOSS + results.result_at(_patch_in(state, slot), row, cell & SIDE - 1)


@inline
def _patch_in(state: Record, slot: int) -> Record:
    return record_at(state.patches + PATCH_BYTES * slot, results.PATCH)


@inline
def _patch_of(state: Record, place: int, side: int) -> tuple[int, int]:
    """The number of a place's patch in its slice, and how many patches that has."""
    slice_, (row, column) = slice_at(state, place), row_and_column(place)
    bands = patches_along(record_at(slice_.other, COHORT).size, side)
    strips = patches_along(record_at(slice_.mover, COHORT).size, side)
    return column // side * bands + row // side, strips * bands


@inline
def _find(state: Record, place: int, layer: int, side: int, settings_size: int) -> tuple[int, int, int, int]:
    """As `find_patch`, but with a negative entry if the block fails its checksum."""
    (patch, patches), stored = _patch_of(state, place, side), slice_at(state, place).layers[layer]
    block = patch >> BLOCK_BITS
    entry = pointer(stored[ENTRIES] + 8 * block, np.uint32)
    start = int(np.int64(entry[-2])) if block else 0
    address, size = stored[BLOCKS] + start, int(np.int64(entry[0])) - start
    check = pointer(state.checks + stored[CHECKS] + block, np.uint8)
    if check[0] == _UNCHECKED:
        check[0] = _SOUND if crc32(address, size) == entry[1] else _BROKEN
    if check[0] == _BROKEN:
        store_shared(state.damaged, cell_at(state, place))
        return -1, 0, 0, 0
    return find_patch(address, size, patches_in_block(patches, block), patch % BLOCK_PATCHES, settings_size)


@callback
def read_result(context: int, place: int) -> int:
    """Decode a patch as far as a place that has not been, and answer as `probe_stored` does."""
    state = record_at(context, CONTEXT)
    cell, (row, column) = cell_at(state, place), row_and_column(place)
    number = cell >> PATCH_BITS
    slot, states = number & state.last_slot, pointer(state.patch_states, np.int64)
    patch, progress = _patch_in(state, slot), states[slot] ^ number << _STATE_BITS
    if progress > _PROGRESS:
        entry, settings, address, size = _find(state, place, _RESULT_LAYER, SIDE, results.CONTEXTS)
        if entry < 0:
            return PROBE_DAMAGED
        progress = _UNIFORM + entry if entry < CODED else 0
        if entry >= CODED:
            slice_, strip = slice_at(state, place), int(np.int64(state.strip.ctypes.data))
            pieces, kings, free = state.armies[0], state.armies[1], state.free_squares
            fill_strip(
                strip, pieces, kings, 0, list_armies(slice_.mover, column & -SIDE, pieces, kings, free)
            )
            rows = list_armies(slice_.other, row & -SIDE, pieces, kings, free)
            find_threats(strip, pieces, kings, 0, rows, patch.rows)
            results.open_patch(patch, settings, address, size)
    if progress < _UNIFORM:
        results.decode_rows(patch, progress, row % SIDE + 1)
        progress = row % SIDE + 1
    states[slot] = number << _STATE_BITS | progress
    return decoded_result(state, cell)


@callback
def read_plies(context: int, place: int) -> int:
    """The plies of a place that is a loss, or -1 if their block is damaged."""
    state, (row, column) = record_at(context, CONTEXT), row_and_column(place)
    side = distances.SIDE
    number = first_patch(state, place) * (SIDE // side) ** 2 + _patch_of(state, place, side)[0]
    slot, tags = number & state.last_slot, pointer(state.distance_tags, np.int64)
    moves = record_at(state.distances + DISTANCES_BYTES * slot, DISTANCES).moves
    if tags[slot] != number:
        entry, settings, address, size = _find(state, place, _DISTANCE_LAYER, side, distances.SETTINGS)
        if entry < 0:
            return -1
        distances.decode_moves(moves, entry, settings, address, size)
        tags[slot] = number
    return distances.plies_at(moves, row % side, column % side)
