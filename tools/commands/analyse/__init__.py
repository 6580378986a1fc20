"""`crownhead analyse`."""

from __future__ import annotations

import atexit
import gc
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import click

from .... import engine, tablebase
from ....engine import book, pdn
from ....engine.analysis import Analysis
from ....engine.errors import AmbiguousMoveError, FenError, IllegalMoveError, printable
from ....engine.limits import MAX_DEPTH, Limits
from ....engine.rules.variant import Variant
from ....engine.runtime.files import has_contents, write_whole
from ....engine.settings import HASH_MB, MULTIPV, THREADS
from ....protocol.client import errors as engine_errors
from ....tablebase.folder import table_files
from ... import analysis, match
from ...reporting.book_moves import book_move_json, book_move_rows
from ...reporting.output import json_option, notify, print_json
from ...reporting.progress import Progress, showing_progress
from ..common import Refusal, guard_files, open_tables
from ..options import book_option, draw_rules_option, folder_option, output_file
from ..position import POSITION_HELP, GivenPosition, position_argument
from . import printing

DEFAULT_SECONDS, DEFAULT_LINES = 10, 3


@click.command(
    "analyse",
    epilog=f"{POSITION_HELP} It may also be a file with a FEN on each line, or - for standard input.",
)
@position_argument
@click.option("--depth", type=click.IntRange(1, MAX_DEPTH), help="Stop at this depth.")
@click.option("--nodes", type=click.IntRange(1), help="Stop after this many positions.")
@click.option(
    "--time", "seconds", type=click.FloatRange(0), help="Seconds.  [default: 10, unless --depth or --nodes]"
)
@click.option(
    "--multipv", type=click.IntRange(1, MULTIPV.most), help="Lines.  [default: 3, or one for each of --only]"
)
@click.option("--only", metavar='"MOVE ..."', help="Search just these moves.")
@click.option("--engine", "spec", metavar="SPEC", help="Ask this engine, named as for a match.")
@click.option(
    "--threads",
    type=click.IntRange(1, THREADS.most),
    help="Search threads.  [default: one, and two for the solver]",
)
@click.option("--hash", "hash_mb", type=click.IntRange(1, HASH_MB.most), help="Megabytes.")
@click.option("--pdn", "pdn_file", type=output_file, help="Save the lines as a game with variations.")
@click.option("--overwrite", is_flag=True, help="Replace the --pdn file.")
@click.option(
    "--work",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="Use what `solve --work` has proved in this folder.",
)
@draw_rules_option
@folder_option
@book_option
@json_option
def command(
    position: GivenPosition,
    depth: int | None,
    nodes: int | None,
    seconds: float | None,
    only: str | None,
    pdn_file: Path | None,
    overwrite: bool,
    folder: Path | None,
    book_file: Path | None,
    **settings: Any,
) -> None:
    """Show the best lines of POSITION. They change as the search deepens, until Ctrl-C or a limit."""
    if settings["spec"] and (
        pdn_file or settings["hash_mb"] or settings["work"] or (settings["threads"] or 1) > 1
    ):
        raise click.UsageError(
            "--engine rules out --pdn, --hash, --threads and --work: put options in its SPEC"
        )
    _collect_less_garbage()
    single = None if position.is_list() else position.numbered()
    if not single and (position.game or position.move or book_file):
        raise click.UsageError("--game, --move and --book are for one position, and not for a list")
    guard_files([pdn_file], [position.source, book_file, *table_files(folder)])
    _require_free(pdn_file, overwrite)
    job = _Job(
        Limits(
            depth=depth,
            nodes=nodes,
            time=DEFAULT_SECONDS if seconds is None and not (depth or nodes) else seconds,
        ),
        None if only is None else only.replace(",", " ").split(),
        open_tables(folder, single[0].variant if single else position.variant or Variant.ENGLISH),
        [] if pdn_file else None,
        **settings,
    )
    try:
        failures = _analyse_one(job, *single, book_file) if single else _analyse_list(job, position)
    finally:
        if pdn_file and job.games:
            _require_free(pdn_file, overwrite)  # it may have been made during the search
            write_whole(pdn_file, "\n".join(job.games).encode())
    sys.exit(1 if failures else 0)


