"""Compare engines' nodes a second, in turns, on twelve eleven-man starts at 1 s each.

    python benchmarks/node_rate.py 'cmd=crownhead option.Hash=64 option.OwnBook=false' 'cmd=OTHER …'

Each engine counts its own nodes, and the time is taken by our clock.
"""

import random
import statistics
import sys
from contextlib import ExitStack

from crownhead.engine import Limits
from crownhead.engine.openings import deck
from crownhead.protocol.client import EngineClient

STARTS = 12


def main(*specs: str) -> None:
    rates = {spec: [] for spec in specs}
    with ExitStack() as stack:
        engines = {spec: stack.enter_context(EngineClient(spec)) for spec in specs}
        for opening in random.Random(0).sample(deck("eleven-man-2500"), STARTS):
            for spec, engine in engines.items():
                engine.new_game()
                reply = engine.play(opening.board(), Limits(time=1), timeout=60)
                rates[spec].append(reply.nodes / reply.seconds)
    for spec, each in rates.items():
        print(f"{statistics.median(each) / 1e6:.2f} M nodes/s: {spec}")


if __name__ == "__main__":
    main(*sys.argv[1:])
