"""Spreading a search over a cluster. A unit is a position of the strategy, to work on for a few seconds.

Each thread of a worker keeps a graph of its own between units, and sends back only its new facts. Those may
rest on the ones that it sent before, so the coordinator takes them in order.
"""

import threading
import uuid
from collections import Counter
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from typing import NamedTuple

import numpy as np

from ...endgame.tables import EndgameTables
from ...rules.position import Position
from ...rules.variant import Variant
from ...runtime.workers import Workers
from .forecast import Forecaster, first_weights
from .graph import Graph, dearest_costs, is_open
from .nodes import Nodes, log_cost, packed_cost, position_of_key
from .styles import Task
from .sweeper import TURN_ROOM, Lane, Sweeper

UNIT_WORK = 1 << 21
# Each unit ends with a pass over its graph, so a larger one would not pay.
_MOST_MEMORY = 1 << 29
# The strategy is cut into about so many parts for each thread.
_PARTS_A_THREAD = 4
_MOST_OPEN_SENT = 1 << 11


class Report(NamedTuple):
    """`source` names the graph that it comes from, and `number` counts that graph's reports."""

    task: Task
    epoch: int
    source: str
    number: int
    nodes: Nodes
    work: int


class _Bench:
    """One thread's graph."""

    def __init__(self, tables: EndgameTables | None, variant: Variant, memory: int, epoch: int) -> None:
        self.graph, self.lane = Graph(memory), Lane(tables, variant, Forecaster(first_weights(variant)))
        self.epoch, self.name, self.reports = epoch, uuid.uuid4().hex, 0


class Benches(threading.local):
    """What a worker keeps."""

    bench: _Bench | None = None

    def close(self) -> None:
        """They go with the last reference to this."""


def work_on(
    benches: Benches,
    tables: EndgameTables | None,
    variant: Variant,
    memory: int,
    epoch: int,
    task: Task,
    root: Position,
) -> Report:
    if benches.bench is None or benches.bench.epoch != epoch:
        benches.bench = _Bench(tables, variant, memory, epoch)
    bench, work = benches.bench, 0
    graph, sweeper = bench.graph, bench.lane.sweeper(task)
    if graph.room < TURN_ROOM and not graph.grow(TURN_ROOM) and not graph.forget():
        graph.clear()
    while work < UNIT_WORK and graph.grow(TURN_ROOM):
        turn = sweeper.take_turn(graph, root)
        graph.count, work = graph.count + turn.added, work + turn.work
        if turn.is_true is not None:
            break
    # The dearest members tell the coordinator what the position has turned out to cost, and where to cut it.
    members = sweeper.members(graph)[0]
    members = members[is_open(members)]
    members = members[dearest_costs(members).argsort()[-_MOST_OPEN_SENT:]]
    report = Report(task, epoch, bench.name, bench.reports, np.concatenate([*graph.unsaved(), members]), work)
    graph.mark_saved()
    bench.reports += 1
    return report


class Dispatcher:
    """The coordinator's end. It keeps every thread of the cluster busy with a part of some strategy."""

    def __init__(self, workers: Workers, tables: EndgameTables | None, variant: Variant) -> None:
        self._workers = workers
        memory = min((workers.memory or _MOST_MEMORY) // workers.count, _MOST_MEMORY)
        self._setting = workers.keep(Benches), tables and workers.share(tables), variant, memory
        self._parts: dict[Task, list[Position]] = {}
        self._running: dict[Future[Report], tuple[Task, Position]] = {}
        self._epoch, self._next_numbers = 0, Counter[str]()
        self._waiting: dict[tuple[str, int], Report] = {}

    def cut(self, graph: Graph, task: Task, sweeper: Sweeper) -> None:
        """After a sweep, find the largest parts of its strategy that are each a small share of the whole."""
        members, depths = sweeper.members(graph)
        logs = log_cost(packed_cost(members[:, 2], task.number))
        greatest = logs[0] - np.log(_PARTS_A_THREAD * self._workers.count)
        parts, depth_of_part = [], None
        # The members come in the order of the sweep, so all that lies under one follows it, deeper.
        for place in np.flatnonzero(logs > greatest - np.log(_PARTS_A_THREAD * self._workers.count)).tolist():
            if depth_of_part is None or depths[place] <= depth_of_part:
                depth_of_part = depths[place] if logs[place] <= greatest else None
                parts += [] if depth_of_part is None else [place]
        parts.sort(key=logs.__getitem__)
        self._parts[task] = [Position(*position_of_key(*members[place, :2].tolist())) for place in parts]

    def hand_out(self, tasks: list[Task], share: Callable[[Task], float]) -> None:
        """Give each idle thread a part, from the task that is furthest short of its share of the threads."""
        while len(self._running) < self._workers.count and (tasks := [*filter(self._parts.get, tasks)]):
            threads = Counter(task for task, _ in self._running.values())
            task = min(tasks, key=lambda task: (threads[task] + 1) / share(task))
            if (part := (task, self._parts[task].pop())) not in self._running.values():
                self._running[self._workers.submit(work_on, *self._setting, self._epoch, *part)] = part

    def collect(self) -> Iterator[Report]:
        """The reports that have come, each after all that it may rest on."""
        for future in [future for future in self._running if future.done()]:
            del self._running[future]
            if (report := future.result()).epoch == self._epoch:
                self._waiting[report.source, report.number] = report
        for source, number in sorted(self._waiting):
            if number == self._next_numbers[source]:
                yield self._waiting[source, number]
                del self._waiting[source, number]
                self._next_numbers[source] += 1
        if len(self._waiting) > self._workers.count:  # one must have been lost on the way
            self.start_afresh()

    def start_afresh(self) -> None:
        """Have the workers drop their graphs, because the coordinator lacks something that they have sent."""
        self._epoch += 1
        self._waiting.clear()
