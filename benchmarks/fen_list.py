"""Compare `analyse --nodes 10000` on a list of FENs with the searches alone, by processor time.

    python benchmarks/fen_list.py GAMES.pdn [POSITIONS]

The positions are a seeded sample of those in the games. The command's time includes its start-up.
"""

import random
import subprocess
import sys
import time

import psutil

from crownhead.engine import Board, Engine, Limits
from crownhead.engine.pdn import read_games
from crownhead.tablebase import open_default_tables

NODES, LINES, ROUNDS = 10_000, 3, 3


def positions_in(path: str) -> list[str]:
    fens = set()
    for game in read_games(path):
        board = game.start()
        for node in game.moves:
            fens.add(board.fen())
            board.push(node.move)
    return sorted(fens)


def searches_alone(engine: Engine, fens: list[str]) -> float:
    seconds = 0.0
    for board in map(Board, fens):
        engine.new_game()
        started = time.process_time()
        engine.search(board, Limits(nodes=NODES), multipv=LINES)
        seconds += time.process_time() - started
    return seconds


def whole_command(fens: list[str]) -> float:
    command = [sys.executable, "-m", "crownhead.tools", "analyse", "-", "--nodes", str(NODES), "--json"]
    before = sum(psutil.Process().cpu_times()[2:4])  # of the children, which only Linux counts
    subprocess.run(command, input="\n".join(fens), text=True, capture_output=True, check=True)
    return sum(psutil.Process().cpu_times()[2:4]) - before


def main(path: str, count: str = "1000") -> None:
    fens = random.Random(0).sample(positions_in(path), int(count))
    engine = Engine(tables=open_default_tables(), hash_mb=1)
    for _ in range(ROUNDS):
        alone, whole, start = searches_alone(engine, fens), whole_command(fens), whole_command(fens[:1])
        print(f"searches {alone:.2f} s, command {whole:.2f} s ({whole / alone:.2f}x), start-up {start:.2f} s")


if __name__ == "__main__":
    main(*sys.argv[1:])
