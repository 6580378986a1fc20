"""Positions that several tests use."""

from itertools import combinations

import numpy as np

FIRST_POSITION = "W:WK19,K23:B12,K28"
FIRST_POSITION_DRAWN = "B:WK19,K23:B12,K28"
PAYNE = "W:WK26,K27:B21,K25"
# Five pieces, which the solver settles in a moment with the tables of four
DRAWN_BEYOND_THE_TABLES, WON_BEYOND_THE_TABLES = "B:W5,31:B14,28,K32", "B:W17,26:B10,11,24"


def random_fen(generator, pieces):
    """Any arrangement of that many pieces, split between the sides as evenly as can be."""
    armies = {"W": [], "B": []}
    colors = generator.sample("WB", 2)
    for index, square in enumerate(generator.sample(range(1, 33), pieces)):
        color = colors[index % 2]
        is_king = generator.random() < 0.5 or (square <= 4 if color == "W" else square >= 29)
        armies[color].append(f"{'K' * is_king}{square}")
    return f"{generator.choice('WB')}:W{','.join(armies['W'])}:B{','.join(armies['B'])}"


def every_position(material):
    """The rows `black, white, kings, turn` of all the positions of a material, with each side to move."""
    halves, squares = [], 1 << np.arange(32)
    for turn in (0, 1):
        sets = np.zeros((3, 1), np.int64)
        for count, color, is_king in zip(material, (turn, turn, 1 - turn, 1 - turn), (0, 1) * 2, strict=True):
            allowed = squares if is_king else squares[4:] if color else squares[:-4]
            groups = np.array([sum(group) for group in combinations(allowed, count)], np.int64)
            old, new = np.nonzero((sets[0] | sets[1])[:, None] & groups == 0)
            sets = sets[:, old] | np.outer([1 - color, color, is_king], groups[new])
        halves.append(np.vstack([sets, np.full(sets.shape[1], turn)]))
    return np.hstack(halves)
