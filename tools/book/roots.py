"""The roots of a book: positions that a book must have, each weighted by how often games start from it."""

from collections.abc import Callable, Iterable, Iterator, Sequence

from ...engine.arguments import require
from ...engine.board import Board, position_of
from ...engine.book.file import VARIANT
from ...engine.book.keys import key_of
from ...engine.errors import SettingError
from ...engine.openings import Opening, deck
from ...engine.openings.three_move import BARRED
from ...engine.pdn import Game, Node
from ...engine.rules.variant import require_variant

# A ballot in use weighs 1. A barred one needs only enough work to show why.
BARRED_WEIGHT = 0.25
FREE_PLAY_WEIGHT = 10
MAX_ROOTS = 1_000_000

Roots = dict[bytes, float]


def standard_roots() -> Roots:
    """All 174 ballots, and free play."""
    return opening_roots(deck("three-move-174")) | {_key(Board()): FREE_PLAY_WEIGHT}


def opening_roots(openings: Iterable[Opening]) -> Roots:
    """Where the openings end. The positions on the way there weigh nothing."""
    roots: Roots = {}
    for opening in openings:
        require("an opening", opening, Opening)
        board = Board(opening.fen)
        for move in opening.moves:
            _add(roots, board, 0)
            board.push(move)
        _add(roots, board, BARRED_WEIGHT if opening.number in BARRED else 1)
    return roots


def repertoire_roots(games: Iterable[Game], plies: int, warn: Callable[[str], None]) -> Roots:
    """Every position in the first `plies` of the games and their variations, up to any fault."""
    roots: Roots = {}
    for game in games:
        require("a game", game, Game)
        if game.error:
            warn(f"{game.error}; the rest of that game is left out")
        if game.moves or ("FEN" in game.tags and not game.error):
            for board in _boards_in(game.start(), game.moves, plies):
                _add(roots, board, 1)
    return roots


def _boards_in(board: Board, line: Sequence[Node], plies: int) -> Iterator[Board]:
    yield board
    for played, node in enumerate(line[:plies]):
        for variation in node.variations:
            yield from _boards_in(board.copy(), variation, plies - played)
        if node.setup:
            yield (board := Board(node.setup))
        board.push(node.move)
        yield board


def _add(roots: Roots, board: Board, weight: float) -> None:
    require_variant("a book", VARIANT, board.variant)
    key = _key(board)
    roots[key] = max(roots.get(key, 0), weight)
    if len(roots) > MAX_ROOTS:
        raise SettingError(f"there are over {MAX_ROOTS:,} positions to look at: take fewer plies or games")


def _key(board: Board) -> bytes:
    return key_of(position_of(board))
