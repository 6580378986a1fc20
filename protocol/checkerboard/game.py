"""The game behind CheckerBoard's calls, each of which brings only a board."""

from collections import Counter
from enum import IntEnum

from ...engine.analysis import Analysis
from ...engine.board import Board, board_after, position_of, repeatable_positions
from ...engine.errors import CrownheadError
from ...engine.limits import Limits
from ...engine.openings import Opening
from ...engine.rules.move import Move
from ...engine.rules.variant import Variant
from . import arguments as cb

# An average time is played as a share of a long clock, so that easy moves take less and hard ones more.
AVERAGED_MOVES = 20
MOST_TIMES_AVERAGE = 3
# How much of its share the search uses, over a game
USE_OF_SHARE = 0.75
# CheckerBoard draws after this many plies with no capture and no man moved, one fewer than the rules allow.
PLY_LIMIT = 79


class Claim(IntEnum):
    """What `getmove` returns. In an engine match, any but `UNKNOWN` can end the game."""

    DRAW = 0
    WIN = 1
    LOSS = 2
    UNKNOWN = 3


class Game:
    """Finds the moves that led to a board, from `set gamehist` or else from the boards before it."""

    def __init__(self) -> None:
        self._known: list[Board] = []

    def arrive_at(self, fen: str, history: str, variant: Variant, *, interrupted: bool) -> Board:
        """`interrupted` is CheckerBoard's word that this board does not follow from the last."""
        bare = Board(fen, variant=variant)
        self._known = [board for board in self._known if board.variant is variant]
        board = _replay(history, bare) or (None if interrupted else self._continuation(bare)) or bare
        self._known = [board]
        return board.copy()

    def answer_with(self, move: Move) -> None:
        """The GUI may play the move or, as in analysis, ignore it."""
        self._known.insert(0, board_after(self._known[0], move))

    def _continuation(self, bare: Board) -> Board | None:
        wanted = position_of(bare)
        for board in self._known:
            if position_of(board) == wanted:
                return board
            for move in board.legal_moves:
                board.push(move)
                if position_of(board) == wanted:
                    return board
                board.pop()
        return None


def _replay(history: str, bare: Board) -> Board | None:
    """The board that a history leads to, unless it is unreadable or of another position."""
    try:
        fen, *moves = history.split() or [""]
        board = Opening(tuple(moves), fen).board(variant=bare.variant)
    except CrownheadError:
        return None
    return board if position_of(board) == position_of(bare) else None


def limits_of(seconds: float, info: int, moreinfo: int) -> Limits:
    if clock := cb.unpack_clock(info, moreinfo):
        return Limits(clock=clock[0], increment=clock[1])
    seconds = max(seconds, 0.0)
    if info & cb.EXACT_TIME:
        return Limits(time=seconds)
    long_clock = AVERAGED_MOVES * seconds / USE_OF_SHARE
    return Limits(clock=long_clock, moves_to_go=AVERAGED_MOVES, time=MOST_TIMES_AVERAGE * seconds)


def claim(board: Board, analysis: Analysis) -> Claim:
    """A result that the rules have given, or a forced one that no draw rule can come before."""
    after = board_after(board, analysis.best_move) if analysis.best_move and not board.outcome() else board
    if outcome := after.outcome():
        return {None: Claim.DRAW, board.turn: Claim.WIN}.get(outcome.winner, Claim.LOSS)
    plies = analysis.score.plies
    # CheckerBoard draws at its limit whatever rules the engine is set to, and even on the winning move.
    if plies is None or board.quiet_plies + plies >= PLY_LIMIT:
        return Claim.UNKNOWN
    # Tables know nothing of positions that have already come twice.
    if max(Counter(repeatable_positions(after)).values()) > 1:
        return Claim.UNKNOWN
    return Claim.WIN if analysis.score.cp > 0 else Claim.LOSS
