"""How often the score misleads in hard endings, and how often the move throws the result away.

python benchmarks/hard_endings.py TABLES [--network FILE] [--rival SPEC] [--problems FILE.pdn ...]

TABLES holds the 8-piece tables, which only judge: the engine searches with four pieces. The positions are
drawn by a seed from the slices that training never samples. Each is quiet, has up to three kings a side, and
gives neither side a piece within eight plies. The set-up positions of seven or eight pieces in any files of
problems are added as they are.
"""

import random
import tempfile
import time
from collections.abc import Callable, Iterator
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import click
import numba

from crownhead.engine import Board, Color, Engine, Limits, Move, Result
from crownhead.engine.board import position_of
from crownhead.engine.evaluation.network import Network
from crownhead.engine.pdn import read_games
from crownhead.protocol.client import EngineClient
from crownhead.tablebase import Tablebase
from crownhead.tools.training.endings import is_held_out

MOST_KINGS = 3
QUIET_PLIES = 8
# A count of material that moves by this much has won or lost a piece, and not only crowned one.
A_PIECE = 70

_is_held_out = numba.njit(lambda black, white, kings: is_held_out(black, white, kings))


class Kind(NamedTuple):
    """`fits` is given the mover's lead in pieces, the result, and how many moves keep it."""

    pieces: tuple[int, ...]
    share: int
    fits: Callable[[int, Result, Callable[[], int]], bool]


KINDS = {
    "Drawn a piece down": Kind((7,), 1, lambda lead, result, _: result is Result.DRAW),
    "Won a piece up": Kind((7,), 1, lambda lead, result, _: result.sign == lead),
    "Level and drawn": Kind((8,), 1, lambda lead, result, _: result is Result.DRAW),
    "Level and won": Kind((8,), 1, lambda lead, result, _: result is not Result.DRAW),
    "One good move": Kind((7, 8), 2, lambda _, result, good: result is not Result.LOSS and good() == 1),
}


class Answer(NamedTuple):
    cp: int
    move: Move
    seconds: float


def positions(kind: Kind, tables: Tablebase, counter: Engine, generator: random.Random) -> Iterator[Board]:
    while True:
        board = _random_board(generator, generator.choice(kind.pieces))
        own, other, kings, _ = position = position_of(board)
        if not _is_held_out(position.pieces(Color.BLACK), position.pieces(Color.WHITE), kings):
            continue
        if len(board.legal_moves) < 3 or board.legal_moves[0].captures:
            continue
        lead, result = own.bit_count() - other.bit_count(), tables.probe(board).result
        if kind.fits(lead, result, lambda board=board: len(good_moves(board, tables))):
            counter.new_game()
            material = 100 * lead + 30 * ((own & kings).bit_count() - (other & kings).bit_count())
            if abs(counter.search(board, Limits(depth=QUIET_PLIES)).score.cp - material) < A_PIECE:
                yield board


def problems(files: tuple[Path, ...], tables: Tablebase) -> list[Board]:
    starts = (game.start() for file in files for game in read_games(file) if not game.error)
    boards = {
        board.fen(): board for board in starts if len(board.pieces()) in (7, 8) and tables.lookup(board)
    }
    return list(boards.values())


def good_moves(board: Board, tables: Tablebase) -> list[Move]:
    moves = tables.probe_moves(board)
    return [move for move, value in moves if value.result is moves[0][1].result]


def _random_board(generator: random.Random, pieces: int) -> Board:
    free, armies = list(range(1, 33)), []
    counts = generator.sample([pieces // 2, pieces - pieces // 2], 2)
    for count, crowning_row in zip(counts, (range(1, 5), range(29, 33)), strict=True):
        kings, army = generator.randint(0, min(count, MOST_KINGS)), []
        for piece in range(count):
            square = generator.choice([each for each in free if piece < kings or each not in crowning_row])
            free.remove(square)
            army.append(f"{'K' * (piece < kings)}{square}")
        armies.append(",".join(army))
    return Board(f"{generator.choice('BW')}:W{armies[0]}:B{armies[1]}")


def report(
    name: str, sets: dict[str, list[Board]], ask: Callable[[Board], Answer], tables: Tablebase
) -> float:
    """Print a table, and return the seconds that a search took on average."""
    rows = [
        (kind, board, ask(board), tables.probe(board).result.sign) for kind in sets for board in sets[kind]
    ]

    def misled(threshold: int) -> list[str]:
        return [kind for kind, _, got, sign in rows if (got.cp >= threshold) - (got.cp <= -threshold) != sign]

    threshold = min(range(5, 300, 5), key=lambda threshold: len(misled(threshold)))
    thrown = [kind for kind, board, got, _ in rows if got.move not in good_moves(board, tables)]
    seconds, wrong = sum(got.seconds for _, _, got, _ in rows) / len(rows), misled(threshold)
    print(f"{name}, {1000 * seconds:.0f} ms a position, at its best threshold of {threshold / 100:.2f}")
    print(f"  {'':20}{'Of':>6}{'Misled':>8}{'Thrown':>8}")
    for kind, boards in sets.items():
        print(f"  {kind:20}{len(boards):6}{wrong.count(kind):8}{thrown.count(kind):8}")
    print(f"  {'All':20}{len(rows):6}{len(wrong) / len(rows):8.1%}{len(thrown) / len(rows):8.1%}", flush=True)
    return seconds


@click.command()
@click.argument("folder", type=Path)
@click.option("--network", "networks", type=Path, multiple=True, help="[default: the shipped one]")
@click.option(
    "--rival", metavar="SPEC", help="Another engine, which gets as much time as the last network took."
)
@click.option("--problems", "files", type=Path, multiple=True, help="A PDN file of published problems.")
@click.option("--rival-factor", default=1.0, help="Scales its time, if it takes a limit as one to aim at.")
@click.option("--nodes", default=300_000)
@click.option("--count", default=150, help="Positions of each kind, and twice as many with one good move.")
@click.option("--seed", default=1)
def main(
    folder: Path,
    networks: tuple[Path, ...],
    rival: str | None,
    rival_factor: float,
    files: tuple[Path, ...],
    nodes: int,
    count: int,
    seed: int,
) -> None:
    tables = Tablebase(folder)
    with tempfile.TemporaryDirectory() as scratch:
        (blank := Path(scratch, "blank.net")).write_bytes(Network().to_bytes())
        counter = Engine(hash_mb=1, network=blank)
    sets = {
        name: list(
            islice(positions(kind, tables, counter, random.Random(f"{seed} {name}")), kind.share * count)
        )
        for name, kind in KINDS.items()
    }
    if files:
        sets["Published problems"] = problems(files, tables)
    for network in networks or [None]:
        engine = Engine(hash_mb=8, tables=tables, table_pieces=4, network=network)

        def ask(board: Board, engine: Engine = engine) -> Answer:
            engine.new_game()
            started, analysis = time.process_time(), engine.search(board, Limits(nodes=nodes))
            return Answer(analysis.score.cp, analysis.best_move, time.process_time() - started)

        seconds = report(str(network or "Crownhead"), sets, ask, tables)
    if rival:
        with EngineClient(rival) as client:

            def ask_rival(board: Board) -> Answer:
                client.new_game()
                used, reply = (
                    client.cpu_seconds,
                    client.play(board, Limits(time=rival_factor * seconds), timeout=60),
                )
                return Answer(reply.score.cp, reply.move, client.cpu_seconds - used)

            report(client.name, sets, ask_rival, tables)


if __name__ == "__main__":
    main()
