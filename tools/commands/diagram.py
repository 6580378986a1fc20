"""`crownhead diagram`."""

from pathlib import Path

import click

from ... import engine
from ...engine.rules.pieces import Color
from ...engine.runtime.files import write_whole
from .common import guard_files
from .options import bottom_option, output_file
from .position import POSITION_HELP, GivenPosition, position_argument


@click.command("diagram", epilog=POSITION_HELP)
@position_argument
@click.option("-o", "--output", type=output_file, help="The file to write.  [default: standard output]")
@bottom_option
def command(position: GivenPosition, output: Path | None, bottom: Color) -> None:
    """Draw POSITION as SVG."""
    guard_files([output], [position.source])
    diagram = engine.svg_diagram(position.board(), bottom=bottom)
    if output is None:
        click.echo(diagram, nl=False)
    else:
        write_whole(output, diagram.encode())
