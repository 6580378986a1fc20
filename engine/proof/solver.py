"""Solving positions on one graph, within limits of time and memory."""

import math
import os
import threading
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from time import perf_counter
from typing import Self

from ..arguments import require, require_callback, require_path
from ..board import Board, position_of
from ..endgame.tables import EndgameTables, require_tables
from ..endgame.winning_line import winning_line
from ..engine import Engine
from ..limits import Limits
from ..rules.legal import load_rules, successors
from ..rules.move import Move
from ..rules.outcome import Result
from ..rules.pieces import Color
from ..rules.position import Position
from ..rules.variant import Variant, require_variant
from ..runtime.workers import open_workers
from ..settings import SOLVER_MEMORY_MB
from .attempt import CLAIMS, TASKS, Attempt
from .crew import REPORT_SECONDS, Crew
from .proof import Leaves, Proof
from .search.cluster import Dispatcher
from .search.coverage import materials_in
from .search.gather import gather, load_gathering, move_of
from .search.graph import Graph
from .search.nodes import height_in, secured
from .search.work import WorkFolder
from .solution import Bounds, Solution

LONGEST_DRAWN_LINE = 40
MOST_HASH_MB = 16
# Work is saved this often, but never for more than this share of the time.
SAVE_SECONDS, SAVING_SHARE = 2.0, 0.04
_REMEMBERED_ATTEMPTS = 32
_WORST_FIRST = Result.LOSS, Result.DRAW, Result.WIN


def solve(
    board: Board,
    tables: EndgameTables | None,
    *,
    time: float | None = None,
    nodes: int | None = None,
    memory_mb: int = SOLVER_MEMORY_MB.default,
    report: Callable[[Solution], None] | None = None,
    play_out: bool = True,
    stop: threading.Event | None = None,
    work: str | os.PathLike[str] | None = None,
    threads: int | None = None,
    scheduler: str | None = None,
) -> Solution:
    """Solve one position with a `Solver` of its own."""
    require("board", board, Board)
    with Solver(
        tables, variant=board.variant, memory_mb=memory_mb, work=work, threads=threads, scheduler=scheduler
    ) as solver:
        return solver.solve(board, time=time, nodes=nodes, report=report, play_out=play_out, stop=stop)


