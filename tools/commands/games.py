"""`crownhead games`."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import asdict
from typing import Any

import click

from ... import engine
from ...engine import openings, pdn
from ...engine.errors import SettingError, printable
from ...engine.notation.fen import STARTING_FEN
from ...engine.rules.variant import Variant
from .. import analysis, study
from ..reporting.output import json_option, notify, print_json, print_utf8
from ..reporting.progress import showing_progress
from ..reporting.table import table_lines
from .options import encoding_option, optional_variant

MAX_LISTED_ERRORS = 20
_WIDEST_CELL = 32
_QUERY_OPTIONS = [
    click.argument("files", nargs=-1, required=True, type=click.Path(allow_dash=True), metavar="FILE..."),
    click.option("--player", "players", multiple=True, metavar="NAME", help="A player. Repeat it for both."),
    click.option("--black", metavar="NAME", help="The player who had Black."),
    click.option("--white", metavar="NAME", help="The player who had White."),
    click.option("--event", metavar="WORDS", help="Words in the name of the event."),
    click.option("--date", metavar="WHEN", help="Such as 1954, 1954-05-17 or 1950..1960."),
    click.option("--result", help="1-0 (Black won), 0-1, draw or *; or win or loss for the first --player."),
    click.option("--opening", metavar="NAME", help="An ACF number, or a name such as 'Old Fourteenth'."),
    click.option("--text", metavar="WORDS", help="Words in any tag."),
    click.option("--position", metavar="FEN", help="A position, reached in any order."),
    click.option("--moves", help="The position after these moves, played from --position or the start."),
    click.option("--in-order", is_flag=True, help="Only the games that begin with just these --moves."),
    click.option("--reversed", is_flag=True, help="Also the position with the colours reversed."),
    optional_variant("Only its games.  [default for a position: english, unless no game is]"),
    encoding_option,
]


def _query_options(function: Callable[..., None]) -> Callable[..., None]:
    for option in reversed(_QUERY_OPTIONS):
        function = option(function)
    return function


@click.group("games")
def command() -> None:
    """Search collections of games."""


@command.command()
@_query_options
@click.option("--limit", type=click.IntRange(1), help="Show no more than this many games.")
@click.option("--pdn", "as_pdn", is_flag=True, help="Print the games as PDN.")
@json_option
def find(
    files: tuple[str, ...], encoding: str | None, limit: int | None, as_pdn: bool, as_json: bool, **asked: Any
) -> None:
    """List the games that fit all the options.

    Each FILE is PDN, and - is standard input.
    """
    with _open(files, encoding, asked) as (collection, query):
        found = collection.find(query)
        if as_json or as_pdn:
            for game in found[:limit]:
                text = pdn.format_game(collection.game(game.number, game.file)) if as_pdn else ""
                if as_json:
                    print_json(_fields(game) | ({"pdn": text} if as_pdn else {}))
                else:
                    print_utf8(text)
            return
        if found:
            click.echo("\n".join(_listing(found[:limit], len(files) > 1, query.position is not None)))
        shown = f", and listed the first {limit:,}" if limit and limit < len(found) else ""
        click.echo(f"Found {len(found):,} of {len(collection):,} games{shown}.")


@command.command()
@_query_options
@json_option
def explore(files: tuple[str, ...], encoding: str | None, as_json: bool, **asked: Any) -> None:
    """Show each move played in a position, and its results.

    The position is the start, unless --position, --moves or --opening gives another. The other options
    choose the games that count.
    """
    with _open(files, encoding, asked) as (collection, query):
        explored = collection.explore(query)
        if as_json:
            moves = [asdict(each) | {"move": str(each.move)} for each in explored.moves]
            print_json(asdict(explored) | {"moves": moves})
        else:
            click.echo("\n".join(_exploration(explored, query, Variant(query.variant or collection.variant))))


def _query(usual: Variant | None, position: str | None, moves: str | None, **asked: Any) -> study.Query:
    if asked["in_order"] and not moves:
        raise click.UsageError("--in-order needs --moves")
    is_given = position is not None or moves is not None
    source = STARTING_FEN if position is None else position
    board = analysis.read_position(source, moves=moves or "", variant=asked["variant"] or usual)
    try:
        return study.Query(position=board if is_given else None, **asked)
    except SettingError as error:
        raise click.UsageError(str(error)) from error


@contextmanager
def _open(
    files: tuple[str, ...], encoding: str | None, asked: dict[str, Any]
) -> Iterator[tuple[study.Collection, study.Query]]:
    """A file with no good game fails the command, once the others have been searched."""
    _query(None, **asked)  # so that a bad option is refused before the files are indexed
    sources = [sys.stdin.buffer if file == "-" else file for file in dict.fromkeys(files)]
    with showing_progress("Indexing the games") as progress:
        collection = study.Collection(*sources, encoding=encoding, progress=progress)
    errors = collection.errors
    for file, error in errors[:MAX_LISTED_ERRORS]:
        notify(printable(f"Skipped {file}, {error}"))
    if (more := len(errors) - MAX_LISTED_ERRORS) > 0:
        notify(f"Skipped {more:,} more bad games, which `crownhead pdn check` lists.")
    if errors and not len(collection):
        raise click.ClickException("no game could be read")
    yield collection, _query(collection.variant, **asked)
    if errors and (unread := {file for file, _ in errors} - {game.file for game in collection.find()}):
        raise click.ClickException(printable(f"no game could be read in {', '.join(sorted(unread))}"))


def _fields(game: study.ListedGame) -> dict[str, object]:
    opening = game.opening
    return {
        "file": game.file,
        "game": game.number,
        "tags": game.tags,
        "variant": game.variant,
        "result": game.result,
        "plies": game.plies,
        "ballot": opening and opening.number,
        "opening": opening and opening.name,
        "ply": game.ply,
        "reversed": game.reversed,
    }


def _listing(games: list[study.ListedGame], with_file: bool, with_ply: bool) -> list[str]:
    def tag(name: str) -> list[str]:
        return [_shortened(game.tags.get(name, "")) for game in games]

    columns = {
        "File": [game.file * with_file for game in games],
        "Game": [str(game.number) for game in games],
        "Black": tag("Black"),
        "White": tag("White"),
        "Result": [game.result for game in games],
        "Variant": [game.variant * (game.variant is not Variant.ENGLISH) for game in games],
        "Event": tag("Event"),
        "Date": [date.rstrip("?.-/") for date in tag("Date")],
        "Opening": [str(game.opening or "") for game in games],
        "After ply": [f"{game.ply}{', reversed' * game.reversed}" * with_ply for game in games],
    }
    filled = [[heading, *cells] for heading, cells in columns.items() if any(cells)]
    return table_lines(list(zip(*filled, strict=True)), right=[with_file])


def _shortened(text: str) -> str:
    return printable(text if len(text) <= _WIDEST_CELL else f"{text[: _WIDEST_CELL - 3]}...")


def _exploration(explored: study.Exploration, query: study.Query, variant: Variant) -> list[str]:
    board = engine.Board(explored.fen, variant=variant)
    opening = openings.opening_name(query.position if isinstance(query.position, engine.Board) else board)
    about = opening if variant is Variant.ENGLISH else variant
    heading = [explored.fen, f"{board.turn} to move{f' ({about})' if about else ''}", ""]
    if not explored.games:
        return [*heading, "No game reaches this position."]

    def row(name: str, counts: study.Exploration | study.ExploredMove, leads_to: str) -> list[str]:
        results = counts.black_wins, counts.draws, counts.white_wins
        points = results[2 * board.turn] + counts.draws / 2
        score = f"{points / sum(results):.0%}" if any(results) else ""
        return [name, *(f"{count:,}" for count in (counts.games, *results)), score, leads_to]

    rows = [["Move", "Games", "Black won", "Drawn", "White won", f"{board.turn} scored", ""]]
    for each in explored.moves:
        board.push(each.move)
        named = openings.opening_name(engine.Board(board.fen(), variant=variant))
        board.pop()
        rows.append(row(str(each.move), each, str(named or "")))
    return [*heading, *table_lines([*rows, row("All", explored, "")], right=range(1, 6))]
