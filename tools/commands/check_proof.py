"""`crownhead check-proof`."""

from pathlib import Path

import click

from ...engine.rules.variant import Variant
from ..reporting.output import json_option, print_json
from ..reporting.progress import showing_progress
from .common import open_tables
from .options import folder_option, input_file, threads_option


@click.command("check-proof")
@click.argument("file", type=input_file)
@threads_option
@folder_option
@json_option
def command(file: Path, threads: int | None, folder: Path | None, as_json: bool) -> None:
    """Check a proof that `solve` saved. This uses the rules and the tables alone."""
    from ...engine.board import Board
    from ...engine.proof import Proof, ProofError, check_proof
    from ...engine.proof.proof import describe_bounds

    try:
        proof = Proof.load(file)
        tables = open_tables(folder, proof.variant)
        with showing_progress("Checking", "moves") as progress:
            check_proof(proof, tables, report=lambda moves: progress(moves, proof.size), threads=threads)
    except ProofError as error:
        if not as_json:
            raise
        print_json({"ok": False, "error": str(error), "fails_at": error.fen})
        raise SystemExit(1) from None
    at_least, at_most = proof.at_least, proof.at_most
    if as_json:
        bounds = {
            "result": at_least if at_least is at_most else "unknown",
            "at_least": at_least,
            "at_most": at_most,
        }
        print_json(
            {"ok": True, "fen": proof.fen, "variant": proof.variant, **bounds, "proof_size": proof.size}
        )
    else:
        claim = f"{describe_bounds(at_least, at_most)} for {Board(proof.fen).turn}"
        claim += f" in {proof.variant.full_name}" * (proof.variant is not Variant.ENGLISH)
        click.echo(f"The proof holds: {proof.fen} is {claim}.")