class Solver:
    """Keeps what it has learnt from one position to the next, and in the folder `work` between runs.

    It has one thread unless it is given more, or a `scheduler`. The usual `variant` is the tables'.
    """

    def __init__(
        self,
        tables: EndgameTables | None,
        *,
        variant: Variant | str | None = None,
        memory_mb: int = SOLVER_MEMORY_MB.default,
        work: str | os.PathLike[str] | None = None,
        read_only: bool = False,
        threads: int | None = None,
        scheduler: str | None = None,
    ) -> None:
        require_tables(tables)
        self._tables, self._variant = (
            tables,
            Variant(variant or (tables.variant if tables else Variant.ENGLISH)),
        )
        require_tables(tables, self._variant)
        memory_mb = SOLVER_MEMORY_MB.check(memory_mb)
        hash_mb = min(memory_mb // 16, MOST_HASH_MB)
        engine = Engine(hash_mb=hash_mb, tables=tables, variant=self._variant)
        self._graph = Graph(memory_mb - hash_mb << 20)
        self._leaves = Leaves(tables, self._variant)
        self._attempts: dict[Position, Attempt] = {}
        self._is_out_of_memory, self._next_save = False, 0.0
        self._folder: WorkFolder | None = None
        self._cluster: Dispatcher | None = None
        with ExitStack() as stack:
            if scheduler is not None:
                remote = stack.enter_context(open_workers(threads, scheduler))
                self._cluster = Dispatcher(remote, tables, self._variant)
            local = stack.enter_context(open_workers(1 if threads is None else threads))
            self._crew = Crew(local, self._graph, engine, tables, self._variant, self._cluster)
            self._graph.load_kernels()
            load_rules()
            load_gathering(self._graph.nodes)
            if work is not None:
                require_path("work", work)
                folder = Path(os.fsdecode(work))
                self._folder = WorkFolder(folder, self._variant, materials_in(tables), read_only=read_only)
                stack.callback(self._folder.close)
                self._folder.load(self._graph)
            self._resources = stack.pop_all()

    def solve(
        self,
        board: Board,
        *,
        time: float | None = None,
        nodes: int | None = None,
        report: Callable[[Solution], None] | None = None,
        play_out: bool = True,
        stop: threading.Event | None = None,
    ) -> Solution:
        """Search until the result is proved, `stop` is set, or `time`, `nodes` or the memory run out.

        The board's history and draw rules do not count. `report` is called several times a second. With
        `play_out` a winning line goes on through the tables, which can take a second where they have no
        distances.
        """
        self._require_board(board)
        require_callback("report", report)
        require("stop", stop, threading.Event | None, "a threading.Event or None")
        limits = Limits(time=time, nodes=nodes)  # refuses what a search would
        started, reported = perf_counter(), 0.0
        attempt = self._begin(board)
        first_work = attempt.work

        def has_time() -> bool:
            return (
                attempt.work - first_work < (limits.nodes or math.inf)
                and (limits.time is None or perf_counter() - started < limits.time)
                and not (stop and stop.is_set())
            )

        def tell() -> None:
            nonlocal reported
            if report and (seconds := perf_counter() - started) >= reported + REPORT_SECONDS:
                reported = seconds
                report(self._solution(attempt, attempt.work - first_work, started))

        try:
            while attempt.open and has_time() and self._prepare(attempt):
                if report:
                    self._gather(attempt)
                    tell()
                self._crew.work(attempt, lambda: has_time() and not self._is_save_due(), tell)
        finally:
            if attempt.work > first_work:
                self._save()
        self._gather(attempt)
        solution = self._solution(attempt, attempt.work - first_work, started, play_out)
        if attempt.open and solution.nodes:
            return replace(solution, missing_table=self._graph.chased_material())
        return solution

    def known(self, board: Board) -> Bounds:
        """What the graph in memory, the tables and the rules say, with no search."""
        self._require_board(board)
        position, leaves = position_of(board), self._leaves
        facts = self._graph.facts(position)
        levels = [secured(facts, color) for color in Color]
        move = move_of(position, facts) if levels[board.turn] else None
        for claim in CLAIMS:
            if levels[claim.color] <= claim.must_win and leaves.bear_out(position, claim):
                levels[claim.color] = 1 + claim.must_win
                move = leaves.capture(position, claim) if claim.color is board.turn else move
        return Bounds(
            _WORST_FIRST[levels[board.turn]], _WORST_FIRST[levels[board.turn.opponent]].opposite, move
        )

    def close(self) -> None:
        self._resources.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def _require_board(self, board: Board) -> None:
        require("board", board, Board)
        require_variant("this solver", self._variant, board.variant)

    def _begin(self, board: Board) -> Attempt:
        if self._is_out_of_memory:
            self._is_out_of_memory = False
            self._attempts.clear()
            self._graph.clear()
            if self._folder:
                self._folder.load(self._graph)
            if self._cluster:
                self._cluster.start_afresh()
        attempt = self._attempts.pop(position_of(board), None) or Attempt(board)
        self._attempts = dict([*self._attempts.items(), (attempt.root, attempt)][-_REMEMBERED_ATTEMPTS:])
        self._crew.begin(attempt)
        return attempt

    def _prepare(self, attempt: Attempt) -> bool:
        """Do what needs the graph to itself. False if the memory has run out."""
        if self._cluster and not self._trade_with_cluster(self._cluster, attempt):
            return False
        return self._make_room(self._crew.room)

    def _trade_with_cluster(self, cluster: Dispatcher, attempt: Attempt) -> bool:
        for report in cluster.collect():
            if not self._make_room(len(report.nodes)):
                return False
            self._graph.add(report.nodes)
            attempt.charge(report.task, report.work)
        cluster.hand_out([task for task in TASKS if task.claim in attempt.open], attempt.share)
        return True

    def _make_room(self, room: int) -> bool:
        is_full = not self._graph.grow(room)
        if is_full or self._is_save_due():
            self._save()
        self._is_out_of_memory = is_full and not (self._graph.forget() and self._graph.room >= room)
        return not self._is_out_of_memory

    def _is_save_due(self) -> bool:
        return self._folder is not None and perf_counter() > self._next_save

    def _save(self) -> None:
        if self._folder:
            started = perf_counter()
            self._folder.save(self._graph)
            self._next_save = perf_counter() + max(SAVE_SECONDS, (perf_counter() - started) / SAVING_SHARE)

    def _solution(self, attempt: Attempt, work: int, started: float, play_out: bool = False) -> Solution:
        if self._tables is not None:
            self._tables.report_damage()
        pieces = 0 if self._tables is None else self._tables.pieces
        proof = Proof(attempt.board.fen(), pieces, tuple(attempt.strategies.values()), self._variant)
        return Solution(
            at_least=proof.at_least,
            at_most=proof.at_most,
            line=tuple(self._main_line(attempt, proof, play_out)),
            opinion=attempt.opinion,
            proof=proof if proof.claims else None,
            nodes=work,
            seconds=perf_counter() - started,
            out_of_memory=self._is_out_of_memory and bool(attempt.open),
        )

    def _gather(self, attempt: Attempt) -> None:
        """No thread may be in the graph, since a fact that is on its way would be missed."""
        if set(attempt.proved) - set(attempt.strategies):
            graph = self._graph
            nodes = graph.nodes if graph.is_whole or not self._folder else self._folder.whole(graph)
            attempt.strategies = {
                claim: attempt.strategies.get(claim)
                or gather(nodes, attempt.root, claim, on_disk=not graph.is_whole)
                for claim in attempt.proved
            }

    def _main_line(self, attempt: Attempt, proof: Proof, play_out: bool) -> list[Move]:
        """Each side follows its strategy, a loser holds out for longest, and then the tables play."""
        board, seen = attempt.board.copy(), set[Position]()
        is_won = any(claim.must_win for claim in proof.claims)
        while (position := position_of(board)) not in seen and (is_won or len(seen) < LONGEST_DRAWN_LINE):
            seen.add(position)
            claim = next((claim for claim in proof.claims if is_won or claim.color is board.turn), None)
            if claim is None or (answer := proof.answer(board, claim, self._tables)).value:
                break
            replies = successors(position)
            board.push(
                answer.move or max(replies, key=lambda move: height_in(self._graph.facts(replies[move])))
            )
        line = list(board.move_stack)
        if self._tables is not None and proof.at_least is proof.at_most:
            if play_out and is_won:
                line += winning_line(board, self._tables)
            if not line:
                line = list(attempt.opinion.moves[:1])  # which the tables chose, as they cover the position
        return line
