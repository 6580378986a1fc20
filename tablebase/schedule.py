"""Running the builder's units in an order that their dependencies allow."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future
from copy import deepcopy
from functools import cache
from typing import Any

from ..engine.parallel import Workers, first_finished
from .materials import Material, Slice, nearby_slices, reachable, slice_pairs, smaller_materials
from .resources import MemoryPlan
from .solver import SolvedSlice, solve_pairs
from .table import PackedSlice, Table
from .workspace import Workspace

Solved = dict[Slice, SolvedSlice]

# How many materials are open at once. One alone cannot keep the workers busy as it starts and ends.
_LOOK_AHEAD = 4
# The spare ones keep a thread busy while a table is stored, or a result crosses the network.
_UNITS_A_THREAD = 2
# Small pairs go together, since a cluster spends some 10 ms on a unit, and a worker must unpack the slices
# that another has solved. This is divided among the threads: many of them need many units.
_CELLS_AT_ONCE = 8_000_000


@cache
def _earlier_slices(piece: Slice) -> list[Slice]:
    """The slices of its own material, or of the swap, that solving a pair reads."""
    return [each for each in nearby_slices(piece) if piece.material in (each.material, each.twin().material)]


class Schedule:
    def __init__(
        self, workers: Workers, memory: MemoryPlan, distances: bool, load: Callable[[Material], Table]
    ) -> None:
        """`load` returns a table that is stored."""
        self._workers, self._distances, self._load = workers, distances, load
        # Copies, since each table would otherwise keep its own mapping of the growing file in memory.
        self._shared: Callable[[Material], Any] = cache(
            lambda material: workers.share(deepcopy(load(material)))
        )
        self._workspace = workers.keep(Workspace, memory.cache, memory.for_units)
        self._waiting: dict[Material, list[Slice]] = {}
        self._solved: dict[Material, Solved] = {}
        self._running: dict[Future[Solved], Material] = {}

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
            while self._waiting[material] or material in self._running.values():
                for future in first_finished(self._running):
                    solved = future.result()
                    self._solved[self._running.pop(future)].update(solved)
                    advance(sum(sum(each.tally[:3]) for each in solved.values()))
                self._start_units()
            yield material, self._solved.pop(material)
            del self._waiting[material]

    def _start_units(self) -> None:
        for material in self._open_materials():
            while len(self._running) < _UNITS_A_THREAD * self._workers.count and (
                unit := self._take(material)
            ):
                nearby, smaller = self._nearby(material, unit), map(self._shared, smaller_materials(material))
                future = self._workers.submit(
                    solve_pairs, unit, self._distances, self._workspace, nearby, *smaller
                )
                self._running[future] = material

    def _open_materials(self) -> list[Material]:
        """Those of the next few that lead only to stored tables."""
        unstored = list(self._waiting)[: _LOOK_AHEAD + self._workers.count]
        return [each for number, each in enumerate(unstored) if reachable(each).isdisjoint(unstored[:number])]

    def _take(self, material: Material) -> list[Slice]:
        """The pairs of one unit, if any are ready. Each may depend on those before it."""
        unit: list[Slice] = []
        known, room = set(self._solved[material]), _CELLS_AT_ONCE // self._workers.count
        for piece in self._waiting[material]:
            if (not unit or piece.cells <= room) and known.issuperset(_earlier_slices(piece)):
                unit.append(piece)
                known.update(piece.both_sides())
                room -= piece.cells
        self._waiting[material] = [piece for piece in self._waiting[material] if piece not in unit]
        return unit

    def _nearby(self, material: Material, unit: list[Slice]) -> dict[Slice, PackedSlice]:
        solved, load = self._solved[material], cache(self._load)
        inside = {each for piece in unit for each in piece.both_sides()}
        return {
            each: solved[each].packed if each in solved else load(each.material).packed(each, self._distances)
            for each in {each for piece in unit for each in nearby_slices(piece)} - inside
        }
