"""`book probe` and `book stats`."""

from __future__ import annotations

from pathlib import Path

import click

from ... import book
from ...reporting.book_moves import book_move_json, book_move_rows
from ...reporting.output import json_option, print_json
from ..options import book_option
from ..position import POSITION_HELP, GivenPosition, position_argument_or_start


@click.command(epilog=POSITION_HELP)
@position_argument_or_start
@book_option
@json_option
def probe(position: GivenPosition, book_file: Path | None, as_json: bool) -> None:
    """Show the book's moves in POSITION, or at the start. Scores are for the side to move."""
    from ....engine.book import Book

    board = position.board()
    found = Book(book_file).moves(board)
    if as_json:
        print_json({"fen": board.fen(), "moves": [*map(book_move_json, found)]})
    elif found:
        click.echo("\n".join([f"{board.turn} to move", *book_move_rows(found)]))
    else:
        click.echo("The book has no move in this position.")


@click.command()
@click.option(
    "--ballots", "all_ballots", is_flag=True, help="List every ballot, and not only the lost and barred."
)
@book_option
@json_option
def stats(all_ballots: bool, book_file: Path | None, as_json: bool) -> None:
    """Show a book's size, its makers and its lost ballots."""
    summary = book.summarise_book(book_file)
    if as_json:
        print_json(_summary_json(summary))
        return
    click.echo(f"{summary.positions:,} positions, of which {summary.forced:,} have no choice of move")
    for valuer in summary.valuers:
        tables = f"{valuer.table_pieces}-piece tables" if valuer.table_pieces else "no tables"
        hours = valuer.processor_seconds / 3600
        click.echo(f"{valuer.searches:,} searches of {valuer.nodes:,} nodes in {hours:.2f} processor hours")
        click.echo(f"  by {valuer.engine}, with the network {valuer.network} and {tables}")
    if ballots := summary.ballots:
        plies = sum(ballot.main_line_plies for ballot in ballots) / len(ballots)
        lost = [ballot for ballot in ballots if ballot.loser is not None]
        barred = sum(ballot.is_barred for ballot in lost)
        click.echo(f"{len(ballots)} of the 174 ballots, with main lines of {plies:.1f} more plies on average")
        click.echo(f"{len(lost)} held to be lost, of which the ACF bars {barred}")
    if listed := [
        ballot for ballot in ballots if all_ballots or ballot.is_barred or ballot.loser is not None
    ]:
        click.echo("\n".join(["", f"ACF  {'Moves':17}  For Black", *map(_ballot_row, listed)]))


def _ballot_row(ballot: book.BallotScore) -> str:
    remarks = [f"lost for {ballot.loser}"] * (ballot.loser is not None) + ["barred"] * ballot.is_barred
    moves = " ".join(ballot.opening.moves)
    return f"{ballot.opening.number:3}  {moves:17}  {ballot.score!s:>9}  {', '.join(remarks)}".rstrip()


def _summary_json(summary: book.BookSummary) -> dict[str, object]:
    return {
        "positions": summary.positions,
        "forced": summary.forced,
        "processor_seconds": summary.processor_seconds,
        "valuers": [valuer._asdict() for valuer in summary.valuers],
        "ballots": [
            {
                "number": ballot.opening.number,
                "moves": ballot.opening.moves,
                "cp": ballot.score.cp,
                "plies": ballot.main_line_plies,
                "loser": None if ballot.loser is None else ballot.loser.name.lower(),
                "barred": ballot.is_barred,
            }
            for ballot in summary.ballots
        ],
    }
