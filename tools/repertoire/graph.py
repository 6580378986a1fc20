"""A repertoire as a graph of positions, in which lines that transpose meet."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from graphlib import TopologicalSorter

from ...engine.arguments import require
from ...engine.board import Board, board_after
from ...engine.errors import SettingError
from ...engine.pdn.game import Game, move_number
from ...engine.rules.move import Move
from ...engine.rules.pieces import Color
from ..analysis.hindsight import Turn, turns_of
from ..analysis.variations import variations_of
from .examiner import situation
from .settings import LEAD_IN_TAG, MAX_POSITIONS, SIDE_TAG


@dataclass(frozen=True, slots=True)
class Place:
    """The `moves` from the start of a game, which counts from 1. `first_ply` is that of its numbers."""

    game: int
    moves: tuple[Move, ...]
    first_ply: int

    def __str__(self) -> str:
        return numbered(self.moves, self.first_ply)


@dataclass(eq=False)
class Fork:
    """A position, with the moves that the repertoire has there."""

    board: Board
    following: dict[Move, "Fork"] = field(default_factory=dict)
    own: dict[Move, Place] = field(default_factory=dict)
    """The moves that are to be checked, each with the first line that ends with it."""
    opposed: Place | None = None
    """Where the repertoire first lets the opponent move here."""


class Graph:
    def __init__(self, games: Iterable[Game], side: Color | None) -> None:
        self._forks: dict[str, Fork] = {}
        self.own_moves: list[tuple[Fork, Move]] = []
        for number, game in enumerate(games, 1):
            require("each game", game, Game)
            own_side = side_of(game) if side is None else side
            lead_in = _lead_in(game)
            for lead, turn in _turns_in(game):
                leads_in = (*lead, turn.move) == lead_in[: len(lead) + 1]
                self._add(turn, Place(number, lead, game.first_ply), own_side, leads_in)
        later = {fork: fork.following.values() for fork in self._forks.values()}
        # No line comes back to a fork, as a position that is repeated is in another situation.
        self.last_first = list(TopologicalSorter(later).static_order())

    def answers(self, fork: Fork, reply: Move) -> bool:
        """Whether the repertoire goes on after a reply, by whichever order of moves, or need not."""
        board = board_after(fork.board, reply)
        later = self._forks.get(situation(board))
        return bool((later and later.following) or board.outcome())

    def _add(self, turn: Turn, place: Place, side: Color | None, leads_in: bool) -> None:
        fork, move = self._fork(turn.board), turn.move
        if move not in fork.following:
            fork.following[move] = self._fork(board_after(turn.board, move))
        if side not in (None, turn.board.turn):
            fork.opposed = fork.opposed or (None if leads_in else place)
        elif move not in fork.own:
            fork.own[move] = Place(place.game, (*place.moves, move), place.first_ply)
            self.own_moves.append((fork, move))

    def _fork(self, board: Board) -> Fork:
        fork = self._forks.setdefault(situation(board), Fork(board))
        if len(self._forks) > MAX_POSITIONS:
            raise SettingError(f"a repertoire may have {MAX_POSITIONS:,} positions: check it in parts")
        return fork


def side_of(game: Game) -> Color | None:
    return Color.__members__.get(game.tags.get(SIDE_TAG, "").strip().upper())


def numbered(moves: Iterable[Move], first_ply: int = 0) -> str:
    """As `1. 11-15 23-19 2. 8-11`."""
    plies = enumerate(moves, first_ply + 1)
    return " ".join(
        f"{move_number(ply)} {move}" if ply % 2 or ply == first_ply + 1 else str(move) for ply, move in plies
    )


def _lead_in(game: Game) -> tuple[Move, ...]:
    """The moves that are taken as given, so that the opponent's others need no answer."""
    try:
        return tuple(node.move for node in game.moves[: max(int(game.tags.get(LEAD_IN_TAG, "")), 0)])
    except ValueError:
        return ()


def _turns_in(game: Game) -> Iterator[tuple[tuple[Move, ...], Turn]]:
    """Each with the moves before it."""
    main_line = turns_of(game, game.draw_rules)
    for lead, turns in [
        ((), main_line),
        *((each.lead, each.turns) for each in variations_of(game, main_line)),
    ]:
        for turn in turns:
            yield lead, turn
            lead = *lead, turn.move
