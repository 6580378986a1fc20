"""The one way in which commands take a position: a FEN, moves, or a game in a file."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import wraps
from typing import Any

import click

from ... import engine
from ...engine.notation.fen import STARTING_FEN
from .options import encoding_option

Command = Callable[..., None]

POSITION_HELP = 'POSITION is a FEN, moves such as "11-15 23-19", or a PDN file.'


@dataclass(frozen=True, slots=True)
class GivenPosition:
    source: str
    game: int | None
    move: str | None
    moves: str
    encoding: str | None = None
    # A line of a list of FENs must never be taken for the name of a file.
    is_fen: bool = False

    def board(self) -> "engine.Board":
        return self.numbered()[0]

    def numbered(self) -> tuple["engine.Board", int]:
        """The board, and the `first_ply` that keeps the file's move numbers in a game made from it."""
        from ..analysis.positions import numbered_position

        source = engine.Board(self.source).fen() if self.is_fen else self.source
        return numbered_position(source, self.game, self.move, self.moves, self.encoding)


def position_argument(command: Command, default: tuple[str, ...] = ()) -> Command:
    """Adds POSITION and its flags, and gives the command one `position`."""

    @wraps(command)
    def with_position(
        source: str | None,
        game: int | None,
        move: str | None,
        moves: str | None,
        encoding: str | None,
        **rest: Any,
    ) -> None:
        (position,) = _given(default if source is None else (source,), game, move, moves, encoding)
        command(position=position, **rest)

    return click.argument("source", required=False, metavar="[POSITION]")(_with_flags(with_position))


def position_argument_or_start(command: Command) -> Command:
    return position_argument(command, (STARTING_FEN,))


def position_arguments(command: Command) -> Command:
    """The same for several, as `positions`. The flags hold for each."""

    @wraps(command)
    def with_positions(
        sources: tuple[str, ...],
        game: int | None,
        move: str | None,
        moves: str | None,
        encoding: str | None,
        **rest: Any,
    ) -> None:
        command(positions=_given(sources, game, move, moves, encoding), **rest)

    return click.argument("sources", nargs=-1, metavar="[POSITION]...")(_with_flags(with_positions))


def _given(
    sources: tuple[str, ...], game: int | None, move: str | None, moves: str | None, encoding: str | None
) -> list[GivenPosition]:
    if not sources and moves is None:
        raise click.UsageError(f"Missing argument: {POSITION_HELP}")
    return [GivenPosition(source, game, move, moves or "", encoding) for source in sources or [STARTING_FEN]]


def _with_flags(command: Command) -> Command:
    for option in (
        encoding_option,
        click.option("--moves", metavar="TEXT", help="Moves to play from POSITION, or from the start."),
        click.option(
            "--move",
            metavar="N",
            help="Stop the game before this move: 10, or 10... for the reply.  "
            "[default: the set-up position, or else end]",
        ),
        click.option("--game", type=click.IntRange(1), metavar="N", help="Which game of the PDN file."),
    ):
        command = option(command)
    return command
