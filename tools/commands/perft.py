"""`crownhead perft`."""

import time

import click

from ... import engine
from ...engine.limits import MAX_DEPTH
from ...engine.notation.fen import STARTING_FEN
from ...engine.rules.variant import Variant
from ..reporting.output import json_option, print_json
from .options import variant_option


@click.command("perft")
@click.argument("depth", type=click.IntRange(0, MAX_DEPTH))
@click.option("--fen", default=STARTING_FEN, help="The position to count from.  [default: the start]")
@variant_option
@json_option
def command(depth: int, fen: str, variant: Variant, as_json: bool) -> None:
    """Count and time the lines of DEPTH plies."""
    from ...engine.benchmarks.perft import perft

    board = engine.Board(fen, variant=variant)
    board.outcome()  # loads the last of the compiled code before the clock starts
    started = time.perf_counter()
    nodes = perft(board, depth)
    seconds = time.perf_counter() - started
    if as_json:
        print_json({"depth": depth, "nodes": nodes, "seconds": seconds})
    else:
        click.echo(f"{nodes:,} leaves in {seconds:.3f} s ({nodes / max(seconds, 1e-9) / 1e6:.0f} M/s)")
