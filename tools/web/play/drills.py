"""Endgame drills: where their positions come from, and the verdict on the player's moves."""

import random
from contextlib import suppress
from dataclasses import dataclass, replace
from http import HTTPStatus
from typing import Literal

from ....engine import Board, Color, DrawRules, Variant
from ....engine.endgame.verdict import PLAY_PROBES, Arbiter
from ....engine.rules.outcome import Result, Value
from ....engine.settings import FULL_SKILL
from ....tablebase import MissingTableError, Tablebase, TablebaseError, find_positions
from ..errors import RefusalError
from ..jobs import Progress
from ..views import Json, color_name, position_view
from .game import Drill, Game, Mode, Seat

Length = Literal["short", "medium", "long"]
# The least and the most plies of a mined win.
LENGTHS: dict[Length, tuple[int, int | None]] = {"short": (7, 16), "medium": (17, 40), "long": (41, None)}
# With fewer pieces, wins are all much alike.
FEWEST_MINED_PIECES = 4


@dataclass(frozen=True)
class Exercise:
    title: str
    fen: str
    color: Color
    """The side that the player takes."""
    variant: Variant = Variant.ENGLISH

    def game(self, tables: Tablebase, token: str, name: str) -> Game:
        board = Board(self.fen, draw_rules=DrawRules.NONE, variant=self.variant)
        if not (value := _standing(self.color, board, tables)[0]):
            raise RefusalError("this server's tables do not cover that ending", HTTPStatus.NOT_FOUND)
        # A slow win is still a win, but a draw needs a rule to end it.
        board.draw_rules = DrawRules.NONE if value.result is Result.WIN else DrawRules.ACF
        seats = Seat.held_with(token, name), Seat.for_computer(FULL_SKILL)
        drill = Drill(self.title, value.result, value.result, value.plies)
        return replace(Game.new(Mode.COMPUTER, board, self.color, seats), drill=drill)

    def view(self, tables: Tablebase | None) -> Json:
        board = Board(self.fen, draw_rules=DrawRules.NONE, variant=self.variant)
        value, _ = _standing(self.color, board, tables)
        goal = value and value.result
        about = {"title": self.title, "variant": self.variant, "color": color_name(self.color), "goal": goal}
        return {**about, **position_view(board)}


CLASSICS = (
    Exercise("Two kings against one", "B:WK32:BK1,K2", Color.BLACK),
    Exercise("Payne's single-corner win", "W:WK26,K27:B21,K25", Color.WHITE),
    Exercise("First Position", "W:WK19,K23:B12,K28", Color.WHITE),
    Exercise("First Position, without the move", "B:WK19,K23:B12,K28", Color.BLACK),
    Exercise("Three kings against two", "B:WK1,K32:BK14,K15,K18", Color.BLACK),
    Exercise("Payne's draw", "B:WK22,K23:B13,K14,K15", Color.WHITE),
    Exercise("Third Position", "B:WK14,K22:B5,K13,K21", Color.BLACK),
    Exercise("Second Position", "B:WK8,12,13:BK1,3,6", Color.BLACK),
    Exercise("Two kings against one", "B:WK9:BK1,K29", Color.BLACK, Variant.GIVEAWAY),
    Exercise("Three kings against one", "B:WK10:BK2,K4,K29", Color.BLACK, Variant.GIVEAWAY),
    Exercise("A king and a man against a king", "B:WK23:B8,K29", Color.BLACK, Variant.GIVEAWAY),
    Exercise("Two kings against two", "B:WK15,K29:BK22,K32", Color.BLACK, Variant.GIVEAWAY),
    Exercise("A lone king's draw", "B:WK21,K30:BK11", Color.BLACK, Variant.GIVEAWAY),
)


def mined_sizes(tables: Tablebase | None) -> list[int]:
    """The numbers of pieces for which there is a table with distances."""
    sizes = set()
    with suppress(MissingTableError):  # another program's database
        sizes = {table.material.pieces for table in (tables.stats() if tables else ()) if table.has_distances}
    return sorted(size for size in sizes if size >= FEWEST_MINED_PIECES)


def mine(tables: Tablebase, pieces: int, length: Length, progress: Progress) -> Exercise:
    """A random ending between nearly equal sides, which only one move wins."""
    least, most = LENGTHS[length]
    materials = [
        table.material
        for table in tables.stats()
        if table.material.pieces == pieces
        and table.material.larger_side == (pieces + 1) // 2
        and (table.longest_win_plies or 0) >= least
    ]
    color = random.choice(list(Color))
    for material in random.sample(materials, len(materials)):
        for found in find_positions(
            tables,
            material,
            result=Result.WIN,
            min_plies=least,
            max_plies=most,
            only_move=True,
            no_captures=True,
            min_moves=2,
            turn=color,
            limit=1,
            seed=random.getrandbits(31),
            progress=progress,
        ):
            return Exercise(f"A {length} win with {pieces} pieces", found.fen, color, tables.variant)
    raise RefusalError(f"the tables hold no {length} win with {pieces} pieces", HTTPStatus.NOT_FOUND)


def judged(game: Game, tables: Tablebase | None) -> Game:
    """A drill with the verdict on its present position."""
    assert game.drill is not None
    player = next(color for color in Color if game.seats[color].skill is None)
    value, likely = _standing(player, game.board, tables)
    value = value or Value(game.drill.goal)
    return replace(game, drill=replace(game.drill, result=value.result, plies=value.plies, likely=likely))


def _standing(color: Color, board: Board, tables: Tablebase | None) -> tuple[Value | None, bool]:
    """The verdict for a side, or else the tables' own result and True. The event loop spares few probes."""
    with suppress(TablebaseError):
        found = Arbiter(tables, PLAY_PROBES).verdict(board)
        if value := found or (Value(tables.probe(board).result) if tables else None):
            return value if color is board.turn else Value(value.result.opposite, value.plies), found is None
    return None, False
