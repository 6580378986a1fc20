"""What the search passes over or looks at less deeply. `margins` explains each rule, and has its numbers.

Each rule takes the search's state, and does nothing unless it is `selective`.
"""

import numpy as np

from ..runtime.jit import Record, inline
from ..score import DECISIVE, INFINITY
from .history import CAPTURE_SLOT
from .transposition import LOWER_BOUND, entry_bound, entry_depth, entry_move, entry_score

# 32 times the natural logarithm
_LOG = np.round(32 * np.log(np.maximum(np.arange(256), 1))).astype(np.int64)
_LAST_SINGULAR_PLY = 100
_SHUFFLING_PLIES = 20


@inline
def is_reverse_futile(state: Record, lead: int, depth: int, threatened: bool) -> bool:
    margins = state.margins
    margin = _margin(
        margins.reverse_futility_base + margins.reverse_futility_threat * threatened,
        margins.reverse_futility_slope,
        margins.reverse_futility_curve,
        depth,
    )
    return bool(state.selective) and lead >= margin


@inline
def is_razored(state: Record, lead: int, depth: int, ply: int) -> bool:
    margins = state.margins
    margin = _margin(margins.razoring_base, margins.razoring_slope, margins.razoring_curve, depth)
    return bool(state.selective) and _deficit(state, lead, ply) > margin


@inline
def is_futile(state: Record, lead: int, depth: int, ply: int) -> bool:
    margins = state.margins
    margin = _margin(margins.futility_base, margins.futility_slope, margins.futility_curve, depth)
    return bool(state.selective) and _deficit(state, lead, ply) > margin


@inline
def _deficit(state: Record, lead: int, ply: int) -> int:
    return int(-lead - state.margins.after_sacrifice * (state.played[ply + 1] == CAPTURE_SLOT))


@inline
def is_deep_enough(state: Record, lacking: int, proving: bool) -> bool:
    """Whether to trust a hash entry that lacks so many plies. A search for a shorter win needs them all."""
    if not state.selective:
        return lacking == 0
    return bool(lacking <= (0 if proving else state.margins.most_lacking_plies))


@inline
def shallow_entry_margin(state: Record, lacking: int) -> int:
    return int(state.margins.shallow_entry * max(lacking, 0))


@inline
def probcut(state: Record, lead: int, depth: int) -> tuple[int, int]:
    """The depth of ProbCut's search, or 0 for none, and the margin by which it must clear beta."""
    margins = state.margins
    worthwhile = state.selective and depth >= margins.probcut_depth and lead >= margins.probcut_lead
    shallow = depth * margins.probcut_depth_percent // 100 if worthwhile else 0
    return shallow, _margin(margins.probcut_base, margins.probcut_slope, 0, depth)


@inline
def internal_reduction(state: Record, depth: int, hash_move: int) -> int:
    return int(state.selective and depth >= state.margins.internal_reduction_depth and hash_move < 0)


@inline
def singular_test(state: Record, entry: int, depth: int, ply: int) -> tuple[int, int]:
    """The depth at which to try the rivals of the entry's move, or 0, and the score that they must reach."""
    margins, score = state.margins, entry_score(entry, ply)
    worthwhile = (
        depth >= margins.singular_depth
        and entry_move(entry) >= 0
        and entry_bound(entry) & LOWER_BOUND
        and entry_depth(entry) >= depth - 3
        and abs(score) < DECISIVE
        and ply < _LAST_SINGULAR_PLY
        and state.selective
    )
    bar = score - _margin(margins.singular_base, margins.singular_slope, 0, depth)
    return (depth - 1) * margins.singular_depth_percent // 100 if worthwhile else 0, bar


@inline
def singular_extension(state: Record, best_rival: int, bar: int, ply: int) -> int:
    """A lone move is extended anyway. Shuffling kings could have an only move at every turn, without end."""
    return int(-INFINITY < best_rival < bar and state.quiet_plies[ply] < _SHUFFLING_PLIES)


@inline
def late_move_reduction(
    state: Record, depth: int, tried: int, promise: int, lead: int, is_pv: bool, offers_a_piece: bool
) -> int:
    margins = state.margins
    amount = margins.late_base + _LOG[depth] * _LOG[tried + 1] * margins.late_growth // 100
    amount -= margins.late_pv * is_pv + margins.late_sacrifice * offers_a_piece
    amount -= (promise * margins.late_history >> 10) + max(-60, min(lead, 30)) * margins.late_deficit
    return int(state.selective * max(0, min(amount >> 10, depth - 1)))


@inline
def surprise_extension(state: Record, lead_over_best: int, depth: int) -> int:
    margins = state.margins
    return int(lead_over_best > margins.great_surprise + depth) - int(lead_over_best < margins.least_surprise)


@inline
def root_reduction(state: Record, depth: int, tried: int) -> int:
    margins = state.margins
    amount = margins.root_base + margins.root_depth * depth + margins.root_place * tried
    return int(state.selective * amount // 100)


@inline
def _margin(base: int, slope: int, curve: int, depth: int) -> int:
    return base + (slope + curve * depth) * depth // 10
