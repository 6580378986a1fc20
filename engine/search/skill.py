"""Playing below full strength: level N looks N plies ahead, and the lower levels misjudge what they see."""

import random
from collections.abc import Sequence

from ..analysis import Line

# The deviation of the error in a move's score at level 0. It halves with each level.
WORST_ERROR = 120


def skill_depth(skill: int) -> int:
    return max(skill, 1)


def choose_line(lines: Sequence[Line], skill: int, generator: random.Random) -> Line:
    return max(lines, key=lambda line: line.score.cp + generator.gauss(0, WORST_ERROR / 2**skill))
