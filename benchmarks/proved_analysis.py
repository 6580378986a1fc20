"""How often a plain `analyse` proves a level, quiet position from a game.

    python benchmarks/proved_analysis.py GAMES.pdn --dir TABLES8

A position counts if its exact result is proved in time, and the checker accepts the proof. The time is by the
clock, so a busy machine proves fewer.
"""

import statistics
import time
from itertools import islice
from pathlib import Path

import click
from solver import level_positions

from crownhead.engine import Board, Limits
from crownhead.engine.proof import check_proof
from crownhead.tablebase import Tablebase
from crownhead.tools.analysis import Findings, LineFinder
from crownhead.tools.commands.analyse import DEFAULT_LINES


@click.command(help=__doc__, context_settings={"show_default": True})
@click.argument("games", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--dir", "folder", type=click.Path(exists=True, file_okay=False), required=True)
@click.option("--pieces", default=10)
@click.option("--positions", default=100)
@click.option("--seconds", default=2.0)
@click.option("--seed", default=1)
def main(games: Path, folder: str, pieces: int, positions: int, seconds: float, seed: int) -> None:
    tables = Tablebase(folder)
    finder = LineFinder(tables, Limits(time=seconds))
    boards = [*map(Board, islice(level_positions(games, pieces, seed), positions))]
    waits, clock, processor = [], 0.0, 0.0
    for board in boards:
        reports: list[Findings] = []
        started = time.process_time()
        found = finder.analyse(board, multipv=DEFAULT_LINES, report=reports.append)
        clock, processor = clock + found.seconds, processor + time.process_time() - started
        if found.result:
            waits.append(next(each.seconds for each in [*reports, found] if each.result))
        if found.proof:
            check_proof(found.proof, tables)
        lines = sum(line.result is not None for line in found.lines)
        click.echo(f"{board.fen():48}{found.result or 'open':6}{lines} lines proved {found.seconds:5.2f} s")
    click.echo(
        f"{len(waits)} of {len(boards)} proved, half of those within {statistics.median(waits):.2f} s. "
        f"The analyses had {processor / clock:.0%} of a core."
    )


if __name__ == "__main__":
    main()
