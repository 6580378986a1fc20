"""`tb probe`, `tb line` and `tb stats`."""

from __future__ import annotations

import sys
from collections.abc import Iterator
from dataclasses import asdict, replace
from pathlib import Path

import click

from .... import engine, tablebase
from ....engine import pdn
from ....engine.errors import CrownheadError
from ....engine.rules.outcome import Result, Value
from ....engine.rules.variant import Variant
from ....engine.score import with_distance
from ...reporting.output import json_option, notify, print_json
from ...reporting.table import table_lines
from ..common import open_tables, tables_by_variant, verdict_field, verdict_lines
from ..options import folder_option, variant_option
from ..position import POSITION_HELP, GivenPosition, position_argument, position_arguments


def _words(value: Value) -> str:
    return with_distance(value.result, value.plies)


def _game_result(
    board: engine.Board, value: Value, tables: tablebase.Tablebase, may_search: bool
) -> Result | None:
    """The result under the draw rules. A list of FENs has it only where it costs nothing."""
    from ....engine.board import plies_left

    if may_search:
        found = engine.verdict(board, tables)
        return None if found is None else found.result
    is_in_time = value.plies is not None and value.plies <= plies_left(board)
    return value.result if is_in_time or value.result is Result.DRAW else None


def _with_input(positions: list[GivenPosition]) -> Iterator[GivenPosition]:
    for position in positions:
        if position.source == "-":
            yield from (
                replace(position, source=line, is_fen=True) for line in _input_lines(position.encoding)
            )
        else:
            yield position


def _input_lines(encoding: str | None) -> Iterator[str]:
    from ....engine.notation.lists import entries
    from ....engine.runtime.text import text_chunks

    # Unbuffered, so that each line is answered as it comes.
    with open(sys.stdin.fileno(), "rb", buffering=0, closefd=False) as stream:
        yield from (entry.text for entry in entries(text_chunks(stream, encoding)))


@click.command(epilog=POSITION_HELP)
@position_arguments
@folder_option
@json_option
def probe(positions: list[GivenPosition], folder: Path | None, as_json: bool) -> None:
    """Show the value of each position and of its moves.

    A POSITION of - reads a FEN a line from standard input, where # starts a remark.
    """
    from ...reporting.probe_json import probe_json

    tables_for, failed = tables_by_variant(folder), False
    for position in _with_input(positions):
        try:
            board = position.board()
            tables = tables_for(board.variant)
            value, moves = tables.probe(board), tables.probe_moves(board)
            result = _game_result(board, value, tables, may_search=not position.is_fen)
        except (CrownheadError, OSError) as error:
            failed = True
            if as_json:
                print_json({"fen": position.source, "error": str(error)})
            else:
                notify(f"Error: {error}")
            continue
        if as_json:
            print_json(probe_json(board, value, moves) | verdict_field(result, value.result))
        else:
            ruled = [] if position.is_fen else verdict_lines(board.draw_rules, result, value.result)
            click.echo(
                "\n".join([f"{board}\n", board.fen(), f"{board.turn} to move: {_words(value)}", *ruled])
            )
            width = max((len(str(move)) for move, _ in moves), default=0)
            click.echo("".join(f"  {move!s:{width}}  {_words(worth)}\n" for move, worth in moves))
    sys.exit(1 if failed else 0)


@click.command(epilog=POSITION_HELP)
@position_argument
@click.option("--pdn", "as_pdn", is_flag=True, help="Print the game as PDN.")
@folder_option
@json_option
def line(position: GivenPosition, as_pdn: bool, folder: Path | None, as_json: bool) -> None:
    """Show perfect play from a position.

    A draw is followed until a position comes round again.
    """
    given = position.board()
    tables = open_tables(folder, given.variant)
    board, value = engine.Board(given.fen(), draw_rules="none", variant=given.variant), tables.probe(given)
    result = _game_result(given, value, tables, may_search=True)
    heading = {"fen": board.fen(), **verdict_field(result, value.result)}
    ruled = verdict_lines(given.draw_rules, result, value.result)
    summary = "\n".join([f"{board.turn} to move: {_words(value)}", *ruled])
    moves = [str(board.push(move)) for move in tables.line(board)]
    tags = {"Event": "Perfect play"} | ({"Result": "1/2-1/2"} if value.result is Result.DRAW else {})
    text = pdn.format_game(pdn.Game.from_board(board, tags))
    if as_json:
        print_json({**heading, **asdict(value), "moves": moves, **({"pdn": text} if as_pdn else {})})
    else:
        click.echo(text.rstrip() if as_pdn else f"{summary}\n{' '.join(moves)}")


@click.command()
@variant_option
@folder_option
@json_option
def stats(variant: Variant, folder: Path | None, as_json: bool) -> None:
    """Show each table's counts, size and longest win."""
    tables = tablebase.Tablebase(folder, variant=variant, warn=notify).stats()
    if as_json:
        for table in tables:
            print_json({**table.material._asdict(), **asdict(table), "material": str(table.material)})
        return
    counts = [(t.positions, t.wins, t.losses, t.draws, t.wdl_bytes, t.distance_bytes) for t in tables]
    rows = [
        ["Material", "Positions", "Wins", "Losses", "Draws", "WDL bytes", "Distance bytes", "Longest win", ""]
    ]
    for table, numbers in zip(tables, counts, strict=True):
        longest = [str(table.longest_win_plies or "-"), table.example or ""]
        rows.append([str(table.material), *(f"{number:,}" for number in numbers), *longest])
    rows.append(["Total", *(f"{sum(row[column] for row in counts):,}" for column in range(6)), "", ""])
    click.echo("\n".join(table_lines(rows, right=range(1, 8))))
