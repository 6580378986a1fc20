"""Mine the critical deck: openings near the line between a win and a draw.

python benchmarks/mine_openings.py COUNT [SEED] > engine/openings/critical.txt

Each is a few random moves from the start. It is kept if longer and longer searches all give one side about
the lead that wins half the time.
"""

import random
import sys
from collections.abc import Iterator
from itertools import islice

from crownhead.engine import Board, Engine, Limits
from crownhead.tablebase import open_default_tables

PLIES = range(4, 11)
# The least and the most lead, after so many nodes
WINDOWS = {2_000: (12, 70), 30_000: (22, 56), 200_000: (28, 50), 1_000_000: (32, 46)}


def critical_lines(seed: int) -> Iterator[Board]:
    dice, engine, seen = (
        random.Random(seed),
        Engine(hash_mb=8, tables=open_default_tables(), table_pieces=4),
        set(),
    )
    while True:
        board, plies = Board(), dice.choice(PLIES)
        while len(board.move_stack) < plies:
            board.push(dice.choice(board.legal_moves))
        if board.fen() in seen or board.legal_moves[0].captures:
            continue
        seen.add(board.fen())
        engine.new_game()
        leads = (abs(engine.search(board, Limits(nodes=nodes)).score.cp) for nodes in WINDOWS)
        if all(least <= lead <= most for lead, (least, most) in zip(leads, WINDOWS.values(), strict=True)):
            yield board


if __name__ == "__main__":
    count, seed = map(int, [*sys.argv[1:], 0][:2])
    for board in islice(critical_lines(seed), count):
        print(*board.move_stack, flush=True)
