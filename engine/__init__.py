"""The rules, notation, evaluation and search of English draughts."""

from typing import TYPE_CHECKING

from .analysis import Analysis, Line
from .draws import DrawRules
from .errors import AmbiguousMoveError, CrownheadError, FenError, IllegalMoveError, SettingError
from .exports import lazy_exports
from .limits import Limits
from .move import Move
from .outcome import Outcome, Termination
from .pieces import Color, Piece
from .score import Score
from .svg import svg_diagram
from .tables import Result, Value

if TYPE_CHECKING:
    from .board import Board
    from .engine import Engine
    from .search.deepening import Search
else:
    __getattr__ = lazy_exports(
        __name__, {"board": ["Board"], "engine": ["Engine"], "search.deepening": ["Search"]}
    )

__all__ = [
    "AmbiguousMoveError",
    "Analysis",
    "Board",
    "Color",
    "CrownheadError",
    "DrawRules",
    "Engine",
    "FenError",
    "IllegalMoveError",
    "Limits",
    "Line",
    "Move",
    "Outcome",
    "Piece",
    "Result",
    "Score",
    "Search",
    "SettingError",
    "Termination",
    "Value",
    "svg_diagram",
]
