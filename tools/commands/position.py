"""How commands take a position, as a FEN, moves or a game in a file, and how they take problems."""

from __future__ import annotations

import os
import re
import sys
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import wraps
from typing import Any

import click

from ... import engine
from ...engine import pdn
from ...engine.notation.fen import STARTING_FEN
from ...engine.rules.variant import Variant
from .options import encoding_option, games_variant_option

Command = Callable[..., None]

POSITION_HELP = 'POSITION is a FEN, moves such as "11-15 23-19", or a PDN file.'
_NO_PATH = re.compile(r"[^/\\]*:[^/\\]*")


@dataclass(frozen=True, slots=True)
class GivenPosition:
    source: str
    game: int | None
    move: str | None
    moves: str
    encoding: str | None = None
    variant: Variant | None = None
    # A line of a list of FENs must never be taken for the name of a file.
    is_fen: bool = False

    def board(self) -> engine.Board:
        return self.numbered()[0]

    def is_list(self) -> bool:
        """Whether the source is a file of FENs, or - for those on standard input."""
        from ..analysis.lists import names_a_list

        return self.source == "-" or names_a_list(self.source, self.encoding)

    def numbered(self) -> tuple[engine.Board, int]:
        """The board, and the `first_ply` that keeps the file's move numbers in a game made from it."""
        from ..analysis.positions import numbered_position

        source = engine.Board(self.source).fen() if self.is_fen else self.source
        return numbered_position(source, self.game, self.move, self.moves, self.encoding, self.variant)


def position_argument(command: Command, default: tuple[str, ...] = ()) -> Command:
    """Adds POSITION and its flags, and gives the command one `position`."""

    @wraps(command)
    def with_position(source: str | None, **options: Any) -> None:
        (position,) = _given(default if source is None else (source,), options)
        command(position=position, **options)

    return click.argument("source", required=False, metavar="[POSITION]")(_with_flags(with_position))


def position_argument_or_start(command: Command) -> Command:
    return position_argument(command, (STARTING_FEN,))


def position_arguments(command: Command) -> Command:
    """The same for several, as `positions`. The flags hold for each."""

    @wraps(command)
    def with_positions(sources: tuple[str, ...], **options: Any) -> None:
        positions = _given(sources, options)
        command(positions=positions, **options)

    return click.argument("sources", nargs=-1, metavar="[POSITION]...")(_with_flags(with_positions))


def problems_in(
    sources: Iterable[str], encoding: str | None, variant: Variant | None = None
) -> Iterator[pdn.Game]:
    """Each source is a FEN, a file, or - for standard input."""
    from ..study.problems.reader import problem_at, read_problems

    for number, source in enumerate(sources, 1):
        if _NO_PATH.fullmatch(source) and not os.path.exists(source):
            yield problem_at(source, number, variant=variant)
        else:
            file = sys.stdin.buffer if source == "-" else source
            yield from read_problems(file, encoding=encoding, variant=variant)


def _given(sources: tuple[str, ...], options: dict[str, Any]) -> list[GivenPosition]:
    """Takes the flags of a position out of a command's `options`."""
    game, move, moves, *reading = map(options.pop, ("game", "move", "moves", "encoding", "variant"))
    if not sources and moves is None:
        raise click.UsageError(f"Missing argument: {POSITION_HELP}")
    return [GivenPosition(source, game, move, moves or "", *reading) for source in sources or [STARTING_FEN]]


def _with_flags(command: Command) -> Command:
    for option in (
        encoding_option,
        games_variant_option,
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
