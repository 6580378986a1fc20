"""What one thread's compiled probes work with, and how they find a position's cell."""

import numpy as np
from numba import int64

from ...engine.endgame.resolve import RESOLVE_MOVES
from ...engine.rules.bitboard import flip
from ...engine.runtime.intrinsics import pointer, popcount, record_at
from ...engine.runtime.jit import Record, inline, typed_kernel
from ..format.threats import SIDE, SIDE_BITS
from ..indexing.army_index import KINDS, NUMBER_BITS, find_army, kind_of
from ..indexing.materials import BOARD_SQUARES

# The addresses that all threads share. `damaged` has a cell whose block fails its checksum, or 0.
_SHARED = ("tables", "layers", "slice_words", "slices", "army_index", "checks", "damaged")
# Those of the thread's own caches
CACHES = ("found_results", "index", "slots", "distances", "movers", "others")
# Those of functions. Calling them by address spares the compiler a copy in each caller.
FUNCTIONS = ("read_result", "read_plies", "search_moves", "probe_stored", "probe", "probe_distance")
CONTEXT = np.dtype(
    [
        *(
            (name, np.int64)
            for name in ("pieces", "last_word", "last_slot", "next_slot", *_SHARED, *CACHES, *FUNCTIONS)
        ),
        ("no_move_sign", np.int64),
        ("free_squares", np.int64, BOARD_SQUARES + 1),
        ("moves", np.int64, RESOLVE_MOVES),
    ]
)
# Each layer of a slice has the addresses of its blocks and of their entries, and its first place in `checks`.
BLOCKS, ENTRIES, CHECKS = range(3)
SLICE = np.dtype([("mover", np.int64), ("other", np.int64), ("layers", np.int64, (2, 3))])
_SLICE_BYTES = SLICE.itemsize

# A table's word is its first slice over the other side's number of cohorts.
TABLE_SHIFT = 32
# A slice's word is its first patch, over how many patches a strip has, over whether it lacks results.
SLICE_SHIFT = 16
# A place is a slice, a row and a column. Slice 0 belongs to no table.
_INDEX_BITS = 19
PATCH_BITS = 2 * SIDE_BITS


@inline
def table_number(mover_men: int, mover_kings: int, other_men: int, other_kings: int) -> int:
    return kind_of(mover_men, mover_kings) * KINDS + kind_of(other_men, other_kings)


@inline
def layers_of(context: int, own: int, other: int, kings: int) -> int:
    """2 if the position's table has distances, 1 if it has only results, and 0 if there is none."""
    state = record_at(context, CONTEXT)
    if popcount(own | other) > state.pieces or own == 0 or other == 0:
        return 0
    number = table_number(
        popcount(own & ~kings), popcount(own & kings), popcount(other & ~kings), popcount(other & kings)
    )
    return int(pointer(state.layers, np.int64)[number])


@typed_kernel(int64(int64, int64, int64, int64, int64))
def find_place(context: int, own: int, other: int, kings: int, side: int) -> int:
    """A position's place, or 0 if no table has it."""
    state = record_at(context, CONTEXT)
    if popcount(own | other) > state.pieces or own == 0 or other == 0:
        return 0
    own_kings, other_kings = own & kings, other & kings
    if side:
        own, own_kings = flip(own), flip(own_kings)
    else:
        other, other_kings = flip(other), flip(other_kings)
    own_men, other_men = own ^ own_kings, other ^ other_kings
    number = table_number(popcount(own_men), popcount(own_kings), popcount(other_men), popcount(other_kings))
    table: int = pointer(state.tables, np.int64)[number]
    if table == 0:
        return 0
    mover, column = find_army(state.army_index, own_men, own_kings)
    opponent, row = find_army(state.army_index, other_men, other_kings)
    numbers, others = (1 << NUMBER_BITS) - 1, table & (1 << TABLE_SHIFT) - 1
    slice_ = (table >> TABLE_SHIFT) + (mover & numbers) * others + (opponent & numbers)
    return (slice_ << _INDEX_BITS | row) << _INDEX_BITS | column


@inline
def row_and_column(place: int) -> tuple[int, int]:
    return place >> _INDEX_BITS & (1 << _INDEX_BITS) - 1, place & (1 << _INDEX_BITS) - 1


@inline
def slice_at(state: Record, place: int) -> Record:
    return record_at(state.slices + _SLICE_BYTES * (place >> 2 * _INDEX_BITS), SLICE)


@inline
def lacks_results(state: Record, place: int) -> bool:
    return _slice_word(state, place) & 1 == 1


@inline
def first_patch(state: Record, place: int) -> int:
    """That of a place's slice, counted through all the tables."""
    return _slice_word(state, place) >> SLICE_SHIFT


@inline
def cell_at(state: Record, place: int) -> int:
    """A place's number: its patch of results, counted through all the tables, over its cell in that."""
    (row, column), bands = row_and_column(place), (_slice_word(state, place) & (1 << SLICE_SHIFT) - 1) >> 1
    patch = first_patch(state, place) + (column >> SIDE_BITS) * bands + (row >> SIDE_BITS)
    return (patch << SIDE_BITS | row & SIDE - 1) << SIDE_BITS | column & SIDE - 1


@inline
def cell_number(context: int, own: int, other: int, kings: int, side: int) -> int:
    return cell_at(record_at(context, CONTEXT), find_place(context, own, other, kings, side))


@inline
def _slice_word(state: Record, place: int) -> int:
    word: int = pointer(state.slice_words, np.int64)[place >> 2 * _INDEX_BITS]
    return word
