"""Mine the critical deck: openings near the line between a win and a draw.

python benchmarks/mine_openings.py COUNT [SEED] > engine/openings/critical.txt

Each is a few random moves from the start. It is kept if one side has about the lead that wins half the time,
and keeps it as the engine plays on. One search would not do, as its score wavers by as much as the window.
"""

import random
import sys
from collections.abc import Iterator
from itertools import islice
from statistics import fmean

from crownhead.engine import Board, Engine, Limits
from crownhead.tablebase import open_default_tables

PLIES = range(4, 11)
# Two short searches screen an opening. The engine then plays on, with longer ones.
SCREEN_NODES, PLAYED_PLIES, NODES = (2_000, 30_000), 10, 200_000
# The least and the most lead in any of those searches, and on average in the longer ones
EACH_LEAD, MEAN_LEAD = range(20, 63), range(31, 46)
# Last comes a search of the opening itself, about as long as one in a game.
LAST_NODES, LAST_LEAD = 2_000_000, range(37, 52)


def _lead(engine: Engine, board: Board, nodes: int) -> int:
    return abs(engine.search(board, Limits(nodes=nodes)).score.cp)


def is_critical(engine: Engine, opening: Board) -> bool:
    board, leads = opening.copy(), []
    engine.new_game()
    if any(_lead(engine, board, nodes) not in EACH_LEAD for nodes in SCREEN_NODES):
        return False
    for _ in range(PLAYED_PLIES):
        analysis = engine.search(board, Limits(nodes=NODES))
        leads.append(abs(analysis.score.cp))
        if leads[-1] not in EACH_LEAD:
            return False
        board.push(analysis.best_move)
    is_kept = round(fmean(leads)) in MEAN_LEAD
    return is_kept and _lead(engine, opening, LAST_NODES) in LAST_LEAD


def critical_lines(seed: int) -> Iterator[Board]:
    dice, seen = random.Random(seed), set()
    engine = Engine(hash_mb=32, tables=open_default_tables(), table_pieces=4)
    while True:
        board, plies = Board(), dice.choice(PLIES)
        while len(board.move_stack) < plies:
            board.push(dice.choice(board.legal_moves))
        if board.fen() not in seen and not board.legal_moves[0].captures and is_critical(engine, board):
            yield board
        seen.add(board.fen())


if __name__ == "__main__":
    count, seed = map(int, [*sys.argv[1:], 0][:2])
    for board in islice(critical_lines(seed), count):
        print(*board.move_stack, flush=True)
