"""Suites from users' files: lists, and problems in PDN."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import chain

from ...engine.arguments import require_callback
from ...engine.board import Board
from ...engine.errors import CrownheadError, printable
from ...engine.openings.rows import is_fen_list
from ...engine.pdn import Game, Node
from ...engine.pdn.game import GLYPHS
from ...engine.pdn.reader import games_in
from ...engine.rules.outcome import Result
from ...engine.rules.variant import Variant
from ..analysis.lists import ListedPosition, Source, chunks_of, moves_and_name, positions_in
from ..study.problems.reader import is_set_up
from ..study.problems.report import stated_result
from .problem import LOST, Problem

_GOOD, _BAD = {GLYPHS["!"], GLYPHS["!!"]}, {GLYPHS["?"], GLYPHS["??"], GLYPHS["?!"]}
_NO_MOVES = "no move follows the FEN: write the answers after a space, or in a column headed Moves"


def read_suite(
    source: Source,
    *,
    encoding: str | None = None,
    variant: Variant | str | None = None,
    warn: Callable[[str], None] | None = None,
) -> Iterator[Problem]:
    """The problems of a file, given by its path or open. A bad one has an `error`, and reading goes on.

    `variant` is that of a list, and of the games that name none.
    """
    require_callback("warn", warn)
    chunks = chunks_of(source, encoding)
    head = next(chunks, "")
    if is_fen_list(head):
        for listed in positions_in(chain([head], chunks), warn):
            yield replace(_from_line(listed), variant=Variant(variant or Variant.ENGLISH))
    else:
        for number, game in enumerate(games_in(chain([head], chunks), variant), 1):
            yield replace(_from_game(game, number), variant=game.variant)


def _from_line(listed: ListedPosition) -> Problem:
    place = f"line {listed.line}"
    if listed.error:
        return Problem(place, listed.fen, error=listed.error)
    board = Board(listed.fen)
    try:
        answers, name = moves_and_name(board, listed.beside)
    except CrownheadError as error:
        return Problem(place, board.fen(), error=str(error))
    return Problem(place, board.fen(), answers, name, error=None if answers else _NO_MOVES)


def _from_game(game: Game, number: int) -> Problem:
    """A solution may begin with the loser's move, or with a slip. The test is then the reply."""
    place, name = f"game {number}", printable(game.tags.get("Event", ""))
    if error := game.error:
        return Problem(
            f"{place}, line {error.line}", game.tags.get("FEN", ""), name=name, error=error.message
        )
    board = game.start()
    if not is_set_up(game):
        return Problem(place, board.fen(), name=name, passed_over="it is a game from the starting position")
    for node in game.moves:
        if node.setup:
            break
        if stated_result(game, board.turn) is not Result.LOSS and _BAD.isdisjoint(node.nags):
            others = [line[0].move for line in node.variations if line and _is_praised(line[0])]
            return Problem(place, board.fen(), (node.move, *others), name)
        board.push(node.move)
    is_lost = stated_result(game, board.turn) is Result.LOSS
    return Problem(place, board.fen(), name=name, passed_over=LOST if is_lost else None)


def _is_praised(node: Node) -> bool:
    return not node.setup and not _GOOD.isdisjoint(node.nags)
