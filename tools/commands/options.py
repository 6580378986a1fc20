"""Options that several commands share."""

import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from ...engine.errors import SettingError, quote
from ...engine.rules.draws import DrawRules
from ...engine.rules.pieces import Color
from ...engine.rules.variant import Variant
from ...engine.runtime.workers import MAX_THREADS
from ...engine.settings import Setting

_SIZE = re.compile(r"([0-9]{1,15}(?:\.[0-9]{1,9})?)\s*(?:([MGT])(I?)B?)", re.IGNORECASE)


def local_only(context: click.Context, option: click.Parameter, value: int | None) -> int | None:
    """The callback of an option that says how much runs at once."""
    if value is not None and context.params.get("scheduler") is not None:
        raise click.UsageError(f"--scheduler rules out {option.opts[0]}: it uses every thread of its workers")
    return value


def parsed_by(parse: Callable[[str], object]) -> Callable[[click.Context, click.Parameter, Any], object]:
    """The callback of an option whose text `parse` reads, or refuses with a `SettingError`."""

    def callback(context: click.Context, option: click.Parameter, given: Any) -> object:
        try:
            return [*map(parse, given)] if option.multiple else None if given is None else parse(given)
        except SettingError as error:
            raise click.BadParameter(str(error)) from None

    return callback


def setting_option(flag: str, setting: Setting, text: str | None = None) -> Callable[[Any], Any]:
    """An option with the range and the default of one of the engine's settings."""
    bounds = click.IntRange(setting.least, setting.most)
    return click.option(flag, type=bounds, default=setting.default, show_default=True, help=text)


def side_option(text: str, *, required: bool = False) -> Callable[[Any], Any]:
    return click.option(
        "--side", type=click.Choice(Color, case_sensitive=False), required=required, help=text
    )


def optional_variant(text: str) -> Callable[[Any], Any]:
    return click.option("--variant", type=click.Choice(Variant, case_sensitive=False), help=text)


def nodes_option(default: int) -> Callable[[Any], Any]:
    text = "Positions for the usual search."
    return click.option("--nodes", type=click.IntRange(1), default=default, show_default=True, help=text)


def _parse_size(text: str) -> int:
    if not (match := _SIZE.fullmatch(text.strip())):
        raise SettingError(f"{quote(text)} is not a size: write it as 800MB or 3GB")
    number, unit, binary = match.groups()
    return int(float(number) * (1024 if binary else 1000) ** (2 + "MGT".index(unit.upper())))


def _parse_encoding(name: str) -> str | None:
    from ...engine.runtime.text import checked_encoding

    return checked_encoding(name)


bottom_option = click.option(
    "--bottom",
    type=click.Choice(Color, case_sensitive=False),
    default="white",
    help="The side that plays up the page.  [default: white]",
)
encoding_option = click.option(
    "--encoding",
    metavar="NAME",
    callback=parsed_by(_parse_encoding),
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
variant_option = click.option(
    "--variant",
    type=click.Choice(Variant, case_sensitive=False),
    default="english",
    show_default=True,
    help="In giveaway, a side with no move wins.",
)
games_variant_option = optional_variant(
    "In giveaway, a side with no move wins.  [default: a game's Variant tag, or english]"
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
    callback=parsed_by(_parse_size),
    help="A limit such as 3GB.  [default: what is available]",
)
input_file = click.Path(exists=True, dir_okay=False, path_type=Path)
output_file = click.Path(dir_okay=False, writable=True, path_type=Path)
scheduler_option = click.option(
    "--scheduler",
    metavar="ADDRESS",
    is_eager=True,  # so that `local_only` can see it
    help="Run on the workers of this Dask scheduler, such as tcp://head:8786.",
)
wdl_only_option = click.option("--wdl-only", is_flag=True, help="Store win, loss and draw, but no distances.")
