"""`book build`."""

from __future__ import annotations

from dataclasses import asdict
from pathlib import Path
from typing import Any

import click

from ....engine import openings, pdn
from ....engine.notation.fen import STARTING_FEN
from ....engine.settings import BOOK_NODES, REPERTOIRE_PLIES
from ... import analysis, book
from ...reporting.output import json_option, print_json
from ...reporting.progress import showing_progress
from ..common import guard_files, open_tables, resumable, tables_file
from ..options import (
    encoding_option,
    folder_option,
    input_file,
    output_file,
    scheduler_option,
    setting_option,
    threads_option,
)


@click.command()
@click.argument("file", type=output_file)
@click.option("--positions", type=click.IntRange(1), help="Stop when the book has this many.")
@click.option("--time", "seconds", type=click.FloatRange(0), help="Stop after this many seconds.")
@setting_option("--nodes", BOOK_NODES, "The effort of each search.")
@click.option("--from-shipped", is_flag=True, help="If FILE is new, start it as a copy of the shipped book.")
@click.option("--revalue", is_flag=True, help="Add nothing, but search again what had a weaker search.")
@click.option(
    "--ballot", "ballots", type=click.IntRange(1, 174), multiple=True, help="Deepen this ACF ballot."
)
@click.option("--moves", metavar="MOVES", help='Deepen the opening after these, as in "11-15 23-19".')
@click.option("--fen", help="Deepen this position, after --moves if there are any.")
@click.option("--deck", metavar="NAME", help="Deepen the openings of a deck, such as eleven-man.")
@click.option("--repertoire", type=input_file, help="Look at the positions of this PDN file.")
@setting_option("--plies", REPERTOIRE_PLIES, "How far to follow the repertoire's lines.")
@click.option("--network", type=input_file, help="A trained network to use in place of the shipped one.")
@encoding_option
@threads_option
@scheduler_option
@folder_option
@json_option
def build(
    file: Path,
    ballots: tuple[int, ...],
    moves: str | None,
    fen: str | None,
    deck: str | None,
    repertoire: Path | None,
    encoding: str | None,
    folder: Path | None,
    as_json: bool,
    **settings: Any,
) -> None:
    """Grow the opening book in FILE.

    It grows from the 174 ballots and free play unless you name openings, and until Ctrl-C unless you give a
    limit. It is safe to interrupt: the same command carries on.
    """
    guard_files([file], [repertoire, settings["network"], tables_file(folder)])
    positions, seconds = settings["positions"], settings["seconds"]
    if settings["revalue"] and positions is not None:
        raise click.UsageError("--revalue adds no positions: limit it with --time")
    chosen, tables = _openings(ballots, moves, fen, deck), open_tables(folder)
    with resumable(), showing_progress("Building the book") as progress:

        def show(report: book.BuildReport) -> None:
            shares = [
                report.positions / (positions or float("inf")),
                report.seconds / (seconds or float("inf")),
            ]
            if any(shares):
                progress(int(1e6 * min(max(shares), 1)), int(1e6), _reached(report))
            else:
                progress.status(_reached(report))

        report = book.build_book(
            file,
            openings=chosen or None,
            repertoire=None if repertoire is None else pdn.read_games(repertoire, encoding=encoding),
            tables=tables,
            progress=show,
            warn=progress.notify,
            **settings,
        )
    if as_json:
        print_json(asdict(report))
    else:
        click.echo(
            f"Added {report.added:,} positions with {report.searches:,} searches in {report.seconds:.0f} s."
        )
        click.echo(f"The book has {_reached(report)}.")


def _openings(
    ballots: tuple[int, ...], moves: str | None, fen: str | None, deck_name: str | None
) -> list[openings.Opening]:
    chosen = [opening for opening in openings.deck("three-move-174") if opening.number in ballots]
    if moves is not None or fen is not None:
        board = analysis.read_position(STARTING_FEN if fen is None else fen, moves=moves or "")
        chosen.append(openings.Opening.from_board(board))
    return chosen if deck_name is None else chosen + openings.deck(deck_name)


def _reached(report: book.BuildReport) -> str:
    return (
        f"{report.positions:,} positions from {report.processor_seconds / 3600:.2f} processor hours, "
        f"with main lines of {report.main_line_plies:.1f} plies"
    )
