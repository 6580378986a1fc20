"""What a build has to solve, in what order, and what each unit of work waits for."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from ...indexing.materials import Material
from ...indexing.slices import Slice, slice_pairs

# Some seconds of work. A kill loses the batches that are open, and each batch costs a reader a little time.
BATCH_CELLS = 1 << 29


class Batch(NamedTuple):
    """Pairs of slices that are stored in one transaction."""

    material: Material
    pairs: list[Slice]

    @property
    def cells(self) -> int:
        return sum(map(pair_cells, self.pairs))


def effort(material: Material) -> int:
    """The relative time that one position takes. With more men, each slice has more others to load."""
    men = material.mover_men + material.other_men
    return (25 + men * men) * material.pieces**2


def pair_cells(pair: Slice) -> int:
    return sum(each.cells for each in pair.both_sides())


def batches_of(material: Material, is_lacking: Callable[[Slice], bool]) -> Iterator[Batch]:
    """Those that finish a material and its swap. The cuts do not depend on what is lacking."""
    groups: list[list[Slice]] = []
    room = 0
    for pair in slice_pairs(material):
        if pair_cells(pair) > room:
            groups.append([])
            room = BATCH_CELLS
        room -= pair_cells(pair)
        if any(map(is_lacking, pair.both_sides())):
            groups[-1].append(pair)
    return (Batch(material, pairs) for pairs in groups if pairs)


def nearby_slices(pair: Slice, distances: bool) -> set[Slice]:
    """The other slices with as many pieces that solving a pair reads."""
    found = {after for each in pair.both_sides() for after in each.after_a_step()}
    if distances:  # of their wins, which are found from the slices a step further on
        found |= {after for each in found for after in (each.twin(), *each.after_a_step())}
    return found - set(pair.both_sides())
