"""What the search passes over or looks at less deeply. The numbers were tuned in self-play.

Margins are in hundredths of a man. Each rule takes the search's state, and does nothing unless it is
`selective`.
"""

import numpy as np

from ..jit import Record, inline

# Each margin is a base, a part that grows with the depth and a part that grows with its square (in tenths).
# So far ahead that the opponent will not come here:
CUT_BASE, CUT_SLOPE, CUT_CURVE = 3, 100, 8
CUT_IF_THREATENED = 55
# So far behind that no move will help:
GIVE_UP_BASE, GIVE_UP_SLOPE, GIVE_UP_CURVE = 37, 84, 40
# So far behind that only a sacrifice could:
FUTILE_BASE, FUTILE_SLOPE, FUTILE_CURVE = 7, 62, 25

# A cut is taken on trust when a much shallower search clears beta by a margin.
TRIAL_DEPTH, TRIAL_LEAD = 7, 12
TRIAL_BASE, TRIAL_SLOPE = 9, 20
TRIAL_DEPTH_PERCENT = 33

# A hash entry may lack so many plies if it clears beta by so much for each.
MOST_LACKING_PLIES, DOUBT_A_PLY = 4, 12

# A deep node for which the hash table has no move is unlikely to matter.
UNGUIDED_DEPTH = 5

# Late steps lose this many 1024ths of a ply, and are searched again in full if they surprise.
LATE_BASE, LATE_GROWTH = 750, 80
LATE_HISTORY, LATE_PV, LATE_DEFICIT = 118, 1024, 4
# The same at the root, in hundredths of a ply
ROOT_BASE, ROOT_DEPTH, ROOT_PLACE = 97, 10, 10

# 32 times the natural logarithm
_LOG = np.round(32 * np.log(np.maximum(np.arange(256), 1))).astype(np.int64)


@inline
def is_far_ahead(state: Record, lead: int, depth: int, threatened: bool) -> bool:
    margin = _margin(CUT_BASE, CUT_SLOPE, CUT_CURVE, depth) + CUT_IF_THREATENED * threatened
    return bool(state.selective) and lead >= margin


@inline
def is_hopeless(state: Record, lead: int, depth: int) -> bool:
    return bool(state.selective) and -lead > _margin(GIVE_UP_BASE, GIVE_UP_SLOPE, GIVE_UP_CURVE, depth)


@inline
def needs_a_sacrifice(state: Record, lead: int, depth: int) -> bool:
    return bool(state.selective) and -lead > _margin(FUTILE_BASE, FUTILE_SLOPE, FUTILE_CURVE, depth)


@inline
def is_deep_enough(state: Record, lacking: int, proving: bool) -> bool:
    """Whether to trust a hash entry that lacks so many plies. A search for a shorter win needs them all."""
    if not state.selective:
        return lacking == 0
    return lacking <= (0 if proving else MOST_LACKING_PLIES)


@inline
def doubt(lacking: int) -> int:
    return DOUBT_A_PLY * max(lacking, 0)


@inline
def trial(state: Record, lead: int, depth: int) -> tuple[int, int]:
    """The depth of a trial search, or 0 for none, and the margin by which it must clear beta."""
    worthwhile = state.selective and depth >= TRIAL_DEPTH and lead >= TRIAL_LEAD
    return depth * TRIAL_DEPTH_PERCENT // 100 if worthwhile else 0, _margin(TRIAL_BASE, TRIAL_SLOPE, 0, depth)


@inline
def unguided_reduction(state: Record, depth: int, hash_move: int) -> int:
    return int(state.selective and depth >= UNGUIDED_DEPTH and hash_move < 0)


@inline
def late_reduction(state: Record, depth: int, tried: int, history: int, lead: int, is_pv: bool) -> int:
    amount = LATE_BASE + _LOG[depth] * _LOG[tried + 1] * LATE_GROWTH // 100 - LATE_PV * is_pv
    amount -= (history * LATE_HISTORY >> 10) + max(-60, min(lead, 30)) * LATE_DEFICIT
    return int(state.selective * max(0, min(amount >> 10, depth - 1)))


@inline
def root_reduction(state: Record, depth: int, tried: int) -> int:
    return int(state.selective * (ROOT_BASE + ROOT_DEPTH * depth + ROOT_PLACE * tried) // 100)


@inline
def _margin(base: int, slope: int, curve: int, depth: int) -> int:
    return base + (slope + curve * depth) * depth // 10
