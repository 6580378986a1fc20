"""What tells English draughts from the other games that have the same moves."""

from .outcome import Result, Value
from .pieces import Color

# Every stored file names its rules, so that none is ever used for another game.
RULES = "english"

# A side with no move, whether it is blocked or has no pieces, has lost.
NO_MOVE_VALUE = Value(Result.LOSS, 0)
# The same as a number, which kernels inline
NO_MOVE_SIGN = NO_MOVE_VALUE.result.sign


def winner_with_no_move(turn: Color) -> Color:
    return turn if NO_MOVE_VALUE.result is Result.WIN else turn.opponent
