"""The last step for a pair of slices: count their values and pack them."""

from collections.abc import Sequence

from ...format.records import SolvedSlice
from ...indexing.slices import Slice
from ..matrix import Matrix
from .blocks import pack_slice
from .counting import stats_of
from .loader import Loader


def pack_pair(
    pair: Slice, matrices: Sequence[Matrix], loader: Loader, progress_plies: int
) -> dict[Slice, SolvedSlice]:
    """`matrices` have the final values of a slice and its twin."""
    solved, packing = {}, loader.packing
    for each, values in zip(pair.both_sides(), matrices, strict=True):
        masks = loader.masks(each.other, each.mover, columns_move=True)
        armies = loader.armies(each.mover), loader.armies(each.other)
        stats = stats_of(values, packing, masks.positions(), *armies)
        packed = pack_slice(each, *armies, values, masks.quiet, packing)
        solved[each] = SolvedSlice(packed, stats._replace(progress_plies=progress_plies))
        loader.keep(each, values)
    return solved
