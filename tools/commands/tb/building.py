"""`tb build`, `tb verify` and `tb bench`."""

import sys
from dataclasses import asdict
from pathlib import Path
from typing import Any

import click

from .... import tablebase
from ....engine.rules.variant import Variant
from ....tablebase.indexing.materials import MAX_TABLE_PIECES, Material
from ...reporting.output import json_option, print_json
from ...reporting.progress import duration_text, showing_progress
from ..common import resumable
from ..options import (
    folder_option,
    memory_option,
    parsed_by,
    scheduler_option,
    threads_option,
    variant_option,
    wdl_only_option,
)

_PIECES = click.IntRange(2, MAX_TABLE_PIECES)
_BUILT = "These tables are built already."


@click.command()
@click.option("--pieces", type=_PIECES, help="Build every table with up to this many pieces.")
@click.option(
    "--per-side",
    type=click.IntRange(1),
    help="With --pieces, leave out the tables with more than this many pieces on one side.",
)
@click.option(
    "--material",
    "materials",
    multiple=True,
    metavar="KKMvKM",
    callback=parsed_by(Material.parse),
    help="Build this ending and what it depends on: K is a king and M a man. May be repeated.",
)
@wdl_only_option
@click.option(
    "--estimate", is_flag=True, help="Build nothing, but say how much disk, memory and time it takes."
)
@variant_option
@threads_option
@scheduler_option
@memory_option
@folder_option
@json_option
def build(folder: Path | None, estimate: bool, as_json: bool, **settings: Any) -> None:
    """Build the tables that are missing or damaged.

    It is safe to interrupt: the same command carries on.
    """
    if settings["pieces"] is None and not settings["materials"]:
        raise click.UsageError("give --pieces or --material")
    if settings["pieces"] is None and settings["per_side"] is not None:
        raise click.UsageError("--per-side goes with --pieces")
    if estimate:
        _print_estimate(tablebase.estimate_build(folder, **settings), as_json)
        return
    with resumable(), showing_progress("Solving") as progress:
        report = tablebase.build_tables(folder, notify=progress.notify, progress=progress, **settings)
    if as_json:
        print_json(asdict(report))
    elif report.tables:
        click.echo(
            f"Built {report.tables} tables of {report.positions:,} positions in {report.seconds:.1f} s."
        )
    else:
        click.echo(_BUILT)


def _print_estimate(estimate: "tablebase.BuildEstimate", as_json: bool) -> None:
    from ....tablebase.building.planning.budget import size_text

    if as_json:
        print_json(asdict(estimate))
    elif estimate.tables:
        click.echo(
            f"Positions  {estimate.positions:,} in {estimate.tables} tables\n"
            f"Disk       about {size_text(estimate.disk_bytes)}\n"
            f"Memory     about {size_text(estimate.memory_bytes)}, "
            f"or {size_text(estimate.least_memory_bytes)} at the least\n"
            f"Time       about {duration_text(estimate.seconds)}"
        )
    else:
        click.echo(_BUILT)


@click.command()
@click.option("--deep", is_flag=True, help="Also prove every value from its successors.")
@click.option(
    "--sample",
    type=click.IntRange(1),
    metavar="N",
    help="Also prove N values of each table, chosen at random, from their successors.",
)
@variant_option
@threads_option
@memory_option
@folder_option
@json_option
def verify(deep: bool, sample: int | None, folder: Path | None, as_json: bool, **settings: Any) -> None:
    """Check every checksum. The exit status is 1 if there is a fault."""
    try:
        with showing_progress("Verifying", "positions") as progress:
            faults = tablebase.verify_tables(
                folder, deep=deep, sample=sample, notify=progress.notify, progress=progress, **settings
            )
    except tablebase.TablebaseError as error:
        faults = [str(error)]
    if as_json:
        print_json({"ok": not faults, "faults": faults})
    else:
        proved = " and every value is proved" if deep else " and the sample is proved" if sample else ""
        click.echo("\n".join(faults) or f"Every checksum holds{proved}.")
    sys.exit(1 if faults else 0)


@click.command()
@click.option("--pieces", type=_PIECES, default=5, show_default=True, help="How far to build.")
@wdl_only_option
@variant_option
@threads_option
@json_option
def bench(pieces: int, wdl_only: bool, variant: Variant, threads: int | None, as_json: bool) -> None:
    """Time a build in a temporary folder, and probes of it."""
    from ....tablebase.benchmark import benchmark
    from ....tablebase.building.planning.budget import size_text

    with showing_progress("Solving") as progress:
        result = benchmark(pieces, wdl_only, variant, threads, progress)
    if as_json:
        print_json(asdict(result))
    else:
        click.echo(f"Built {result.positions:,} positions in {result.seconds:.1f} s")
        click.echo(f"{size_text(result.file_bytes)} on disk, {size_text(result.peak_memory_bytes)} of memory")
        click.echo(f"{result.batch_probes_per_second / 1e6:.1f} M batch probes a second")
