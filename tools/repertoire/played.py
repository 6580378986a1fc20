"""What people have played or written, by position: in main lines and in variations alike."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence

from ...engine.arguments import require
from ...engine.board import Board, position_of
from ...engine.pdn.game import Game, Node
from ...engine.rules.move import Move
from ...engine.rules.position import Position
from ...engine.rules.variant import Variant


def moves_played(games: Iterable[Game], variant: Variant) -> dict[Position, Counter[Move]]:
    """In how many games each move is made."""
    played: dict[Position, Counter[Move]] = defaultdict(Counter)
    for game in games:
        for before, move, _ in dict.fromkeys(_steps_of(game, variant)):
            played[before][move] += 1
    return played


def positions_in(games: Iterable[Game], variant: Variant) -> set[Position]:
    return {
        position
        for game in games
        for before, _, after in _steps_of(game, variant)
        for position in (before, after)
    }


def _steps_of(game: Game, variant: Variant) -> Iterator[tuple[Position, Move, Position]]:
    require("each game", game, Game)
    return _steps(game.start(), game.moves) if game.moves and game.variant is variant else iter(())


def _steps(board: Board, line: Sequence[Node]) -> Iterator[tuple[Position, Move, Position]]:
    for node in line:
        if node.setup:
            board = Board(node.setup, variant=board.variant)
        for variation in node.variations:
            yield from _steps(board.copy(), variation)
        before = position_of(board)
        board.push(node.move)
        yield before, node.move, position_of(board)
