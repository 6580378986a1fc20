"""A recorded game: its tags, and its moves with their comments and variations."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field

from ..arguments import require
from ..board import Board
from ..errors import CrownheadError, FenError, SettingError
from ..notation.fen import STARTING_FEN
from ..rules.draws import DrawRules
from ..rules.move import Move
from ..rules.pieces import Color
from ..rules.variant import Variant
from .game_types import ENGLISH_GAME_TYPE, declared_other_type, named_variant, variant_tags

BLACK_WINS, WHITE_WINS, DRAWN, UNFINISHED = "1-0", "0-1", "1/2-1/2", "*"
DRAW_RULES_TAG = "DrawRules"
MAX_NESTING = 50
# With this tag a move's comment is written after its variations. CheckerBoard takes a variation for a
# comment, and keeps only the last comment of a move.
COMMENTS_LAST = ("CommentOrder", "after variations")
GLYPHS = {"!": 1, "?": 2, "!!": 3, "??": 4, "!?": 5, "?!": 6}


class PdnError(CrownheadError, ValueError):
    """A fault in a file. Games and lines count from 1."""

    def __init__(self, game: int, line: int, message: str) -> None:
        super().__init__(game, line, message)
        self.game, self.line, self.message = game, line, message

    @property
    def needs_encoding(self) -> bool:
        """Whether the cure may be to name the file's encoding."""
        return "--encoding" in self.message

    def __str__(self) -> str:
        return f"game {self.game}, line {self.line}: {self.message}"


@dataclass(slots=True)
class Node:
    """A move and what is written around it."""

    move: Move
    comment: str = ""
    nags: list[int] = field(default_factory=list)
    """Numeric annotation glyphs: 1 to 6 are ! ? !! ?? !? and ?!."""
    variations: list[list["Node"]] = field(default_factory=list)
    """Lines that could have been played instead of this move."""
    comment_before: str = ""
    setup: str | None = None
    """A FEN that replaces the position just before this move."""


@dataclass(slots=True)
class Game:
    """`moves` is the main line and `comment` stands before it.

    A game that could not be read to its end has an `error`. It keeps the moves before the fault, and the text
    after it as a comment.
    """

    tags: dict[str, str] = field(default_factory=dict)
    moves: list[Node] = field(default_factory=list)
    comment: str = ""
    error: PdnError | None = field(default=None, compare=False)
    first_ply: int = 0
    """The plies that the game's numbers count before its first move: 0 at `1.`, and 79 at `40...`."""
    stray_numbers: dict[int, int] = field(default_factory=dict, compare=False, repr=False)
    """For each number that the file prints out of step with that count, the plies played before it."""

    @classmethod
    def from_board(cls, board: Board, tags: Mapping[str, str] | None = None, first_ply: int = 0) -> "Game":
        """The game played on a board, with its result if it has ended. `tags` come first and prevail."""
        require("board", board, Board)
        game = cls(dict(tags or {}), [Node(move) for move in board.move_stack], first_ply=first_ply)
        outcome = board.outcome()
        game.tags.setdefault("Result", result_of(outcome.winner) if outcome else UNFINISHED)
        game.tags.setdefault("GameType", ENGLISH_GAME_TYPE)
        for name, value in variant_tags(board.variant).items():
            game.tags.setdefault(name, value)
        if (fen := board.root().fen()) != STARTING_FEN:
            game.tags.setdefault("FEN", fen)
        if board.draw_rules is not DrawRules.ACF:
            game.tags.setdefault(DRAW_RULES_TAG, board.draw_rules.value)
        return game

    @property
    def draw_rules(self) -> DrawRules:
        """Those that its `DrawRules` tag names, or else the ACF's."""
        with suppress(KeyError, SettingError):
            return DrawRules(self.tags[DRAW_RULES_TAG])
        return DrawRules.ACF

    @property
    def variant(self) -> Variant:
        """Giveaway if its tags say so, by any of that game's names."""
        return named_variant(self.tags) or Variant.ENGLISH

    @property
    def result(self) -> str:
        """`1-0` if Black won, `0-1` if White did, `1/2-1/2`, or `*` if that is not known."""
        return self.tags.get("Result") or UNFINISHED

    def move_number(self, ply: int) -> str:
        """`40.` or `40...`, as this game numbers a ply that counts from 1."""
        return move_number(self.first_ply + ply)

    def start(self, draw_rules: DrawRules | str | None = None) -> Board:
        """A new board at the position where the game begins. No board has the rules of another draughts."""
        if refusal := declared_other_type(self.tags):
            raise FenError(refusal[1])
        rules = self.draw_rules if draw_rules is None else draw_rules
        return Board(self.tags.get("FEN") or STARTING_FEN, draw_rules=rules, variant=self.variant)

    def end(self, draw_rules: DrawRules | str | None = None) -> Board:
        """A new board with the main line played on it."""
        board = self.start(draw_rules)
        for node in self.moves:
            if node.setup:
                board = Board(node.setup, draw_rules=board.draw_rules, variant=board.variant)
            board.push(node.move)
        return board


def move_number(ply: int) -> str:
    """`10.` or `10...`, for a ply that counts from 1."""
    return f"{(ply + 1) // 2}{'.' if ply % 2 else '...'}"


def result_of(winner: Color | None) -> str:
    return DRAWN if winner is None else BLACK_WINS if winner is Color.BLACK else WHITE_WINS
