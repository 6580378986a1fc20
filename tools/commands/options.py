"""Options that several commands share."""

import re
from pathlib import Path

import click

from ...engine.errors import SettingError, quote
from ...engine.rules.draws import DrawRules
from ...engine.runtime.workers import MAX_THREADS

_SIZE = re.compile(r"([0-9]{1,15}(?:\.[0-9]{1,9})?)\s*(?:([MGT])(I?)B?)", re.IGNORECASE)


def local_only(context: click.Context, option: click.Parameter, value: int | None) -> int | None:
    """The callback of an option that says how much runs at once."""
    if value is not None and context.params.get("scheduler") is not None:
        raise click.UsageError(f"--scheduler rules out {option.opts[0]}: it uses every thread of its workers")
    return value


def _parse_size(context: click.Context, option: click.Parameter, text: str | None) -> int | None:
    if text is None:
        return None
    match = _SIZE.fullmatch(text.strip())
    if not match:
        raise click.BadParameter(f"{quote(text)} is not a size: write it as 800MB or 3GB")
    number, unit, binary = match.groups()
    return int(float(number) * (1024 if binary else 1000) ** (2 + "MGT".index(unit.upper())))


def _check_encoding(context: click.Context, option: click.Parameter, name: str | None) -> str | None:
    if name is None:
        return None
    from ...engine.runtime.text import checked_encoding

    try:
        return checked_encoding(name)
    except SettingError as error:
        raise click.BadParameter(str(error)) from None


encoding_option = click.option(
    "--encoding",
    metavar="NAME",
    callback=_check_encoding,
    help="The encoding of the text to read, such as cp1251.  [default: UTF-8, UTF-16 or cp1252]",
)
folder_option = click.option(
    "--dir",
    "folder",
    type=click.Path(file_okay=False, path_type=Path),
    help="The folder of the tables.  [default: $CROWNHEAD_TABLEBASE, or the user's data folder]",
)
book_option = click.option(
    "--book",
    "book_file",
    type=click.Path(dir_okay=False, path_type=Path),
    help="The opening book.  [default: the shipped one]",
)
draw_rules_option = click.option(
    "--draw-rules",
    type=click.Choice([*map(str, DrawRules)], case_sensitive=False),
    help="The draw rules.  [default: the game's DrawRules tag, or acf]",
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
output_file = click.Path(dir_okay=False, writable=True, path_type=Path)
scheduler_option = click.option(
    "--scheduler",
    metavar="ADDRESS",
    is_eager=True,  # so that `local_only` can see it
    help="Run on the workers of this Dask scheduler, such as tcp://head:8786.",
)
wdl_only_option = click.option("--wdl-only", is_flag=True, help="Store win, loss and draw, but no distances.")
