from .analysis import Analysis as Analysis, Line as Line
from .batch.actions import actions_to_move as actions_to_move, move_to_actions as move_to_actions
from .batch.batch_engine import BatchAnalysis as BatchAnalysis, BatchEngine as BatchEngine
from .batch.board_batch import BoardBatch as BoardBatch
from .board import Board as Board, svg_diagram as svg_diagram
from .endgame.verdict import move_verdict as move_verdict, verdict as verdict
from .engine import Engine as Engine
from .errors import (
    AmbiguousMoveError as AmbiguousMoveError,
    CrownheadError as CrownheadError,
    FenError as FenError,
    IllegalMoveError as IllegalMoveError,
    SettingError as SettingError,
    VariantError as VariantError,
    WriteError as WriteError,
)
from .limits import Limits as Limits
from .notation.bitboards import Bitboards as Bitboards
from .rules.draws import DrawRules as DrawRules
from .rules.move import Move as Move
from .rules.outcome import Outcome as Outcome, Result as Result, Termination as Termination, Value as Value
from .rules.pieces import Color as Color, Piece as Piece
from .rules.variant import Variant as Variant
from .score import Chances as Chances, Score as Score
from .search.control.background import Search as Search
