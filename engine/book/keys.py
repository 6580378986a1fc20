"""How the book names positions and moves.

It turns the board so that Black is the mover, and so finds openings that transpose with colours reversed.
"""

import struct

from ..notation.bitboards import add_ghosts, drop_ghosts
from ..rules.legal import successors
from ..rules.move import Move
from ..rules.position import Position

# The mover's pieces, the opponent's and the kings, with bit n - 1 for square n. Keys sort as the numbers do.
KEY = struct.Struct(">III")


def key_of(position: Position) -> bytes:
    sets = map(drop_ghosts, position[:3])
    return KEY.pack(*(map(_flipped, sets) if position.side else sets))


def position_at(key: bytes) -> Position:
    own, other, kings = map(add_ghosts, KEY.unpack(key))
    return Position(own, other, kings, 0)


def successor_keys(position: Position) -> dict[Move, bytes]:
    return {move: key_of(later) for move, later in successors(position).items()}


def footprint(move: Move, side: int) -> int:
    """The squares that a move empties or fills. Moves with the same footprint lead to the same position."""
    squares = sum(1 << square - 1 for square in {move.from_square} ^ {move.to_square} | {*move.captures})
    return _flipped(squares) if side else squares


def _flipped(squares: int) -> int:
    return int(f"{squares:032b}"[::-1], 2)
