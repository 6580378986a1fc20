"""Steps that several commands share."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache, partial
from pathlib import Path

import click

from ... import tablebase
from ...engine import pdn
from ...engine.errors import SettingError, printable
from ...engine.rules.draws import DrawRules
from ...engine.rules.move import Move
from ...engine.rules.outcome import Result
from ...engine.rules.variant import Variant
from ...engine.runtime.files import FilePath, check_outputs
from ...tablebase.folder import DATA_FILE, named_folder, table_files
from ..reporting.output import notify

_MOST_LISTED_FAULTS = 10


def open_tables(folder: Path | None, variant: Variant = Variant.ENGLISH) -> tablebase.Tablebase:
    if folder is None:
        return tablebase.open_default_tables(notify, variant=variant, warn=notify)
    return tablebase.open_tables(folder, variant=variant, warn=notify)


def tables_by_variant(folder: Path | None) -> Callable[[Variant], tablebase.Tablebase]:
    """For input that may hold both variants. Each one's tables are opened when they are first asked for."""
    return cache(partial(open_tables, folder))


def games_in(
    files: Iterable[Path], encoding: str | None, warn: Callable[[str], None], variant: Variant | None = None
) -> Iterator[pdn.Game]:
    """A game with a fault counts as far as that. A file with no moves at all is refused."""
    for file in files:
        faults, has_moves, has_good_games = [], False, False
        for game in pdn.read_games(file, encoding=encoding, variant=variant):
            faults += [printable(f"{file}, {game.error}")] if game.error else []
            has_moves |= bool(game.moves)
            has_good_games |= not game.error
            yield game
        if not has_moves:
            raise click.ClickException(faults[0] if faults and not has_good_games else f"{file} has no moves")
        for fault in faults[:_MOST_LISTED_FAULTS]:
            warn(f"{fault}; the rest of that game is left out")
        if faults[_MOST_LISTED_FAULTS:]:
            warn(f"{file} has {len(faults):,} games with a fault, which `crownhead pdn check` lists")


class Refusal(click.ClickException):
    """Wrong usage, told in one line."""

    exit_code = 2


def guard_files(outputs: Iterable[FilePath | None], inputs: Iterable[FilePath | None]) -> None:
    """Every command that writes a file calls this before its work. No output replaces a file of tables."""
    named = [path for path in outputs if path is not None]
    tables = [file for path in named for file in table_files(os.path.dirname(os.path.realpath(path)))]
    try:
        check_outputs(named, [*inputs, *tables])
    except SettingError as error:
        raise Refusal(str(error)) from None


@contextmanager
def resumable() -> Iterator[None]:
    """Around work that saves itself as it goes."""
    try:
        yield
    except KeyboardInterrupt:
        message = "interrupted: finished work is kept, and the same command resumes"
        raise click.ClickException(message) from None


def tables_file(folder: Path | None) -> Path:
    return named_folder(folder) / DATA_FILE


def verdict_lines(rules: DrawRules, result: Result | None, bare: Result | None) -> list[str]:
    """The game's `result`, unless it is known to be the `bare` one, which ignores the draw rules."""
    return [] if result is bare else [f"Under the {rules} draw rules: {result or f'likely {bare}'}"]


def verdict_field(result: Result | None, bare: Result | None) -> dict[str, Result | None]:
    """The same for `--json`."""
    return {} if result is bare else {"verdict": result}


def line_text(moves: Sequence[Move]) -> str:
    return " ".join(map(str, moves))