@dataclass(frozen=True)
class _Job:
    limits: Limits
    only: list[str] | None
    tables: tablebase.Tablebase
    games: list[str] | None
    """The PDN so far, if it is wanted."""
    multipv: int | None
    spec: str | None
    threads: int | None
    hash_mb: int | None
    work: Path | None
    draw_rules: str | None
    as_json: bool

    @contextmanager
    def searching(self, draw_rules: str) -> Iterator[Callable[..., Analysis | match.Answer]]:
        """Gives a function of a board and a `report`."""
        if self.spec is None:
            finder = analysis.LineFinder(
                self.tables, self.limits, threads=self.threads, hash_mb=self.hash_mb, work=self.work
            )
            lines = self.multipv or min(len(self.only or ()), MULTIPV.most) or DEFAULT_LINES
            yield partial(finder.analyse, multipv=lines, moves=self.only)
        else:
            with match.Respondent(
                self.spec,
                self.limits,
                multipv=self.multipv,
                draw_rules=draw_rules,
                variant=self.tables.variant,
            ) as other:
                yield partial(other.analyse, moves=self.only)

    def show(
        self, board: engine.Board, found: Analysis | match.Answer, first_ply: int, **more: object
    ) -> None:
        if self.games is not None and isinstance(found, Analysis):
            self.games.append(pdn.format_game(analysis.lines_as_game(board, found, first_ply)))
        if self.as_json:
            print_json(printing.fields(board, found, self.tables) | more)
        elif found.best_move:
            click.echo(printing.text(board, found, self.tables))


def _analyse_one(job: _Job, board: engine.Board, first_ply: int, book_file: Path | None) -> int:
    opened_book = book.open_book(book_file, warn=notify)
    # The shipped book keeps out of giveaway, but one that was named is refused.
    book_moves = (
        opened_book.moves(board) if opened_book is not None and (book_file or board in opened_book) else []
    )
    board.draw_rules = job.draw_rules or board.draw_rules
    if not job.as_json:
        click.echo(f"{board}\n\n{_state(board)}\n")
        if book_moves:
            click.echo("\n".join([*book_move_rows(book_moves), ""]))
    found = None

    def report(so_far: Analysis | match.Answer) -> None:
        nonlocal found
        found = so_far
        progress.status(printing.text(board, so_far))

    with showing_progress("Loading the engine") as progress, job.searching(board.draw_rules) as search:
        try:
            found = search(board, report=report)
        except engine_errors.EngineError as error:
            raise click.ClickException(f"the engine {error}") from None
        except KeyboardInterrupt:
            if found is None:
                raise
    job.show(board, found, first_ply, book=[*map(book_move_json, book_moves)])
    return 0


def _analyse_list(job: _Job, given: GivenPosition) -> int:
    """Returns the number of lines that failed."""
    from ....engine.pdn.numbering import fen_ply
    from ...analysis.positions import with_moves

    rules, failures = job.draw_rules or "acf", 0
    with showing_progress("Analysing", "positions") as progress, job.searching(rules) as search:
        for listed in _counted(given, progress):
            try:
                if listed.error:
                    raise FenError(listed.error)
                board = with_moves(
                    engine.Board(listed.fen, draw_rules=rules, variant=job.tables.variant), given.moves
                )
                found = search(board)
            except engine_errors.EngineStartError:
                raise
            except (FenError, IllegalMoveError, AmbiguousMoveError, engine_errors.EngineError) as error:
                message = (
                    f"the engine {error}" if isinstance(error, engine_errors.EngineError) else str(error)
                )
                failures += 1
                progress.notify(printable(f"Error: line {listed.line}: {message}"))
                if job.as_json:
                    print_json({"line": listed.line, "fen": listed.fen, "error": message})
                continue
            if not job.as_json:
                click.echo(f"Line {listed.line}: {board.fen()}, {_state(board)}")
            job.show(board, found, fen_ply(listed.fen), line=listed.line)
    return failures


def _counted(given: GivenPosition, progress: Progress) -> Iterator[analysis.ListedPosition]:
    read = partial(analysis.read_positions, encoding=given.encoding, warn=progress.notify)
    if given.source != "-":
        positions = list(read(given.source))
        for done, listed in enumerate(positions):
            progress(done, len(positions))
            yield listed
        return
    count = 0
    # Unbuffered, so that each line is answered as it comes.
    for count, listed in enumerate(read(getattr(sys.stdin.buffer, "raw", sys.stdin.buffer)), 1):
        progress.status(f"Analysing position {count:,}")
        yield listed
    if not count:
        raise click.ClickException("there is no FEN on standard input")


def _collect_less_garbage() -> None:
    """Looking for it among Numba's objects, as they load and at the end, is a fifth of a short run."""
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)


def _state(board: engine.Board) -> str:
    return str(board.outcome() or f"{board.turn} to move")


def _require_free(pdn_file: Path | None, overwrite: bool) -> None:
    """`--pdn games.pdn` is easily taken for the way to name an input."""
    if pdn_file and has_contents(pdn_file) and not overwrite:
        raise Refusal(f"{pdn_file} exists: save the lines under another name, or replace it (--overwrite)")
