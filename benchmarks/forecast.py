"""Teach the solver's forecast, by short searches of many positions from the engine's own games.

python benchmarks/forecast.py FOLDER... -o engine/proof/search/forecast.npy

Each folder of tables gets an equal share of the searches, and a few are made with none. The shipped weights
had about 700 s, three fifths of it with sets of eight pieces, and the rest with six and with four.
"""

import random
import time
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import click
import numpy as np
from numpy.typing import NDArray

from crownhead.engine import Board, Color, Engine, Limits, Variant
from crownhead.engine.board import position_of
from crownhead.engine.openings import random_openings
from crownhead.engine.proof import Claim
from crownhead.engine.proof.search.forecast import Forecaster, blank_weights
from crownhead.engine.proof.search.graph import Graph
from crownhead.engine.proof.search.styles import Task
from crownhead.engine.proof.search.sweeper import Lane
from crownhead.tablebase import Tablebase

GAMES, LONGEST_GAME = 400, 130
PLAYING, JUDGING = [Limits(nodes=300), Limits(nodes=3000), Limits(nodes=3000)], Limits(nodes=1000)
# A position that the engine scores above this is tried as a win, if it is tried at all.
WINNING_CP, SHARE_OF_WINS_TRIED = 50, 0.3
SHARE_WITHOUT_TABLES = 0.08
TURNS, MOST_RANDOM_PLIES = 2, 4
# The lessons that are remembered, how often each is studied, and the rate, which falls in the second half
LESSONS, REPEATS, RATE = 1 << 22, 3.0, 4e-4


@click.command(help=__doc__)
@click.argument("folders", nargs=-1, required=True, type=click.Path(exists=True, file_okay=False))
@click.option("-o", "--output", type=click.Path(dir_okay=False, path_type=Path), required=True)
@click.option("--start", type=click.Path(exists=True, dir_okay=False), help="Weights to go on from.")
@click.option("--seconds", default=480.0, show_default=True, help="Of processor time.")
@click.option("--seed", default=1, show_default=True)
def main(folders: list[str], output: Path, start: str | None, seconds: float, seed: int) -> None:
    weights, boards = np.load(start) if start else blank_weights(), [*game_positions(seed)]
    np.save(output, teach(weights, [*map(Tablebase, folders)], boards, seconds, seed).astype(np.float16))


def teach(
    weights: NDArray[np.floating], sets: list[Tablebase], boards: list[Board], seconds: float, seed: int
) -> NDArray[np.float32]:
    generator, engine, graph = random.Random(seed), Engine(hash_mb=1), Graph(32 << 20)
    forecaster = Forecaster(weights, LESSONS, REPEATS)
    bare, *lanes = (Lane(tables, Variant.ENGLISH, forecaster) for tables in (None, *sets))
    pools = {lane: within_reach(boards, lane.table_pieces) for lane in (bare, *lanes)}
    started = time.process_time()
    while (left := 1 - (time.process_time() - started) / seconds) > 0:
        forecaster.rate = RATE * max(0.1, min(2 * left, 1))
        lane = bare if generator.random() < SHARE_WITHOUT_TABLES else generator.choice(lanes)
        board = generator.choice(pools[lane]).copy()
        for _ in range(generator.randint(0, MOST_RANDOM_PLIES)):
            if board.legal_moves:
                board.push(generator.choice(board.legal_moves))
        score = engine.search(board, JUDGING).score
        if abs(score.cp) <= WINNING_CP:
            claim = Claim(generator.choice([*Color]), False)
        elif generator.random() < SHARE_OF_WINS_TRIED:
            claim = Claim(board.turn if score.cp > 0 else board.turn.opponent, True)
        else:
            continue
        graph.clear()
        for _ in range(TURNS):
            lane.sweeper(Task(claim)).take_turn(graph, position_of(board))
    return forecaster.nets.view(np.float32)


def within_reach(boards: list[Board], table_pieces: int) -> list[Board]:
    return [board for board in boards if table_pieces < len(board.pieces()) <= max(2 * table_pieces, 5)]


def game_positions(seed: int) -> Iterator[Board]:
    """The first quiet one with each number of pieces, and a few others."""
    generator, engine = random.Random(seed), Engine(hash_mb=1)
    for opening in islice(random_openings(seed, 6, 50), GAMES):
        board, counts = opening.board(), set()
        while not board.outcome() and len(board.move_stack) < LONGEST_GAME:
            count = len(board.pieces())
            if not board.legal_moves[0].captures and (count not in counts or generator.random() < 0.06):
                counts.add(count)
                yield Board(board.fen())
            board.push(engine.search(board, generator.choice(PLAYING)).lines[0].moves[0])


if __name__ == "__main__":
    main()
