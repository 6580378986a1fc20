"""Count the positions of shots.txt that an engine solves, against time.

    python benchmarks/shots.py 'cmd=crownhead option.TablebasePieces=4 option.OwnBook=false' [LONGEST_SECONDS]

Each position is searched for twice as long each time, until the key is played twice running. It counts as
solved in the time that the first of those two searches really took.
"""

import math
import sys
from pathlib import Path

from crownhead.engine import Board, Limits
from crownhead.protocol.client import EngineClient

SUITE = Path(__file__).with_name("shots.txt")
SHORTEST = 0.00125


def seconds_to_solve(engine: EngineClient, board: Board, key: str, times: list[float]) -> float:
    found = math.inf
    for seconds in times:
        engine.new_game()
        reply = engine.play(board, Limits(time=seconds), timeout=60)
        if str(reply.move) == key and found < math.inf:
            break
        found = reply.seconds if str(reply.move) == key else math.inf
    return found


def main(spec: str, longest: str = "1.28") -> None:
    times = [SHORTEST * 2**step for step in range(1 + round(math.log2(float(longest) / SHORTEST)))]
    shots = [line.split() for line in SUITE.read_text().splitlines()]
    with EngineClient(spec) as engine:
        solved = sorted(seconds_to_solve(engine, Board(fen), key, times) for fen, key, _ in shots)
    for seconds in times[1:]:
        print(f"{seconds:g} s: {sum(each <= seconds for each in solved)} of {len(shots)}")
    print(f"at all: {sum(each < math.inf for each in solved)}; half in {solved[len(solved) // 2]:.3f} s")


if __name__ == "__main__":
    main(*sys.argv[1:])
