"""The builder's unit of work: solve slices with their twins, and pack them."""

from collections.abc import Callable, Mapping, Sequence

import numpy as np

from ...format.records import SolvedSlice
from ...format.table import PackedSlice, Table
from ...indexing.slices import Slice
from ..matrix import DISTANCES, RESULTS, Matrix, drawn_cell, filled_word, full_cell, new_matrix
from ..moves.masks import fill_cells
from ..moves.steps import adjacency, take_steps
from ..planning.budget import unit_memory
from ..workspace import Workspace
from .blocks import pack_slice
from .counting import stats_of
from .loader import Loader
from .retrograde import Side, solve_sides


def solve_pairs(
    pairs: Sequence[Slice],
    distances: bool,
    workspace: Workspace,
    nearby: Mapping[Slice, PackedSlice],
    *smaller: Table,
) -> dict[Slice, SolvedSlice]:
    """`nearby` has the other slices that their steps lead to, and `smaller` the tables that captures do."""
    loader = Loader(workspace, DISTANCES if distances else RESULTS, smaller, nearby)
    solved: dict[Slice, SolvedSlice] = {}
    for pair in pairs:
        with workspace.room_for(unit_memory(pair, distances)):
            solved |= solve_pair(pair, loader, workspace.check_open)
    return solved


def solve_pair(pair: Slice, loader: Loader, between_sweeps: Callable[[], None]) -> dict[Slice, SolvedSlice]:
    packing, slices, solved = loader.packing, pair.both_sides(), {}
    masks = [loader.masks(each.other, each.mover, columns_move=True) for each in slices]
    matrices = [
        loader.with_captures(each, mask, drawn_cell(packing))
        for each, mask in zip(slices, masks, strict=True)
    ]
    sides = (_side(loader, each, values, packing) for each, values in zip(slices, matrices, strict=True))
    solve_sides(list(sides), packing, between_sweeps)
    for each, values, mask in zip(slices, matrices, masks, strict=True):
        stats = stats_of(values, packing, mask.positions(), *map(loader.armies, each))
        solved[each] = SolvedSlice(pack_slice(each, values, mask.quiet, packing), stats)
        loader.keep(each, values)
    return solved


def _side(loader: Loader, slice_: Slice, values: Matrix, packing: int) -> Side:
    (mover, other), full = slice_, full_cell(packing)
    masks = loader.masks(mover, other, columns_move=False)
    leaving, best = (new_matrix(mover.size, other.size, packing) for _ in range(2))
    fill_cells(leaving, masks, other.size, packing, quiet=0, capturing=full, illegal=full)
    np.bitwise_or(leaving, filled_word(drawn_cell(packing), packing), out=best)
    staying = np.empty(0, np.int64)
    for cohort, steps in loader.steps(mover).items():
        if cohort == mover:
            staying = steps.entries
        else:
            take_steps(leaving, loader.solved(Slice(other, cohort)), steps.entries, packing)
    return Side(values, leaving, best, *(adjacency(staying, mover.size, back) for back in (False, True)))
