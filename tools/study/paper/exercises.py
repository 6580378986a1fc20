"""Choosing the diagrams of a sheet, and the words that go with them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from ....engine.board import Board
from ....engine.endgame.tables import EndgameTables
from ....engine.openings import opening_name
from ....engine.pdn import Game, Node
from ....engine.pdn.game import GLYPHS, UNFINISHED
from ....engine.rules.outcome import Result
from ....engine.rules.variant import Variant
from ..problems.reader import is_set_up
from ..problems.report import stated_result, stipulation

_BAD = {GLYPHS["?"], GLYPHS["??"]}
_GOOD = {GLYPHS["!"], GLYPHS["!!"]}
_SAYS_IT_LOSES = re.compile(r"^\W*(?:(?:this|the|a)\s+)?(?:loses|losing move)\b", re.IGNORECASE)
_NOBODY = ("", "?", "black", "white", "red")
_SOLVER_SECONDS = 1


@dataclass(frozen=True, slots=True)
class Exercise:
    """A diagram and its answer. The answer is `remark`, and then `line`, numbered from after `ply` plies."""

    board: Board
    task: str
    caption: str
    ply: int = 0
    line: tuple[Node, ...] = ()
    remark: str = ""


def is_problem(game: Game) -> bool:
    """A game from a set-up position is one, unless it has been annotated."""
    is_annotated = "Annotator" in game.tags and any(_BAD.intersection(node.nags) for node in game.moves)
    return is_set_up(game) and not is_annotated


def problem_exercise(game: Game, tables: EndgameTables | None) -> Exercise:
    """The tables and the solver supply a solution where none is printed."""
    board = game.start()
    result, line, remarks = stated_result(game, board.turn), game.moves, [game.comment]
    if not line and tables is not None:
        from ..problems.checking import check_problem

        report = check_problem(game, tables, time=_SOLVER_SECONDS)
        result, line = report.result or result, [Node(move) for move in report.solution]
        remarks += report.faults
        if line and len(report.keys) > 1 and result is not Result.LOSS:
            others = " or ".join(str(key) for key in report.keys if key != line[0].move)
            line[0].comment = f"{others} also {result}s."
    if not line:
        remarks.append("No solution is known.")
    remark = " ".join(filter(None, remarks))
    return Exercise(
        board, stipulation(board.turn, result), title_of(game), game.first_ply, tuple(line), remark
    )


def game_exercises(game: Game) -> Iterator[Exercise]:
    """A diagram before each move that is marked as bad or good, or else one of the last position."""
    board, title, is_marked = game.start(), title_of(game), False
    for ply, node in enumerate(game.moves, game.first_ply):
        board = Board(node.setup, variant=game.variant) if node.setup else board
        task = ""
        if _BAD.intersection(node.nags) or _SAYS_IT_LOSES.match(node.comment):
            task = f"{board.turn} played {node.move}. What is better?"
        elif _GOOD.intersection(node.nags):
            task = f"{board.turn} to play. Find the best move"
        if task:
            is_marked = True
            answer = replace(node, comment_before="", setup=None)
            caption = ", ".join(filter(None, [title, f"move\N{NO-BREAK SPACE}{ply // 2 + 1}"]))
            yield Exercise(Board(board.fen(), variant=game.variant), task, caption, ply, (answer,))
        board.push(node.move)
    if not is_marked:
        yield Exercise(board, "The last position", title, game.first_ply + len(game.moves))


def title_of(game: Game) -> str:
    players = [game.tags.get(color, "").strip() for color in ("Black", "White")]
    are_named = any(player.lower() not in _NOBODY for player in players)
    names = " \u2013 ".join(player or "?" for player in players) if are_named else ""
    event, year = game.tags.get("Event", "").strip("? "), game.tags.get("Date", "")[:4]
    variant = "" if game.variant is Variant.ENGLISH else game.variant.capitalize()
    return ", ".join(
        filter(None, [variant, names, event, year if year.isdigit() and year not in event else ""])
    )


def details_of(game: Game) -> str:
    opening = game.tags.get("Opening") or str(opening_name(game) or "")
    result = {"1-0": "Black won", "0-1": "White won", "1/2-1/2": "Drawn", UNFINISHED: ""}
    return " ".join(f"{words}." for words in (opening, result.get(game.result, game.result)) if words)
