"""From tiles, which can be prepared apart, to the matrices of a whole knot, and from those to its slices."""

from collections.abc import Callable
from typing import NamedTuple

from ...indexing.knots import Knot, knot_of
from ...indexing.slices import CHUNK_BITS, Slice
from ..crowned import CrownedRows, crowned_armies
from ..matrix import (
    DISTANCES,
    RESULT_DRAWN,
    Matrix,
    copy_to_keep,
    drawn_cell,
    filled_word,
    full_cell,
    new_matrix,
)
from ..moves.masks import fill_cells
from ..moves.steps import among, take_steps
from ..planning.layout import Layout
from .folding import unfold
from .loader import Loader
from .retrograde import Retrograde, Side


class Tile(NamedTuple):
    """The same part of one side's `values` and of the other side's `leaving`, which have one shape."""

    values: Matrix
    leaving: Matrix


def prepare_tile(tile: Slice, loader: Loader, crowned: CrownedRows) -> Tile:
    """Value the moves that leave the knot: the captures of the columns, and the men's steps of the rows."""
    (columns, rows), packing, full = tile, loader.packing, full_cell(loader.packing)
    values = loader.with_captures(tile, loader.masks(rows, columns, columns_move=True), drawn_cell(packing))
    leaving, masks = (
        new_matrix(rows.size, columns.size, packing),
        loader.masks(rows, columns, columns_move=False),
    )
    fill_cells(leaving, masks, columns.size, packing, quiet=0, capturing=full, illegal=full)
    # A closed result has one bit fewer than a full cell. It is cleared last, or a step might set it again.
    cleared = 0 if packing == DISTANCES else leaving & filled_word(RESULT_DRAWN, packing)
    loader.add_passes(leaving, rows, columns)
    for cohort, steps in loader.steps(rows).items():
        if cohort.legion == rows.legion:
            continue
        if cohort.kings > rows.kings and (replies := crowned.get(Slice(columns, cohort))) is not None:
            take_steps(leaving, replies, among(steps.entries, crowned_armies(loader.armies(cohort))), packing)
        else:
            take_steps(leaving, loader.solved(Slice(columns, cohort)), steps.entries, packing)
    leaving ^= cleared
    return Tile(values, leaving)


def join_tiles(layout: Layout, take: Callable[[Slice], Tile]) -> Retrograde:
    """`take` is called once for each tile."""
    one, *rest = (_join(half, layout.packing, take) for half in layout.halves)
    if rest:
        sides = (one.values, rest[0].leaving), (rest[0].values, one.leaving)
    else:
        sides = (one.values, one.leaving), (copy_to_keep(one.values), one.leaving[:0])
    return Retrograde([Side.at_the_start(*each, layout.packing) for each in sides])


def cut_slice(layout: Layout, work: Retrograde, slice_: Slice, threads: int) -> Matrix:
    values = work.sides[knot_of(slice_) != layout.knot].values
    if layout.folded:
        return unfold(values, slice_, layout.packing, threads)
    part = _part(values, slice_, layout.packing)
    return values if part.shape == values.shape else copy_to_keep(part)


def _join(half: Knot, packing: int, take: Callable[[Slice], Tile]) -> Tile:
    if len(half.slices) == 1:
        return take(half.slices[0])
    whole = Tile(*(new_matrix(half.other.size, half.mover.size, packing) for _ in Tile._fields))
    for tile in half.slices:
        for matrix, part in zip(whole, take(tile), strict=True):
            _part(matrix, tile, packing)[:] = part
    return whole


def _part(matrix: Matrix, slice_: Slice, packing: int) -> Matrix:
    """A cohort that is not the last of its legion fills a whole number of strips."""
    (columns, rows), bits = slice_, CHUNK_BITS + packing
    strips = slice(columns.first_army >> bits, (columns.first_army + columns.size - 1 >> bits) + 1)
    return matrix[strips, rows.first_army : rows.first_army + rows.size]
