"""The builder's units of work. A knot takes three steps: its tiles are prepared, swept together, and packed.

Each unit's last arguments are what it may read: `nearby` has the slices of the knots that steps lead to, and
`smaller` the tables that captures do.
"""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from typing import TypeAlias

from ...format.records import SolvedSlice
from ...format.table import PackedSlice, Table
from ...indexing.cohorts import Legion
from ...indexing.slices import Slice
from ..matrix import Matrix, copy_to_keep
from ..moves.steps import Adjacency, adjacencies
from ..planning.layout import Layout
from ..planning.needs import part_memory, whole_memory
from ..workspace import Workspace
from .folding import folding_of
from .loader import Loader
from .packing import pack_pair
from .retrograde import Retrograde
from .tiles import Tile, cut_slice, join_tiles, prepare_tile

Solved: TypeAlias = dict[Slice, SolvedSlice]
Nearby: TypeAlias = Mapping[Slice, PackedSlice]


def solve_knots(layouts: Sequence[Layout], workspace: Workspace, nearby: Nearby, *smaller: Table) -> Solved:
    loader = Loader(workspace, layouts[0].variant, layouts[0].packing, smaller, nearby)
    solved: Solved = {}
    for layout in layouts:
        with workspace.room_for(whole_memory(layout)):
            solved |= _solve_knot(layout, loader, workspace)
    return solved


def prepare_part(layout: Layout, tile: Slice, workspace: Workspace, nearby: Nearby, *smaller: Table) -> Tile:
    with workspace.room_for(part_memory(layout)):
        return prepare_tile(
            tile, Loader(workspace, layout.variant, layout.packing, smaller, nearby), workspace.crowned
        )


def pack_part(
    layout: Layout,
    pair: Slice,
    matrices: Sequence[Matrix],
    progress_plies: int,
    workspace: Workspace,
    nearby: Nearby,
    *smaller: Table,
) -> Solved:
    with workspace.room_for(part_memory(layout)):
        loader = Loader(workspace, layout.variant, layout.packing, smaller, nearby)
        # Those from a checkpoint or the network lie on the heap, and packing leaves them in the cache.
        return _pack(pair, [*map(copy_to_keep, matrices)], progress_plies, loader, workspace)


def sweeps(layout: Layout, work: Retrograde, workspace: Workspace, threads: int) -> Iterator[None]:
    """Yield after each sweep, until the knot's values are final."""
    steps_of = Loader(workspace, layout.variant, layout.packing, (), {}).steps

    def graph_of(legion: Legion) -> tuple[Adjacency, Adjacency]:
        return workspace.cached((adjacencies, legion), partial(adjacencies, legion, steps_of), _graph_bytes)

    foldings = [folding_of(each) if layout.folded else None for each in (layout.knot, layout.knot.twin())]
    for _ in work.sweeps([graph_of(legion) for legion in layout.knot], foldings, layout.packing, threads):
        workspace.check_open()
        yield


def _solve_knot(layout: Layout, loader: Loader, workspace: Workspace) -> Solved:
    work = join_tiles(layout, partial(prepare_tile, loader=loader, crowned=workspace.crowned))
    for _ in sweeps(layout, work, workspace, threads=1):
        pass
    solved: Solved = {}
    for pair in layout.knot.pairs:
        workspace.check_open()
        matrices = [cut_slice(layout, work, each, threads=1) for each in pair.both_sides()]
        solved |= _pack(pair, matrices, work.progress_plies, loader, workspace)
    return solved


def _pack(
    pair: Slice, matrices: Sequence[Matrix], plies: int, loader: Loader, workspace: Workspace
) -> Solved:
    for each, values in zip(pair.both_sides(), matrices, strict=True):
        workspace.crowned.keep(each, loader.armies(each.other), values)
    return pack_pair(pair, matrices, loader, plies)


def _graph_bytes(graph: tuple[Adjacency, Adjacency]) -> int:
    return sum(array.nbytes for each in graph for array in each)
