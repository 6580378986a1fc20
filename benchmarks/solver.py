"""How much `solve` proves. Every proof is saved, read back and checked.

python benchmarks/solver.py games GAMES.pdn --dir TABLES8 --record games.jsonl
python benchmarks/solver.py threads GAMES.pdn --dir TABLES8 --record threads.jsonl
python benchmarks/solver.py random --small TABLES6 --large TABLES8 --record random.jsonl

Each adds a line to its record for each position, and the same command goes on from there.
"""

import json
import random
import statistics
import tempfile
import threading
import time
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Any

import click

from crownhead.engine import Board, Engine, FenError, Limits, Result
from crownhead.engine.pdn import read_games
from crownhead.engine.proof import Proof, check_proof, solve
from crownhead.tablebase import Tablebase

# By the number of pieces: how many positions, the seconds for each, and the threads.
TRIALS = {10: (20, 1.0, 1), 12: (20, 60.0, 2), 14: (20, 60.0, 2), 16: (5, 600.0, 2), 18: (10, 60.0, 2)}
LEVEL_CP, LEVEL_LIMITS = 30, Limits(nodes=100_000)

Row = dict[str, Any]
folder = click.Path(exists=True, file_okay=False, path_type=Path)
games_argument = click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
tables_option = click.option("--dir", "tables_folder", type=folder, required=True, help="The tables.")
record_option = click.option("--record", type=click.Path(dir_okay=False, path_type=Path), required=True)
memory_option = click.option("--memory-mb", default=2048, show_default=True)
seed_option = click.option("--seed", default=1, show_default=True)


class Record:
    """The trials that are done, in a file of JSON lines."""

    def __init__(self, path: Path) -> None:
        self._path = path
        rows = map(json.loads, path.read_text().splitlines() if path.exists() else [])
        self._rows = {json.dumps(row["trial"]): row for row in rows}

    def trial(self, fen: str, tables: Tablebase, **settings: Any) -> Row:
        trial = [fen, tables.pieces, len(tables.materials), settings]
        if (key := json.dumps(trial)) not in self._rows:
            self._rows[key] = {"trial": trial, **checked_solve(Board(fen), tables, **settings)}
            with self._path.open("a") as file:
                print(json.dumps(self._rows[key]), file=file)
        return self._rows[key]


@click.group(help=__doc__)
def main() -> None:
    solve(Board(), None, nodes=1)  # so that no trial pays for loading the kernels


@main.command()
@games_argument
@tables_option
@record_option
@click.option(
    "--pieces", "sizes", type=click.Choice([*map(str, TRIALS)]), multiple=True, help="[default: all]"
)
@click.option("--positions", type=int, help="In place of the usual number.")
@click.option("--processor-seconds", type=float, help="Give one thread so long, which suits a busy machine.")
@click.option(
    "--work", is_flag=True, help="Give each solve a work folder, so that it may outgrow its memory."
)
@memory_option
@seed_option
def games(
    file: Path,
    tables_folder: Path,
    record: Path,
    sizes: list[str],
    positions: int | None,
    processor_seconds: float | None,
    seed: int,
    **settings: Any,
) -> None:
    """Level positions from the games in FILE."""
    tables, done = Tablebase(tables_folder), Record(record)
    for pieces in map(int, sizes or TRIALS):
        count, seconds, threads = TRIALS[pieces]
        limits = (
            {"processor": processor_seconds} if processor_seconds else {"time": seconds, "threads": threads}
        )
        rows = []
        for fen in islice(level_positions(file, pieces, seed), positions or count):
            rows.append(row := done.trial(fen, tables, **limits, **settings))
            click.echo(f"{fen:56}{describe(row)}")
        click.echo(f"{pieces} pieces: {sum(map(is_proved, rows))} of {len(rows)} proved; {medians(rows)}")


@main.command()
@games_argument
@tables_option
@record_option
@click.option("--pieces", default=14, show_default=True)
@click.option("--positions", default=24, show_default=True)
@click.option(
    "--seconds", default=5.0, show_default=True, help="Those that a first try takes longer on are left out."
)
@memory_option
@seed_option
def threads(
    file: Path,
    tables_folder: Path,
    record: Path,
    pieces: int,
    positions: int,
    seconds: float,
    memory_mb: int,
    seed: int,
) -> None:
    """The time to prove level positions on one thread, over that on two. It needs two idle cores."""
    tables, done, pairs = Tablebase(tables_folder), Record(record), []
    for fen in islice(level_positions(file, pieces, seed), positions):
        # The first try is not timed, because to choose by a timed run would favour its luck.
        if is_proved(done.trial(fen, tables, time=seconds, threads=2, memory_mb=memory_mb)):
            # Each opens the tables anew, so that neither finds what the last run has decoded.
            one, two = (
                done.trial(
                    fen, Tablebase(tables_folder), time=20 * seconds, threads=count, memory_mb=memory_mb
                )
                for count in (1, 2)
            )
            pairs.append((one, two))
            click.echo(f"{fen}\n  one: {describe(one)}\n  two: {describe(two)}")
    wall, processor = (
        sum(one[clock] for one, _ in pairs) / sum(two[clock] for _, two in pairs)
        for clock in ("seconds", "processor")
    )
    click.echo(
        f"Speed-up {wall:.2f} over {len(pairs)} positions. By processor time it could be {2 * processor:.2f}."
    )


