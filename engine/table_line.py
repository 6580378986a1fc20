"""Perfect play, read from the tables."""

from .board import Board
from .endgame import consult
from .move import Move
from .tables import EndgameTables


def table_line(board: Board, tables: EndgameTables) -> list[Move]:
    """The fastest win against the longest defence, as far as the tables have distances. A draw has none."""
    board, line = board.copy(), []
    while board.legal_moves and (best := consult(board, tables, board.legal_moves, 1).lines):
        if best[0].score.plies is None:
            break
        line.append(board.push(best[0].moves[0]))
    return line
