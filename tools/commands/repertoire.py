"""`crownhead repertoire`."""

from __future__ import annotations

from pathlib import Path

import click

from ...engine import book
from ...engine.limits import Limits
from ...engine.rules.pieces import Color
from ...engine.rules.variant import Variant
from .. import repertoire
from ..repertoire import settings
from ..reporting.output import json_option, notify, print_json
from ..reporting.progress import showing_progress
from .common import games_in, guard_files, open_tables, resumable
from .options import (
    book_option,
    encoding_option,
    folder_option,
    games_variant_option,
    input_file,
    nodes_option,
    side_option,
    threads_option,
)


@click.command()
@click.argument("file", type=input_file)
@side_option("Whose repertoire it is.  [default: each game's Repertoire tag, or both sides]")
@click.option(
    "--unanswered",
    "gaps",
    type=click.IntRange(0),
    metavar="N",
    help=f"List unanswered replies in N positions.  [default: {settings.GAPS}, or 0 with --json]",
)
@nodes_option(settings.NODES)
@games_variant_option
@encoding_option
@threads_option
@folder_option
@book_option
@json_option
def check(
    file: Path,
    side: Color | None,
    gaps: int | None,
    nodes: int,
    variant: Variant | None,
    encoding: str | None,
    threads: int | None,
    folder: Path | None,
    book_file: Path | None,
    as_json: bool,
) -> None:
    """List the moves in FILE that give up the result, and the sound replies that it does not answer."""
    from ..repertoire.graph import side_of

    guard_files([], [file])
    games = list(games_in([file], encoding, notify, variant))
    variant, *others = {game.variant for game in games if game.moves}
    if others:
        raise click.ClickException(f"{file} has both English and giveaway games: keep a file for each")
    tables, opened_book = open_tables(folder, variant), book.open_book(book_file, warn=notify)
    with resumable(), showing_progress("Checking", "searches") as progress:
        found = repertoire.check_repertoire(
            games,
            tables,
            Limits(nodes=nodes),
            side=side,
            book=opened_book,
            gaps=(0 if as_json else settings.GAPS) if gaps is None else gaps,
            threads=threads,
            progress=progress,
        )
    (_print_json if as_json else _print_text)(found)
    if found.more_gaps:
        notify(
            f"Later positions have unanswered replies too: --unanswered {10 * len(found.gaps)} lists more."
        )
    if side is None and all(side_of(game) is None for game in games):
        notify("Both sides were checked. Name yours with --side to see the replies that are unanswered.")
    if any(game.error for game in games):
        raise SystemExit(1)


def _print_text(found: repertoire.RepertoireCheck) -> None:
    from ..analysis.notes import judgement_text

    for fault in found.faults:
        click.echo(f"Game {fault.game}: {fault}\n  {judgement_text(fault.review)}")
    for gap in found.gaps:
        where = f"after {gap}" if gap.moves else "at the start"
        click.echo(f"Game {gap.game}: unanswered {where}: {', '.join(map(str, gap.replies))}")
    click.echo(f"Faulty moves: {len(found.faults):,} of {found.moves_checked:,}.")


def _print_json(found: repertoire.RepertoireCheck) -> None:
    for fault in found.faults:
        review = fault.review
        print_json(
            {
                "game": fault.game,
                "moves": [*map(str, fault.moves)],
                "better": str(fault.better),
                "proved": fault.proved,
                "result": review.result,
                "best_result": review.best_result,
                "wdl": review.chances,
                "best_wdl": review.best_chances,
            }
        )
    for gap in found.gaps:
        print_json(
            {"game": gap.game, "moves": [*map(str, gap.moves)], "unanswered": [*map(str, gap.replies)]}
        )


command = click.Group("repertoire", [check], help="Check the lines that you mean to play.")
