"""`crownhead playouts`."""

import time
from dataclasses import asdict

import click

from ... import engine
from ...engine.notation.fen import STARTING_FEN
from ...engine.rules.variant import Variant
from ..reporting.output import json_option, print_json
from .options import variant_option


@click.command("playouts")
@click.option("--games", type=click.IntRange(1), default=1000, show_default=True)
@click.option("--seed", type=int, default=0, show_default=True, help="The same seed plays the same games.")
@click.option("--fen", default=STARTING_FEN, help="The position to play from.  [default: the start]")
@variant_option
@json_option
def command(games: int, seed: int, fen: str, variant: Variant, as_json: bool) -> None:
    """Play random games and report their shape."""
    from ...engine.playouts import playouts

    board = engine.Board(fen, variant=variant)
    playouts(1)  # loads the compiled code before the clock starts
    started = time.perf_counter()
    shape = playouts(games, seed=seed, board=board)
    seconds = time.perf_counter() - started
    if as_json:
        print_json({**asdict(shape), "seed": seed, "seconds": seconds})
        return
    click.echo(
        f"Games      {games:,} in {seconds:.3f} s: Black won {shape.black_wins:,}, "
        f"White won {shape.white_wins:,}, {shape.draws:,} drawn\n"
        f"Length     median {shape.median_length} plies, nine in ten within {shape.length_90th_percentile}, "
        f"longest {shape.longest_game}\n"
        f"Captures   {shape.capture_share:.1%} of turns\n"
        f"Forced     {shape.forced_share:.1%} of turns, {shape.forced_share_of_captures:.1%} of captures\n"
        f"Branching  {shape.branching:.2f} moves a turn\n"
        f"Jumps      {shape.multiple_jumps:,} multiple; the longest took {shape.longest_jump}"
    )
