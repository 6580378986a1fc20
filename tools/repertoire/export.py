"""One side's repertoire from the book, as a game with variations."""

from collections import deque
from collections.abc import Callable, Sequence
from typing import NamedTuple

from ...engine.arguments import require, require_callback
from ...engine.board import Board, board_after, position_of
from ...engine.book import Book, BookMove
from ...engine.book.reader import promise_of
from ...engine.errors import SettingError
from ...engine.pdn.game import Game, Node
from ...engine.rules.pieces import Color, color_of
from ...engine.rules.position import Position
from ..analysis.notes import score_text
from .examiner import counted, is_sound
from .graph import numbered
from .settings import EXPORT_PLIES, LEAD_IN_TAG, MAX_EXPORT_PLIES, SIDE_TAG


class _End(NamedTuple):
    """A line that is still growing, and the position at its end."""

    line: list[Node]
    board: Board


def export_repertoire(
    board: Board,
    side: Color,
    book: Book,
    *,
    plies: int = EXPORT_PLIES,
    first_ply: int = 0,
    progress: Callable[[int, int], None] | None = None,
) -> Game:
    """The book's best move for `side` against each sound reply that it knows, from the board's moves on.

    A line runs for `plies`, and one more where it would end with a reply. `progress` gets the plies done.
    """
    require("board", board, Board)
    require("book", book, Book)
    require_callback("progress", progress)
    side, start = color_of("side", side), len(board.move_stack)
    if (plies := counted("plies", plies, 1)) > MAX_EXPORT_PLIES:
        raise SettingError(f"plies must be at most {MAX_EXPORT_PLIES}, not {plies}")
    if not book.moves(board):
        raise SettingError("the book has no move in this position: `book build --from-shipped` can add it")
    game = Game.from_board(board, {"Event": f"Repertoire for {side}", SIDE_TAG: str(side)}, first_ply)
    if start:
        game.tags[LEAD_IN_TAG] = str(start)
    ends, reached = deque([_End(game.moves, board)]), dict[Position, Board]()
    while ends:
        line, board = ends.popleft()
        done = len(board.move_stack) - start
        if progress:
            progress(min(done, plies), plies)
        if board.turn is side:
            own = _own_move(book, board)
            line.append(Node(own.move, score_text(own.score)))
            board, done = board_after(board, own.move), done + 1
        if (earlier := reached.setdefault(position_of(board), board)) is not board:
            line[-1].comment += f". This transposes to {numbered(earlier.move_stack, first_ply)}."
        elif done < plies and (replies := _replies(book, board)):
            if done:
                line[-1].comment = ""  # only the end of a line has a score
            main, *others = [Node(reply.move) for reply in replies]
            main.variations = [[other] for other in others]
            line.append(main)
            ends.extend(_End(each, board_after(board, each[-1].move)) for each in [line, *main.variations])
    if len(game.moves) == start:
        raise SettingError(
            "the book answers no reply in this position: `book build --from-shipped` can add it"
        )
    return game


def count_lines(line: Sequence[Node]) -> int:
    return 1 + sum(count_lines(variation) for node in line for variation in node.variations)


def _own_move(book: Book, board: Board) -> BookMove:
    """Of the moves with the best score, the one that leads to most traps."""
    return max(book.moves(board), key=lambda each: (each.score.cp, promise_of(book, board, each.move) or 0))


def _replies(book: Book, board: Board) -> list[BookMove]:
    """Those that the book can answer. Where none is sound, the best."""
    listed, pieces = book.moves(board), len(board.pieces())
    chances = [each.score.chances(pieces, board.variant) for each in listed]
    sound = [each for each, own in zip(listed, chances, strict=True) if is_sound(own, chances[0])]
    return [each for each in sound or listed[:1] if each.line[1:]]
