"""Playing below full strength, with a person's faults: looking too near, and misjudging what is seen."""

import random
from collections.abc import Sequence
from itertools import starmap, zip_longest
from typing import NamedTuple

from ...analysis import Line
from ...rules.position import Position


class Handicap(NamedTuple):
    """How many plies a level looks ahead on average, and the deviation of the error in each move's score."""

    depth: float
    error: float


# By level. `benchmarks/ladder.py` measures the steps between them.
_DEPTHS = (1, 1, 1, 1.3, 1.7, 2.2, 2.8, 3.5, 4.3, 5.2, 6.2, 7.5, 10, 11, 12, 14, 16, 18, 20, 23)
_ERRORS = (120, 75, 50, 35, 25, 18, 13, 9, 6, 4, 2.5, 1)
LEVELS = list(starmap(Handicap, zip_longest(_DEPTHS, _ERRORS, fillvalue=0)))
# From these levels a side that is ahead knows how to finish off one last piece, and two.
FINISHING_LEVELS = {1: 3, 2: 9}
FINISHING = Handicap(24, 0)


def handicap_for(skill: int, position: Position) -> Handicap:
    left = position.other.bit_count()
    if position.own.bit_count() > left and skill >= FINISHING_LEVELS.get(left, len(LEVELS)):
        return FINISHING
    return LEVELS[skill]


def choose_depth(handicap: Handicap, generator: random.Random) -> int:
    """Attention comes and goes, so a shot that is seen on one move may be overlooked on the next."""
    return int(handicap.depth + generator.random())


def choose_line(lines: Sequence[Line], handicap: Handicap, generator: random.Random) -> Line:
    return max(lines, key=lambda line: line.score.cp + generator.gauss(0, handicap.error))
