"""`crownhead annotate`."""

from __future__ import annotations

import sys
from collections.abc import Iterator
from contextlib import ExitStack
from functools import partial
from itertools import islice
from pathlib import Path

import click

from ...engine import book, pdn
from ...engine.errors import printable
from ...engine.limits import MAX_DEPTH, Limits
from ...engine.rules.variant import Variant
from ...engine.runtime.files import writing_pieces
from ...tablebase.folder import table_files
from .. import analysis
from ..analysis.chart_files import ChartFiles
from ..reporting.output import json_option, notify, print_json, print_utf8
from ..reporting.progress import showing_progress
from .common import guard_files, open_tables
from .options import (
    book_option,
    draw_rules_option,
    encoding_option,
    folder_option,
    games_variant_option,
    input_file,
    output_file,
    threads_option,
)

MAX_GAME = 1_000_000_000


@click.command("annotate")
@click.argument("file", type=input_file)
@click.option("-o", "--output", type=output_file, help="The file to write.  [default: standard output]")
@click.option("--chart", type=output_file, help="Draw the scores as SVG. A second game goes to NAME-2.svg.")
@click.option("--game", "only", type=click.IntRange(1, MAX_GAME), metavar="N", help="Take only this game.")
@click.option("--depth", type=click.IntRange(1, MAX_DEPTH), help="The depth of each search.")
@click.option("--nodes", type=click.IntRange(1), help="Positions for each search.  [default: 300000]")
@click.option("--time", "seconds", type=click.FloatRange(0), help="Seconds for each search.")
@draw_rules_option
@games_variant_option
@encoding_option
@threads_option
@folder_option
@book_option
@json_option
def command(
    file: Path,
    output: Path | None,
    chart: Path | None,
    only: int | None,
    depth: int | None,
    nodes: int | None,
    seconds: float | None,
    draw_rules: str | None,
    variant: Variant | None,
    encoding: str | None,
    threads: int | None,
    folder: Path | None,
    book_file: Path | None,
    as_json: bool,
) -> None:
    """Find the losing move of each game in FILE.

    The games are written again, with scores and better lines.
    """
    limits = Limits(depth=depth, nodes=nodes, time=seconds)
    read = partial(_games, file, only, encoding, variant)
    lengths, variants = _survey(file, only, read())
    total, charts = sum(lengths), chart and ChartFiles(chart, len(lengths))
    guard_files([output, *(charts.paths if charts else [])], [file, book_file, *table_files(folder)])
    tables = {each: open_tables(folder, each) for each in variants}
    opened_book = book.open_book(book_file, warn=notify)
    faults = 0
    with ExitStack() as stack:
        progress = stack.enter_context(showing_progress("Annotating", "moves"))
        progress(0, total)
        from ..analysis.annotator import DEFAULT_LIMITS
        from ..analysis.fields import review_json
        from ..analysis.notes import summary_text

        games = analysis.annotate(
            read(),
            tables,
            limits if limits.is_bounded else DEFAULT_LIMITS,
            threads=threads,
            book=opened_book,
            draw_rules=draw_rules,
            progress=lambda done: progress(done, total),
        )
        save = output and stack.enter_context(writing_pieces(output, progress.notify))
        for index, annotated in enumerate(games):
            number, text = only or index + 1, pdn.format_game(annotated.game)
            if save:
                save(text.encode())
            elif not as_json and sys.stdout.isatty():
                print(text, end="")  # above the status line
            elif not as_json:
                print_utf8(text)
            if as_json:
                print_json({"game": number, **review_json(annotated), "pdn": text})
            elif annotated.reviews or not annotated.game.error:
                progress.notify(f"Game {number}: {summary_text(annotated)}")
            if charts:
                charts.save(index, analysis.score_chart(annotated))
            if annotated.game.error:
                faults += 1
                progress.notify(printable(str(annotated.game.error)))
    if faults:
        raise SystemExit(1)


def _games(file: Path, only: int | None, encoding: str | None, variant: Variant | None) -> Iterator[pdn.Game]:
    games = pdn.read_games(file, encoding=encoding, variant=variant)
    return games if only is None else islice(games, only - 1, only)


def _survey(file: Path, only: int | None, games: Iterator[pdn.Game]) -> tuple[list[int], set[Variant]]:
    """Their lengths and variants. A file with nothing to annotate is refused, lest it replace an output."""
    from ..analysis.variations import moves_to_review

    if not file.is_file():
        raise click.ClickException(f"{file} is not a plain file: save the games first")
    lengths, variants, fault = [], set[Variant](), None
    for game in games:
        variants |= {game.variant} if game.moves else set()
        lengths.append(moves_to_review(game))
        fault = fault or game.error
    if fault and not any(lengths):
        raise click.ClickException(printable(f"{file}: {fault}"))
    if not lengths:
        raise click.ClickException(f"{file} has no game{'s' if only is None else f' {only}'}")
    return lengths, variants
