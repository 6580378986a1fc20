"""Growing a book in its file."""

import math
import time
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import islice
from os import PathLike
from pathlib import Path

import filelock

from ...engine.arguments import real_number, require_callback, require_list, require_path
from ...engine.book.file import MAX_POSITIONS, SHIPPED, VARIANT, BookError, Contents, read_contents
from ...engine.book.keys import footprint
from ...engine.endgame.tables import EndgameTables, require_tables
from ...engine.errors import SettingError
from ...engine.evaluation.network import Network, network_for
from ...engine.openings import Opening
from ...engine.pdn import Game
from ...engine.runtime.files import check_outputs, remove_drafts, write_whole
from ...engine.runtime.workers import Workers, first_finished, open_workers
from ...engine.settings import BOOK_NODES, REPERTOIRE_PLIES, Setting
from ...tablebase.reader import issue_warning
from .graph import Graph
from .planning import Job, Planner
from .roots import Roots, opening_roots, repertoire_roots, standard_roots
from .searching import Answer, SearcherPool, SearchSetup, answer

# With the searches that are running, this is what a kill can lose.
SAVE_SECONDS = 30
# So that no worker waits while the book is settled or saved
JOBS_A_WORKER = 3
_POSITIONS = Setting("positions", MAX_POSITIONS, 1, MAX_POSITIONS)


@dataclass(frozen=True, slots=True)
class BuildReport:
    """`added`, `searches` and `seconds` are this run's. The rest describe the whole book.

    `main_line_plies` is how far the book's main line goes on average from the openings being built.
    """

    positions: int
    added: int
    searches: int
    seconds: float
    processor_seconds: float
    main_line_plies: float


def build_book(
    path: str | PathLike[str],
    *,
    positions: int | None = None,
    seconds: float | None = None,
    nodes: int = BOOK_NODES.default,
    openings: Iterable[Opening] | None = None,
    repertoire: Iterable[Game] | None = None,
    plies: int = REPERTOIRE_PLIES.default,
    from_shipped: bool = False,
    revalue: bool = False,
    tables: EndgameTables | None = None,
    network: str | PathLike[str] | None = None,
    threads: int | None = None,
    scheduler: str | None = None,
    progress: Callable[[BuildReport], None] | None = None,
    warn: Callable[[str], None] = issue_warning,
) -> BuildReport:
    """Grow the book in `path` until it has so many `positions`, for so many `seconds`, or until interrupted.

    It grows from `openings` and from the first `plies` of the games of `repertoire`, or else from the 174
    ballots and free play. A new file starts empty, or `from_shipped`. With `revalue` nothing is added: leaves
    that had a weaker search than this one are valued again, the most important first.
    """
    require_path("path", path)
    require_tables(tables, VARIANT)
    require_callback("progress", progress)
    require_callback("warn", warn)
    if revalue and positions is not None:
        raise SettingError("revaluing adds no positions: limit it by time")
    positions = _POSITIONS.check(MAX_POSITIONS if positions is None else positions)
    seconds = math.inf if seconds is None else real_number("seconds", seconds)
    if not seconds >= 0:
        raise SettingError(f"the time must be a number of seconds from 0 up, not {seconds}")
    weights = network_for(VARIANT, None if network is None else Network.load(network))
    setup = SearchSetup(weights, tables, BOOK_NODES.check(nodes))
    roots = _roots(openings, repertoire, REPERTOIRE_PLIES.check(plies), warn)
    path = Path(path)
    with _writing(path):
        check_outputs([path], [network])
    with open_workers(threads, scheduler) as workers, _sole_builder(path):
        if revalue and not (path.exists() or from_shipped):
            raise BookError(f"there is no book {path} to revalue")
        start = path if path.exists() else SHIPPED if from_shipped else None
        graph = Graph(Contents() if start is None else read_contents(start), roots)
        return _Build(path, graph, setup, workers, progress).run(positions, seconds, revalue)


