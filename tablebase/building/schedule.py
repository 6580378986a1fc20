"""Running the builder's units in an order that their dependencies allow."""

import heapq
from collections import defaultdict, deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future
from functools import cache
from typing import Any

from ...engine.runtime.workers import Workers, first_finished
from ..format.records import SolvedSlice
from ..format.table import PackedSlice, Table
from ..indexing.materials import Material, smaller_materials
from ..indexing.slices import Slice
from .planning.batches import Batch, nearby_slices, pair_cells
from .planning.budget import MemoryPlan, packed_bytes
from .solving.unit import solve_pairs
from .workspace import Workspace

Solved = dict[Slice, SolvedSlice]

# The spare one keeps a thread busy while a batch is stored, or a result crosses the network.
_UNITS_A_THREAD = 2
# Small pairs go together, since a cluster spends some 10 ms on each unit.
_CELLS_A_UNIT = 1 << 25


class Schedule:
    def __init__(
        self,
        batches: Sequence[Batch],
        workers: Workers,
        memory: MemoryPlan,
        distances: bool,
        load: Callable[[Material], Table],
    ) -> None:
        """`load` returns as much of a table as is stored."""
        self._workers, self._distances, self._load = workers, distances, load
        self._workspace = workers.keep(Workspace, memory.workspace, memory.least_cache)
        self._room = memory.for_batches
        # Threads read the newest mapping of the file, so that the older ones can go.
        self._shared: Callable[[Material], Any] = (
            load if workers.memory is None else cache(lambda each: workers.share(load(each)))
        )
        self._closed, self._open = deque(batches), deque[Batch]()
        self._unstored = {each: batch for batch in batches for each in batch.material.both_sides()}
        pairs = [pair for batch in batches for pair in batch.pairs]
        self._turns = {pair: turn for turn, pair in enumerate(pairs)}
        self._unsolved = {each for pair in pairs for each in pair.both_sides()}
        self._lacking: dict[Slice, set[Slice]] = {}
        self._waiting_for: dict[Slice, list[Slice]] = defaultdict(list)
        self._ready: list[tuple[int, Slice]] = []
        self._running: set[Future[Solved]] = set()
        self._solved: Solved = {}

    def run(self, advance: Callable[[Solved], None]) -> Iterator[Solved]:
        """Yield the slices of each batch. The caller stores them before it asks for the next.

        They come in the order given however the units are timed, so the file's bytes never vary.
        """
        while self._open or self._closed:
            self._open_batches()
            self._start_units()
            batch = self._open[0]
            while not self._unsolved.isdisjoint(batch.pairs):
                for future in first_finished(self._running):
                    self._running.remove(future)
                    self._note_solved(future.result())
                    advance(future.result())
                self._start_units()
            yield {each: self._solved.pop(each) for pair in batch.pairs for each in pair.both_sides()}
            self._room += self._bytes(self._open.popleft())
            for material in batch.material.both_sides():
                if self._unstored[material] is batch:
                    del self._unstored[material]

    def _bytes(self, batch: Batch) -> int:
        return packed_bytes(batch.material, batch.cells, self._distances)

    def _open_batches(self) -> None:
        """Take up the next, while memory can hold them until they are stored."""
        while self._closed and (not self._open or self._bytes(self._closed[0]) <= self._room):
            if not self._unstored.keys().isdisjoint(smaller_materials(self._closed[0].material)):
                return
            self._open.append(batch := self._closed.popleft())
            self._room -= self._bytes(batch)
            for pair in batch.pairs:
                self._lacking[pair] = nearby_slices(pair, self._distances) & self._unsolved
                for needed in self._lacking[pair]:
                    self._waiting_for[needed].append(pair)
                self._check_ready(pair)

    def _note_solved(self, solved: Solved) -> None:
        self._solved |= solved
        self._unsolved.difference_update(solved)
        for each in solved:
            for pair in self._waiting_for.pop(each, ()):
                self._lacking[pair].remove(each)
                self._check_ready(pair)

    def _check_ready(self, pair: Slice) -> None:
        if not self._lacking[pair]:
            del self._lacking[pair]
            heapq.heappush(self._ready, (self._turns[pair], pair))

    def _start_units(self) -> None:
        while self._ready and len(self._running) < _UNITS_A_THREAD * self._workers.count:
            pairs = self._take_pairs()
            slices = {each for pair in pairs for each in nearby_slices(pair, self._distances)}
            nearby = {each: self._packed(each) for each in slices}
            tables = nearby, *map(self._shared, smaller_materials(pairs[0].material))
            self._running.add(
                self._workers.submit(solve_pairs, pairs, self._distances, self._workspace, *tables)
            )

    def _take_pairs(self) -> list[Slice]:
        """The first that is ready, and more of its material if that leaves the other threads their share."""
        most = -(-len(self._ready) // self._workers.count)
        pairs = [heapq.heappop(self._ready)[1]]
        room = _CELLS_A_UNIT - pair_cells(pairs[0])
        while len(pairs) < most and self._ready[0][1].material == pairs[0].material:
            if (room := room - pair_cells(self._ready[0][1])) < 0:
                break
            pairs.append(heapq.heappop(self._ready)[1])
        return pairs

    def _packed(self, slice_: Slice) -> PackedSlice:
        if slice_ in self._solved:
            return self._solved[slice_].packed
        return self._load(slice_.material).packed(slice_, self._distances)
