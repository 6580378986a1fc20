"""Which net judges a position, and with which phase's layers.

A network is a general net and, if it was trained on the tables, a second of the same shape for the close
endings. Those have five to eight pieces, with at most one more on either side. There a small edge may or may
not win.
"""

import numpy as np
from numpy.typing import NDArray

from ..rules.squares import MAX_PIECES
from ..runtime.intrinsics import natural, popcount
from ..runtime.jit import inline
from .shape import PHASE_OF_PIECE_COUNT, PHASES

GENERAL, ENDINGS, NETS = range(3)
# The phase of each close ending, by the mover's pieces and its opponent's: with few kings, and with many
ENDING_PHASES = {
    (2, 3): (0, 0),
    (3, 2): (1, 1),
    (3, 3): (2, 2),
    (3, 4): (3, 3),
    (4, 3): (4, 4),
    (4, 4): (5, 6),
}
MANY_KINGS = 3

Routes = NDArray[np.int8]


def routes(nets: int) -> Routes:
    """The route of each position, which is `net * PHASES + phase`, in a network with so many nets."""
    counts = np.arange(MAX_PIECES + 1)
    table = np.repeat(PHASE_OF_PIECE_COUNT[np.add.outer(counts, counts), np.newaxis], 2, axis=2)
    for pieces, phases in ENDING_PHASES.items() if nets > ENDINGS else ():
        table[pieces] = np.add(phases, ENDINGS * PHASES)
    return table.astype(np.int8)


@inline
def route_of(routes: Routes, own: int, other: int, kings: int) -> int:
    return natural(routes[popcount(own), popcount(other), int(popcount(kings) >= MANY_KINGS)])
