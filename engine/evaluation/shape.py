"""The shape of the network, which the kernel, the weights file and the trainer share.

    pieces -> WIDTH sums -> PAIRS products of two clipped sums -> HIDDEN_1 -> HIDDEN_2 -> 1
    patterns, kings and material -> a row of a table for each ---^

Each phase of the game has its own layers, and all share the tables. In English draughts the output corrects
a count of material. The board is always seen from the mover's side, so both colours get the same evaluation.
"""

import numpy as np

from ..rules.squares import BOARD_BITS
from .patterns import ARRANGEMENTS, TABLES, WINDOWS

WIDTH = 256
PAIRS = WIDTH // 2
HIDDEN_1 = 16
HIDDEN_2 = 32

# A feature is a kind of piece on a bit. The kinds: own man, own king, other's man, other's king.
KINDS = 4
FEATURES = KINDS * BOARD_BITS
PHASE_OF_PIECE_COUNT = np.array([0] * 7 + [1] * 2 + [2] * 2 + [3] * 3 + [4] * 3 + [5] * 3 + [6] * 5)
PHASES = int(PHASE_OF_PIECE_COUNT[-1]) + 1

MAN_VALUE = 100
KING_BONUS = 30
OUTPUT_SCALE = 100

# The two wide layers run in int16. These limits on their weights keep every sum from overflowing.
SUM_ONE = 255
MAX_FEATURE_WEIGHT = 4.0
PRODUCT_SHIFT = 2
HIDDEN_1_ONE = 256
MAX_HIDDEN_1_WEIGHT = 3.0
PATTERN_ONE = 127
MAX_PATTERN_WEIGHT = 1.0
# The first layer takes this many products at a time, and its weights are stored to match.
GROUP = 8

WEIGHTS = np.dtype(
    [
        ("feature_weights", "<i2", (PHASES, FEATURES, WIDTH)),
        ("feature_biases", "<i2", (PHASES, WIDTH)),
        ("first_weights", "<i2", (PHASES, PAIRS // GROUP, HIDDEN_1, GROUP)),
        ("first_biases", "<f4", (PHASES, HIDDEN_1)),
        ("second_weights", "<f4", (PHASES, HIDDEN_1, HIDDEN_2)),
        ("second_biases", "<f4", (PHASES, HIDDEN_2)),
        ("output_weights", "<f4", (PHASES, HIDDEN_2)),
        ("pattern_weights", "i1", (TABLES, ARRANGEMENTS, HIDDEN_1)),
    ]
)

# What a network's file records, so that weights made for another shape are never misread
SHAPE = {
    **{name: [WEIGHTS[name].base.str, *WEIGHTS[name].shape] for name in WEIGHTS.names or ()},
    "phases": PHASE_OF_PIECE_COUNT.tolist(),
    "windows": WINDOWS,
    "scales": [MAN_VALUE, KING_BONUS, OUTPUT_SCALE, SUM_ONE, PRODUCT_SHIFT, HIDDEN_1_ONE, PATTERN_ONE],
}
