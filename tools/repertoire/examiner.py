"""Putting many positions to the engine, on all cores, and none of them twice."""

import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import CancelledError
from contextlib import closing, contextmanager
from functools import partial
from pathlib import Path
from typing import TypeVar

from ...engine import engine as engine_module
from ...engine.analysis import Line
from ...engine.arguments import require, require_path, whole_number
from ...engine.board import Board, repeatable_positions
from ...engine.book import Book
from ...engine.endgame.tables import EndgameTables, require_tables
from ...engine.engine import Engine
from ...engine.errors import SettingError
from ...engine.evaluation.network import shipped_network
from ...engine.limits import Limits
from ...engine.rules.move import Move
from ...engine.runtime.files import FilePath, cache_folder
from ...engine.runtime.source_digest import source_digest
from ...engine.runtime.workers import Workers, open_workers, results_in_order
from ...engine.score import Chances
from ..analysis.analyst import Analyst, Opinion
from ..analysis.review import LOST, Review, judge
from .memory import Memory
from .settings import NODES

Item = TypeVar("Item")
Found = TypeVar("Found")

DEFAULT_LIMITS = Limits(nodes=NODES)
HASH_MB = 8
# So many positions are begun for each thread, so that none waits while a long one holds up the others.
POSITIONS_AHEAD = 16


def situation(board: Board) -> str:
    """The same for boards on which play would go on alike, whatever the order of the moves that led there."""
    earlier = sorted(map(tuple, repeatable_positions(board)[:-1]))
    return f"{board.variant} {board.fen()} {board.draw_rules} {board.quiet_plies} {earlier}"


def is_sound(played: Chances, best: Chances) -> bool:
    """Whether a move does not lose, and a review would not mark it."""
    return played.loss < LOST and judge(played, best) is None


class Adviser(Analyst):
    """Each of its searches starts afresh, so that an answer is the same on any thread and in any run."""

    def __init__(
        self,
        tables: EndgameTables | None,
        limits: Limits,
        pause: Callable[[], None],
        book: Book | None,
        memory: Memory,
    ) -> None:
        super().__init__(Engine(tables=tables, hash_mb=HASH_MB), tables, limits, pause, book)
        self._unaided = Engine(hash_mb=1)
        code = source_digest(engine_module.__name__, Path(engine_module.__file__))
        self._memory, self._maker = memory, f"{code} {tables and tables.pieces}"

    def sound_moves(self, board: Board, moves: Sequence[Move], best: Chances | None = None) -> list[Opinion]:
        """Those of `moves` that are sound, best first. By default the first has the `best` chances."""
        left, found = list(moves), []
        while left:
            opinion = self.best_of(board, left)
            if not is_sound(opinion.chances, best := best or opinion.chances):
                break
            found.append(opinion)
            left.remove(opinion.line.moves[0])
        return found

    def first_thought(self, board: Board, limits: Limits) -> Move:
        """What a shallow search plays with neither book nor tables, as a player has none."""
        self._unaided.new_game()
        return self._unaided.search(board, limits).lines[0].moves[0]

    def with_proof(self, review: Review, board: Board) -> Review:
        try:
            return super().with_proof(review, board)
        finally:
            self.release_solver()

    def _search(self, board: Board, moves: Sequence[Move], limits: Limits) -> Line:
        network = shipped_network(board.variant).name
        question = f"{self._maker} {network} {limits} {situation(board)} {sorted(map(str, moves))}"
        return self._memory.answer(question, partial(self._search_afresh, board, moves, limits))

    def _search_afresh(self, board: Board, moves: Sequence[Move], limits: Limits) -> Line:
        self._engine.new_game()
        return super()._search(board, moves, limits)


class Examiner:
    def __init__(self, workers: Workers, new_adviser: Callable[[], Adviser]) -> None:
        self._workers, self._new_adviser, self._threads = workers, new_adviser, threading.local()

    def each(self, work: Callable[[Adviser, Item], Found], items: Iterable[Item]) -> Iterator[Found]:
        """What the `work` finds for each item, in their order."""
        begun = (self._workers.submit(self._do, work, item) for item in items)
        return results_in_order(begun, POSITIONS_AHEAD * self._workers.count)

    def _do(self, work: Callable[[Adviser, Item], Found], item: Item) -> Found:
        if not hasattr(self._threads, "adviser"):
            self._threads.adviser = self._new_adviser()
        return work(self._threads.adviser, item)


def counted(name: str, number: int, least: int) -> int:
    if (number := whole_number(name, number)) < least:
        raise SettingError(f"{name} must be at least {least}, not {number}")
    return number


def check_searching(tables: object, limits: Limits, book: object, cache: object) -> None:
    require_tables(tables)
    require("limits", limits, Limits, "Limits, such as Limits(nodes=100_000)")
    require("book", book, Book | None, "a Book or None")
    if cache is not None:
        require_path("cache", cache)
    if not limits.is_bounded:
        raise SettingError("the searches need a limit of depth, nodes or time")


@contextmanager
def open_examiner(
    tables: EndgameTables | None,
    limits: Limits,
    book: Book | None,
    threads: int | None,
    cache: FilePath | None,
) -> Iterator[Examiner]:
    abandoned = threading.Event()

    def pause() -> None:
        if abandoned.is_set():
            raise CancelledError

    folder = cache_folder() if cache is None else Path(cache)
    with closing(Memory(folder)) as memory, open_workers(threads) as workers:
        try:
            yield Examiner(workers, partial(Adviser, tables, limits, pause, book, memory))
        finally:
            abandoned.set()  # or Ctrl-C would wait for all the searches of a position
