"""`crownhead proof-lines`."""

from pathlib import Path

import click

from ...engine import pdn, proof
from ...engine.runtime.files import write_whole
from .. import proofs
from ..proofs.settings import LINES
from ..reporting.output import print_utf8
from ..reporting.progress import showing_progress
from .common import guard_files, open_tables
from .options import folder_option, input_file, output_file, setting_option


@click.command("proof-lines")
@click.argument("file", type=input_file)
@click.option("-o", "--output", type=output_file, help="The file to write.  [default: standard output]")
@setting_option("--lines", LINES, "The most lines for each claim.")
@folder_option
def command(file: Path, output: Path | None, lines: int, folder: Path | None) -> None:
    """Write the main lines of a saved proof as PDN. It is checked first."""
    guard_files([output], [file])
    loaded = proof.Proof.load(file)
    tables = open_tables(folder, loaded.variant)
    with showing_progress("Checking", "moves") as progress:
        proof.check_proof(loaded, tables, report=lambda moves: progress(moves, loaded.size))
    text = "".join(map(pdn.format_game, proofs.main_lines(loaded, tables, lines=lines)))
    if output:
        write_whole(output, text.encode())
    else:
        print_utf8(text)
