"""Running the builder's units in an order that their dependencies allow."""

import heapq
from collections import defaultdict, deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future
from functools import cache, partial
from itertools import count
from pathlib import Path
from typing import Any

from ...engine.rules.variant import Variant
from ...engine.runtime.workers import Workers, first_finished
from ..format.table import PackedSlice, Table
from ..indexing.knots import Knot, knot_of
from ..indexing.materials import Material, smaller_materials
from ..indexing.slices import Slice
from .crowned import CrownedRows
from .planning.batches import Batch, batches_of, nearby_knots
from .planning.budget import LARGE_KNOTS, MemoryPlan, packed_bytes
from .planning.layout import Layout
from .planning.needs import parts_bytes, tile_bytes
from .shelf import DiskShelf, MemoryShelf, forget_knot
from .solving.unit import Nearby, Solved, solve_knots
from .splitting import Part, SplitKnot
from .workspace import Workspace

# The spare one keeps a thread busy while a batch is stored, or a result crosses the network.
_UNITS_A_THREAD = 2
# Small knots go together, since a cluster spends some 10 ms on each unit.
_CELLS_A_UNIT = 1 << 25


class Schedule:
    def __init__(
        self,
        folder: Path,
        variant: Variant,
        materials: Sequence[Material],
        distances: bool,
        lacks: Callable[[Slice], bool],
        load: Callable[[Material], Table],
        workers: Workers,
        own_threads: Workers,
        memory: MemoryPlan,
    ) -> None:
        """`load` returns as much of a table as is stored. `own_threads` are those of this process."""
        self._folder, self._distances, self._lacks, self._load = folder, distances, lacks, load
        self._variant, self._workers, self._own_threads = variant, workers, own_threads
        self._workspace = self._own_workspace = workers.keep(Workspace, memory.workspace, memory.least_cache)
        # Threads read the newest mapping of the file, so that the older ones can go.
        self._shared: Callable[[Material], Any] = load
        if own_threads is not workers:
            self._own_workspace = own_threads.keep(Workspace, memory.for_sweeps)
            self._shared = cache(lambda each: workers.share(load(each)))
        elif memory.for_crowned:
            self._workspace.crowned = CrownedRows(memory.for_crowned, materials)
        self._room, self._room_for_parts = memory.for_batches, memory.for_parts
        self._closed = (batch for material in materials for batch in batches_of(material, lacks))
        self._next, self._open = next(self._closed, None), deque[Batch]()
        # Of the open batches: every knot, with its turn, and the large ones
        self._turns: dict[Knot, int] = {}
        self._large: set[Knot] = set()
        self._turn_numbers = count()
        self._unsolved: set[Knot] = set()
        self._lacking: dict[Knot, set[Knot]] = {}
        self._waiting_for: dict[Knot, list[Knot]] = defaultdict(list)
        self._ready: list[tuple[int, Layout]] = []
        self._split: list[SplitKnot] = []
        self._running: dict[Future[Any], Callable[[Any], Solved]] = {}
        self._solved: Solved = {}

    def run(self, advance: Callable[[Solved], None]) -> Iterator[Solved]:
        """Yield the slices of each batch. The caller stores them before it asks for the next.

        They come in the order given however the units are timed, so the file's bytes never vary.
        """
        while self._open or self._next:
            self._open_batches()
            self._start_units()
            batch = self._open[0]
            while not all(pair in self._solved for pair in batch.pairs):
                advance(self._finish_units())
                self._start_units()
            yield {each: self._solved.pop(each) for pair in batch.pairs for each in pair.both_sides()}
            self._close_batch()

    def _finish_units(self) -> Solved:
        solved: Solved = {}
        for future in first_finished(self._running):
            solved |= self._running.pop(future)(future.result())
        self._solved |= solved
        return solved

    def _layout(self, knot: Knot) -> Layout:
        return Layout.of(knot, self._distances, self._variant)

    def _bytes(self, batch: Batch) -> int:
        return packed_bytes(batch.material, batch.cells, self._distances, self._variant)

    def _open_batches(self) -> None:
        while self._next and (not self._open or self._can_open(self._next)):
            self._open.append(self._next)
            self._room -= self._bytes(self._next)
            for knot in self._next.knots:
                if knot not in self._turns:
                    self._open_knot(knot)
            self._next = next(self._closed, None)

    def _can_open(self, batch: Batch) -> bool:
        """Whether memory and disk can hold it until it is stored, and the smaller tables are there."""
        unstored = {each for earlier in self._open for each in earlier.material.both_sides()}
        return (
            self._bytes(batch) <= self._room
            and (len(self._large) < LARGE_KNOTS or knot_of(batch.pairs[-1]) in self._turns)
            and unstored.isdisjoint(smaller_materials(batch.material))
        )

    def _open_knot(self, knot: Knot) -> None:
        self._turns[knot] = next(self._turn_numbers)
        if self._layout(knot).is_large:
            self._large.add(knot)
        self._lacking[knot] = nearby_knots(knot, self._distances) & self._unsolved
        self._unsolved.update(knot.both_sides())
        for needed in self._lacking[knot]:
            self._waiting_for[needed].append(knot)
        self._check_ready(knot)

    def _close_batch(self) -> None:
        batch = self._open.popleft()
        self._room += self._bytes(batch)
        following = self._open[0] if self._open else self._next
        if not following or following.material != batch.material:
            self._own_workspace.crowned.forget(batch.material)
        for knot in batch.knots:
            if not following or knot != knot_of(following.pairs[0]):
                del self._turns[knot]
                if knot in self._large:
                    self._large.remove(knot)
                    forget_knot(self._folder, self._layout(knot))

    def _note_solved(self, knot: Knot) -> None:
        for each in knot.both_sides():
            self._unsolved.remove(each)
            for waiting in self._waiting_for.pop(each, ()):
                self._lacking[waiting].remove(each)
                self._check_ready(waiting)

    def _check_ready(self, knot: Knot) -> None:
        if not self._lacking[knot]:
            del self._lacking[knot]
            heapq.heappush(self._ready, (self._turns[knot], self._layout(knot)))

    def _start_units(self) -> None:
        """The parts of split knots come first, since the rest may be waiting for them."""
        while len(self._running) < _UNITS_A_THREAD * self._workers.count:
            split = (each for each in self._split if each.ready and _part_bytes(each) <= self._room_for_parts)
            if knot := next(split, None):
                self._start_part(knot, knot.ready.popleft())
            elif not self._ready:
                return
            elif self._should_split(self._ready[0][1]):
                self._start_splitting(heapq.heappop(self._ready)[1])
            else:
                self._start_whole(self._take_knots())

    def _should_split(self, layout: Layout) -> bool:
        """Splitting costs a little, so a knot that one unit could solve is split only for idle workers."""
        return layout.is_large or (
            len(self._running) + len(self._ready) < self._workers.count
            and layout.is_worth_splitting
            and parts_bytes(layout) <= self._room_for_parts
        )

    def _start_splitting(self, layout: Layout) -> None:
        shelf = DiskShelf(self._folder, layout) if layout.is_large else MemoryShelf()
        self._room_for_parts -= _shelf_bytes(layout)
        submit = partial(self._submit, layout.knot.material, self._workers.share(self._nearby([layout])))
        self._split.append(
            SplitKnot(layout, self._lacking_pairs(layout.knot), shelf, submit, self._submit_here)
        )
        self._split.sort(key=lambda each: self._turns[each.layout.knot])

    def _start_part(self, knot: SplitKnot, part: Part) -> None:
        def finish(result: object) -> Solved:
            solved = part.finish(result)
            self._room_for_parts += _part_bytes(knot)
            if knot.is_solved:
                self._split.remove(knot)
                self._room_for_parts += _shelf_bytes(knot.layout)
                self._note_solved(knot.layout.knot)
            return solved

        self._room_for_parts -= _part_bytes(knot)
        self._running[part.start()] = finish

    def _start_whole(self, layouts: list[Layout]) -> None:
        def finish(solved: Solved) -> Solved:
            for layout in layouts:
                self._note_solved(layout.knot)
            pairs = (pair for layout in layouts for pair in self._lacking_pairs(layout.knot))
            return {each: solved[each] for pair in pairs for each in pair.both_sides()}

        material, nearby = layouts[0].knot.material, self._nearby(layouts)
        self._running[self._submit(material, nearby, solve_knots, layouts)] = finish

    def _take_knots(self) -> list[Layout]:
        """The first that is ready, and more of its material if that leaves the other threads their share."""
        most = -(-len(self._ready) // self._workers.count)
        layouts = [heapq.heappop(self._ready)[1]]
        room = _CELLS_A_UNIT - layouts[0].knot.cells
        while len(layouts) < most and (layout := self._ready[0][1]).knot.material == layouts[0].knot.material:
            if (room := room - layout.knot.cells) < 0 or layout.is_large:
                break
            layouts.append(heapq.heappop(self._ready)[1])
        return layouts

    def _submit(
        self, material: Material, nearby: Any, unit: Callable[..., Any], *arguments: object
    ) -> Future[Any]:
        smaller = map(self._shared, smaller_materials(material))
        return self._workers.submit(unit, *arguments, self._workspace, nearby, *smaller)

    def _submit_here(self, unit: Callable[..., Any], *arguments: object) -> Future[Any]:
        return self._own_threads.submit(unit, *arguments, self._own_workspace, self._own_threads.count)

    def _lacking_pairs(self, knot: Knot) -> list[Slice]:
        return [pair for pair in knot.pairs if any(map(self._lacks, pair.both_sides()))]

    def _nearby(self, layouts: Iterable[Layout]) -> Nearby:
        knots = {each for layout in layouts for each in nearby_knots(layout.knot, self._distances)}
        return {each: self._packed(each) for knot in knots for each in knot.slices}

    def _packed(self, slice_: Slice) -> PackedSlice:
        if slice_ in self._solved:
            return self._solved[slice_].packed
        return self._load(slice_.material).packed(slice_, self._distances)


def _shelf_bytes(layout: Layout) -> int:
    return 0 if layout.is_large else parts_bytes(layout)


def _part_bytes(knot: SplitKnot) -> int:
    """What a part takes on its way to the disk or back."""
    return tile_bytes(knot.layout) if knot.layout.is_large else 0
