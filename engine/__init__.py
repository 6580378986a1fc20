"""The rules, notation, evaluation and search of English draughts."""

from typing import TYPE_CHECKING

from .analysis import Analysis, Line
from .errors import AmbiguousMoveError, CrownheadError, FenError, IllegalMoveError, SettingError, WriteError
from .limits import Limits
from .rules.draws import DrawRules
from .rules.move import Move
from .rules.outcome import Outcome, Result, Termination, Value
from .rules.pieces import Color, Piece
from .runtime.exports import lazy_exports
from .score import Score

if TYPE_CHECKING:
    from .batch.actions import actions_to_move, move_to_actions
    from .batch.batch_engine import BatchAnalysis, BatchEngine
    from .batch.board_batch import BoardBatch
    from .board import Board, svg_diagram
    from .endgame.verdict import move_verdict, verdict
    from .engine import Engine
    from .notation.bitboards import Bitboards
    from .search.background import Search
else:
    __getattr__ = lazy_exports(
        __name__,
        {
            "batch.actions": ["actions_to_move", "move_to_actions"],
            "batch.batch_engine": ["BatchAnalysis", "BatchEngine"],
            "batch.board_batch": ["BoardBatch"],
            "board": ["Board", "svg_diagram"],
            "endgame.verdict": ["move_verdict", "verdict"],
            "engine": ["Engine"],
            "notation.bitboards": ["Bitboards"],
            "search.background": ["Search"],
        },
    )

__all__ = [
    "AmbiguousMoveError",
    "Analysis",
    "BatchAnalysis",
    "BatchEngine",
    "Bitboards",
    "Board",
    "BoardBatch",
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
    "WriteError",
    "actions_to_move",
    "move_to_actions",
    "move_verdict",
    "svg_diagram",
    "verdict",
]
