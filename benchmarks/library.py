"""Time the Python API, and its random games against OpenSpiel's checkers.

    pip install open_spiel
    python benchmarks/library.py

The contenders take turns, in short rounds, and each figure is the median of its rounds by processor time.
"""

import os
import random
import statistics
import tempfile
import time
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np
import pyspiel

from crownhead.engine import Board, BoardBatch, Engine, Limits
from crownhead.tablebase import Tablebase, build_tables

ROUNDS = 15
BATCH_GAMES = 4096
Timing = Callable[[], float]


def seconds_each(call: Callable[[Any], object], items: Sequence[Any]) -> float:
    started = time.process_time()
    for item in items:
        call(item)
    return (time.process_time() - started) / len(items)


def single_calls(folder: str) -> dict[str, Timing]:
    """On the positions of random games. Each round has new boards, so no answer is left from the last."""
    fens, rng = [], random.Random(1)
    while len(fens) < 2000:
        board = Board()
        while not board.outcome():
            fens.append(board.fen())
            board.push(rng.choice(board.legal_moves))
    endings = []
    while len(endings) < 1000:
        pieces = [f"{'K' * (rng.random() < 0.5 or not 4 < n < 29)}{n}" for n in rng.sample(range(1, 33), 4)]
        endings.append(f"{rng.choice('BW')}:W{pieces[0]},{pieces[1]}:B{pieces[2]},{pieces[3]}")
    build_tables(folder, pieces=4)
    tables, engine, depth_1 = Tablebase(folder), Engine(), Limits(depth=1)

    def on_boards(call: Callable[[Board], object], starts: Sequence[str] = fens) -> Timing:
        return lambda: seconds_each(call, [Board(fen) for fen in starts])

    def push_and_pop() -> float:
        """Every move in turn, as a search would try them."""
        tries = [(board, move) for board in map(Board, fens) for move in board.legal_moves]
        return seconds_each(lambda pair: (pair[0].push(pair[1]), pair[0].pop()), tries)

    return {
        "legal_moves": on_boards(lambda board: board.legal_moves),
        "push and pop": push_and_pop,
        "Board(fen)": lambda: seconds_each(Board, fens),
        "fen()": on_boards(Board.fen),
        "pieces()": on_boards(Board.pieces),
        "a probe of 4 pieces": on_boards(tables.probe, endings),
        "a search of depth 1": on_boards(lambda board: engine.search(board, depth_1), fens[:300]),
    }


def one_at_a_time(play_game: Callable[[], int]) -> float:
    started = time.process_time()
    moves = sum(play_game() for _ in range(150))
    return (time.process_time() - started) / moves


def board_game() -> int:
    board = Board(draw_rules="forty-move")
    while not board.outcome():
        board.push(random.choice(board.legal_moves))
    return len(board.move_stack)


def open_spiel_game(game: Any) -> int:
    state = game.new_initial_state()
    while not state.is_terminal():
        state.apply_action(random.choice(state.legal_actions()))
    return len(state.history())


def batch_games(
    batch: Any, choose: Callable[[Any], Any], steps: int, clock: Timing = time.process_time
) -> float:
    started = clock()
    for _ in range(steps):
        batch.step(choose(batch))
        batch.reset(batch.done)
    return (clock() - started) / steps / len(batch)


def medians(timings: dict[str, Timing]) -> dict[str, float]:
    """The first round only warms up."""
    rounds = [{name: timing() for name, timing in timings.items()} for _ in range(ROUNDS + 1)]
    return {name: statistics.median(each[name] for each in rounds[1:]) for name in timings}


def compare_random_games() -> None:
    """A hop is a move in OpenSpiel and in a batch. For a `Board`, a whole jump is one."""
    generator, batch = np.random.default_rng(1), BoardBatch(BATCH_GAMES, threads=1)

    def own_choice(batch: BoardBatch) -> Any:
        return batch.random_actions(generator)

    def from_the_mask(batch: BoardBatch) -> Any:
        mask = batch.legal_mask()
        noise = generator.bit_generator.random_raw(mask.size // 4).view(np.uint16).reshape(mask.shape)
        return ((noise | 1) * mask).argmax(axis=1)

    def mask_and_own_choice(batch: BoardBatch) -> Any:
        batch.legal_mask()
        return own_choice(batch)

    batch_games(batch, own_choice, 300)  # until the games are at all stages
    seconds = medians(
        {
            "OpenSpiel": partial(one_at_a_time, partial(open_spiel_game, pyspiel.load_game("checkers"))),
            "Board": partial(one_at_a_time, board_game),
            "BoardBatch, by random_actions": partial(batch_games, batch, own_choice, 200),
            "BoardBatch, the same with legal_mask": partial(batch_games, batch, mask_and_own_choice, 200),
            "BoardBatch, by NumPy from legal_mask": partial(batch_games, batch, from_the_mask, 50),
        }
    )
    for name, each in seconds.items():
        print(f"{name:40} {1 / each:12,.0f} moves/s {seconds['OpenSpiel'] / each:7.1f} times OpenSpiel")
    sizes = {threads: BoardBatch(16 * BATCH_GAMES, threads=threads) for threads in (1, os.cpu_count())}
    timings = {
        f"{n}": partial(batch_games, each, own_choice, 20, time.perf_counter) for n, each in sizes.items()
    }
    for threads, each in medians(timings).items():
        print(f"{f'{16 * BATCH_GAMES} games, threads={threads}':40} {1 / each:12,.0f} moves/s by the clock")


if __name__ == "__main__":
    compare_random_games()
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        for name, seconds in medians(single_calls(folder)).items():
            print(f"{name:40} {seconds * 1e6:8.2f} us")