class _Build:
    def __init__(
        self,
        path: Path,
        graph: Graph,
        setup: SearchSetup,
        workers: Workers,
        progress: Callable[[BuildReport], None] | None,
    ) -> None:
        self._path, self._graph, self._workers, self._progress = path, graph, workers, progress
        self._valuer = graph.number_of(setup.valuer)
        self._planner = Planner(graph, setup.valuer)
        self._tools = workers.keep(SearcherPool), workers.share(setup)
        self._running: dict[Future[tuple[list[Answer | None], float]], Job] = {}
        self._started = self._saved = time.monotonic()
        self._first_count, self._searches = len(graph), 0

    def run(self, positions: int, seconds: float, revalue: bool) -> BuildReport:
        def plan() -> Iterator[Job]:
            # Gaps are filled even past the limits, so that the book is left with none.
            yield from self._planner.gaps()
            for job in (self._planner.revaluing if revalue else self._planner.growth)(2 * self._capacity):
                coming = sum(running.new_positions for running in self._running.values())
                if len(self._graph) + coming >= positions or time.monotonic() - self._started >= seconds:
                    return
                yield job

        self._save()  # a file that cannot be written should not cost half a minute to find out
        try:
            self._work_through(plan)
        finally:
            self._save()
        return self._report()

    @property
    def _capacity(self) -> int:
        return JOBS_A_WORKER * self._workers.count

    def _work_through(self, plan: Callable[[], Iterator[Job]]) -> None:
        """Keep the workers busy until a new plan has nothing for them. Settling the graph ends a plan."""
        jobs = plan()
        while True:
            for job in islice(jobs, max(self._capacity - len(self._running), 0)):
                self._planner.busy.update(question.key for question in job.questions)
                self._running[self._workers.submit(answer, *self._tools, job.questions)] = job
            if len(self._running) < self._capacity and self._graph.fresh:
                self._graph.settle()
                jobs = plan()
            elif not self._running:
                return
            else:
                self._collect()
                if time.monotonic() - self._saved >= SAVE_SECONDS:
                    self._save()
                    jobs = plan()

    def _collect(self) -> None:
        finished = first_finished(self._running)
        for future in [future for future in self._running if future in finished]:
            job, (answers, seconds) = self._running.pop(future), future.result()
            for question, best in zip(job.questions, answers, strict=True):
                move, score, pressure = (0, 0, 0) if best is None else (footprint(best.move, 0), *best[1:])
                entry = self._graph.entry_of(question.key)
                if job.tries_trap:
                    self._graph.put(entry._replace(tempting=move))
                else:
                    self._graph.put(
                        entry._replace(leaf=move, leaf_score=score, pressure=pressure, valuer=self._valuer)
                    )
                self._planner.busy.remove(question.key)
            searches = sum(best is not None for best in answers)
            self._graph.credit(self._valuer, searches, seconds)
            self._searches += searches
        if self._progress:
            self._progress(self._report())

    def _save(self) -> None:
        self._saved = time.monotonic()
        self._graph.settle()
        with _writing(self._path):
            write_whole(self._path, self._graph.contents().to_bytes())

    def _report(self) -> BuildReport:
        graph = self._graph
        return BuildReport(
            positions=len(graph),
            added=len(graph) - self._first_count,
            searches=self._searches,
            seconds=time.monotonic() - self._started,
            processor_seconds=sum(valuer.processor_seconds for valuer in graph.valuers),
            main_line_plies=graph.main_line_plies,
        )


def _roots(
    openings: Iterable[Opening] | None,
    repertoire: Iterable[Game] | None,
    plies: int,
    warn: Callable[[str], None],
) -> Roots:
    if openings is None and repertoire is None:
        return standard_roots()
    roots: Roots = {}
    if openings is not None:
        require_list("openings", openings, "openings")
        roots |= opening_roots(openings)
    if repertoire is not None:
        require_list("repertoire", repertoire, "games")
        roots |= repertoire_roots(repertoire, plies, warn)
    if not roots:
        raise SettingError("there is no position to build from")
    return roots


@contextmanager
def _sole_builder(path: Path) -> Iterator[None]:
    """Hold the book against other builders, and clear away what one that was killed had half written."""
    target = path.resolve()
    lock = filelock.FileLock(target.with_name(f".{target.name}.crownhead-lock"))
    try:
        with _writing(path):
            try:
                lock.acquire(blocking=False)
            except filelock.Timeout:
                raise BookError(f"another build is writing {path}") from None
            remove_drafts(path)
        yield
    finally:
        lock.release()


@contextmanager
def _writing(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise BookError(f"cannot write the book {path}: {error.strerror}") from None
