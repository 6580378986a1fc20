"""The rules, notation, evaluation and search of English draughts."""

from typing import TYPE_CHECKING

from .draws import DrawRules
from .errors import AmbiguousMoveError, CrownheadError, FenError, IllegalMoveError
from .exports import lazy_exports
from .limits import Limits
from .move import Move
from .outcome import Outcome, Termination
from .pieces import Color, Piece
from .score import Score
from .tables import Result, Value

if TYPE_CHECKING:
    from .board import Board
else:
    __getattr__ = lazy_exports(__name__, {"board": ["Board"]})

__all__ = [
    "AmbiguousMoveError",
    "Board",
    "Color",
    "CrownheadError",
    "DrawRules",
    "FenError",
    "IllegalMoveError",
    "Limits",
    "Move",
    "Outcome",
    "Piece",
    "Result",
    "Score",
    "Termination",
    "Value",
]
