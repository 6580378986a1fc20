"""How much `solve` proves. Time is processor time, so that a busy machine gives the same answers.

python benchmarks/solver.py random --small TABLES4 --large TABLES6
python benchmarks/solver.py games PDN_FOLDER --dir TABLES6
"""

import random
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import click

from crownhead.engine import Board, Engine, FenError, Limits, Result
from crownhead.engine.pdn import read_games
from crownhead.engine.proof import Proof, Solution, check_proof
from crownhead.engine.proof.solver import Solver
from crownhead.tablebase import Tablebase

FIFTH_POSITION = "W:W19,20,21,22,27:B10,11,12,13,14"
PIECES = range(7, 11)
WORST_FIRST = [Result.LOSS, Result.DRAW, Result.WIN]
MEMORY_MB = 2048
ENGINE_LIMITS = Limits(nodes=1_000_000)

folder = click.Path(exists=True, file_okay=False, path_type=Path)
seconds_option = click.option("--seconds", default=10.0, show_default=True)
seed_option = click.option("--seed", default=1, show_default=True)


@click.group(help=__doc__)
def main() -> None:
    pass


@main.command("random")
@click.option("--small", type=folder, required=True, help="The tables that the solver is given.")
@click.option("--large", type=folder, required=True, help="The tables that judge it.")
@click.option("--positions", default=1000, show_default=True)
@click.option("--first-seconds", default=0.1, show_default=True, help="The time for every position.")
@click.option("--retries", default=1000, show_default=True, help="How many of those left get the full time.")
@seconds_option
@seed_option
def random_positions(
    small: Path, large: Path, positions: int, first_seconds: float, retries: int, seconds: float, seed: int
) -> None:
    """Positions of five and six pieces, in turn, against tables that the solver has not seen."""
    given, generator = Tablebase(small), random.Random(seed)
    boards = [random_board(generator, 5 + number % 2) for number in range(positions)]
    first = {board: bounds_of(board, given, first_seconds) for board in boards}
    left = [board for board in boards if len(first[board]) > 1]
    click.echo(f"{positions - len(left)} of {positions} proved in {first_seconds} s")
    retried = generator.sample(left, min(retries, len(left)))
    second = {board: bounds_of(board, given, seconds) for board in retried}
    later = sum(len(bounds) == 1 for bounds in second.values())
    share = 1 - len(left) * (1 - later / max(len(retried), 1)) / positions
    click.echo(f"{later} of {len(retried)} tried again proved in {seconds} s: about {share:.0%} in all")
    judge = Tablebase(large)
    for limit, answers in ((first_seconds, first), (seconds, second)):
        tally = Counter[tuple[int, str, str]]()
        for board, bounds in answers.items():
            if (truth := judge.probe(board).result) not in bounds:
                raise click.ClickException(f"{board.fen()} is a {truth}, which contradicts the solver")
            kind = "drawn" if truth is Result.DRAW else "won or lost"
            tally[len(board.pieces()), kind, ("proved", "bounded", "open")[len(bounds) - 1]] += 1
        for (pieces, kind, outcome), count in sorted(tally.items()):
            click.echo(f"{limit} s, {pieces} pieces, {kind}: {count} {outcome}")
    click.echo("No contradiction, and every proof passed the checker.")


@main.command()
@click.argument("pdn_folder", type=folder)
@click.option("--dir", "tables_folder", type=folder, required=True, help="The tables.")
@click.option("--sample", "sample_size", default=1000, show_default=True, help="How many positions to draw.")
@click.option("--most-open", default=1000, show_default=True, help="How many undecided ones to keep.")
@seconds_option
@seed_option
def games(
    pdn_folder: Path, tables_folder: Path, sample_size: int, most_open: int, seconds: float, seed: int
) -> None:
    """Fifth Position, the setups in PDN_FOLDER, and positions from its tinsley.pdn: 7 to 10 pieces."""
    tables = Tablebase(tables_folder)
    engine, played = Engine(tables=tables), sorted(set(game_positions(pdn_folder / "tinsley.pdn")))
    sample = random.Random(seed).sample(played, min(sample_size, len(played)))
    tried, proved, bounded = (
        Counter[tuple[str, str]](),
        Counter[tuple[str, str]](),
        Counter[tuple[str, str]](),
    )
    for source, fens in (("setups", dict.fromkeys([FIFTH_POSITION, *setups(pdn_folder)])), ("games", sample)):
        for fen in fens:
            engine.new_game()
            score = engine.search(Board(fen), ENGINE_LIMITS).score
            group = source, "decisive" if score.is_decisive else "open"
            if group == ("games", "open") and tried[group] == most_open:
                continue
            solution, spent = checked_solution(Board(fen), tables, seconds)
            tried[group] += 1
            proved[group] += solution.result is not None
            bounded[group] += solution.result is None and solution.proof is not None
            bounds = solution.result or f"{solution.at_least} to {solution.at_most}"
            click.echo(f"{source:7}{fen:45}{score!s:>18}  {bounds:13}{spent:6.2f} s {solution.nodes:12,}")
    for group in sorted(tried):
        click.echo(
            f"{', '.join(group)}: {proved[group]} of {tried[group]} proved, {bounded[group]} more bounded"
        )
    click.echo(f"The games have {len(played)} such positions. Every proof passed the checker.")


def bounds_of(board: Board, tables: Tablebase, seconds: float) -> list[Result]:
    """The results that the solver has not ruled out."""
    solution = checked_solution(board, tables, seconds)[0]
    return WORST_FIRST[WORST_FIRST.index(solution.at_least) : WORST_FIRST.index(solution.at_most) + 1]


def checked_solution(board: Board, tables: Tablebase, seconds: float) -> tuple[Solution, float]:
    solver, started = Solver(board, tables, MEMORY_MB), time.process_time()
    while solver.step() and time.process_time() - started < seconds:
        pass
    spent, solution = time.process_time() - started, solver.solution()
    if solution.proof:
        with tempfile.TemporaryDirectory() as scratch:
            solution.proof.save(Path(scratch, "proof"))
            check_proof(Proof.load(Path(scratch, "proof")), tables)
    return solution, spent


def random_board(generator: random.Random, pieces: int) -> Board:
    """Every position with so many pieces is as likely as any other."""
    while True:
        armies: dict[str, list[str]] = {"W": [], "B": []}
        for square in generator.sample(range(1, 33), pieces):
            armies[generator.choice("WB")].append(f"{generator.choice(['', 'K'])}{square}")
        try:
            board = Board(f"{generator.choice('WB')}:W{','.join(armies['W'])}:B{','.join(armies['B'])}")
        except FenError:
            continue  # a man on its crowning row
        if all(armies.values()):
            return board


def setups(pdn_folder: Path) -> Iterator[str]:
    for file in sorted(pdn_folder.glob("*.pdn")):
        for game in read_games(file):
            if "FEN" in game.tags and (game.moves or not game.error) and len(game.start().pieces()) in PIECES:
                yield game.start().fen()


def game_positions(file: Path) -> Iterator[str]:
    """From each game, the first position with no capture pending for each number of pieces."""
    for game in read_games(file):
        board, counts = game.start(), set(PIECES)
        for node in game.moves:
            board.push(node.move)
            pieces = len(board.pieces())
            if pieces in counts and board.legal_moves and not board.legal_moves[0].captures:
                counts.remove(pieces)
                yield board.fen()


if __name__ == "__main__":
    main()
