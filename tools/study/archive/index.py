"""One file's games in a form that is quick to load and to search.

No position is stored. Compiled code plays through a million moves in a few milliseconds, so a search replays
every game, and is exact.
"""

import json
from array import array
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ....engine.errors import FenError
from ....engine.notation.fen import STARTING_FEN, parse_fen
from ....engine.openings import OpeningName, opening_name
from ....engine.pdn import Game, Node, PdnError
from ....engine.pdn.game_types import named_variant
from ....engine.rules.move import Move
from ....engine.rules.movegen import FROM_SHIFT, TO_SHIFT
from ....engine.rules.position import Position
from ....engine.rules.squares import bit_index, mask_of
from ....engine.rules.variant import Variant
from ....engine.runtime.jit import Int64Array
from .visits import NO_MOVE, STRETCH_WORDS, find_visits

_START = parse_fen(STARTING_FEN)


class Entry(NamedTuple):
    """A game, up to any fault. Its main line is `plies` long, from `first` on in the index's `played`."""

    number: int
    tags: dict[str, str]
    opening: OpeningName | None
    first: int
    plies: int
    notes: str
    """Its comments, marks, variations and setups as JSON, if it has any."""
    first_ply: int
    is_faulty: bool

    @property
    def variant(self) -> Variant:
        return named_variant(self.tags) or Variant.ENGLISH


class Visit(NamedTuple):
    """A position arose in the entry at `place` after `ply` plies. The game went on with `move`."""

    place: int
    ply: int
    move: Move | None


@dataclass(frozen=True, eq=False)
class Index:
    entries: list[Entry]
    errors: list[PdnError]
    moves: list[Move]
    """Each move that occurs, once. Elsewhere a move is its place in this list."""
    played: NDArray[np.intc]
    stretches: Int64Array
    """As `find_visits` takes them. A game has one, and another for each setup among its moves."""

    def visits(self, position: Position) -> list[Visit]:
        """In the order of the file."""
        found = np.empty((len(self.played) + len(self.stretches), 3), np.int64)
        count = find_visits(self.stretches, self.played, self._codes, *position, found)
        return [
            Visit(place, index - self.entries[place].first, None if move == NO_MOVE else self.moves[move])
            for place, index, move in found[:count].tolist()
        ]

    def main_line(self, entry: Entry, plies: int | None = None) -> list[Move]:
        numbers = self.played[entry.first : entry.first + entry.plies][:plies]
        return [self.moves[number] for number in numbers.tolist()]

    def game(self, entry: Entry) -> Game:
        if entry.notes:
            comment, line = json.loads(entry.notes)
            nodes = self._nodes(line)
        else:
            comment, nodes = "", [Node(move) for move in self.main_line(entry)]
        return Game(dict(entry.tags), nodes, comment, self.fault_of.get(entry.number), entry.first_ply)

    @cached_property
    def fault_of(self) -> dict[int, PdnError]:
        """By the number of the game."""
        return {error.game: error for error in self.errors}

    def _nodes(self, line: list[Any]) -> list[Node]:
        return [
            Node(self.moves[move], comment, nags, [self._nodes(each) for each in variations], before, setup)
            for move, comment, nags, variations, before, setup in line
        ]

    @cached_property
    def _codes(self) -> Int64Array:
        """As much of each move as playing it takes."""
        return np.array(
            [
                mask_of(move.captures)
                | bit_index(move.from_square) << FROM_SHIFT
                | bit_index(move.to_square) << TO_SHIFT
                for move in self.moves
            ],
            np.int64,
        )


def index_games(games: Iterable[Game]) -> Index:
    entries: list[Entry] = []
    errors, numbering, played, stretches = [], _Numbering(), array("i"), array("q")
    for number, game in enumerate(games, 1):
        if game.error:
            errors.append(game.error)
            if not _can_be_shown(game):
                continue
        first, nodes = len(played), game.moves
        played.extend([numbering.of(node.move) for node in nodes])
        starts = [(0, parse_fen(fen) if (fen := game.tags.get("FEN")) else _START)]
        notes = ""
        if game.comment or any(
            n.comment or n.nags or n.variations or n.comment_before or n.setup for n in nodes
        ):
            notes = json.dumps([game.comment, numbering.line(nodes)], separators=(",", ":"))
            starts += [(ply, parse_fen(node.setup)) for ply, node in enumerate(nodes) if node.setup]
        ends = [*(ply for ply, _ in starts[1:]), len(nodes)]
        for (ply, position), end in zip(starts, ends, strict=True):
            stretches.extend((len(entries), first + ply, first + end, *position))
        about = number, game.tags, opening_name(game)
        entries.append(Entry(*about, first, len(nodes), notes, game.first_ply, bool(game.error)))
    table = np.array(stretches, np.int64).reshape(-1, STRETCH_WORDS)
    return Index(entries, errors, numbering.moves, np.array(played, np.intc), table)


def _can_be_shown(faulty: Game) -> bool:
    """Whether it is known to be a game, and has a position to start from."""
    try:
        faulty.start()
    except FenError:
        return False
    return bool(faulty.moves or faulty.tags)


class _Numbering:
    """Numbers moves as it meets them."""

    def __init__(self) -> None:
        self.moves: list[Move] = []
        self._numbers: dict[tuple[int, ...], int] = {}

    def of(self, move: Move) -> int:
        number = self._numbers.get(move.path)
        if number is None:
            number = self._numbers[move.path] = len(self.moves)
            self.moves.append(move)
        return number

    def line(self, nodes: list[Node]) -> list[Any]:
        return [
            [self.of(n.move), n.comment, n.nags, [*map(self.line, n.variations)], n.comment_before, n.setup]
            for n in nodes
        ]
