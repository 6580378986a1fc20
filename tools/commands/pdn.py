"""`crownhead pdn`."""

from typing import IO

import click

from ...engine import pdn
from ..reporting.output import json_option, print_json
from .options import encoding_option

MAX_LISTED_ERRORS = 10_000  # keeps memory flat on a file that is all faults


@click.group("pdn")
def command() -> None:
    """Work with game files."""


@command.command()
@click.argument("file", type=click.File("rb"))
@encoding_option
@json_option
def check(file: IO[bytes], encoding: str | None, as_json: bool) -> None:
    """Replay every game in FILE and report the bad ones. A FILE of - is standard input."""
    games = plies = bad_games = 0
    errors = []
    for game in pdn.read_games(file, encoding=encoding):
        games += 1
        plies += len(game.moves)
        if error := game.error:
            bad_games += 1
            if not as_json:
                click.echo(str(error))
            elif bad_games <= MAX_LISTED_ERRORS:
                errors.append({"game": error.game, "line": error.line, "message": error.message})
    if as_json:
        print_json({"games": games, "plies": plies, "bad_games": bad_games, "errors": errors})
    else:
        click.echo(f"Games: {games:,}   plies: {plies:,}   bad games: {bad_games:,}")
    if bad_games:
        raise SystemExit(1)
