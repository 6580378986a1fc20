"""`tb find`."""

from __future__ import annotations

from pathlib import Path
from typing import Any

import click

from .... import engine, tablebase
from ....engine import pdn
from ....engine.rules.outcome import Result
from ....engine.rules.pieces import Color
from ....engine.rules.variant import Variant
from ....engine.score import with_distance
from ....tablebase.folder import folder_path
from ....tablebase.indexing.materials import Material
from ... import study
from ...reporting.output import json_option, notify, print_json
from ...reporting.progress import showing_progress
from ..common import line_text, open_tables
from ..options import folder_option, parsed_by, variant_option


@click.command()
@click.option(
    "--material", required=True, callback=parsed_by(Material.parse), help="Such as KKMvKM, the mover first."
)
@click.option("--result", type=click.Choice(Result, case_sensitive=False), help="For the side to move.")
@click.option("--min-plies", type=click.IntRange(0), help="A win or a loss that is at least this long.")
@click.option("--max-plies", type=click.IntRange(0), help="A win or a loss that is at most this long.")
@click.option("--only-move", is_flag=True, help="Just one move keeps the win or the draw.")
@click.option("--zugzwang", is_flag=True, help="Each side would rather that the other had to move.")
@click.option("--no-captures", is_flag=True, help="Neither side has a capture.")
@click.option("--min-moves", type=click.IntRange(0), default=0, help="The mover has this many moves or more.")
@click.option("--turn", type=click.Choice(Color, case_sensitive=False), default="black", help="The mover.")
@click.option("--limit", type=click.IntRange(1), help="Stop after this many positions.")
@click.option("--seed", type=click.IntRange(0), help="Make the --limit a random sample, which repeats.")
@click.option("--pdn", "as_pdn", is_flag=True, help="Print problems with their solutions, as PDN.")
@variant_option
@folder_option
@json_option
def find(
    material: Material, as_pdn: bool, variant: Variant, folder: Path | None, as_json: bool, **wanted: Any
) -> None:
    """List the positions of a material that fit all the options."""
    folder_path(folder)  # refuses another program's database, before the long wait to open it
    tables, count = open_tables(folder, variant), 0
    with showing_progress(f"Scanning {material}", "positions") as progress:
        positions = tablebase.find_positions(tables, material, progress=progress, **wanted)
        for count, found in enumerate(positions, 1):
            text = _as_problem(found, f"{material}, no. {count}", tables) if as_pdn else ""
            if as_json:
                keys = [str(key) for key in found.keys]
                fields = {"fen": found.fen, "result": found.result, "plies": found.plies, "keys": keys}
                print_json(fields | ({"pdn": text} if as_pdn else {}))
            else:
                click.echo(text or _as_line(found), nl=not as_pdn)
    if not count:
        notify(f"No position of {material} fits.")


def _as_line(found: tablebase.FoundPosition) -> str:
    """What follows the FEN is a remark, so that the commands that read lists of FENs can take the line."""
    keys = "" if found.result is Result.LOSS else f": {line_text(found.keys)}"
    return f"{found.fen}  # {with_distance(found.result, found.plies)}{keys}"


def _as_problem(found: tablebase.FoundPosition, name: str, tables: tablebase.Tablebase) -> str:
    game = pdn.Game.from_board(engine.Board(found.fen, variant=tables.variant))
    problem = study.check_problem(game, tables).game()
    problem.tags = {"Event": name} | problem.tags
    return pdn.format_game(problem)
