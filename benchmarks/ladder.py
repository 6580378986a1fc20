"""Measure the step from each skill level to the next, from the three-move ballots with both colours.

python benchmarks/ladder.py [PAIRS [FIRST_LEVEL [LAST_LEVEL]]] [--variant NAME]

A game is played to its end, unless a side that knows how to finish it reckons itself more than a man ahead.
"""

import random

import click

from crownhead.engine import Board, Color, Engine, Limits, Variant
from crownhead.engine.board import position_of
from crownhead.engine.openings import deck
from crownhead.engine.search.control.skill import FINISHING, handicap_for
from crownhead.tools.commands.options import variant_option
from crownhead.tools.match.statistics import Pentanomial, estimate

NO_HURRY = Limits(time=60)
WINNING = 130


def points(engine: Engine, board: Board, color: Color, skill: int, other_skill: int) -> float:
    while not (outcome := board.outcome()):
        level = skill if board.turn is color else other_skill
        analysis = engine.search(board, NO_HURRY, skill=level)
        if handicap_for(level, position_of(board)) is FINISHING and analysis.score.cp >= WINNING:
            return board.turn is color
        board.push(analysis.best_move or "")
    return 0.5 if outcome.winner is None else outcome.winner is color


@click.command(help=__doc__)
@click.argument("pairs", default=150)
@click.argument("first", default=0)
@click.argument("last", default=12)
@variant_option
def main(pairs: int, first: int, last: int, variant: Variant) -> None:
    engine, ballots = Engine(hash_mb=1), list(deck("three-move"))
    for level in range(first + 1, last + 1):
        counts = Pentanomial()
        for opening in random.Random(level).choices(ballots, k=pairs):
            scores = (
                points(engine, opening.board(variant=variant), color, level, level - 1) for color in Color
            )
            counts = counts.with_pair(sum(scores))
        step = estimate(counts)
        print(f"level {level} against {level - 1}: {step.elo:+.0f} +/- {step.error:.0f} Elo", flush=True)


if __name__ == "__main__":
    main()
