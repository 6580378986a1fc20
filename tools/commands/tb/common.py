"""The options and the progress bar that the table commands share."""

import re
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import timedelta
from pathlib import Path

import click

from ....engine.errors import quote
from ....engine.parallel import MAX_THREADS
from ...output import notify
from ..common import local_only

# Without a terminal, progress is a line every so often.
_LOG_SECONDS = 10
_SIZE = re.compile(r"([0-9]{1,15}(?:\.[0-9]{1,9})?)\s*(?:([MGT])(I?)B?)", re.IGNORECASE)


def _parse_size(context: click.Context, option: click.Parameter, text: str | None) -> int | None:
    if text is None:
        return None
    match = _SIZE.fullmatch(text.strip())
    if not match:
        raise click.BadParameter(f"{quote(text)} is not a size: write it as 800MB or 3GB")
    number, unit, binary = match.groups()
    return int(float(number) * (1024 if binary else 1000) ** (2 + "MGT".index(unit.upper())))


folder_option = click.option(
    "--dir",
    "folder",
    type=click.Path(file_okay=False, path_type=Path),
    help="The folder of the tables.  [default: $CROWNHEAD_TABLEBASE, or the user's data folder]",
)
threads_option = click.option(
    "--threads",
    type=click.IntRange(1, MAX_THREADS),
    callback=local_only,
    help="How many threads to use.  [default: one a core]",
)
memory_option = click.option(
    "--memory",
    metavar="SIZE",
    callback=_parse_size,
    help="A limit such as 3GB.  [default: what is available]",
)
wdl_only_option = click.option("--wdl-only", is_flag=True, help="Store win, loss and draw, but no distances.")


@contextmanager
def showing_progress(verb: str) -> Iterator[Callable[[int, int], None]]:
    from rich.console import Console
    from rich.progress import Progress, TextColumn, TimeElapsedColumn

    console = Console(stderr=True)
    if not console.is_terminal:
        yield _logger(verb)
        return
    columns = (*Progress.get_default_columns(), TextColumn("left, after"), TimeElapsedColumn())
    bar = Progress(
        *columns, console=console, transient=True, speed_estimate_period=120, redirect_stdout=False
    )
    task = bar.add_task(verb)

    def show(done: int, total: int) -> None:
        bar.start()  # not before, so that the messages that come first stay above it
        bar.update(task, completed=done, total=total)

    try:
        yield show
    finally:
        bar.stop()


def _logger(verb: str) -> Callable[[int, int], None]:
    started = logged = 0.0

    def log(done: int, total: int) -> None:
        nonlocal started, logged
        now = time.monotonic()
        if done and not started:  # compiling comes first, and says nothing of the rate
            started = logged = now
        elif done and now - logged >= _LOG_SECONDS:
            logged, left = now, timedelta(seconds=round((now - started) * (total - done) / done))
            notify(f"{verb}: {done / total:.0%} of {total:,} positions, {left} left")

    return log
