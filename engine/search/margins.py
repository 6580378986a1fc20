"""The numbers that decide what the search passes over. `benchmarks/tune.py` tunes them in self-play."""

from typing import NamedTuple

import numpy as np

from ..rules.variant import Variant


class Margins(NamedTuple):
    """In hundredths of a man. A slope grows with the depth and a curve with its square, both in tenths."""

    # Reverse futility: so far ahead that the opponent will not come here.
    reverse_futility_base: int = 3
    reverse_futility_slope: int = 88
    reverse_futility_curve: int = 8
    reverse_futility_threat: int = 45
    # Razoring: so far behind that no move will help.
    razoring_base: int = 37
    razoring_slope: int = 84
    razoring_curve: int = 52
    # Futility: so far behind that only a sacrifice could help.
    futility_base: int = 7
    futility_slope: int = 72
    futility_curve: int = 25
    # Both allow so much more to a side that has just lost a piece, whose sacrifice may need a quiet move.
    after_sacrifice: int = 60
    # ProbCut: a cut is taken on trust when a much shallower search clears beta by a margin.
    probcut_depth: int = 7
    probcut_lead: int = 12
    probcut_base: int = 9
    probcut_slope: int = 20
    probcut_depth_percent: int = 33
    # A hash entry may lack so many plies if it clears beta by so much for each.
    most_lacking_plies: int = 4
    shallow_entry: int = 12
    # Internal iterative reduction: a deep node for which the hash table has no move is unlikely to matter.
    internal_reduction_depth: int = 5
    # Singular extension: the hash table's move gets a ply more when no other comes within a margin of it.
    singular_depth: int = 6
    singular_depth_percent: int = 33
    singular_base: int = 5
    singular_slope: int = 10
    # Late move reductions, in 1024ths of a ply. A step that surprises is searched again in full.
    late_base: int = 750
    late_growth: int = 80
    late_history: int = 105
    late_pv: int = 1024
    late_deficit: int = 4
    late_sacrifice: int = 1100
    # That second search is a ply deeper after a great surprise, and a ply shallower after hardly any.
    great_surprise: int = 20
    least_surprise: int = 3
    # Late move reductions at the root, in hundredths of a ply
    root_base: int = 97
    root_depth: int = 5
    root_place: int = 10
    # An advantage that is not being used is worth less, by so many 1024ths for each ply without progress.
    fade: int = 5
    # A table draw that looks a man better is worth this much, as the opponent may fail to hold it.
    draw_edge: int = 8


# In giveaway it pays to trust a lead less, and to reduce a sacrifice less.
_GIVEAWAY = Margins(
    reverse_futility_base=38,
    reverse_futility_slope=130,
    reverse_futility_threat=57,
    razoring_base=43,
    futility_base=11,
    after_sacrifice=30,
    probcut_lead=18,
    probcut_base=14,
    shallow_entry=29,
    singular_base=0,
    late_base=620,
    late_growth=84,
    late_deficit=5,
    late_sacrifice=1400,
    great_surprise=29,
)
SHIPPED_MARGINS = {Variant.ENGLISH: Margins(), Variant.GIVEAWAY: _GIVEAWAY}
MARGINS = np.dtype([(name, np.int64) for name in Margins._fields])
