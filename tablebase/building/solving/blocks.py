"""From a matrix to the blocks that store it, and back."""

from collections.abc import Callable

import numpy as np

from ....engine.runtime.intrinsics import natural, pointer, trailing_zeros
from ....engine.runtime.jit import Int64Array, inline, kernel
from ....engine.runtime.simd import Vector, above, lane_bits, load, shift_down, store, zeros
from ...format import distances, results
from ...format.blocks import BLOCK_PATCHES, CODED, find_patch, patches_along, patches_in_block
from ...format.cell_values import DRAWN, LOST, WIN_WITHOUT_DISTANCE, Cells
from ...format.table import Blocks, PackedSlice, has_results
from ...format.threats import SIDE, STRIP_WORDS, fill_strip, find_threats
from ...indexing.cohorts import Armies
from ...indexing.knots import knot_of
from ...indexing.slices import CHUNK, CHUNK_BITS, Slice
from ..matrix import DISTANCES, FLAGS, Matrix, chunk_place, load_chunk

_SMALL_SIDE, _SMALL_CELLS = distances.SIDE, distances.CELLS
_HALF_CHUNK = CHUNK // 2
# Multiplying by these brings each lane's own bit to the top of it.
_LANE_FACTORS = (1 << 15 - np.arange(_HALF_CHUNK)).astype(np.int16)