@main.command("random")
@click.option("--small", type=folder, required=True, help="The tables that the solver is given.")
@click.option("--large", type=folder, required=True, help="The tables that judge it.")
@record_option
@click.option("--positions", default=10_000, show_default=True)
@click.option("--nodes", default=30_000, show_default=True, help="For each position.")
@seed_option
def random_positions(small: Path, large: Path, record: Path, positions: int, nodes: int, seed: int) -> None:
    """Positions with one and two pieces more than the small tables, in turn, against the large ones."""
    given, judge, done, generator = Tablebase(small), Tablebase(large), Record(record), random.Random(seed)
    tally = Counter[tuple[int, str, str]]()
    for number in range(positions):
        board = random_board(generator, given.pieces + 1 + number % 2, judge)
        row, truth = done.trial(board.fen(), given, nodes=nodes, memory_mb=32), judge.probe(board).result
        at_least, at_most = Result(row["at_least"]).sign, Result(row["at_most"]).sign
        if not at_least <= truth.sign <= at_most:
            raise click.ClickException(f"{board.fen()} is a {truth}, which contradicts the solver")
        kind = "drawn" if truth is Result.DRAW else "won or lost"
        tally[len(board.pieces()), kind, ("proved", "bounded", "open")[at_most - at_least]] += 1
    for (pieces, kind, outcome), count in sorted(tally.items()):
        click.echo(f"{pieces} pieces, {kind}: {count} {outcome}")
    click.echo("No contradiction, and every proof passed the checker.")


def checked_solve(
    board: Board, tables: Tablebase, processor: float | None = None, work: bool = False, **settings: Any
) -> Row:
    stop = threading.Event()

    def watch(_: object) -> None:
        if processor and time.process_time() - started > processor:
            stop.set()

    with tempfile.TemporaryDirectory() as scratch:
        started, folder = time.process_time(), Path(scratch, "work") if work else None
        solution = solve(board, tables, report=watch, stop=stop, play_out=False, work=folder, **settings)
        solved = time.process_time()
        if solution.proof:
            solution.proof.save(Path(scratch, "proof"))
            check_proof(Proof.load(Path(scratch, "proof")), tables, threads=settings.get("threads", 1))
    return {
        **{
            name: getattr(solution, name)
            for name in ("at_least", "at_most", "nodes", "seconds", "out_of_memory")
        },
        "rows": solution.proof.size if solution.proof else 0,
        "processor": solved - started,
        "checking": time.process_time() - solved,
    }


def is_proved(row: Row) -> bool:
    return row["at_least"] == row["at_most"]


def describe(row: Row) -> str:
    result = row["at_least"] if is_proved(row) else f"{row['at_least']} to {row['at_most']}"
    return (
        f"{result:13}{row['seconds']:7.2f} s, {row['processor']:7.2f} s of processor, "
        f"{row['nodes']:13,} nodes, {row['rows']:10,} rows, checked in {row['checking']:.1f} s"
        + ", out of memory"
        * row["out_of_memory"]
    )


def medians(rows: list[Row]) -> str:
    if 2 * sum(map(is_proved, rows)) <= len(rows):
        return "too few for a median"
    processor, nodes, size = (
        statistics.median(row[name] if is_proved(row) else float("inf") for row in rows)
        for name in ("processor", "nodes", "rows")
    )
    return f"the median takes {processor:.3g} s of processor, {nodes:,.0f} nodes and {size:,.0f} rows"


def level_positions(file: Path, pieces: int, seed: int) -> Iterator[str]:
    """From each game, the first with equal sides and no capture or threat, if it is level."""
    games, seen = list(read_games(file)), set()
    engine = Engine(hash_mb=4)
    random.Random(seed).shuffle(games)
    for game in games:
        board = game.start()
        for node in game.moves:
            board.push(node.move)
            black, white, kings, turn = board.bitboards
            if black.bit_count() == white.bit_count() == pieces // 2 and board.fen() not in seen:
                moves = (
                    board.legal_moves,
                    Board.from_bitboards(black, white, kings, turn.opponent).legal_moves,
                )
                if all(each and not each[0].captures for each in moves):
                    seen.add(board.fen())
                    engine.new_game()
                    if abs(engine.search(Board(board.fen()), LEVEL_LIMITS).score.cp) <= LEVEL_CP:
                        yield board.fen()
                    break


def random_board(generator: random.Random, pieces: int, tables: Tablebase) -> Board:
    """Any position with so many pieces and no capture pending, if the tables have it."""
    while True:
        armies: dict[str, list[str]] = {"W": [], "B": []}
        for square in generator.sample(range(1, 33), pieces):
            armies[generator.choice("WB")].append(f"{generator.choice(['', '', 'K'])}{square}")
        try:
            board = Board(f"{generator.choice('WB')}:W{','.join(armies['W'])}:B{','.join(armies['B'])}")
        except FenError:
            continue  # a man on its crowning row
        if (
            all(armies.values())
            and not any(move.captures for move in board.legal_moves)
            and tables.lookup(board)
        ):
            return board


if __name__ == "__main__":
    main()
