"""The start of a game."""

from dataclasses import dataclass, field

from ..arguments import require, require_list
from ..board import Board
from ..notation.fen import STARTING_FEN
from ..rules.draws import DrawRules
from ..rules.variant import Variant


@dataclass(frozen=True, slots=True)
class Opening:
    """Moves from a position. Those of the three-move decks carry their ACF number."""

    moves: tuple[str, ...] = ()
    fen: str = STARTING_FEN
    number: int | None = None
    first_ply: int = 0
    """As `Game.first_ply`: the plies that its game's numbers count before `fen`."""
    place: str = field(default="", compare=False)
    """Where it stands in a user's file, such as `game 3` or `line 7`."""

    def __post_init__(self) -> None:
        require_list("moves", self.moves, "moves")

    @classmethod
    def from_board(cls, board: Board) -> "Opening":
        require("board", board, Board)
        return cls(tuple(map(str, board.move_stack)), board.root().fen())

    def board(
        self, draw_rules: DrawRules | str = DrawRules.ACF, variant: Variant | str = Variant.ENGLISH
    ) -> Board:
        """A new board with the opening played on it."""
        board = Board(self.fen, draw_rules=draw_rules, variant=variant)
        for move in self.moves:
            board.push(move)
        return board
