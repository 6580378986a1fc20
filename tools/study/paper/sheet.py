"""A sheet as one HTML file: the diagrams, then the solutions on a new page, then any games in full."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from html import escape
from importlib.resources import files

from ....engine.arguments import require, require_list, whole_number
from ....engine.board import position_of
from ....engine.endgame.tables import EndgameTables, require_tables
from ....engine.errors import SettingError
from ....engine.notation.svg import position_svg
from ....engine.pdn import Game, Node
from ....engine.pdn.game import GLYPHS, move_number
from ....engine.rules.pieces import Color, color_of
from ...analysis.notes import without_scores
from .exercises import Exercise, details_of, game_exercises, is_problem, problem_exercise, title_of

MAX_GAMES = 2_000
MOST_COLUMNS = 4
_MARKS = {nag: mark for mark, nag in GLYPHS.items()} | {7: "*"}


def format_sheet(
    games: Iterable[Game],
    tables: EndgameTables | None = None,
    *,
    title: str = "Checkers",
    columns: int = 3,
    bottom: Color = Color.WHITE,
) -> str:
    """A page that needs no other file. Save it as UTF-8. With `tables`, missing solutions are filled in."""
    require_list("games", games, "games")
    require("title", title, str, "text")
    require_tables(tables)
    columns, bottom = whole_number("columns", columns), color_of("bottom", bottom)
    if not 1 <= columns <= MOST_COLUMNS:
        raise SettingError(f"a sheet has from 1 to {MOST_COLUMNS} columns, not {columns}")
    diagrams: list[str] = []
    solutions, scores = [], []
    for count, game in enumerate(games, 1):
        require("each game", game, Game)
        if count > MAX_GAMES:
            raise SettingError(f"a sheet has at most {MAX_GAMES:,} problems or games")
        game, numbers = without_scores(game), {}  # on paper they would bury the words
        for exercise in [problem_exercise(game, tables)] if is_problem(game) else game_exercises(game):
            numbers[exercise.ply] = number = len(diagrams) + 1
            diagrams.append(_figure(number, exercise, bottom))
            if exercise.line or exercise.remark:
                answer = [_words(exercise.remark), *_line(exercise.line, exercise.ply)]
                solutions.append(_article(f"Diagram {number}. {exercise.caption}", answer))
        if not is_problem(game):
            words = [escape(details_of(game)), _words(game.comment)]
            scores.append(_article(title_of(game), words, _line(game.moves, game.first_ply, numbers)))
    if not diagrams:
        raise SettingError("there is no problem or game to put on the sheet")
    sections = [("solutions", "Solutions", solutions), ("games", "Games", scores)]
    return "\n".join(
        [
            '<!DOCTYPE html>\n<html lang="en">\n<head>\n<meta charset="utf-8">',
            '<meta name="viewport" content="width=device-width, initial-scale=1">',
            f"<title>{escape(title)}</title>",
            f"<style>\n{files(__package__).joinpath('sheet.css').read_text('utf-8')}</style>",
            f"</head>\n<body>\n<h1>{escape(title)}</h1>",
            _section(f'class="diagrams" style="--columns: {columns}"', diagrams),
            *(
                _section(f'class="{kind}"', [f"<h2>{name}</h2>", *parts])
                for kind, name, parts in sections
                if parts
            ),
            "</body>\n</html>\n",
        ]
    )


def _section(attributes: str, parts: list[str]) -> str:
    return "\n".join([f"<section {attributes}>", *parts, "</section>"])


def _figure(number: int, exercise: Exercise, bottom: Color) -> str:
    svg = position_svg(position_of(exercise.board), (), escape(exercise.task), bottom)
    svg = svg.replace(' id="square-', ' data-square="').replace("\n", "")  # a page may have an id only once
    return f"<figure>{svg}<figcaption><b>{number}.</b> {escape(exercise.caption)}</figcaption></figure>"


def _article(heading: str, *paragraphs: Iterable[str]) -> str:
    texts = (" ".join(filter(None, parts)) for parts in paragraphs)
    return f"<article><h3>{escape(heading)}</h3>{''.join(f'<p>{text}</p>' for text in texts)}</article>"


def _line(nodes: Sequence[Node], first_ply: int, diagrams: Mapping[int, int] | None = None) -> Iterator[str]:
    """`diagrams` has the number of the diagram that stands before a ply, whose notes are its solution."""
    is_interrupted = True
    for ply, node in enumerate(nodes, first_ply):
        yield _words(" ".join(filter(None, [node.setup, node.comment_before])))
        number = f"{move_number(ply + 1)} " if is_interrupted or ply % 2 == 0 else ""
        marks = "".join(_MARKS.get(nag, "") for nag in node.nags)
        yield f'<span class="move">{number}{node.move}{marks}</span>'
        if diagrams and ply in diagrams:
            notes = [f"<b>(Diagram {diagrams[ply]})</b>"]
        else:
            variations = (" ".join(filter(None, _line(each, ply))) for each in node.variations)
            notes = [
                _words(node.comment),
                *(f'<span class="variation">({text})</span>' for text in variations),
            ]
        is_interrupted = any(notes)
        yield from notes


def _words(text: str) -> str:
    return f"<i>{escape(text.strip())}</i>" if text.strip() else ""
