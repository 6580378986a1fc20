"""The values of a knot with only kings, kept for one of each set of mirror images.

A position is held in the column of its mover's representative, and in the row of the other side's army as
the same mirror shows it. So the rows are still every army, and a step still takes a whole row to another.
"""

from functools import cache
from typing import Any, NamedTuple

import numpy as np

from ....engine.runtime.intrinsics import trailing_zeros
from ....engine.runtime.jit import Int64Array, inline, kernel
from ....engine.runtime.workers.rows import share_rows
from ...format.cell_values import Bytes
from ...indexing.king_sets import MIRRORS, king_sets, mirror_images
from ...indexing.knots import Knot, knot_of
from ...indexing.slices import CHUNK, CHUNK_BITS, Slice
from ..matrix import DISTANCES, FLAGS, RESULTS, Matrix, cell_place, full_cell, new_matrix
from ..moves.routes import Int32Array

_ALL_MIRRORS = (1 << MIRRORS) - 1
# Where a column's cells lie: a word, over a mirror, over a shift. That of the padding leaves no bits.
_WORD_SHIFT, _MIRROR_SHIFT, _PADDING = 8, 6, 16


class Folding(NamedTuple):
    """The `_representations` of the mover's armies, and the `mirror_images` of the other side's."""

    movers: Int32Array
    others: Int32Array


def folding_of(knot: Knot) -> Folding:
    return Folding(_representations(knot.mover.kings), mirror_images(knot.other.kings))


def unfold(folded: Matrix, slice_: Slice, packing: int, threads: int) -> Matrix:
    """A slice's own matrix, from that of its knot."""
    movers, others = (_representations(each.kings)[each.first_army :][: each.size] for each in slice_)
    values = new_matrix(len(others), len(movers), packing, cached=True)
    places: Any = movers.astype(np.int64) >> MIRRORS
    words, shifts = cell_place(folded.shape[1], 0, places, packing)
    columns = np.full(len(values) * CHUNK << packing, _PADDING)
    columns[: len(movers)] = words << _WORD_SHIFT | _first_mirrors(movers) << _MIRROR_SHIFT | shifts
    images = folding_of(knot_of(slice_)).others
    rows = images[
        _first_mirrors(others)[:, None] ^ np.arange(MIRRORS), others[:, None] >> MIRRORS
    ] * np.int64(CHUNK)

    def gather(strips: Int64Array) -> None:
        _gather(folded.reshape(-1).view(np.uint16), columns, rows, values, strips, packing)

    share_rows(gather, np.arange(len(values)), threads=threads, least_rows=1)
    return values


@inline
def write_folded(
    values: Matrix, changed: Bytes, folding: Folding, mover: int, other: int, value: int, packing: int
) -> None:
    """Set the cell of any army against a representative. A symmetric army has more than one."""
    entry = folding.movers[np.uint64(mover)]
    column, mirrors = entry >> MIRRORS, entry & _ALL_MIRRORS
    strip, place = np.uint64(column >> CHUNK_BITS + packing), np.uint64(column & CHUNK - 1)
    _, shift = cell_place(0, 0, column, packing)
    while mirrors:
        row = np.uint64(folding.others[np.uint64(trailing_zeros(mirrors)), np.uint64(other)])
        values[strip, row, place] = (
            values[strip, row, place] & ~(full_cell(packing) << shift) | value << shift
        )
        changed[strip, row] = 1
        mirrors &= mirrors - 1


@cache
def _representations(kings: int) -> Int32Array:
    """For each army, the place of its representative, over a bit for each mirror between the two."""
    found = np.zeros(king_sets(0, kings), np.int32)
    for mirror, ranks in enumerate(mirror_images(kings)):
        found[ranks] |= np.arange(len(ranks), dtype=np.int32) << MIRRORS | 1 << mirror
    return found


def _first_mirrors(representations: Int32Array) -> Int64Array:
    return np.bitwise_count((representations & -representations) - 1).astype(np.int64)


@kernel
def _gather(
    words: Matrix, columns: Int64Array, rows: Int64Array, values: Matrix, strips: Int64Array, packing: int
) -> None:
    """`rows` has the first word of each row's image in each mirror."""
    for strip in strips:
        own = columns[strip * CHUNK << packing :]
        for row in range(len(rows)):
            # Constants here let the compiler unroll the loop over a word's cells.
            if packing == DISTANCES:
                _gather_line(words, own, rows[row], values[strip, row], DISTANCES)
            else:
                _gather_line(words, own, rows[row], values[strip, row], RESULTS)


@inline
def _gather_line(words: Matrix, columns: Int64Array, images: Int64Array, line: Matrix, packing: int) -> None:
    for place in range(CHUNK):
        cells = 0
        for chunk in range(1 << packing):
            column = columns[np.uint64(chunk * CHUNK + place)]
            word = (column >> _WORD_SHIFT) + images[column >> _MIRROR_SHIFT & MIRRORS - 1]
            cell = np.int64(words[np.uint64(word)]) >> (column & 63) & full_cell(packing)
            cells |= cell << (chunk << FLAGS - packing)
        line[place] = cells
