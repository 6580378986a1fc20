"""`crownhead ratings`."""

from __future__ import annotations

import os
import sys
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from itertools import groupby

import click

from ...engine.errors import printable
from ...engine.rules.variant import Variant
from .. import ratings
from ..reporting.output import json_option, notify, print_json
from ..reporting.progress import showing_progress
from ..reporting.table import table_lines
from .options import encoding_option, optional_variant

_LISTED_FAULTS = 10


@click.command("ratings")
@click.argument(
    "files",
    nargs=-1,
    required=True,
    metavar="FILE...",
    type=click.Path(exists=True, dir_okay=False, allow_dash=True),
)
@click.option("--anchor", metavar="NAME", help="Measure from this player, and not from the mean.")
@click.option("--elo", default=0.0, metavar="N", help="The rating of the anchor, or the mean.  [default: 0]")
@click.option(
    "--alias", "aliases", nargs=2, multiple=True, metavar="OTHER NAME", help="Count OTHER's games as NAME's."
)
@optional_variant("Rate the games of this variant.  [default: that of the first]")
@encoding_option
@json_option
def command(
    files: tuple[str, ...],
    anchor: str | None,
    elo: float,
    aliases: tuple[tuple[str, str], ...],
    variant: Variant | None,
    encoding: str | None,
    as_json: bool,
) -> None:
    """Fit Elo ratings to the games in PDN files.

    Each comes with its 95% error. A FILE of - is standard input.
    """
    table, is_interrupted = ratings.Crosstable(aliases=dict(aliases), variant=variant), False
    try:
        unrated = _read(table, [*dict.fromkeys(files)], encoding)
    except KeyboardInterrupt:
        notify("Interrupted: these ratings are from the games read so far.")
        unrated, is_interrupted = [], True
    for reason, count in table.left_out.items():
        notify(f"Games left out {reason}: {count:,}")
    if table.repeats:
        repeats = f"{table.repeats:,} of {table.games:,} games"
        notify(
            f"Warning: {repeats} went move for move like an earlier one, which makes the errors too small."
        )
    players = ratings.rate(table, anchor=anchor, elo=elo) if table.pairings else []
    if (groups := max((player.group or 0 for player in players), default=0)) > 1:
        notify(f"The players do not connect: they form {groups:,} groups, whose ratings cannot be compared.")
    if as_json:
        for player in players:
            totals = {
                "name": player.name,
                "games": player.games,
                "points": player.points,
                "score": player.score,
            }
            print_json(totals | asdict(player))
    elif players:
        click.echo("\n\n".join(_sections(players, groups)))
    if unrated:
        raise click.ClickException(printable(f"no game could be rated in {', '.join(unrated)}"))
    sys.exit(1 if is_interrupted else 0)


def _read(table: ratings.Crosstable, files: list[str], encoding: str | None) -> list[str]:
    """Returns the files that added nothing."""
    total = sum(os.path.getsize(file) for file in files if file != "-")
    done, faults, unrated = 0, 0, []

    def advance(length: int) -> None:
        nonlocal done
        done += length
        if done <= total:
            progress(done, total)

    def warn(fault: str) -> None:
        nonlocal faults
        if (faults := faults + 1) <= _LISTED_FAULTS:
            progress.notify(printable(f"Skipped {file}, {fault}"))

    with showing_progress("Reading the games") as progress:
        for file in files:
            before = table.games
            table.read(
                sys.stdin.buffer if file == "-" else file, encoding=encoding, progress=advance, warn=warn
            )
            unrated += [file] * (table.games == before)
    return unrated


def _sections(players: Sequence[ratings.Rating], groups: int) -> Iterator[str]:
    for group, members in groupby(players, lambda player: player.group):
        rows = [("Player", "Elo", "+/-", "Games", "Won", "Drawn", "Lost", "Score", ""), *map(_row, members)]
        heading = [f"Group {group}"] if group and groups > 1 else []
        yield "\n".join([*heading, *table_lines(rows, right=range(1, 8))])


def _row(player: ratings.Rating) -> tuple[str, ...]:
    figures = ("-" if each is None else f"{each:z.1f}" for each in (player.elo, player.elo_error))
    counts = (f"{count:,}" for count in (player.games, player.wins, player.draws, player.losses))
    return player.name, *figures, *counts, f"{player.score:.1%}", "" if player.group else player.note or ""
