"""Perfect play, read from the tables."""

from .board import Board
from .endgame import perfect_play
from .move import Move
from .tables import EndgameTables


def table_line(board: Board, tables: EndgameTables) -> list[Move]:
    """The fastest win against the longest defence, as far as the tables have distances. A draw has none."""
    return list(perfect_play(board, tables))
