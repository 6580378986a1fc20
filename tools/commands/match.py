"""`crownhead match`."""

from __future__ import annotations

import shlex
import subprocess
import sys
from collections.abc import Callable
from dataclasses import MISSING, fields
from typing import TYPE_CHECKING, Any

import click

from ...engine.errors import CrownheadError, SettingError
from ...engine.rules.draws import DrawRules
from ...engine.runtime.workers import MAX_THREADS
from ..reporting.output import json_option, notify, print_json
from ..reporting.progress import showing_progress
from .options import encoding_option, local_only, scheduler_option, variant_option

if TYPE_CHECKING:
    from ..match import Match
    from ..match.record import GameRecord
    from ..match.standings import Standings

DEFAULT_GAMES = 100
DEFAULT_SPRT_GAMES = 40_000


@click.command("match")
@click.option(
    "--engine", "engines", multiple=True, metavar="SPEC", help="'cmd=PROGRAM key=value ...' or 'random'."
)
@click.option("--games", type=click.IntRange(0), help="Games a pairing.  [default: 100; with --sprt, 40000]")
@click.option("--tc", metavar="[MOVES/]S[+INC]", help="A clock, in seconds: 10+0.1, or 40/60.")
@click.option("--movetime", type=float, metavar="S", help="A fixed time a move.")
@click.option("--depth", type=int, metavar="N", help="A fixed depth.")
@click.option("--nodes", type=int, metavar="N", help="A fixed number of nodes.")
@click.option(
    "--margin", type=float, metavar="S", help="Overrun forgiven.  [default: 0.1; with --movetime, 0.5]"
)
@click.option(
    "--timeout", default=60.0, metavar="S", show_default=True, help="When an untimed move is a hang."
)
@click.option(
    "--concurrency",
    type=click.IntRange(1, MAX_THREADS),
    callback=local_only,
    help="Games at a time.  [default: 1]",
)
@scheduler_option
@click.option("--gauntlet", is_flag=True, help="The first engine plays each other one, not all play all.")
@click.option(
    "--openings",
    default="three-move",
    metavar="DECK|FILE",
    show_default=True,
    help="go-as-you-please, two-move, two-move-49, three-move, three-move-144, three-move-174, "
    "eleven-man, eleven-man-2500, critical, random, or a file of FENs or PDN games.",
)
@encoding_option
@click.option("--opening-plies", type=click.IntRange(1, 200), help="The length of random or PDN openings.")
@click.option("--shuffle/--no-shuffle", default=None, help="[default: shuffle a deck, but not a file]")
@click.option("--seed", default=0, show_default=True, help="For the openings and the random mover.")
@variant_option
@click.option("--draw-rules", type=click.Choice([*map(str, DrawRules)], case_sensitive=False), default="acf")
@click.option("--tablebase", metavar="FOLDER", help="End a game when these tables know its result.")
@click.option("--resign", metavar="'score=CP moves=N'", help="End a game that both engines score as won.")
@click.option("--draw", metavar="'score=CP moves=N after=N'", help="End a game that both score as level.")
@click.option("--max-plies", type=click.IntRange(1, 20_000), default=2000, help="Draw a game of this length.")
@click.option(
    "--sprt",
    metavar="'elo0=0 elo1=5 alpha=0.05 beta=0.05'",
    help="Stop once either is accepted. Add model=normalized for bounds in normalized Elo.",
)
@click.option("--pdn", type=click.Path(dir_okay=False), help="Save each game here as it ends.")
@click.option("--resume", is_flag=True, help="Go on with the match in the --pdn file.")
@click.option("--overwrite", is_flag=True, help="Replace the --pdn file.")
@click.option("--log", type=click.Path(dir_okay=False), help="Append the engines' traffic to this file.")
@json_option
def command(
    concurrency: int | None,
    scheduler: str | None,
    pdn: str | None,
    resume: bool,
    overwrite: bool,
    log: str | None,
    as_json: bool,
    **settings: Any,
) -> None:
    """Play engines against each other, and compare their strength.

    A SPEC takes cmd, args, dir, name, proto (ugi, uci, hub or checkerboard), variant and option.NAME, and
    limits of its own: tc, movetime, depth and nodes. In place of cmd, function=FILE.py:NAME enters a
    Python function that takes a Board and returns a move.
    """
    from ..match import report, run_match

    if resume and (overwrite or pdn is None):
        raise click.UsageError("--resume needs --pdn, and rules out --overwrite")
    try:
        match = _match(**settings)
    except SettingError as error:
        raise click.UsageError(str(error)) from None
    so_far = None

    def on_game(standings: Standings, record: GameRecord | None) -> None:
        nonlocal so_far
        so_far = standings
        if record and record.ruling.cause.is_forfeit:
            progress.notify(report.forfeit_line(standings, record))
        progress(standings.games, match.games * len(match.pairings), report.progress_line(standings))

    try:
        with showing_progress("Playing", "games") as progress:
            standings = run_match(
                match,
                concurrency=concurrency,
                scheduler=scheduler,
                pdn=pdn,
                if_exists="resume" if resume else "overwrite" if overwrite else "refuse",
                log=log,
                on_game=on_game,
                warn=progress.notify,
            )
    except (KeyboardInterrupt, CrownheadError, OSError) as stop:
        interrupted = isinstance(stop, KeyboardInterrupt)
        if so_far:
            notify(f"\n{report.summary(so_far)}\n")
        if so_far or (interrupted and not overwrite):
            notify(
                f"To go on:\n{_resume_command()}" if pdn else "With no --pdn, this match cannot be resumed."
            )
        if not interrupted:
            raise
        raise click.Abort from None
    if as_json:
        for result in report.json_results(standings):
            print_json(result)
    else:
        click.echo(report.summary(standings))


