"""`crownhead analyse`."""

from __future__ import annotations

from pathlib import Path

import click

from ... import engine
from ...engine import book, pdn
from ...engine.analysis import Analysis
from ...engine.limits import MAX_DEPTH, Limits
from ...engine.runtime.files import has_contents, write_whole
from ...engine.score import with_distance
from ...engine.settings import HASH_MB, MULTIPV, THREADS
from ..reporting.book_moves import book_move_json, book_move_rows
from ..reporting.output import json_option, notify, print_json
from ..reporting.progress import showing_progress
from .common import Refusal, guard_files, line_text, open_tables, tables_file
from .options import book_option, draw_rules_option, folder_option, output_file, setting_option
from .position import POSITION_HELP, GivenPosition, position_argument

DEFAULT_SECONDS = 10
SHOWN_PLIES = 12


@click.command("analyse", epilog=POSITION_HELP)
@position_argument
@click.option("--depth", type=click.IntRange(1, MAX_DEPTH), help="Stop at this depth.")
@click.option("--time", "seconds", type=click.FloatRange(0), help="Seconds.  [default: 10, unless --depth]")
@click.option("--multipv", type=click.IntRange(1, MULTIPV.most), default=3, show_default=True, help="Lines.")
@setting_option("--threads", THREADS)
@click.option(
    "--hash", "hash_mb", type=click.IntRange(1, HASH_MB.most), default=HASH_MB.default, help="Megabytes."
)
@click.option("--pdn", "pdn_file", type=output_file, help="Save the lines as a game with variations.")
@click.option("--overwrite", is_flag=True, help="Replace the --pdn file.")
@draw_rules_option
@folder_option
@book_option
@json_option
def command(
    position: GivenPosition,
    depth: int | None,
    seconds: float | None,
    multipv: int,
    threads: int,
    hash_mb: int,
    pdn_file: Path | None,
    overwrite: bool,
    draw_rules: str | None,
    folder: Path | None,
    book_file: Path | None,
    as_json: bool,
) -> None:
    """Show the best lines of POSITION. They change as the search deepens, until Ctrl-C or a limit."""
    board, first_ply = position.numbered()
    board.draw_rules = draw_rules or board.draw_rules
    guard_files([pdn_file], [position.source, book_file, tables_file(folder)])
    _require_free(pdn_file, overwrite)
    limits = Limits(depth=depth, time=DEFAULT_SECONDS if seconds is None and depth is None else seconds)
    tables, opened_book = open_tables(folder), book.open_book(book_file, warn=notify)
    book_moves = [] if opened_book is None else opened_book.moves(board)
    if not as_json:
        click.echo(f"{board}\n\n{board.outcome() or f'{board.turn} to move'}\n")
        if book_moves:
            click.echo("\n".join([*book_move_rows(book_moves), ""]))
    found: list[Analysis] = []
    with showing_progress("Loading the engine") as progress:
        from ..analysis import analyse, lines_as_game

        def report(analysis: Analysis) -> None:
            found.append(analysis)
            progress.status(_text(board, analysis))

        try:
            analyse(board, tables, limits, multipv=multipv, threads=threads, hash_mb=hash_mb, report=report)
        except KeyboardInterrupt:
            if not found:
                raise
    if as_json:
        print_json({**_fields(board, found[-1]), "book": list(map(book_move_json, book_moves))})
    elif found[-1].best_move:
        click.echo(_text(board, found[-1]))
    if pdn_file:
        _require_free(pdn_file, overwrite)  # it may have been made during the search
        write_whole(pdn_file, pdn.format_game(lines_as_game(board, found[-1], first_ply)).encode())


def _require_free(pdn_file: Path | None, overwrite: bool) -> None:
    """`--pdn games.pdn` is easily taken for the way to name an input."""
    if pdn_file and has_contents(pdn_file) and not overwrite:
        raise Refusal(f"{pdn_file} exists: save the lines under another name, or replace it (--overwrite)")


def _fields(board: engine.Board, analysis: Analysis) -> dict[str, object]:
    lines = [
        {
            "moves": [str(move) for move in line.moves],
            "cp": line.score.cp,
            "plies": line.score.plies,
            "result": line.result,
            "proved": line.result is not None,
            "wdl": line.chances(len(board.pieces())),
        }
        for line in analysis.lines
    ]
    return {
        "fen": board.fen(),
        "bestmove": analysis.best_move and str(analysis.best_move),
        "depth": analysis.depth,
        "lines": lines,
        "nodes": analysis.nodes,
        "seconds": analysis.seconds,
    }


def _text(board: engine.Board, analysis: Analysis) -> str:
    values = [
        f"{with_distance(line.result, line.score.plies)} (exact)"
        if line.result
        else f"{line.score}  {line.chances(len(board.pieces()))}"
        for line in analysis.lines
    ]
    width = max(map(len, values))
    rows = [
        f"  {value:>{width}}  {line_text(line.moves[:SHOWN_PLIES])}{' ...' * (len(line.moves) > SHOWN_PLIES)}"
        for value, line in zip(values, analysis.lines, strict=True)
    ]
    return "\n".join(
        [f"Depth {analysis.depth}: {analysis.nodes:,} positions in {analysis.seconds:.2f} s", *rows]
    )
