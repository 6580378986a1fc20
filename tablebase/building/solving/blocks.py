"""From a matrix to the blocks that store it, and back."""

from collections.abc import Iterator

import numpy as np

from ....engine.runtime.jit import kernel
from ....engine.runtime.simd import above, lane_bits, load, maximum, minimum, shift_down, store, zeros
from ...format.cell_values import BLOCK_CELLS, DRAWN, Cells, new_block
from ...format.coded_lines import Scratch
from ...format.distances import pack_distances, unpack_distances
from ...format.results import pack_results, unpack_results
from ...format.table import Blocks, PackedSlice
from ...indexing.materials import LARGE_TABLE_PIECES
from ...indexing.slices import CHUNK, Slice, row_length
from ..matrix import DISTANCES, FLAGS, Matrix, chunk_place, load_chunk


def pack_slice(slice_: Slice, values: Matrix, quiet: Matrix, packing: int) -> PackedSlice:
    cells, scratch = new_block(), Scratch()
    results, distances = [], []
    for first, count in _spans(slice_):
        _take_cells(values, quiet, packing, row_length(slice_.mover), first, count, cells)
        results.append(pack_results(cells, count, slice_.material.pieces >= LARGE_TABLE_PIECES, scratch))
        if packing == DISTANCES:
            distances.append(pack_distances(cells, count, scratch))
    return PackedSlice(Blocks.of(results), Blocks.of(distances) if distances else None)


def unpack_slice(slice_: Slice, packed: PackedSlice, values: Matrix, quiet: Matrix, packing: int) -> bool:
    """Fill the quiet cells, which must be zero, and say whether any of them is a win."""
    cells, losses, has_wins = new_block(), new_block(), False
    results = packed.results.checked(slice_.material)
    distances = packed.distances and packed.distances.checked(slice_.material)
    for first, count in _spans(slice_):
        unpack_results(*next(results), cells, count)
        if distances:
            unpack_distances(*next(distances), losses, count)
        limits = losses if distances else cells
        has_wins |= _put_cells(values, quiet, packing, row_length(slice_.mover), first, count, cells, limits)
    return has_wins


def _spans(slice_: Slice) -> Iterator[tuple[int, int]]:
    cells = slice_.cells
    return ((first, min(BLOCK_CELLS, cells - first)) for first in range(0, cells, BLOCK_CELLS))


@kernel
def _take_cells(
    values: Matrix, quiet: Matrix, packing: int, length: int, first: int, count: int, cells: Cells
) -> None:
    row, chunk = divmod(first // CHUNK, length // CHUNK)
    for start in range(0, count, CHUNK):
        found = load_chunk(values, row, chunk, packing)
        if packing != DISTANCES:
            found = maximum(shift_down(found + 1, 1) * DRAWN, 1)
        store(cells, start, found * load_chunk(quiet, row, chunk, FLAGS))
        row, chunk = (row + 1, 0) if (chunk + 1) * CHUNK == length else (row, chunk + 1)


@kernel
def _put_cells(
    values: Matrix,
    quiet: Matrix,
    packing: int,
    length: int,
    first: int,
    count: int,
    cells: Cells,
    limits: Cells,
) -> bool:
    row, chunk = divmod(first // CHUNK, length // CHUNK)
    wins = zeros(np.int16, CHUNK)
    for start in range(0, count, CHUNK):
        found, stored = load(cells, start, CHUNK), load_chunk(quiet, row, chunk, FLAGS)
        if packing == DISTANCES:
            wins |= stored & (above(found, DRAWN - 1) ^ -1)
            found = minimum(found, load(limits, start, CHUNK))
        else:
            found = above(found, DRAWN - 1) & 1 | above(found, DRAWN) & 2
        line, shift = chunk_place(values.shape[1], row, chunk, packing)
        store(values, line, load(values, line, CHUNK) | found * stored << shift)
        row, chunk = (row + 1, 0) if (chunk + 1) * CHUNK == length else (row, chunk + 1)
    return bool(lane_bits(wins))
