"""Reading cells from the mapped file. Each thread keeps the patches that it has decoded."""

import numpy as np

from ...engine.endgame.resolve import PROBE_DAMAGED
from ...engine.endgame.tables import PROBE_LOSS, PROBE_SLOW
from ...engine.runtime.intrinsics import pointer, record_at, store_shared
from ...engine.runtime.jit import Int64Array, Record, callback, inline
from ..format import distances, results
from ..format.blocks import BLOCK_BITS, BLOCK_PATCHES, CODED, find_patch, patches_along, patches_in_block
from ..format.threats import SIDE, SIDE_BITS, find_threats
from .armies import COHORT, listed_armies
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

DISTANCES = np.dtype([("patch", np.int64), ("moves", np.int16, distances.CELLS)])
DISTANCE_SLOTS = 1 << 13
# Patches of results take the slots in turn, since memory is slow the first time that it is used.
SLOT = np.dtype([("patch", np.int64), ("decoded", results.PATCH)])
_DISTANCES_BYTES, _SLOT_BYTES = DISTANCES.itemsize, SLOT.itemsize
# A word of the index is a patch, over its slot, over the rows that are decoded. A patch with one result needs
# no slot, and has _UNIFORM plus that result.
_PATCH_SHIFT, _SLOT_SHIFT, _UNIFORM = 24, 8, 2 * SIDE
_PROGRESS = (1 << _SLOT_SHIFT) - 1
_UNCHECKED, _SOUND, _BROKEN = range(3)
_RESULT_LAYER, _DISTANCE_LAYER = range(2)


@inline
def decoded_result(state: Record, cell: int) -> int:
    """One of the `PROBE_` constants, which is PROBE_SLOW unless the cell has been decoded."""
    word, row = _index_word(state, cell >> PATCH_BITS)[0], cell >> SIDE_BITS & SIDE - 1
    progress: int = word & _PROGRESS
    if word >> _PATCH_SHIFT != cell >> PATCH_BITS or row >= progress:
        return PROBE_SLOW
    if progress >= _UNIFORM:
        return PROBE_LOSS + progress - _UNIFORM
    return PROBE_LOSS + results.result_at(_slot_of(state, word).decoded, row, cell & SIDE - 1)


@inline
def _index_word(state: Record, patch: int) -> Int64Array:
    word: Int64Array = pointer(state.index + 8 * (patch & state.last_word), np.int64)
    return word


@inline
def _slot_of(state: Record, word: int) -> Record:
    return record_at(state.slots + _SLOT_BYTES * (word >> _SLOT_SHIFT & state.last_slot), SLOT)


@inline
def _take_slot(state: Record, patch: int) -> int:
    """Give the oldest slot to a patch, and return that patch's word."""
    word: int = patch << _PATCH_SHIFT | state.next_slot << _SLOT_SHIFT
    slot = _slot_of(state, word)
    old_word = _index_word(state, slot.patch)
    if old_word[0] & ~_PROGRESS == slot.patch << _PATCH_SHIFT | state.next_slot << _SLOT_SHIFT:
        old_word[0] = 0
    slot.patch, state.next_slot = patch, state.next_slot + 1 & state.last_slot
    return word


@inline
def _find_threats(state: Record, place: int, rows: Int64Array, first: int, end: int) -> None:
    slice_, (row, column) = slice_at(state, place), row_and_column(place)
    movers = listed_armies(state.movers, slice_.mover, column, state.free_squares)
    others = listed_armies(state.others, slice_.other, row, state.free_squares)
    strip = int(np.int64(movers.strip.ctypes.data))
    find_threats(strip, others.pieces, others.kings, first, end - first, rows[first:])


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
    cell = cell_at(state, place)
    patch, rows = cell >> PATCH_BITS, (cell >> SIDE_BITS) % SIDE + 1
    word = _index_word(state, patch)[0]
    if word >> _PATCH_SHIFT != patch:
        entry, settings, address, size = _find(state, place, _RESULT_LAYER, SIDE, results.CONTEXTS)
        if entry < 0:
            return PROBE_DAMAGED
        if entry < CODED:
            _index_word(state, patch)[0] = patch << _PATCH_SHIFT | _UNIFORM + entry
            return PROBE_LOSS + entry
        word = _take_slot(state, patch)
        results.open_patch(_slot_of(state, word).decoded, settings, address, size)
    decoded = _slot_of(state, word).decoded
    _find_threats(state, place, decoded.rows, word & _PROGRESS, rows)
    results.decode_rows(decoded, word & _PROGRESS, rows)
    _index_word(state, patch)[0] = word & ~_PROGRESS | rows
    return decoded_result(state, cell)


@callback
def read_plies(context: int, place: int) -> int:
    """The plies of a place that is a loss, or -1 if their block is damaged."""
    state, (row, column) = record_at(context, CONTEXT), row_and_column(place)
    side = distances.SIDE
    patch = first_patch(state, place) * (SIDE // side) ** 2 + _patch_of(state, place, side)[0]
    slot = record_at(state.distances + _DISTANCES_BYTES * (patch & DISTANCE_SLOTS - 1), DISTANCES)
    if slot.patch != patch:
        entry, settings, address, size = _find(state, place, _DISTANCE_LAYER, side, distances.SETTINGS)
        if entry < 0:
            return -1
        distances.decode_moves(slot.moves, entry, settings, address, size)
        slot.patch = patch
    return distances.plies_at(slot.moves, row % side, column % side)
