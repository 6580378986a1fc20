"""Values from compiled code, read straight from the mapped file."""

import numpy as np
from numba import int64

from ...engine.endgame.resolve import MATE, PROBE_DAMAGED
from ...engine.endgame.tables import PROBE_LOSS, PROBE_UNKNOWN
from ...engine.rules.bitboard import flip
from ...engine.runtime.intrinsics import load_shared, pointer, popcount, shift_right, store_shared
from ...engine.runtime.jit import callback, inline, typed_kernel
from ..format.cell_values import BLOCK_BITS, BLOCK_CELLS
from ..format.distances import loss_plies_at
from ..format.results import result_at
from ..indexing.army_index import KINDS, NUMBER_BITS, find_army, kind_of
from ..indexing.materials import LARGE_TABLE_PIECES
from .checksum import crc32

# `read_cell` answers with a cell's number, shifted over one of the results in `format.results` or UNREADABLE.
RESULT_BITS = 2
UNREADABLE = 3
NO_TABLE = UNREADABLE  # cell 0 belongs to no table

# The words of a context. DAMAGED_CELL is 0 until a block fails its checksum.
PIECES, TABLES, LAYERS, SLICES, ARMY_INDEX, RESULT_BLOCKS, DISTANCE_BLOCKS = range(7)
RECENT_ANSWERS, DAMAGED_CELL, DISTANCE_PROBE, CONTEXT_WORDS = range(7, 11)
# A search asks about the same positions again and again, and the lines of large tables are slow to decode.
RECENT_BITS = 19
_SCATTER = 0x2545F4914F6CDD1D
# A table's word is its first slice over the other side's number of cohorts, and a slice's word is its first
# block over the length of its rows.
HIGH_SHIFT = 32
_LOW_HALF = (1 << HIGH_SHIFT) - 1
_ADDRESS, _SIZE, _CHECKSUM, BLOCK_WORDS = range(4)
# Once a block has been read, one of these takes the place of its checksum.
_SOUND, _BROKEN = -1, -2


@inline
def table_number(mover_men: int, mover_kings: int, other_men: int, other_kings: int) -> int:
    return kind_of(mover_men, mover_kings) * KINDS + kind_of(other_men, other_kings)


@inline
def layers_of(context: int, own: int, other: int, kings: int) -> int:
    """2 if the position's table has distances, 1 if it has only results, and 0 if there is none."""
    words = pointer(context, np.int64)
    if popcount(own | other) > words[PIECES] or own == 0 or other == 0:
        return 0
    number = table_number(
        popcount(own & ~kings), popcount(own & kings), popcount(other & ~kings), popcount(other & kings)
    )
    return int(pointer(words[LAYERS], np.int64)[number])


@typed_kernel(int64(int64, int64, int64, int64, int64))
def cell_number(context: int, own: int, other: int, kings: int, side: int) -> int:
    """A position's cell, counted through all the tables, or 0 if it has none."""
    words = pointer(context, np.int64)
    if popcount(own | other) > words[PIECES] or own == 0 or other == 0:
        return 0
    own_kings, other_kings = own & kings, other & kings
    if side:
        own, own_kings = flip(own), flip(own_kings)
    else:
        other, other_kings = flip(other), flip(other_kings)
    own_men, other_men = own ^ own_kings, other ^ other_kings
    number = table_number(popcount(own_men), popcount(own_kings), popcount(other_men), popcount(other_kings))
    table = pointer(words[TABLES], np.int64)[number]
    if table == 0:
        return 0
    mover, column = find_army(words[ARMY_INDEX], own_men, own_kings)
    opponent, row = find_army(words[ARMY_INDEX], other_men, other_kings)
    numbers = (1 << NUMBER_BITS) - 1
    place = (table >> HIGH_SHIFT) + (mover & numbers) * (table & _LOW_HALF) + (opponent & numbers)
    slice_: int = pointer(words[SLICES], np.int64)[place]
    return (slice_ >> HIGH_SHIFT << BLOCK_BITS) + row * (slice_ & _LOW_HALF) + column


@inline
def _sound_block(context: int, layer: int, cell: int) -> tuple[int, int]:
    """The address and the size of a cell's block. The size is 0 if it is absent or fails its checksum."""
    entry = pointer(context, np.int64)[layer] + 8 * BLOCK_WORDS * (cell >> BLOCK_BITS)
    address, size = pointer(entry, np.int64)[_ADDRESS], pointer(entry, np.int64)[_SIZE]
    checksum = load_shared(entry + 8 * _CHECKSUM)
    if checksum >= 0:
        checksum = store_shared(
            entry + 8 * _CHECKSUM, _SOUND if crc32(address, size) == checksum else _BROKEN
        )
    if checksum == _BROKEN:
        store_shared(context + 8 * DAMAGED_CELL, cell)
        return address, 0
    return address, size


@typed_kernel(int64(int64, int64, int64, int64, int64))
def read_cell(context: int, own: int, other: int, kings: int, side: int) -> int:
    """The result means nothing if the mover has a capture."""
    cell = cell_number(context, own, other, kings, side)
    if cell == 0:
        return NO_TABLE
    slot = pointer(context, np.int64)[RECENT_ANSWERS] + 8 * shift_right(cell * _SCATTER, 64 - RECENT_BITS)
    is_large = popcount(own | other) >= LARGE_TABLE_PIECES
    recent = load_shared(slot) if is_large else 0
    if recent >> RESULT_BITS == cell:
        return recent
    address, size = _sound_block(context, RESULT_BLOCKS, cell)
    answer = cell << RESULT_BITS | (result_at(address, size, cell & BLOCK_CELLS - 1) if size else UNREADABLE)
    return store_shared(slot, answer) if is_large else answer


@typed_kernel(int64(int64, int64))
def read_loss(context: int, cell: int) -> int:
    """The plies of a cell that is a loss, or -1 if their block is absent or damaged."""
    address, size = _sound_block(context, DISTANCE_BLOCKS, cell)
    return loss_plies_at(address, size, cell & BLOCK_CELLS - 1) if size else -1


@callback
def probe(context: int, own: int, other: int, kings: int, side: int) -> int:
    result = read_cell(context, own, other, kings, side) & UNREADABLE
    return PROBE_UNKNOWN if result == UNREADABLE else PROBE_LOSS + result


@callback
def probe_distance(context: int, own: int, other: int, kings: int, side: int) -> int:
    """As `probe`, but it gives a loss its distance where that is stored, and tells damage from absence."""
    answer = read_cell(context, own, other, kings, side)
    if answer & UNREADABLE == UNREADABLE:
        return PROBE_UNKNOWN if answer == NO_TABLE else PROBE_DAMAGED
    result = PROBE_LOSS + (answer & UNREADABLE)
    if result != PROBE_LOSS or layers_of(context, own, other, kings) == 1:
        return result
    plies = read_loss(context, answer >> RESULT_BITS)
    return plies - MATE if plies >= 0 else PROBE_DAMAGED
