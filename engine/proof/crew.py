"""The threads that work on an attempt. Each chooses its own next turn, so none waits to be given one."""

import threading
from collections.abc import Callable
from concurrent.futures import wait

from ..endgame.tables import EndgameTables
from ..engine import Engine
from ..rules.variant import Variant
from ..runtime.workers import Workers
from .attempt import CLAIMS, Attempt
from .proof import Leaves
from .search.cluster import Dispatcher
from .search.forecast import Forecaster, first_weights
from .search.graph import Graph
from .search.styles import Task
from .search.sweeper import TURN_ROOM, Lane

REPORT_SECONDS = 0.25


class Crew:
    """With a `cluster` there is one thread, whose sweeps show where to cut the work for the others."""

    def __init__(
        self,
        threads: Workers,
        graph: Graph,
        engine: Engine,
        tables: EndgameTables | None,
        variant: Variant,
        cluster: Dispatcher | None,
    ) -> None:
        self._threads, self._graph, self._engine, self._cluster = threads, graph, engine, cluster
        self._leaves, forecaster = Leaves(tables, variant), Forecaster(first_weights(variant))
        self._lanes = [Lane(tables, variant, forecaster) for _ in range(threads.count)]
        self._lanes[0].sweeper(Task(CLAIMS[0])).load_kernels()
        self._choosing, self._consulting = threading.Lock(), threading.Lock()
        self._is_halted = False

    @property
    def room(self) -> int:
        """What the graph must have for each thread to take a turn."""
        return TURN_ROOM * len(self._lanes)

    def begin(self, attempt: Attempt) -> None:
        """Settle what is known already, however short the time."""
        has_new_opinion = attempt.consult(self._engine)
        for claim in CLAIMS:
            is_true = self._lanes[0].sweeper(Task(claim)).is_true(self._graph, attempt.root)
            if is_true is not None:
                attempt.settle(claim, is_true)
        if has_new_opinion and attempt.open and self._graph.grow(self.room):
            self._suggest(attempt)

    def work(self, attempt: Attempt, goes_on: Callable[[], bool], meanwhile: Callable[[], None]) -> None:
        """Take turns while `goes_on`, until a claim is settled or the graph lacks room.

        Then no thread is in the graph. `meanwhile` is called on this thread, several times a second.
        """
        self._is_halted, shifts = False, []
        try:
            for number in range(len(self._lanes)):
                shifts.append(self._threads.submit(self._shift, number, attempt, goes_on))
            while wait(shifts, REPORT_SECONDS).not_done:
                meanwhile()
        finally:
            self._is_halted = True
            wait(shifts)
        for shift in shifts:
            shift.result()

    def _shift(self, number: int, attempt: Attempt, goes_on: Callable[[], bool]) -> None:
        try:
            while not self._is_halted and self._graph.room >= self.room and goes_on():
                if not self._consult(attempt):
                    self._take_turn(number, attempt)
        finally:
            self._is_halted = True

    def _consult(self, attempt: Attempt) -> bool:
        """Ask the engine, if that is due and no other thread is asking."""
        if not self._consulting.acquire(blocking=False):
            return False
        try:
            if has_new_opinion := attempt.consult(self._engine):
                self._suggest(attempt)
            return has_new_opinion
        finally:
            self._consulting.release()

    def _suggest(self, attempt: Attempt) -> None:
        """The engine's line takes less room than a turn."""
        nodes = attempt.suggestions(self._leaves)
        with self._choosing:
            self._graph.add(nodes)

    def _take_turn(self, number: int, attempt: Attempt) -> None:
        with self._choosing:
            if not attempt.open:
                return
            task = attempt.next_task(number % 2 if self._lanes[1:] else None)
        sweeper = self._lanes[number].sweeper(task)
        turn = sweeper.take_turn(self._graph, attempt.root, one_sweep=self._cluster is not None)
        with self._choosing:
            self._graph.count += turn.added
            attempt.charge(task, turn.work)
            if turn.is_true is not None:
                attempt.settle(task.claim, turn.is_true)
        if self._cluster and turn.is_swept and not task.is_closing:  # a closed set has no parts
            self._cluster.cut(self._graph, task, sweeper)
        if self._cluster or turn.is_true is not None:
            self._is_halted = True
