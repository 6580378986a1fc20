"""The engine as every dialect sees it: a position, options, and searches that report through callbacks.

Searches run one after another in the background, each on the position and options that stood when it was
asked for. So a script can send several at once, and `stop` is heard whatever came before it.
"""

from __future__ import annotations

import threading
import time
from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from dataclasses import replace
from typing import TYPE_CHECKING, TypeVar

from ..engine.analysis import Analysis
from ..engine.errors import CrownheadError, SettingError
from ..engine.limits import Limits
from ..engine.notation.fen import STARTING_FEN
from ..engine.rules.move import Move
from ..engine.rules.variant import Variant
from .loader import EngineLoader, Notify
from .options import Options, find_option

if TYPE_CHECKING:
    from ..engine.board import Board
    from ..engine.search.control.background import Search

Answer = TypeVar("Answer")

# A move with less time than this cannot spare what it takes to open new tables.
_SECONDS_FOR_NEW_TABLES = 1.0


class NoPositionError(CrownheadError):
    """The last position was refused, and the one before it is not what the client has in mind."""


class Job:
    """Work that has been asked for. It can be stopped before it has begun."""

    def __init__(self, *, bounded: bool = True, ponder: bool = False, hold: bool = False) -> None:
        self.pondering, self.stopped = ponder, False
        self.finished: Future[None] = Future()
        self._bounded, self._hold = bounded, hold
        self._search: Search | None = None
        self._changed = threading.Condition()

    @property
    def ends_by_itself(self) -> bool:
        return self._bounded and not self.pondering and not self._hold

    def follow(self, start: Callable[[], Search]) -> Analysis:
        with self._changed:
            self._search = search = start()
            if self.stopped:
                search.stop()
        analysis = search.result()
        with self._changed:
            self._search = None  # which would keep a hash table alive after its engine has gone
            self._changed.wait_for(lambda: self.stopped or not (self.pondering or self._hold))
        return analysis

    def stop(self) -> None:
        with self._changed:
            self.stopped = True
            if self._search is not None:
                self._search.stop()
            self._changed.notify_all()

    def ponderhit(self) -> None:
        with self._changed:
            self.pondering = False
            if self._search is not None:
                self._search.ponderhit()
            self._changed.notify_all()


