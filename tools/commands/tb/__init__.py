"""`crownhead tb`."""

import click

from .building import bench, build, verify
from .querying import line, probe, stats

command = click.Group(
    "tb", [build, probe, line, stats, verify, bench], help="Build, query and verify endgame tables."
)
