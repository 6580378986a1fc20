"""Running the builder's units in an order that their dependencies and the memory allow."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future
from functools import cache
from typing import Any

from ..engine.parallel import Workers, first_finished
from .materials import Material, Slice, reachable, slice_pairs, within_reach
from .resources import MemoryPlan
from .shelf import SliceCache
from .solver import SolvedSlice, solve_pair
from .table import Table

Solved = dict[Slice, SolvedSlice]

# How many materials are open at once. One alone cannot keep the workers busy as it starts and ends.
_LOOK_AHEAD = 4


@cache
def _earlier_slices(piece: Slice) -> list[Slice]:
    """The slices of its own material that solving a pair reads."""
    movers, others = ([army, *army.advanced()] for army in piece)
    pairs = [Slice(mover, other) for mover in movers for other in others]
    return [each for pair in pairs for each in pair.both_sides() if each not in piece.both_sides()]


class Schedule:
    def __init__(
        self, workers: Workers, memory: MemoryPlan, distances: bool, load: Callable[[Material], Table]
    ) -> None:
        """`load` returns a table that is stored."""
        self._workers, self._memory, self._distances = workers, memory, distances
        self._shared: Callable[[Material], Any] = cache(lambda material: workers.share(load(material)))
        self._cache = SliceCache(memory.cache)
        self._waiting: dict[Material, list[Slice]] = {}
        self._solved: dict[Material, Solved] = {}
        self._running: dict[Future[Solved], Slice] = {}

    def run(
        self, materials: Sequence[Material], advance: Callable[[int], None]
    ) -> Iterator[tuple[Material, Solved]]:
        """Yield each material with its swap's slices. The caller stores it before it asks for the next.

        They come in the order given however the units are timed, so the file's bytes never vary.
        """
        self._waiting = {material: slice_pairs(material) for material in materials}
        self._solved = {material: {} for material in materials}
        for material in materials:
            self._start_units()
            while self._waiting[material] or any(
                piece.material == material for piece in self._running.values()
            ):
                for future in first_finished(self._running):
                    solved = future.result()
                    self._solved[self._running.pop(future).material].update(solved)
                    advance(sum(sum(each.tally[:3]) for each in solved.values()))
                self._start_units()
            yield material, self._solved.pop(material)
            del self._waiting[material]

    def _start_units(self) -> None:
        for material, piece in self._ready_units():
            if not self._memory.admits(piece, self._running.values()):
                return
            self._waiting[material].remove(piece)
            loose = {each: self._solved[material][each].packed for each in _earlier_slices(piece)}
            own = (material, material.swapped())
            tables = [self._shared(each) for each in within_reach(material) if each not in own]
            future = self._workers.submit(solve_pair, piece, self._distances, self._cache, loose, *tables)
            self._running[future] = piece

    def _ready_units(self) -> Iterator[tuple[Material, Slice]]:
        unstored = list(self._waiting)[: _LOOK_AHEAD + self._workers.count]
        for number, material in enumerate(unstored):
            if reachable(material).isdisjoint(unstored[:number]):
                for piece in list(self._waiting[material]):
                    if all(each in self._solved[material] for each in _earlier_slices(piece)):
                        yield material, piece
