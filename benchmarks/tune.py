"""Tune the search's margins in self-play, or test a change to them.

    python benchmarks/tune.py --nodes 100000 --games 20000 razoring_curve~15 late_sacrifice=300~300
    python benchmarks/tune.py --nodes 100000 --games 2000 razoring_curve=60 late_sacrifice=500

NAME=VALUE sets a margin, and NAME~NUDGE tunes it by trials that far to either side. With no nudges, the
margins that are set play a match against the shipped ones. The names are in engine/search/margins.py.
"""

import re
from dataclasses import replace
from pathlib import Path

import click
import numpy as np

from crownhead.engine.evaluation.network import shipped_network
from crownhead.engine.runtime.workers import open_workers
from crownhead.engine.search.margins import SHIPPED_MARGINS, Margins
from crownhead.tools.commands.common import open_tables
from crownhead.tools.commands.options import variant_option
from crownhead.tools.match.statistics import elo_of, estimate
from crownhead.tools.training.duel import duel
from crownhead.tools.training.files import save_arrays
from crownhead.tools.training.selfplay import Player
from crownhead.tools.training.tuning import FIRST_RATE, TRIAL_PAIRS, Tuned, tune

REPORT_EVERY = 400


def parse(words: tuple[str, ...], shipped: Margins) -> tuple[Margins, dict[str, int]]:
    values, nudges = {}, {}
    for word in words:
        found = re.fullmatch(r"(\w+)(?:=(-?\d+))?(?:~(\d+))?", word)
        if not found or found[1] not in Margins._fields:
            raise click.UsageError(f"{word} does not set or tune a margin")
        name, value, nudge = found.groups()
        values |= {name: int(value)} if value else {}
        nudges |= {name: int(nudge)} if nudge else {}
    return shipped._replace(**values), nudges


def report(tuned: Tuned) -> None:
    """Each margin, and the Elo by which its upward nudge has beaten its downward one."""
    margins = (
        f"{name}={getattr(tuned.margins, name)} ({elo_of(0.5 + gain):+.1f})"
        for name, gain in tuned.gains.items()
    )
    print(tuned.games, *margins, flush=True)


@click.command(help=__doc__)
@click.argument("words", nargs=-1, required=True)
@click.option("--nodes", default=20_000, help="Nodes a move.")
@click.option("--games", default=10_000)
@click.option("--rate", default=FIRST_RATE, help="0 only measures what each nudge is worth.")
@click.option("--seed", default=0)
@click.option("--threads", type=int)
@click.option("--dir", "tables", help="The tables that judge the games.")
@click.option("--keep", type=Path, help="A folder for the games of a tuning, which train fit can learn from.")
@variant_option
def main(words, nodes, games, rate, seed, threads, tables, keep, variant) -> None:
    margins, nudges = parse(words, SHIPPED_MARGINS[variant])
    shipped = Player(shipped_network(variant), nodes, open_tables(tables, variant))
    changed = replace(shipped, margins=margins)
    with open_workers(threads) as workers:
        if not nudges:
            counts = duel(changed, shipped, games // 2, seed, workers, lambda *_: None)
            print(counts, estimate(counts))
            return
        samples = []
        for tuned in tune(changed, nudges, games, seed, workers, rate):
            samples.append(tuned.samples)
            if tuned.games % REPORT_EVERY == 0 or tuned.games + 2 * TRIAL_PAIRS > games:
                report(tuned)
                if keep:
                    name = f"{shipped.network.name}-tuning{nodes}-seed{seed}-{tuned.games:07}.npz"
                    save_arrays(keep / name, variant, samples=np.concatenate(samples))
                samples.clear()


if __name__ == "__main__":
    main()
