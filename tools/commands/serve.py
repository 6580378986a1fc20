"""`crownhead serve`."""

from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path

import click

from ...engine.errors import CrownheadError
from ...engine.rules.variant import Variant
from ..reporting.output import notify
from ..web.settings import DEFAULT_HOST, DEFAULT_MAX_GAMES, DEFAULT_PORT, SHARED_ANALYSIS_SECONDS
from .options import folder_option, variant_option

WEB_PACKAGES = ("pydantic", "starlette", "uvicorn", "websockets")


@click.command("serve", context_settings={"show_default": True})
@click.option("--host", default=DEFAULT_HOST, help="The address to listen on; 0.0.0.0 lets other devices in.")
@click.option("--port", type=click.IntRange(0, 65535), default=DEFAULT_PORT, help="0 takes any free port.")
@click.option(
    "--allow-host",
    "allowed_hosts",
    metavar="NAME",
    multiple=True,
    help="A host name to answer to. May be repeated.",
)
@click.option(
    "--games",
    type=click.Path(dir_okay=False, path_type=Path),
    help="The file that keeps games and studies, if not the one in the user's data folder.",
)
@click.option("--max-games", type=click.IntRange(1), default=DEFAULT_MAX_GAMES, help="The most open games.")
@click.option(
    "--analysis-seconds",
    type=click.FloatRange(0),
    help=f"When an analysis stops; 0 is never.  [default: 0, or {SHARED_ANALYSIS_SECONDS} if open to others]",
)
@click.option(
    "--export",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Serve nothing, but write the studies of every browser to this PDN file.",
)
@variant_option
@folder_option
def command(
    host: str,
    port: int,
    allowed_hosts: tuple[str, ...],
    games: Path | None,
    max_games: int,
    analysis_seconds: float | None,
    export: Path | None,
    variant: Variant,
    folder: Path | None,
) -> None:
    """Serve a board for the browser. Play the engine or a friend, study games, and drill endings."""
    if missing := [package for package in WEB_PACKAGES if not find_spec(package)]:
        raise CrownheadError(
            f'the board needs {", ".join(missing)}: run pip install ".[web]" in Crownhead\'s folder'
        )
    from ...tablebase import open_tables
    from ..web import export_studies, serve

    if export:
        notify(f"Studies written to {export}: {export_studies(export, games=games):,}")
        return
    with suppress(KeyboardInterrupt):
        serve(
            host=host,
            port=port,
            games=games,
            tables=None if folder is None else open_tables(folder, warn=notify, variant=variant),
            variant=variant,
            allowed_hosts=allowed_hosts,
            max_games=max_games,
            analysis_seconds=analysis_seconds,
            notify=notify,
        )
