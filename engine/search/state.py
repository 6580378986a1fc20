"""Everything that one search thread works on, as a single record, so that a call passes one pointer."""

import numpy as np

from ..evaluation.evaluate import EVALUATOR
from ..rules.movegen import MAX_MOVES
from ..rules.squares import BOARD_BITS
from ..runtime.clock import CLOCK
from .margins import MARGINS

# Forced moves cost no depth, so a line can be longer than the deepest search.
MAX_PLY = 320
# The last of those plies are kept for playing out captures, of which a game has at most 23.
CAPTURE_PLIES = 24
# The game's last positions come before the search's own in `keys`: more than any draw rule can reach.
GAME_KEYS = 128
# A step is told apart by its two squares, its direction and its side. The last slot stands for any capture.
STEP_SLOTS = 8 * BOARD_BITS + 8
NEIGHBOURHOOD_BITS = 14
# A line that a depth has found is its score, its length and then its moves.
SCORE, LENGTH, FIRST_MOVE = range(3)
LINE_WORDS = FIRST_MOVE + MAX_PLY + 1
# Few enough to stay in the processor's own cache
CACHED_EVALUATIONS = 1 << 13

STATE = np.dtype(
    [
        ("evaluator", EVALUATOR),  # first, to keep its vectors aligned
        # What the search is told
        ("hash_address", np.int64),
        ("hash_buckets", np.int64),
        ("hash_age", np.int64),
        ("stop_address", np.int64),
        ("node_limit", np.int64),
        ("selective", np.int64),
        ("margins", MARGINS),
        ("no_move_sign", np.int64),
        ("ply_limit", np.int64),
        ("man_moves_are_progress", np.int64),
        ("repetition_draws", np.int64),
        ("repetition_salt", np.int64),
        ("probe_function", np.int64),
        ("probe_context", np.int64),
        ("table_pieces", np.int64),
        ("first_probe_function", np.int64),  # the quick one, if slow probes are rationed
        ("table_clock", np.int64, len(CLOCK)),
        ("ration_start", np.int64),  # by that clock, or 0 before the first slow probe
        ("slow_probe_ticks", np.int64),
        ("ration_pause", np.int64),  # the node count before which the horizon need not ask
        # The root and its moves, best first
        ("own", np.int64),
        ("other", np.int64),
        ("kings", np.int64),
        ("side", np.int64),
        ("root_count", np.int64),
        ("root_moves", np.int64, MAX_MOVES),
        ("root_scores", np.int64, MAX_MOVES),
        ("root_efforts", np.int64, MAX_MOVES),
        # What it reports
        ("depth", np.int64),  # the last that was finished
        ("line_depth", np.int64),  # the next, if that has already renewed the best line
        ("nodes", np.int64),
        ("table_hits", np.int64),
        ("deepest_ply", np.int64),
        ("aborted", np.int64),
        # The line being searched, by ply
        ("keys", np.int64, GAME_KEYS + MAX_PLY + 1),
        ("quiet_plies", np.int64, MAX_PLY + 1),
        ("reversible_plies", np.int64, MAX_PLY + 1),
        ("played", np.int64, MAX_PLY + 3),  # step slots, two plies late
        ("killers", np.int64, MAX_PLY + 3),
        ("excluded", np.int64, MAX_PLY + 1),  # one more than the place of a step that may be singular, or 0
        ("list_starts", np.int64, MAX_PLY + 2),
        ("moves", np.int64, MAX_PLY * MAX_MOVES),
        ("ranks", np.int32, (MAX_PLY, MAX_MOVES)),
        ("line_lengths", np.int64, MAX_PLY + 1),
        ("lines", np.int64, (MAX_PLY + 1, MAX_PLY + 1)),
        # What earlier searches have taught
        ("reply_history", np.int16, (STEP_SLOTS, STEP_SLOTS)),
        ("neighbourhood_history", np.int16, (2, 1 << NEIGHBOURHOOD_BITS)),
        ("evaluations", np.int64, CACHED_EVALUATIONS),
        # The lines of the last even depth and the last odd one, by rank
        ("found", np.int64, (2, MAX_MOVES, LINE_WORDS)),
    ],
    align=True,
)
