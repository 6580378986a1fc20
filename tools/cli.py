"""The `crownhead` command."""

import sys
from difflib import get_close_matches
from importlib import import_module
from pkgutil import iter_modules
from typing import Any

import click

from ..engine.errors import CrownheadError
from ..engine.version import VERSION
from . import commands
from .reporting.output import watch_stdout

_SHARED_MODULES = ("common", "options", "position")
# Each is the `command` of the module with its name, imported only when it runs: the engine's handshake
# must not wait for what the others need.
COMMANDS = [
    name.replace("_", "-") for _, name, _ in iter_modules(commands.__path__) if name not in _SHARED_MODULES
]


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return sorted(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        command: click.Command = import_module(f"{__package__}.commands.{cmd_name.replace('-', '_')}").command
        return command

    def resolve_command(self, ctx: click.Context, args: list[str]) -> Any:
        close = get_close_matches(args[0], COMMANDS, n=1)
        if close and args[0] not in COMMANDS and not ctx.resilient_parsing:
            ctx.fail(f"No such command {args[0]!r}. Did you mean {close[0]!r}?")
        return super().resolve_command(ctx, args)

    def main(self, *arguments: Any, **options: Any) -> Any:
        """Any failure ends in one line. click itself ends quietly on a closed pipe, as `| head` expects."""
        watch_stdout()
        try:
            return super().main(*arguments, **options)
        except (CrownheadError, OSError, MemoryError) as error:
            message = "there is not enough memory" if isinstance(error, MemoryError) else str(error)
            click.ClickException(message).show()
            sys.exit(1)


@click.group(
    cls=_Commands, invoke_without_command=True, context_settings={"help_option_names": ["-h", "--help"]}
)
@click.version_option(VERSION, message="Crownhead %(version)s")
@click.pass_context
def main(context: click.Context) -> None:
    """An engine and endgame solver for English draughts (American checkers).

    With no command it is the engine, on stdin and stdout.
    """
    for stream in (sys.stdout, sys.stderr):
        # A name that the console cannot show must not end the program.
        if hasattr(stream, "reconfigure"):
            stream.reconfigure(errors="backslashreplace")
    if context.invoked_subcommand is None:
        context.invoke(import_module(f"{__package__}.commands.engine").command)
