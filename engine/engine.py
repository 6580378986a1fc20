"""The engine as a Python object."""

import math
import random
import threading
from collections.abc import Iterable
from contextlib import AbstractContextManager
from os import PathLike

from .analysis import Analysis
from .arguments import real_number, require, require_callback, require_list, whole_number
from .board import Board
from .book.choice import Chooser
from .book.play import BookFirst, is_for_the_book
from .book.reader import Book
from .endgame.tables import EndgameTables, require_tables
from .errors import CrownheadError, SettingError
from .evaluation.network import Network, network_for
from .limits import Limits
from .rules.move import Move
from .rules.variant import Variant
from .runtime.memory import THREAD_STACK_BYTES, allocating, free_address_space
from .search.control.background import Search
from .search.control.driver import Driver, Report, Task
from .search.searcher import Searcher
from .search.state import STATE
from .search.transposition import TranspositionTable
from .settings import (
    BOOK_MARGIN,
    FULL_SKILL,
    HASH_MB,
    MOVE_OVERHEAD_MS,
    MULTIPV,
    SKILL,
    TABLE_PIECES,
    THREADS,
)

# A search this short runs in its caller's thread, as starting another would take longer than it does.
BRIEF_DEPTH, BRIEF_NODES = 6, 10_000
_USUAL_OVERHEAD = MOVE_OVERHEAD_MS.default / 1000


class Engine:
    """Searches one position at a time, and remembers what it learnt until `new_game`.

    `tables` is a `Tablebase`, of which positions of up to `table_pieces` pieces are used. `network` is the
    file of an evaluation to use in place of the shipped one. It has a `book` only if it is given one: see
    `use_book`.

    It plays the variant of each board, but refuses one that its `tables` or its `network` are not for. It is
    ready at once for `variant`, which by default is theirs.

    Threads may share an engine. While one is in a `search` that has a limit, the others wait their turn.
    """

    def __init__(
        self,
        *,
        hash_mb: int = HASH_MB.default,
        threads: int = THREADS.default,
        tables: EndgameTables | None = None,
        table_pieces: int = TABLE_PIECES.default,
        network: str | PathLike[str] | None = None,
        book: Book | None = None,
        variant: Variant | str | None = None,
    ) -> None:
        require_tables(tables)
        self.use_book(book)
        self._network = None if network is None else Network.load(network)
        variant = first_variant(variant, tables, self._network)
        self._tables, self._table_pieces = tables, TABLE_PIECES.check(table_pieces)
        self._hash = TranspositionTable(HASH_MB.check(hash_mb))
        self._searchers = _make_searchers(network_for(variant, self._network), THREADS.check(threads))
        self._turn, self._rng = threading.RLock(), random.Random()
        self._search: Search | None = None
        self._is_awaited = False
        # Compile and open everything now, so that the first real search does not do it on the clock.
        self.search(Board(variant=variant), Limits(depth=1))
        self.new_game()

    def use_book(
        self, book: Book | None, *, seed: int | None = None, margin: int = BOOK_MARGIN.default
    ) -> None:
        """Have later searches ask `book` first, if they want one line among all moves, against time alone.

        It varies among the moves within `margin` of its best. With a `seed`, its choices repeat.
        """
        require("book", book, Book | None, "a Book or None")
        seed, margin = None if seed is None else whole_number("seed", seed), BOOK_MARGIN.check(margin)
        self._chooser = None if book is None else Chooser(book, seed, margin)

    def search(
        self,
        board: Board,
        limits: Limits,
        *,
        multipv: int = MULTIPV.default,
        moves: Iterable[Move | str] | None = None,
        skill: int = FULL_SKILL,
        report: Report | None = None,
    ) -> Analysis:
        """Search for the best `multipv` lines, among `moves` if given.

        `report` is called from the search's thread with the analysis at each depth, except those that a
        search against time passes in its first moments with no change of move.
        """
        task = self._task(board, limits, multipv, moves, skill, report, _USUAL_OVERHEAD)
        with self._taking_turn():
            self._prepare_for(task)
            if _is_brief(task):
                return Driver(
                    task._replace(searchers=task.searchers[:1]) if task.searchers[1:] else task
                ).run()
            search = self._begin(task, may_use_book=moves is None, ponder=False)
            self._is_awaited = limits.is_bounded
        return search.result()

    def start(
        self,
        board: Board,
        limits: Limits,
        *,
        multipv: int = MULTIPV.default,
        moves: Iterable[Move | str] | None = None,
        skill: int = FULL_SKILL,
        report: Report | None = None,
        ponder: bool = False,
        overhead: float = _USUAL_OVERHEAD,
    ) -> Search:
        """Begin `search` in the background, after stopping any earlier search that runs there.

        With `ponder` the clock stands until `Search.ponderhit`. `overhead` is the seconds that a move loses
        from `limits.clock` on its way to the opponent.
        """
        task = self._task(board, limits, multipv, moves, skill, report, real_number("overhead", overhead))
        with self._taking_turn():
            self._prepare_for(task)
            return self._begin(task, may_use_book=moves is None, ponder=ponder)

    def new_game(self) -> None:
        """Forget all earlier searches. On one thread, a search to a depth or node count then repeats."""
        with self._taking_turn():
            self._end_search()
            self._hash.clear()
            for searcher in self._searchers:
                searcher.forget()

    def _task(
        self,
        board: Board,
        limits: Limits,
        multipv: int,
        moves: Iterable[Move | str] | None,
        skill: int,
        report: Report | None,
        overhead: float,
    ) -> Task:
        require("board", board, Board)
        require("limits", limits, Limits, "Limits, such as Limits(depth=10)")
        require_callback("report", report)
        require_tables(self._tables, board.variant)
        board, skill = board.copy(), SKILL.check(skill)
        if not math.isfinite(overhead):
            raise SettingError(f"overhead must be a number of seconds, not {overhead}")
        weakened = skill < FULL_SKILL
        return Task(
            board=board,
            moves=board.legal_moves if moves is None else _root_moves(board, moves),
            is_forced=moves is None and len(board.legal_moves) == 1,
            limits=limits,
            multipv=MULTIPV.check(multipv),
            skill=skill,
            rng=self._rng,
            overhead=overhead,
            report=report,
            searchers=self._searchers[:1] if weakened else self._searchers,
            hash=self._hash,
            tables=self._tables,
            table_pieces=0 if weakened else self._table_pieces,
        )

    def _prepare_for(self, task: Task) -> None:
        network = network_for(task.board.variant, self._network)
        self._end_search()
        if network.variant is not self._searchers[0].network.variant:
            self.new_game()
            for searcher in self._searchers:
                searcher.use_network(network)
        # What is stored would let a low level see too far, and could hide a mate behind pruning.
        if task.skill < FULL_SKILL or task.limits.mate:
            self._hash.clear()
        self._hash.grow_older()

    def _begin(self, task: Task, *, may_use_book: bool, ponder: bool) -> Search:
        chooser = self._chooser if may_use_book else None
        driver = BookFirst(task, chooser) if chooser and is_for_the_book(task, chooser.book) else Driver(task)
        self._search, self._is_awaited = Search(driver, ponder=ponder), False
        self._search._begin()  # only now, as its first report may come at once
        return self._search

    def _taking_turn(self) -> AbstractContextManager[object]:
        search = self._search
        if search is not None and search._thread is threading.current_thread():
            raise CrownheadError("report cannot use the engine that calls it, as that search has not ended")
        return self._turn

    def _end_search(self) -> None:
        if self._search is not None:
            if not self._is_awaited:
                self._search.stop()
            self._search._wait()
            self._search = None


