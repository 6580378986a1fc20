"""A fixed set of searches. Its node count changes only when the search or the evaluation does."""

from typing import NamedTuple

from ..board import Board
from ..engine import Engine
from ..limits import Limits
from ..notation.fen import STARTING_FEN
from ..rules.variant import Variant

DEPTH = 24
POSITIONS = [
    STARTING_FEN,
    "B:W18,19,21,23,24,26,29,30,31,32:B1,2,3,4,6,7,9,10,11,12",
    "W:W17,20,21,22,23,25,26,27,28,30,32:B1,2,3,6,7,8,9,11,12,14,15",
    "B:W13,19,20,21,23,26,27,30,31:B1,2,3,6,10,11,12,14,18",
    "W:W19,20,21,22,25,26,27,30:B3,5,6,7,10,11,12,14",
    "B:W14,19,20,23,27,28,K3:B1,5,6,11,12,13,K29",
    "W:W19,20,21,22,27:B10,11,12,13,14",
    "B:WK6,K15,21,28:B3,12,K22,K27",
]


class BenchResult(NamedTuple):
    nodes: int
    seconds: float


def bench(depth: int = DEPTH, threads: int = 1, variant: Variant = Variant.ENGLISH) -> BenchResult:
    """Search each position afresh, with the default hash size and no tables."""
    engine, nodes, seconds = Engine(threads=threads, variant=variant), 0, 0.0
    for fen in POSITIONS:
        engine.new_game()
        analysis = engine.search(Board(fen, variant=variant), Limits(depth=depth))
        nodes += analysis.nodes
        seconds += analysis.seconds
    return BenchResult(nodes, seconds)
