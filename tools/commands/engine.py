"""`crownhead engine`."""

import sys

import click

from ...engine.rules.variant import Variant
from ...engine.version import NAME, VERSION
from ...protocol.server import serve
from ..reporting.output import notify
from .options import variant_option


@click.command("engine")
@variant_option
def command(variant: Variant) -> None:
    """Be the engine, on stdin and stdout. This is the default."""
    if sys.stdin.isatty():
        notify(f"{NAME} {VERSION}. Type help for the commands, or quit.")
    # Unbuffered, so that nothing is left to fail at exit when the client has gone.
    with open(sys.stdout.fileno(), "wb", buffering=0, closefd=False) as answers:
        serve(sys.stdin.buffer, answers, variant)
