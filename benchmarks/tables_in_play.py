"""How large tables serve the engine.

python benchmarks/tables_in_play.py open FOLDER
python benchmarks/tables_in_play.py rate FOLDER
python benchmarks/tables_in_play.py depth FOLDER [DEPTH]
python benchmarks/tables_in_play.py cold FOLDER
python benchmarks/tables_in_play.py convert RESULTS_FOLDER DISTANCES_FOLDER [GAMES [LEAST_PLIES]]
"""

import os
import random
import statistics
import subprocess
import sys
import time
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import numpy as np

from crownhead.engine import Board, Engine, FenError, Limits, Result
from crownhead.engine.openings import random_openings
from crownhead.tablebase import Tablebase

MOVE = Limits(time=0.1)
MOST_PLIES = 80
OPENING = """
import sys, time
from crownhead.tablebase import Tablebase
started = time.perf_counter()
Tablebase(sys.argv[1])
print(time.perf_counter() - started)
"""


def forget_pages(folder: str) -> None:
    """Linux drops the cached pages that no process has mapped."""
    with open(Path(folder, "data.mdb"), "rb") as file:
        os.posix_fadvise(file.fileno(), 0, 0, os.POSIX_FADV_DONTNEED)


def time_opening(folder: str) -> None:
    forget_pages(folder)
    for cache in ("cold", "warm"):
        seconds = float(subprocess.check_output([sys.executable, "-c", OPENING, folder]))
        print(f"{cache}: {seconds:.2f} s")


def late_positions(pieces: int) -> Iterator[Board]:
    """Quiet positions with so many pieces, from quick games of the engine against itself."""
    engine = Engine(hash_mb=1)
    for opening in random_openings(seed=pieces):
        board = opening.board()
        while not board.outcome() and (len(board.pieces()) > pieces or board.legal_moves[0].captures):
            board.push(engine.search(board, Limits(nodes=2000)).best_move or "")
        if len(board.pieces()) == pieces and len(board.legal_moves) > 1 and not board.outcome():
            yield Board(board.fen())


def compare_rates(folder: str) -> None:
    """Searches of half a second: without tables, with no page of them in memory, and with those just read."""
    plain = Engine()
    for pieces in range(9, 15):
        nodes, seconds, hits = np.zeros((3, 3))
        for board in islice(late_positions(pieces), 4):
            for which in range(3):
                engine = Engine(tables=Tablebase(folder)) if which else plain
                if which == 1:
                    forget_pages(folder)
                engine.new_game()
                analysis = engine.search(board, Limits(time=0.5))
                nodes[which] += analysis.nodes
                seconds[which] += analysis.seconds
                hits[which] += analysis.table_hits
                del engine
        (_, cold, warm), shares = nodes / seconds / (nodes[0] / seconds[0]), hits / nodes
        print(
            f"{pieces} pieces: {cold:.0%} of the node rate, then {warm:.0%}; "
            f"{shares[1]:.1%} of the nodes are table hits, then {shares[2]:.1%}"
        )


def time_to_depth(folder: str, depth: str = "25") -> None:
    """Processor time, with nothing decoded yet. Run it twice, so that the pages are in memory."""
    boards = [board for pieces in range(9, 15) for board in islice(late_positions(pieces), 4)]
    for name, clock in (("with no clock", None), ("against a clock", 3600)):
        nodes = hits = seconds = 0.0
        for board in boards:
            engine, started = Engine(tables=Tablebase(folder)), time.process_time()
            analysis = engine.search(board, Limits(depth=int(depth), time=clock))
            seconds += time.process_time() - started
            nodes, hits = nodes + analysis.nodes, hits + analysis.table_hits
        print(f"{name}: {seconds:.2f} s for {nodes:,.0f} nodes and {hits:,.0f} table hits")


def time_cold_moves(folder: str) -> None:
    overruns = []
    for board in [board for pieces in range(7, 15) for board in islice(late_positions(pieces), 4)]:
        with Tablebase(folder) as tables:
            engine = Engine(tables=tables)
            forget_pages(folder)
            started = time.perf_counter()
            engine.search(board, MOVE)
            overruns.append(1000 * (time.perf_counter() - started - (MOVE.time or 0)))
        del engine
    print(
        f"over the time by {statistics.median(overruns):.1f} ms as a rule, and {max(overruns):.1f} ms at most"
    )


def random_wins(tables: Tablebase, least_plies: int) -> Iterator[Board]:
    """Of four pieces against three, with the winner to move."""
    dice = random.Random(0)
    while True:
        pieces = [dice.choice(["K", ""]) + str(square) for square in dice.sample(range(1, 33), 7)]
        try:
            board = Board(f"{dice.choice('BW')}:W{','.join(pieces[:3])}:B{','.join(pieces[3:])}")
        except FenError:  # a man on its crowning row
            continue
        value = tables.probe(board)
        if value.result is Result.WIN and least_plies <= (value.plies or 0) <= MOST_PLIES:
            yield board


def convert_wins(results: str, distances: str, games: str = "200", least_plies: str = "1") -> None:
    perfect, won = Tablebase(distances), 0
    attacker, defender = Engine(tables=Tablebase(results)), Engine(tables=perfect)
    for board in islice(random_wins(perfect, int(least_plies)), int(games)):
        winner = board.turn
        attacker.new_game()
        while not (outcome := board.outcome()):
            board.push((attacker if board.turn is winner else defender).search(board, MOVE).best_move or "")
        won += outcome.winner is winner
        if outcome.winner is not winner:
            print(f"{board.root().fen()}: {outcome} at {board.fen()}", flush=True)
    print(f"won {won} of {games}")


if __name__ == "__main__":
    jobs = {
        "open": time_opening,
        "rate": compare_rates,
        "depth": time_to_depth,
        "cold": time_cold_moves,
        "convert": convert_wins,
    }
    jobs[sys.argv[1]](*sys.argv[2:])
