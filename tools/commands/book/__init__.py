"""`crownhead book`."""

import click

from .building import build
from .preparing import export, traps
from .querying import probe, stats

command = click.Group(
    "book", [build, export, probe, stats, traps], help="Build, query and study opening books."
)
