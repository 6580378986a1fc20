"""`crownhead bench`."""

import click

from ...engine.limits import MAX_DEPTH
from ...engine.rules.variant import Variant
from ...engine.settings import THREADS
from ..reporting.output import json_option, print_json
from .options import setting_option, variant_option


@click.command("bench")
@click.option("--depth", type=click.IntRange(1, MAX_DEPTH), help="A depth other than the standard one.")
@setting_option("--threads", THREADS)
@variant_option
@json_option
def command(depth: int | None, threads: int, variant: Variant, as_json: bool) -> None:
    """Time a fixed set of searches. On one thread the node count repeats exactly."""
    from ...engine.benchmarks.bench import DEPTH, bench

    nodes, seconds = bench(depth or DEPTH, threads, variant)
    if as_json:
        print_json({"nodes": nodes, "seconds": seconds, "nps": round(nodes / seconds)})
    else:
        click.echo(f"{nodes} nodes in {seconds:.2f} s ({nodes / seconds / 1e6:.2f} M/s)")