def seed_mistakes(engine: Engine, seed: int) -> None:
    """Make the mistakes of the lower skill levels repeat."""
    engine._rng.seed(seed)


def first_variant(
    named: Variant | str | None, tables: EndgameTables | None, network: Network | None
) -> Variant:
    """The one that an engine is made for, which its tables and its network must agree with."""
    given = network or tables
    variant = Variant(named) if named is not None else given.variant if given else Variant.ENGLISH
    require_tables(tables, variant)
    return network_for(variant, network).variant


def _is_brief(task: Task) -> bool:
    limits = task.limits
    if task.report or limits.time is not None or limits.clock is not None:
        return False
    return (limits.depth or math.inf) <= BRIEF_DEPTH or (limits.nodes or math.inf) <= BRIEF_NODES


def _make_searchers(network: Network, threads: int) -> list[Searcher]:
    with allocating(f"{threads} search threads", threads * STATE.itemsize):
        if threads * (STATE.itemsize + THREAD_STACK_BYTES) > free_address_space():
            raise MemoryError
        return [Searcher(network) for _ in range(threads)]


def _root_moves(board: Board, moves: Iterable[Move | str]) -> list[Move]:
    require_list("moves", moves, "moves")
    chosen = set()
    for move in moves:
        chosen.add(board.push(move))
        board.pop()
    if not chosen:
        raise SettingError("the list of moves to search is empty")
    return [move for move in board.legal_moves if move in chosen]
