"""One analysis from start to end. The solver takes its turns between the depths of the search."""

import math
from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import replace
from time import perf_counter

from ....engine.analysis import Analysis
from ....engine.board import Board
from ....engine.endgame.tables import EndgameTables
from ....engine.engine import Engine
from ....engine.limits import Limits
from ....engine.rules.move import Move
from ....engine.runtime.files import FilePath
from ....engine.search.control.background import Search
from .exact import Corrector, Findings
from .proving import MoveProver, load_solver, solver_share

# A smaller share than this would not repay the time that the solver takes to load.
LEAST_SECONDS, LEAST_NODES = 0.05, 50_000
# Each turn costs some time to begin and end, so it is at least this share of all the turns before it.
LEAST_TURN = 0.25


class LineSearch:
    """`result` carries it out, and any other thread may `stop` it.

    With a limit of depth or nodes, the solver follows the search. It counts nodes on one thread, so that
    both repeat.
    """

    def __init__(
        self,
        engine: Engine,
        board: Board,
        tables: EndgameTables | None,
        limits: Limits,
        multipv: int,
        report: Callable[[Findings], None] | None,
        *,
        moves: Sequence[Move] | None = None,
        work: FilePath | None = None,
        solver_threads: int = 1,
    ) -> None:
        self._engine, self._board, self._limits = engine, board.copy(), limits
        self._multipv, self._moves, self._report = multipv, moves, report
        self._share = 0.0 if limits.clock is not None else solver_share(board, tables)
        self._seconds = math.inf if limits.time is None else limits.time
        is_timed = limits == Limits(time=limits.time)
        self._takes_turns = is_timed and self._share > 0 and self._share * self._seconds >= LEAST_SECONDS
        is_whole = moves is None or len(moves) == len(board.legal_moves)
        threads = solver_threads if self._takes_turns else 1
        self._prover = MoveProver(self._board, tables, work, is_whole=is_whole, threads=threads)
        self._corrector = Corrector(self._board, moves or board.legal_moves, tables, self._prover)
        self._search: Search | None = None
        self._started = self._proving_seconds = 0.0

    def stop(self) -> None:
        self._prover.stop.set()
        if self._search:
            self._search.stop()

    def result(self) -> Findings:
        with closing(self._prover):
            if self._takes_turns:
                load_solver()
            self._started = perf_counter()
            self._prover.deadline = self._started + self._seconds
            analysis = self._searched()
            if self._takes_turns:
                self._prove(analysis, self._share * self._seconds - self._proving_seconds)
            elif (nodes := self._share * (self._limits.nodes or analysis.nodes)) >= LEAST_NODES:
                self._prove(analysis, math.inf, nodes)
            return self._findings(analysis)

    def _searched(self) -> Analysis:
        board, limits, multipv, moves = self._board, self._limits, self._multipv, self._moves
        if len(board.legal_moves) == 1:
            moves = board.legal_moves  # or the engine would answer at once, as it does in play
        if not (self._report or self._takes_turns):
            return self._engine.search(board, limits, multipv=multipv, moves=moves)
        self._search = self._engine.start(
            board, limits, multipv=multipv, moves=moves, report=self._after_depth
        )
        if self._prover.stop.is_set():
            self.stop()
        try:
            return self._search.result()
        except KeyboardInterrupt:  # the solver may be at work in the search's thread
            self.stop()
            self._search.result()
            raise

    def _after_depth(self, analysis: Analysis) -> None:
        self._tell(analysis)
        if not self._takes_turns:
            return
        due = (self._share * self._elapsed - self._proving_seconds) / (1 - self._share)
        if due >= max(LEAST_SECONDS, LEAST_TURN * self._proving_seconds):
            self._prove(analysis, due)
        if self._search and self._corrector.is_settled(analysis):
            self._search.stop()

    def _prove(self, analysis: Analysis, seconds: float, nodes: float = math.inf) -> None:
        begun, moves = self._elapsed, self._corrector.unproved_moves(analysis)
        for _ in self._prover.prove(moves, seconds, nodes):
            self._tell(analysis)
        self._proving_seconds += self._elapsed - begun

    def _tell(self, analysis: Analysis) -> None:
        if self._report and not self._prover.stop.is_set():
            self._report(self._findings(analysis))

    def _findings(self, analysis: Analysis) -> Findings:
        self._prover.recall([line.moves[0] for line in analysis.lines if line.moves])
        findings = self._corrector.findings(analysis)
        return replace(findings, seconds=self._elapsed) if self._proving_seconds else findings

    @property
    def _elapsed(self) -> float:
        return perf_counter() - self._started
