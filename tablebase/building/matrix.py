"""A slice in memory, laid out so that one side's step is an operation on whole vectors.

A matrix has a row for each army of one side and a column for each army of the other. The columns are cut
into strips, and a line is one row of one strip: 32 words, which fill a cache line. A word holds 1, 8 or 16
cells, and its `packing` is the logarithm of that number. Neighbouring columns lie in neighbouring words, so
a shift and a mask take a chunk of 32 columns out of a line.
"""

import mmap
from contextlib import suppress
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import DTypeLike, NDArray

from ...engine.runtime.jit import aligned_zeros, inline
from ...engine.runtime.simd import Vector, load, maximum, shift_down
from ..format.cell_values import DRAWN, LOST
from ..indexing.slices import CHUNK, CHUNK_BITS

# By strip, row and word
Matrix: TypeAlias = NDArray[np.int16]

# A distance fills a word, with the values of `cell_values`. A result takes two bits, and a flag one.
DISTANCES, RESULTS, FLAGS = 0, 3, 4
# The two bits of a result. In this order the greater of two is also their bitwise or.
RESULT_WON, RESULT_DRAWN, RESULT_LOST = 0, 1, 3

# From these sizes an array gets pages of its own. New pages are slow, but a cache from the heap would
# leave gaps in it as big as itself.
_OWN_PAGES_BYTES, _OWN_PAGES_BYTES_IF_CACHED = 1 << 21, 1 << 16


def matrix_bytes(rows: int, columns: int, packing: int) -> int:
    return _strips(columns, packing) * rows * CHUNK * 2


def new_matrix(rows: int, columns: int, packing: int, cached: bool = False) -> Matrix:
    return new_array(matrix_bytes(rows, columns, packing) // 2, np.int16, cached).reshape(-1, rows, CHUNK)


def copy_to_keep(matrix: Matrix) -> Matrix:
    """One that is fit for a cache."""
    copy = new_array(matrix.size, np.int16, cached=True).reshape(matrix.shape)
    np.copyto(copy, matrix)
    return copy


def new_array(count: int, dtype: DTypeLike, cached: bool = False) -> NDArray[Any]:
    """Zeros."""
    size = count * np.dtype(dtype).itemsize
    if size < (_OWN_PAGES_BYTES_IF_CACHED if cached else _OWN_PAGES_BYTES):
        return aligned_zeros(count, dtype)
    pages = mmap.mmap(-1, size, access=mmap.ACCESS_COPY)
    if advice := getattr(mmap, "MADV_HUGEPAGE", None):
        with suppress(OSError):
            pages.madvise(advice)
    return np.frombuffer(pages, dtype)


def _strips(columns: int, packing: int) -> int:
    return -(-columns // (CHUNK << packing))


@inline
def full_cell(packing: int) -> int:
    """All the bits that a cell uses, which no value exceeds."""
    return 2 * DRAWN + 1 if packing == DISTANCES else RESULT_LOST if packing == RESULTS else 1


@inline
def drawn_cell(packing: int) -> int:
    return DRAWN if packing == DISTANCES else RESULT_DRAWN


@inline
def filled_word(cell: int, packing: int) -> int:
    return cell if packing == DISTANCES else cell * 0x5555


@inline
def chunk_place(rows: int, row: int, chunk: int, packing: int) -> tuple[int, int]:
    """The first word of the line that holds a chunk, and how far up its words the chunk lies."""
    return ((chunk >> packing) * rows + row) * CHUNK, (chunk & (1 << packing) - 1) << FLAGS - packing


@inline
def cell_place(rows: int, row: int, column: int, packing: int) -> tuple[int, int]:
    """A cell's word, and how far up that word it lies."""
    line, shift = chunk_place(rows, row, column >> CHUNK_BITS, packing)
    return line + (column & CHUNK - 1), shift


@inline
def load_chunk(matrix: Matrix, row: int, chunk: int, packing: int) -> Vector:
    line, shift = chunk_place(matrix.shape[1], row, chunk, packing)
    return shift_down(load(matrix, line, CHUNK), shift) & full_cell(packing)


@inline
def greater_cells(line: Vector, other: Vector, packing: int) -> Vector:
    return maximum(line, other) if packing == DISTANCES else line | other


@inline
def value_before(reply: int) -> int:
    """With distances, the cell of a position whose best move leads to `reply`.

    With no move, the greatest reply is an illegal cell's 0, which gives a loss. So only a variant in which
    that wins has to look for a blocked side.
    """
    return LOST - reply + (reply > DRAWN) - (0 < reply < DRAWN)
