"""What a solution comes to in a game, whose draw rules the solver ignores."""

import math

from ..board import Board, plies_left, position_of
from ..endgame.tables import EndgameTables
from ..endgame.verdict import Arbiter, verdict
from ..rules.move import Move
from ..rules.outcome import Result
from .proof import Proof
from .solution import Solution


def result_in_game(board: Board, solution: Solution, tables: EndgameTables | None) -> Result | None:
    """`solution.result` under the board's draw rules, or None if that is not known."""
    if known := verdict(board, tables):
        return known.result
    if solution.proof is None or solution.result not in (Result.WIN, Result.LOSS):
        return solution.result
    return solution.result if _comes_in_time(board, solution.proof, tables) else None


def _comes_in_time(board: Board, win: Proof, tables: EndgameTables | None) -> bool:
    (strategy,) = win._strategies

    def guide(later: Board) -> list[Move]:
        """A proof lists no move where captures alone settle the matter."""
        listed = strategy.move_at(position_of(later))
        return [listed] if listed else [move for move in later.legal_moves if move.captures]

    return plies_left(board) == math.inf or Arbiter(tables).confirms(board, strategy.claim.color, guide)
