"""`crownhead sheet`."""

from __future__ import annotations

import sys
from collections.abc import Iterator
from pathlib import Path

import click

from ...engine import pdn
from ...engine.errors import printable
from ...engine.rules.pieces import Color
from ...engine.rules.variant import Variant
from ...engine.runtime.files import write_whole
from .. import study
from ..reporting.output import notify, print_utf8
from ..reporting.progress import showing_progress
from .common import guard_files, open_tables, tables_file
from .options import bottom_option, encoding_option, folder_option, games_variant_option, output_file
from .position import problems_in


@click.command("sheet")
@click.argument("sources", nargs=-1, required=True, metavar="FILE...")
@click.option("-o", "--output", type=output_file, help="The HTML file.  [default: standard output]")
@click.option("--title", help="The heading.  [default: the name of the first file]")
@click.option("--columns", type=click.IntRange(1, 4), default=3, show_default=True, help="Diagrams in a row.")
@bottom_option
@games_variant_option
@encoding_option
@folder_option
def command(
    sources: tuple[str, ...],
    output: Path | None,
    title: str | None,
    columns: int,
    bottom: Color,
    variant: Variant | None,
    encoding: str | None,
    folder: Path | None,
) -> None:
    """Make a sheet of problems or annotated games to print.

    A FILE is PDN or a list of FENs, and - is standard input. A bad game is reported and left out, and the
    exit status is then 1.
    """
    from ..study.paper.sheet import MAX_GAMES

    guard_files([output], [*sources, tables_file(folder)])
    games = list(problems_in(sources, encoding, variant))
    good = [game for game in games if not game.error]
    if len(good) > MAX_GAMES:
        raise click.ClickException(f"a sheet has at most {MAX_GAMES:,} problems or games, not {len(good):,}")
    if len(games) == 1 and not good:
        raise click.ClickException(printable(str(games[0].error)))
    for game in games:
        if game.error:
            notify(printable(f"Left out {game.error}"))
    unsolved = next((game for game in good if game.tags.get("FEN") and not game.moves), None)
    tables = open_tables(folder, unsolved.variant) if unsolved else None
    if title is None:
        first = Path(sources[0])
        title = first.stem.replace("_", " ") if first.suffix and ":" not in first.name else "Checkers"
    with showing_progress("Making the sheet") as progress:

        def counted() -> Iterator[pdn.Game]:
            for done, game in enumerate(good):
                progress(done, len(good))
                yield game

        html = study.format_sheet(counted(), tables, title=title, columns=columns, bottom=bottom)
    if output:
        write_whole(output, html.encode(errors="replace"))
    else:
        print_utf8(html)
    sys.exit(1 if len(good) < len(games) else 0)
