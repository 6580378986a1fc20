"""Steps that several commands share."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import click

from ... import tablebase
from ...engine.errors import SettingError
from ...engine.rules.draws import DrawRules
from ...engine.rules.move import Move
from ...engine.rules.outcome import Result
from ...engine.runtime.files import FilePath, check_outputs
from ...tablebase.folder import DATA_FILE, named_folder, table_files
from ..reporting.output import notify


def open_tables(folder: Path | None) -> tablebase.Tablebase:
    if folder is None:
        return tablebase.open_default_tables(notify, warn=notify)
    return tablebase.open_tables(folder, warn=notify)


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
