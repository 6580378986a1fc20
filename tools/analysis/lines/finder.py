"""Finding the best lines of one position, or of many with one engine."""

import math
from collections.abc import Callable, Iterable

from ....engine.arguments import require, require_callback, require_list, require_path
from ....engine.board import Board
from ....engine.endgame.tables import EndgameTables
from ....engine.engine import Engine
from ....engine.limits import Limits
from ....engine.rules.move import Move
from ....engine.runtime.files import FilePath
from ....engine.runtime.workers import usable_cores
from ....engine.settings import HASH_MB, MULTIPV, THREADS
from .exact import Findings
from .search import LineSearch

_NODES_A_MB = 32_768  # which fill at most a quarter of it
# A proof often needs the whole of a short analysis, so it gets a second core unless the threads are given.
_SOLVER_THREADS = 2


def analyse(
    board: Board,
    tables: EndgameTables | None,
    limits: Limits,
    *,
    multipv: int = MULTIPV.default,
    moves: Iterable[Move | str] | None = None,
    threads: int | None = None,
    hash_mb: int | None = None,
    work: FilePath | None = None,
    report: Callable[[Findings], None] | None = None,
) -> Findings:
    """As `Engine.search`, but a line is exact where the tables or the solver can make it so.

    `work` is a folder in which `solve` has kept its work. It is only read.
    """
    finder = LineFinder(tables, limits, threads=threads, hash_mb=hash_mb, work=work)
    return finder.analyse(board, multipv=multipv, moves=moves, report=report)


class LineFinder:
    """`analyse` for many positions, with one engine. No answer depends on the positions before it."""

    def __init__(
        self,
        tables: EndgameTables | None,
        limits: Limits,
        *,
        threads: int | None = None,
        hash_mb: int | None = None,
        work: FilePath | None = None,
    ) -> None:
        require("limits", limits, Limits, "Limits, such as Limits(depth=10)")
        if work is not None:
            require_path("work", work)
        if hash_mb is None:  # clearing a large hash would take longer than a short search does
            hash_mb = math.ceil(min(HASH_MB.default, (limits.nodes or math.inf) / _NODES_A_MB))
        self._tables, self._limits, self._work = tables, limits, work
        self._engine = Engine(
            tables=tables, threads=THREADS.default if threads is None else threads, hash_mb=hash_mb
        )
        self._solver_threads = min(_SOLVER_THREADS, usable_cores()) if threads is None else 1

    def analyse(
        self,
        board: Board,
        *,
        multipv: int = MULTIPV.default,
        moves: Iterable[Move | str] | None = None,
        report: Callable[[Findings], None] | None = None,
    ) -> Findings:
        require("board", board, Board)
        require_callback("report", report)
        require_list("moves", () if moves is None else moves, "moves")
        chosen = None if moves is None else [*dict.fromkeys(board.copy().push(move) for move in moves)]
        self._engine.new_game()
        return LineSearch(
            self._engine,
            board,
            self._tables,
            self._limits,
            multipv,
            report,
            moves=chosen,
            work=self._work,
            solver_threads=self._solver_threads,
        ).result()
