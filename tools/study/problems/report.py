"""What checking a problem finds."""

from dataclasses import dataclass
from enum import StrEnum

from ....engine.board import Board
from ....engine.pdn import Game, Node
from ....engine.pdn.game import result_of
from ....engine.rules.draws import DrawRules
from ....engine.rules.move import Move
from ....engine.rules.outcome import Result, Value
from ....engine.rules.pieces import Color
from ....engine.rules.variant import Variant


class Verdict(StrEnum):
    """The first of these that applies."""

    WRONG = "wrong"
    """The stated result or the printed solution is."""
    COOKED = "cooked"
    """It has more than one key."""
    DUALS = "duals"
    UNKNOWN = "unknown"
    """The result is not proved under the draw rules, or some move that might be a key or a dual is not."""
    SOUND = "sound"


@dataclass(frozen=True, slots=True)
class Dual:
    """At `ply` of the solution, counted from 1, the `others` keep the result as `move` does."""

    ply: int
    move: Move
    others: dict[Move, Value]


@dataclass(frozen=True, slots=True)
class Slip:
    """A move of the printed solution that provably throws away a win or a draw, which `better` keeps."""

    ply: int
    move: Move
    throws_away: Result
    better: tuple[Move, ...]


@dataclass(frozen=True, slots=True)
class ProblemReport:
    """Results are for the side to move, and None where they are not known.

    Only the result goes by the draw rules. As composers count them, a key or a dual may win however slowly.
    """

    fen: str
    result: Result | None
    plies: int | None
    stated: Result | None
    keys: tuple[Move, ...]
    """The first moves that keep the result, best first. In a lost position every move does."""
    undecided: tuple[Move, ...]
    """The first moves that may or may not."""
    solution: tuple[Move, ...]
    """The printed one, or else the best play that is known."""
    duals: tuple[Dual, ...]
    slips: tuple[Slip, ...]
    faults: tuple[str, ...]
    """A sentence for each thing that is wrong."""
    verdict: Verdict
    first_ply: int = 0
    """As in the problem's `Game`."""
    proved: bool = True
    """Whether the result holds under the draw rules. A win that may come too late is only likely."""
    is_cut_short: bool = False
    """Whether it is a draw only because the win comes too late."""
    draw_rules: DrawRules = DrawRules.ACF
    variant: Variant = Variant.ENGLISH

    def game(self) -> Game:
        """The problem with its true result and its solution, in which the duals are variations."""
        board = Board(self.fen, draw_rules=self.draw_rules, variant=self.variant)
        game = Game.from_board(board, first_ply=self.first_ply)
        if self.result:
            winners = {Result.WIN: board.turn, Result.LOSS: board.turn.opponent}
            game.tags["Result"] = result_of(winners.get(self.result))
        game.moves = [Node(move) for move in self.solution]
        for dual in self.duals:
            game.moves[dual.ply - 1].variations = [[Node(other)] for other in dual.others]
        return game


def stated_result(game: Game, turn: Color) -> Result | None:
    """What a game's Result tag claims for the side that is to move."""
    results = {turn: Result.WIN, turn.opponent: Result.LOSS, None: Result.DRAW}
    return {result_of(winner): result for winner, result in results.items()}.get(game.result)


def stipulation(turn: Color, result: Result | None) -> str:
    """The words under a diagram."""
    if result is Result.LOSS:
        return f"{turn} to play, {turn.opponent} to win"
    return f"{turn} to play and {result}" if result else f"{turn} to play"