class Session:
    """`notify` takes messages for the user: progress, and lines that begin `warning:` or `error:`."""

    def __init__(self, notify: Notify, variant: Variant = Variant.ENGLISH) -> None:
        self.options = Options(variant=variant)
        self._notify = notify
        self._loader = EngineLoader(notify)
        self._board: Board | None = None
        self._setup: tuple[str, list[str]] | None = (STARTING_FEN, [])
        self._new_game = False
        self._pieces_in_game: int | None = None  # at its last search
        self._must_repeat = False
        self._jobs: list[Job] = []
        self._runner = ThreadPoolExecutor(1, "crownhead session")

    @property
    def board(self) -> Board:
        """The position, under the variant and the draw rules in force. Treat it as read-only."""
        if self._setup is None:
            raise NoPositionError("there is no position, as the last one was refused")
        variant = self.options.variant
        if self._board is None:
            self._board = _new_board(self._setup[0], variant)
        elif self._board.variant is not variant:
            self._board = _new_board(self._setup[0], variant, self._board.move_stack)
        self._board.draw_rules = self.options.draw_rules
        return self._board

    def set_option(self, name: str, value: str) -> None:
        options = self.options.with_value(name, value)
        if options.network and options.network != self.options.network:
            from ..engine.evaluation.network import Network

            Network.load(options.network)  # refuse a bad file now, while the old one still stands
        if options.hash_mb > self.options.hash_mb:
            try:
                self._loader.require_room_for(options.hash_mb)
            except SettingError as error:
                raise SettingError(f"{error}; keeping Hash at {self.options.hash_mb}") from None
        if find_option(name).field == "book_file":
            self._loader.forget_book()  # the same file may have grown, or been mended
        self.options = options

    def set_position(
        self, fen: str, moves: Sequence[str], read_move: Callable[[Board, str], Move] | None = None
    ) -> None:
        """Set up `fen` and play `moves`, which `read_move` parses if they are not in the usual notation."""
        setup, board = self._setup, self._board
        self.forget_position()
        # Clients send the whole game before every move, so only what is new gets played.
        if setup is not None and board is not None and setup == (fen, list(moves[: len(setup[1])])):
            new_moves = moves[len(setup[1]) :]
        else:
            board, new_moves = _new_board(fen, self.options.variant), moves
        for text in new_moves:
            board.push(read_move(board, text) if read_move else text)
        self._setup, self._board = (fen, list(moves)), board

    def forget_position(self) -> None:
        self._setup = self._board = None

    def new_game(self) -> None:
        """Have the next search start afresh. The position stays."""
        self._new_game, self._pieces_in_game = True, None

    def prepare(self) -> None:
        """Do all that a search would otherwise do on the clock, unless a search is running."""
        self._prepare(has_time=True)

    def search(
        self,
        limits: Limits,
        report: Callable[[Analysis], None],
        finish: Callable[[Analysis | None], None],
        *,
        moves: Sequence[Move] | None = None,
        ponder: bool = False,
        hold: bool = False,
        use_book: bool = True,
        host_ply_limit: int | None = None,
    ) -> None:
        """Begin a search. `finish` is called once, with None if the search failed.

        That waits for `stop` with `hold`, and for `ponderhit` or `stop` with `ponder`. `host_ply_limit` is
        for a GUI that draws after fewer quiet plies than the rules do.
        """
        from ..engine.board import position_of, set_host_ply_limit

        board, options = self.board.copy(), self.options
        set_host_ply_limit(board, host_ply_limit)
        limits = self._prepare_for_move(position_of(board).piece_count, limits)
        new_game, self._new_game = self._new_game, False
        job = Job(bounded=limits.is_bounded, ponder=ponder, hold=hold)

        def announce(analysis: Analysis) -> None:
            if analysis.from_book:
                checked = ", checked by a search" if analysis.nodes else ""
                self._notify(f"book {analysis.best_move} {analysis.score}{checked}")
            report(analysis)

        def attempt(options: Options) -> Analysis:
            engine = self._loader.engine(options)
            book = self._loader.book(options) if use_book else None
            engine.use_book(book, seed=options.book_seed or None, margin=options.book_margin)
            if new_game:
                engine.new_game()
            return job.follow(
                lambda: engine.start(
                    board,
                    limits,
                    multipv=options.multipv,
                    moves=moves,
                    skill=options.skill,
                    report=announce,
                    ponder=job.pondering,
                    overhead=options.move_overhead_ms / 1000,
                )
            )

        def work() -> Analysis:
            try:
                return attempt(options)
            except SettingError as error:
                self._notify(f"warning: {error}; searching on one thread")
                return attempt(replace(options, threads=1))
            except CrownheadError as error:  # otherwise only damaged tables fail in the middle of a search
                self._loader.give_up_tables(options, error)
                return attempt(options)

        self.run_in_turn(job, work, finish)

    def run_in_turn(
        self, job: Job, work: Callable[[], Answer], finish: Callable[[Answer | None], None]
    ) -> None:
        """Do any long work as a search is done. It should end soon after its job is stopped."""

        def run() -> None:
            try:
                answer = work()
            except Exception as error:  # the client is waiting, and must hear something
                self._notify(f"error: {error}")
                answer = None
            # The job ends before the client hears, so that its next `isready` finds the engine free.
            job.finished.set_result(None)
            finish(answer)

        self.stop_unbounded()
        self._jobs = [*self._unfinished_jobs(), job]
        self._runner.submit(run)

    def stop(self) -> None:
        for job in self._jobs:
            job.stop()

    def ponderhit(self) -> None:
        for job in self._jobs:
            job.ponderhit()

    def stop_unbounded(self) -> None:
        for job in self._jobs:
            if not job.ends_by_itself:
                job.stop()

    def wait(self, seconds: float) -> bool:
        """Wait for all work to end, and say whether it has."""
        return not wait([job.finished for job in self._jobs], seconds).not_done

    def close(self) -> None:
        self.stop()
        self._runner.shutdown()
        self._loader.close()

    def _prepare(self, has_time: bool) -> None:
        if self._unfinished_jobs():
            return
        self._loader.engine(self.options)
        self._loader.book(self.options)
        self._loader.check_background()
        if has_time and self._pieces_in_game is None and not self._must_repeat:
            self._loader.take_up_new_tables(self.options)
        if self._new_game:
            self._loader.engine(self.options).new_game()
            self._new_game = False

    def _prepare_for_move(self, pieces: int, limits: Limits) -> Limits:
        """Returns the limits that are left. New tables come in only with a new game."""
        if pieces > (self._pieces_in_game or 0):  # some GUIs never announce a game
            self._pieces_in_game = None
        times = [seconds for seconds in (limits.time, limits.clock) if seconds is not None]
        self._prepare(has_time=False)
        if self._pieces_in_game is None and all(seconds >= _SECONDS_FOR_NEW_TABLES for seconds in times):
            started = time.perf_counter()
            self._prepare(has_time=True)
            if limits.time:
                limits = replace(limits, time=max(limits.time - (time.perf_counter() - started), 0))
        self._pieces_in_game = pieces
        self._must_repeat |= limits.is_bounded and not times
        return limits

    def _unfinished_jobs(self) -> list[Job]:
        return [job for job in self._jobs if not job.finished.done()]


def _new_board(fen: str, variant: Variant, moves: Sequence[Move] = ()) -> Board:
    from ..engine.board import Board  # loads Numba, which the handshake must not wait for

    board = Board(fen, variant=variant)
    for move in moves:
        board.push(move)
    return board
