"""A cell in memory, where distances are known: one int16 for each position.

The better a position is for the player who moved into it, the greater its cell. So the best move is the one
to the greatest cell.

Where having no move wins, the tables let such a side pass, after which its opponent has lost. That ply counts
in every distance here, so in both variants a win's is odd and a loss's is even.
"""

from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from ...engine.runtime.jit import inline

Cells: TypeAlias = NDArray[np.int16]
Bytes: TypeAlias = NDArray[np.uint8]

# Below DRAWN a cell is the plies of the mover's win. Above it, a cell is LOST less the plies of the loss.
DRAWN = 1023
LOST = 2 * DRAWN
# The distances of wins are not stored. An unpacked win is this, until it is found from its moves.
WIN_WITHOUT_DISTANCE = DRAWN - 2


@inline
def passing_plies(no_move_sign: int) -> int:
    """What the tables add to a variant's distances."""
    return int(no_move_sign > 0)
