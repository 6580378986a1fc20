"""`crownhead check-engine`."""

import sys

import click

from ...engine.rules.variant import Variant
from ...protocol.compliance import check_engine
from ...protocol.compliance.runner import DEFAULT_TIMEOUT
from ..reporting.output import json_option, print_json
from .options import variant_option


@click.command("check-engine")
@click.argument("spec")
@click.option("--step", "steps", multiple=True, help="Run only this step. May be repeated.")
@click.option(
    "--timeout",
    type=click.FloatRange(0, min_open=True),
    default=DEFAULT_TIMEOUT,
    show_default=True,
    help="The seconds to wait for any answer.",
)
@variant_option
@json_option
def command(spec: str, steps: tuple[str, ...], timeout: float, variant: Variant, as_json: bool) -> None:
    """Check that an engine keeps to the rules and to its protocol.

    SPEC names the engine as in a match: 'cmd=./engine proto=hub'.
    """
    passed = failed = 0
    for result in check_engine(spec, steps=steps, timeout=timeout, variant=variant):
        ok = result.fault is None
        passed, failed = passed + ok, failed + (not ok)
        if as_json:
            traffic = () if ok else result.traffic
            print_json({"step": result.name, "ok": ok, "fault": result.fault, "traffic": traffic})
            continue
        click.echo(f"{'ok' if ok else 'FAILED':6}  {result.name:16}  {result.demand}")
        if not ok:
            click.echo("\n".join(f"        {line}" for line in (result.fault, *result.traffic)))
    if not as_json:
        click.echo(f"{passed} passed, {failed} failed")
    sys.exit(1 if failed else 0)