def pack_slice(
    slice_: Slice, movers: Armies, others: Armies, values: Matrix, quiet: Matrix, packing: int
) -> PackedSlice:
    def blocks(side: int, layout: np.dtype, pack: Callable[..., int], *arguments: object) -> Blocks:
        drafts, patches = np.empty(1, layout), _patches(slice_, side)
        sizes = (
            pack(drafts, values, *arguments, patches, each) for each in range(-(-patches // BLOCK_PATCHES))
        )
        return Blocks.of([drafts["block"][0, :size].tobytes() for size in sizes])

    strip = np.empty(STRIP_WORDS, np.int64)
    return PackedSlice(
        blocks(SIDE, results.RESULTS_DRAFT, _pack_results, packing, *movers, *others, strip)
        if has_results(knot_of(slice_))
        else Blocks.of([]),
        blocks(_SMALL_SIDE, distances.DISTANCES_DRAFT, _pack_distances, quiet)
        if packing == DISTANCES
        else None,
    )


def unpack_slice(
    slice_: Slice,
    movers: Armies,
    others: Armies,
    packed: PackedSlice,
    values: Matrix,
    quiet: Matrix,
    packing: int,
) -> bool:
    """Fill the quiet cells, which must be zero, and say whether any is a win that lacks its distance.

    Where no results are stored, each cell gets the distance that it has if it is a loss.
    """
    has_wins, moves = False, np.empty(_SMALL_CELLS, np.int16)
    patch, strip = np.empty(1, results.PATCH), np.empty(STRIP_WORDS, np.int64)
    arguments = values, quiet, packing, *movers, *others, patch, strip, moves, _patches(slice_, SIDE)
    for number, (address, size) in enumerate(packed.results.checked(slice_.material)):
        has_wins |= _unpack_results(address, size, *arguments, number)
    for number, block in enumerate(packed.distances.checked(slice_.material) if packed.distances else ()):
        _unpack_distances(*block, values, quiet, moves, _patches(slice_, _SMALL_SIDE), number)
    return has_wins


def _patches(slice_: Slice, side: int) -> int:
    return patches_along(slice_.mover.size, side) * patches_along(slice_.other.size, side)


@inline
def _corner(values: Matrix, side: int, block: int, number: int) -> tuple[int, int, int]:
    """A patch's first row and first column, and how many rows it has."""
    strip, band = divmod(block * BLOCK_PATCHES + number, patches_along(values.shape[1], side))
    return band * side, strip * side, min(side, values.shape[1] - band * side)


@kernel
def _pack_results(
    drafts: np.ndarray,
    values: Matrix,
    packing: int,
    movers: Int64Array,
    mover_kings: Int64Array,
    others: Int64Array,
    other_kings: Int64Array,
    strip_words: Int64Array,
    patches: int,
    block: int,
) -> int:
    draft, strip, count = drafts[0], int(np.int64(strip_words.ctypes.data)), patches_in_block(patches, block)
    for number in range(count):
        top, left, rows = _corner(values, SIDE, block, number)
        columns = min(SIDE, len(movers) - left)
        if top == 0 or number == 0:
            fill_strip(strip, movers, mover_kings, left, columns)
        find_threats(strip, others, other_kings, top, rows, draft.rows)
        for row in range(rows):
            for column in range(0, columns, CHUNK):
                cells = load_chunk(values, top + row, left + column >> CHUNK_BITS, packing)
                if packing == DISTANCES:
                    found = above(cells, DRAWN - 1) + above(cells, DRAWN) + results.WIN
                else:
                    found = shift_down(cells ^ 3, 1) + ((cells ^ 1) & 1)
                store(draft.results, row * SIDE + column, found)
        results.note_patch(draft, number, rows)
    return results.close_results(draft, count)


@kernel
def _unpack_results(
    address: int,
    size: int,
    values: Matrix,
    quiet: Matrix,
    packing: int,
    movers: Int64Array,
    mover_kings: Int64Array,
    others: Int64Array,
    other_kings: Int64Array,
    scratch: np.ndarray,
    strip_words: Int64Array,
    cells: Cells,
    patches: int,
    block: int,
) -> bool:
    patch, strip, count = scratch[0], int(np.int64(strip_words.ctypes.data)), patches_in_block(patches, block)
    wins = zeros(np.int16, CHUNK)
    for number in range(count):
        top, left, rows = _corner(values, SIDE, block, number)
        columns = min(SIDE, len(movers) - left)
        if top == 0 or number == 0:
            fill_strip(strip, movers, mover_kings, left, columns)
        entry, settings, start, length = find_patch(address, size, count, number, results.CONTEXTS)
        if entry >= CODED:
            find_threats(strip, others, other_kings, top, rows, patch.rows)
            results.open_patch(patch, settings, start, length)
            results.decode_rows(patch, 0, rows)
        for row in range(rows):
            not_won = patch.rows[row, results.NOT_WON] if entry >= CODED else -(entry != results.WIN)
            lost = patch.rows[row, results.LOST] if entry >= CODED else -(entry == results.LOSS)
            for column in range(0, SIDE, _HALF_CHUNK):
                store(cells, column, _lanes(not_won >> column) | _lanes(lost >> column) << 1)
            for column in range(0, columns, CHUNK):
                chunk, found = left + column >> CHUNK_BITS, load(cells, column, CHUNK)
                stored = load_chunk(quiet, top + row, chunk, FLAGS)
                if packing == DISTANCES:
                    wins |= stored & (found ^ 1)
                    found = (found & 1) * (DRAWN - WIN_WITHOUT_DISTANCE) + shift_down(found, 1) * DRAWN
                    found += WIN_WITHOUT_DISTANCE
                line, shift = chunk_place(values.shape[1], top + row, chunk, packing)
                store(values, line, load(values, line, CHUNK) | found * stored << shift)
    return bool(lane_bits(wins))


@inline
def _lanes(bits: int) -> Vector:
    """One lane for each of the low bits."""
    return shift_down(load(_LANE_FACTORS, 0, _HALF_CHUNK) * bits, 15)


@inline
def _losses(values: Matrix, quiet: Matrix, row: int, left: int) -> tuple[int, int]:
    """A bit for each quiet cell of a patch's row that is lost or has no value yet, and the row's address."""
    line, shift = chunk_place(quiet.shape[1], row, left >> CHUNK_BITS, FLAGS)
    flags = shift_down(load(quiet, line + left % CHUNK, _SMALL_SIDE), shift) & 1
    word = chunk_place(values.shape[1], row, left >> CHUNK_BITS, DISTANCES)[0] + left % CHUNK
    lost = above(load(values, word, _SMALL_SIDE) - 1 & 0x7FFF, DRAWN - 1)
    return lane_bits(flags & lost), int(np.int64(values.ctypes.data)) + 2 * word


@kernel
def _pack_distances(drafts: np.ndarray, values: Matrix, quiet: Matrix, patches: int, block: int) -> int:
    draft, count = drafts[0], patches_in_block(patches, block)
    for number in range(count):
        top, left, rows = _corner(values, _SMALL_SIDE, block, number)
        store(draft.moves, 0, zeros(np.int16, _SMALL_CELLS) + distances.NOT_STORED)
        for row in range(rows):
            columns, cells = _losses(values, quiet, top + row, left)
            while columns:
                column = trailing_zeros(columns)
                draft.moves[natural(column * _SMALL_SIDE + row)] = (
                    LOST - pointer(cells, np.int16)[column] >> 1
                )
                columns &= columns - 1
        distances.note_moves(draft, number)
    return distances.close_distances(draft, count)


@kernel
def _unpack_distances(
    address: int, size: int, values: Matrix, quiet: Matrix, moves: Cells, patches: int, block: int
) -> None:
    count = patches_in_block(patches, block)
    for number in range(count):
        top, left, rows = _corner(values, _SMALL_SIDE, block, number)
        distances.decode_moves(moves, *find_patch(address, size, count, number, distances.SETTINGS))
        for row in range(rows):
            columns, cells = _losses(values, quiet, top + row, left)
            while columns:
                column = trailing_zeros(columns)
                pointer(cells, np.int16)[column] = LOST - distances.plies_at(moves, row, column)
                columns &= columns - 1
