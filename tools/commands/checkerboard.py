"""`crownhead checkerboard`."""

import os
from pathlib import Path

import click

from ...engine.rules.variant import Variant
from ...protocol.checkerboard import install_bridge
from ...protocol.checkerboard.relay import relay
from ..reporting.output import json_option, notify, print_json
from .options import variant_option


@click.group("checkerboard")
def command() -> None:
    """Play in the CheckerBoard program."""


@command.command()
@click.argument("folder", type=click.Path(path_type=Path))
@click.option(
    "--bits", type=click.Choice([32, 64]), multiple=True, help="By default, that of each program in FOLDER."
)
@click.option(
    "--options-dir",
    type=click.Path(file_okay=False, path_type=Path),
    help="Where to keep the options that are chosen in CheckerBoard. By default, the user's settings folder.",
)
@variant_option
@json_option
def install(
    folder: Path, bits: tuple[int, ...], options_dir: Path | None, variant: Variant, as_json: bool
) -> None:
    """Add Crownhead to the engines of the CheckerBoard in FOLDER."""
    libraries = install_bridge(folder, bits=bits, options_folder=options_dir, variant=variant, notify=notify)
    for library in libraries:
        if as_json:
            print_json({"library": str(library), "settings": str(library.with_suffix(".ini"))})
        else:
            click.echo(f"Installed {library}")
    if not as_json:
        choice = " or ".join(library.name for library in libraries)
        matching = ", whichever has the program's bits," if len(libraries) > 1 else ""
        click.echo(
            f"In CheckerBoard, open Engine > Select, choose {choice}{matching} as primary and click OK."
        )


@command.command("relay", hidden=True)
@click.argument("version", type=int)
@click.argument("port", type=click.IntRange(1, 65535))
@click.argument("folder", type=click.Path(path_type=Path))
def serve_bridge(version: int, port: int, folder: Path) -> None:
    """Be the engine for the bridge DLL, which runs this."""
    relay(version, port, folder)
    os._exit(0)  # a compilation cannot be interrupted, and must not outlive the GUI
