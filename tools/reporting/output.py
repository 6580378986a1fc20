"""What the commands share in printing: results go to stdout, and progress to stderr."""

import io
import json
import sys
from collections.abc import Mapping
from typing import Any

import click

from ...engine.errors import WriteError

json_option = click.option("--json", "as_json", is_flag=True, help="Print one JSON object a result.")


class _Stdout(io.FileIO):
    _has_failed = False

    def write(self, data: Any) -> int:
        if self._has_failed:  # Python tries what is left once more as it exits, and would complain at length
            return len(data)
        try:
            return super().write(data)
        except BrokenPipeError:
            raise
        except OSError as error:
            self._has_failed = True
            raise WriteError(error.errno, error.strerror, "standard output") from None


def watch_stdout() -> None:
    """Make a full disk under standard output a `WriteError`.

    It is always buffered: under PYTHONUNBUFFERED, a write that only partly fits would pass for a whole one.
    """
    stream = sys.__stdout__
    if stream and stream is sys.stdout and not stream.isatty():
        stream.flush()
        buffered = io.BufferedWriter(_Stdout(stream.fileno(), "w", closefd=False))
        sys.stdout = io.TextIOWrapper(buffered, stream.encoding, line_buffering=True)


def print_json(result: Mapping[str, object]) -> None:
    click.echo(json.dumps(result, allow_nan=False))


def print_utf8(text: str) -> None:
    """For the contents of a file, which must not depend on the console's code page."""
    click.echo(text if sys.stdout.isatty() else text.encode(errors="replace"), nl=False)


def notify(message: str) -> None:
    click.echo(message, err=True)