def _match(
    engines: tuple[str, ...],
    games: int | None,
    tc: str | None,
    movetime: float | None,
    depth: int | None,
    nodes: int | None,
    draw_rules: str,
    tablebase: str | None,
    resign: str | None,
    draw: str | None,
    max_plies: int,
    sprt: str | None,
    **others: Any,
) -> Match:
    from ..match import Adjudication, Match, Player, ScoreRule, Sprt, TimeControl

    return Match(
        players=[Player.parse(spec) for spec in engines],
        games=games if games is not None else DEFAULT_SPRT_GAMES if sprt else DEFAULT_GAMES,
        time_control=TimeControl.parse(tc, movetime=movetime, depth=depth, nodes=nodes),
        draw_rules=DrawRules(draw_rules),
        adjudication=Adjudication(
            tablebase=tablebase,
            resign=_from_words("--resign", resign, ScoreRule, int),
            draw=_from_words("--draw", draw, ScoreRule, int),
            max_plies=max_plies,
        ),
        sprt=_from_words("--sprt", sprt, Sprt, float),
        **others,
    )


def _from_words(flag: str, text: str | None, kind: Any, number: Callable[[str], float]) -> Any:
    """A dataclass of numbers and text from `key=value` words, or from bare values in its fields' order."""
    if text is None:
        return None
    names = [field.name for field in fields(kind)]
    texts = {field.name for field in fields(kind) if field.type is str}
    words = [word.rpartition("=") for word in text.lower().replace(",", " ").split()]
    form = " ".join(f"{name}={'NAME' if name in texts else 'N'}" for name in names)
    usage = SettingError(f"{flag} takes {form}, in one argument")
    try:
        given = {key or names[place]: value for place, (key, _, value) in enumerate(words)}
        values = {name: value if name in texts else number(value) for name, value in given.items()}
    except (ValueError, IndexError):
        raise usage from None
    required = {field.name for field in fields(kind) if field.default is MISSING}
    if len(values) < len(words) or not required <= values.keys() <= set(names):
        raise usage
    return kind(**values)


def _resume_command() -> str:
    words = [
        "crownhead",
        *(word for word in sys.argv[1:] if word not in ("--overwrite", "--resume")),
        "--resume",
    ]
    return subprocess.list2cmdline(words) if sys.platform == "win32" else shlex.join(words)
