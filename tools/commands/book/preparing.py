"""`book export` and `book traps`."""

from __future__ import annotations

import os
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import click

from ....engine import book, pdn
from ....engine.limits import MAX_DEPTH, Limits
from ....engine.rules.pieces import Color
from ....engine.rules.variant import Variant
from ....engine.runtime.files import write_whole, writing_pieces
from ... import repertoire
from ...repertoire import settings
from ...reporting.output import json_option, notify, print_json, print_utf8
from ...reporting.progress import showing_progress
from ..common import games_in, guard_files, line_text, open_tables, resumable, tables_file
from ..options import (
    book_option,
    folder_option,
    input_file,
    nodes_option,
    output_file,
    side_option,
    threads_option,
)
from ..position import POSITION_HELP, GivenPosition, position_argument_or_start

_LISTS_OF_FILES = "--played-in", "--unplayed-in"
_SHOWN_PLIES = 8


def _number_option(
    flag: str, default: int, text: str, *, least: int = 1, most: int | None = None
) -> Callable[[Any], Any]:
    return click.option(flag, type=click.IntRange(least, most), default=default, show_default=True, help=text)


@click.command(epilog=POSITION_HELP)
@position_argument_or_start
@side_option("Whose repertoire to write.", required=True)
@click.option("-o", "--output", type=output_file, help="The file to write.  [default: standard output]")
@_number_option("--plies", settings.EXPORT_PLIES, "How far the lines run.", most=settings.MAX_EXPORT_PLIES)
@book_option
@json_option
def export(
    position: GivenPosition,
    side: Color,
    output: Path | None,
    plies: int,
    book_file: Path | None,
    as_json: bool,
) -> None:
    """Write one side's repertoire as PDN, from POSITION or the start."""
    from ....engine.book.file import SHIPPED
    from ...analysis.variations import moves_to_review
    from ...repertoire.export import count_lines

    guard_files([output], [position.source, book_file or SHIPPED])
    board, first_ply = position.numbered()
    with showing_progress("Exporting", "plies") as progress:
        game = repertoire.export_repertoire(
            board, side, book.Book(book_file), plies=plies, first_ply=first_ply, progress=progress
        )
    text, moves, lines = pdn.format_game(game), moves_to_review(game), count_lines(game.moves)
    if output:
        write_whole(output, text.encode())
    if as_json:
        print_json({"side": side.name.lower(), "moves": moves, "lines": lines, "pdn": text})
    elif output:
        notify(f"Wrote {output}. Lines: {lines:,}. Moves: {moves:,}.")
    else:
        print_utf8(text)


class _TakingListsOfFiles(click.Command):
    """click gives an option one value, but a shell turns `--played-in *.pdn` into several."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        spread: list[str] = []
        for word in args:
            is_file = not word.startswith("-") and (os.path.isfile(word) or word.lower().endswith(".pdn"))
            if is_file and len(spread) > 1 and spread[-2] in _LISTS_OF_FILES:
                spread.append(spread[-2])
            spread.append(word)
        return super().parse_args(ctx, spread)


@click.command(cls=_TakingListsOfFiles, epilog=POSITION_HELP)
@position_argument_or_start
@side_option("Who sets the traps.  [default: either side]")
@click.option(
    "--played-in",
    type=input_file,
    multiple=True,
    metavar="FILE...",
    help="Find the traps that people fell into in these games.",
)
@click.option(
    "--unplayed-in",
    type=input_file,
    multiple=True,
    metavar="FILE...",
    help="Keep only the lines that are not in these games.",
)
@click.option("-o", "--output", type=output_file, help="Save the traps as PDN.")
@_number_option("--count", settings.TRAPS, "How many to find.")
@_number_option("--plies", settings.TRAP_PLIES, "How far past POSITION to look.", least=0)
@_number_option("--positions", settings.TRAP_POSITIONS, "Give up after so many positions.")
@_number_option(
    "--depth", settings.TEMPTING_DEPTH, "The plies that the opponent looks ahead.", most=MAX_DEPTH
)
@nodes_option(settings.NODES)
@threads_option
@folder_option
@book_option
@json_option
def traps(
    position: GivenPosition,
    side: Color | None,
    played_in: Sequence[Path],
    unplayed_in: Sequence[Path],
    output: Path | None,
    count: int,
    plies: int,
    positions: int,
    depth: int,
    nodes: int,
    threads: int | None,
    folder: Path | None,
    book_file: Path | None,
    as_json: bool,
) -> None:
    """Find sound lines from POSITION, or the start, in which the natural move loses."""
    guard_files([output], [position.source, *played_in, *unplayed_in, book_file, tables_file(folder)])
    board, first_ply = position.numbered()
    tables, found = open_tables(folder, board.variant), 0
    has_book = book_file or board.variant is Variant.ENGLISH
    opened_book = book.open_book(book_file, warn=notify) if has_book else None
    with resumable(), ExitStack() as stack:
        progress = stack.enter_context(showing_progress("Looking for traps", "found"))
        save = output and stack.enter_context(writing_pieces(output, progress.notify))
        for trap in repertoire.find_traps(
            board,
            tables,
            Limits(nodes=nodes),
            side=side,
            book=opened_book,
            played_in=games_in(played_in, position.encoding, progress.notify, position.variant)
            if played_in
            else None,
            unplayed_in=games_in(unplayed_in, position.encoding, progress.notify, position.variant)
            if unplayed_in
            else None,
            count=count,
            plies=plies,
            positions=positions,
            depth=depth,
            threads=threads,
            progress=progress,
        ):
            found += 1
            if save:
                save(pdn.format_game(trap.game(first_ply)).encode())
            if as_json:
                print_json(_trap_json(trap))
            else:
                print(_trap_text(trap, first_ply), flush=True)  # above the status line
    if found < count:
        notify(f"Traps found: {found}. More --plies or --positions, or less --depth, may find others.")


def _trap_text(trap: repertoire.Trap, first_ply: int) -> str:
    from ....engine.pdn.game import move_number
    from ...repertoire.graph import numbered

    number, refutation = move_number(first_ply + len(trap.moves) + 1), trap.losing.moves[1:_SHOWN_PLIES]
    loses = f"loses to {line_text(refutation)}" if refutation else "loses"
    sentences = [f"{number} {trap.tempting}? {loses}.", f"{trap.right} is right."]
    if trap.games:
        sentences.append(f"Games in which it was played: {trap.games:,}.")
    if trap.cook:
        sentences.append(f"New from {move_number(first_ply + trap.cook)} {trap.moves[trap.cook - 1]}.")
    return f"{numbered(trap.moves, first_ply) or trap.board.fen()}\n  {' '.join(sentences)}"


def _trap_json(trap: repertoire.Trap) -> dict[str, object]:
    pieces = len(trap.board.pieces())
    return {
        "moves": [*map(str, trap.moves)],
        "tempting": str(trap.tempting),
        "right": str(trap.right),
        "fen": trap.board.fen(),
        "refutation": [*map(str, trap.losing.moves[1:])],
        "tempting_wdl": trap.losing.chances(pieces),
        "right_wdl": trap.holding.chances(pieces),
        "games": trap.games,
        "cook": trap.cook,
    }
