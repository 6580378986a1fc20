"""What a build has to solve, in what order, and what each unit of work waits for."""

from collections.abc import Callable, Iterable, Iterator
from itertools import filterfalse
from typing import NamedTuple

from ...format.table import has_results
from ...indexing.knots import Knot, knot_of, knots_of
from ...indexing.materials import Material
from ...indexing.slices import Slice

# Some seconds of work. A kill loses the batches that are open, and each batch costs a reader a little time.
BATCH_CELLS = 1 << 29


class Batch(NamedTuple):
    """Pairs of slices that are stored in one transaction. Its last knot may go on into the next batch."""

    material: Material
    pairs: list[Slice]

    @property
    def cells(self) -> int:
        return sum(map(pair_cells, self.pairs))

    @property
    def knots(self) -> list[Knot]:
        return list(dict.fromkeys(map(knot_of, self.pairs)))


def pair_cells(pair: Slice) -> int:
    return sum(each.cells for each in pair.both_sides())


def batches_of(material: Material, is_lacking: Callable[[Slice], bool]) -> Iterator[Batch]:
    """Those that finish a material and its swap. The cuts do not depend on what is lacking."""
    groups: list[list[Slice]] = []
    room = 0
    for pair in (pair for knot in knots_of(material) for pair in knot.pairs):
        if pair_cells(pair) > room:
            groups.append([])
            room = BATCH_CELLS
        room -= pair_cells(pair)
        if any(map(is_lacking, pair.both_sides())):
            groups[-1].append(pair)
    return (Batch(material, pairs) for pairs in groups if pairs)


def nearby_knots(knot: Knot, distances: bool) -> set[Knot]:
    """The others with as many pieces that solving a knot and its twin reads."""
    steps = {after for each in knot.both_sides() for after in each.after_a_step()}
    # The distances of wins are found from the losses a step further on.
    found = steps | _after_steps(filter(has_results, steps) if distances else ())
    # So are the results that are not stored, from those that are.
    return (found | _after_steps(filterfalse(has_results, found))) - set(knot.both_sides())


def _after_steps(knots: Iterable[Knot]) -> set[Knot]:
    return {after for each in knots for after in (each.twin(), *each.after_a_step())}
