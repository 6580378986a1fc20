"""The records that one thread's search for one claim works on."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ...evaluation.evaluate import EVALUATOR
from ...rules.movegen import MAX_MOVES
from ...rules.squares import MAX_PIECES
from .styles import Style

Records: TypeAlias = NDArray[Any]

# In place of a child's number or a member's
NONE = -1
# The loose ends of a sweep are counted by their costs, in so many steps for each factor of e.
STEPS_A_LOG, COST_STEPS = 4, 260
# A position has a feature for each piece, and for each of so many counts.
COUNTS = 20

# A position as the forecast sees it, and in a lesson the logarithm of what it turned out to cost
SIGHT = np.dtype(
    [
        ("prior", np.float32),
        ("outcome", np.float32),
        ("net", np.uint16),
        ("count", np.uint16),
        ("features", np.uint16, 2 * MAX_PIECES + COUNTS),
    ]
)

# A position that a frame's move leads to
CHILD = np.dtype(
    [
        ("armies", np.int64),
        ("rest", np.int64),
        ("cost", np.float64),
        ("height", np.int32),
        ("is_explored", np.bool_),
        ("is_busy", np.bool_),  # another thread is there
        ("is_done", np.bool_),  # with, in this visit
        ("is_forcing", np.bool_),
    ],
    align=True,
)

# A position on the line that the sweep is following
FRAME = np.dtype(
    [
        ("node", np.int64),
        ("place", np.int64),  # among the members
        ("start", np.int64),  # its children are `children[start:end]`
        ("end", np.int64),
        ("current", np.int64),  # the child that was entered last
        ("leans_on", np.int64),  # the first member that the claim here depends on
        ("reach", np.int64),  # how many more plies of new positions this line may have
        ("explored_before", np.int64),  # the count of explored positions
        ("is_new", np.int64),  # whether this is the first visit
        ("grain", np.float64),  # a new position that costs less is left for later
        ("limit", np.float64),  # the cost at which another move nearer the root looks better
        ("rival", np.float64),  # the price that is assumed for the moves that have not been weighed, if any
    ]
)

# A position of the strategy that is not yet proved. Those with the same hash are chained.
MEMBER = np.dtype(
    [
        ("node", np.int64),
        ("next", np.int32),
        ("depth", np.uint16),
        ("move", np.uint8),
        ("is_on_line", np.bool_),
    ],
    align=True,
)

STATE = np.dtype(
    [
        ("evaluator", EVALUATOR),  # first, to keep its vectors aligned
        *((name, np.float64) for name in Style._fields),
        # The claim
        ("claimant", np.int64),
        ("must_win", np.int64),
        ("is_closing", np.int64),
        ("task", np.int64),  # its number
        ("no_move_sign", np.int64),
        ("root", np.int64, 4),
        # The tables, and the answers that they gave last
        ("probe_function", np.int64),
        ("probe_context", np.int64),
        ("table_pieces", np.int64),
        ("table_gaps", np.int64, (MAX_PIECES + 1, MAX_PIECES + 1, 2)),
        ("answers", np.int64),
        ("last_answer", np.int64),
        # Addresses and sizes
        ("graph", np.int64),
        ("slots", np.int64),
        ("nets", np.int64),
        ("chains", np.int64),
        ("last_chain", np.int64),
        ("members", np.int64),
        # The sweep under way
        ("depth", np.int64),
        ("member_count", np.int64),
        ("reach", np.int64),
        ("grain", np.float64),
        ("cost", np.float64),  # of the root, after the last whole sweep
        ("visits_before", np.int64),
        ("explored_before", np.int64),
        ("first_explored", np.int64),  # the count when the work on this root began
        ("last_explored", np.int64),  # the count at which it opens no more
        ("loose_ends", np.int64, COST_STEPS),
        # Totals
        ("work", np.int64),
        ("visits", np.int64),
        ("explored", np.int64),
        ("added", np.int64),
        ("sweeps", np.int64),
        ("lesson_count", np.int64),
        ("sight", SIGHT),
        ("moves", np.int64, MAX_MOVES),
        ("steps", np.int64, MAX_MOVES),
        ("keys", np.int64, (MAX_MOVES, 2)),
        ("captures", np.int64, 2 * MAX_PIECES * MAX_MOVES),
    ],
    align=True,
)
