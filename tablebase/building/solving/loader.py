"""What a unit of work reads: the lists of its cohorts, and solved slices with all their values.

Blocks store neither the positions with a capture nor the distances of wins, and large tables have results for
only one side to move. What is left out is found again here from other slices, which are loaded in their turn.
Whatever is made is kept in the workspace while there is room.
"""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass

import numpy as np

from ....engine.rules.variant import Variant
from ...format.cell_values import LOST
from ...format.table import PackedSlice, Table, has_results
from ...indexing.cohorts import Armies, Cohort, armies_of
from ...indexing.knots import knot_of
from ...indexing.slices import CHUNK, Slice
from ..matrix import DISTANCES, RESULT_WON, Matrix, full_cell, new_matrix, value_before
from ..moves.captures import take_captures
from ..moves.jumps import find_jumps, find_victims
from ..moves.masks import Masks, fill_cells, find_masks, occupancy_of
from ..moves.routes import Routes, routes_bytes
from ..moves.steps import find_steps, take_passes, take_steps
from ..workspace import Workspace
from .blocks import unpack_slice
from .unstored import find_results, find_win_distances


@dataclass(slots=True)
class _Loaded:
    values: Matrix
    lacks_win_distances: bool


class Loader:
    def __init__(
        self,
        workspace: Workspace,
        variant: Variant,
        packing: int,
        tables: Iterable[Table],
        nearby: Mapping[Slice, PackedSlice],
    ) -> None:
        """`nearby` has single slices, which come before those of `tables`."""
        self._workspace, self.packing, self._nearby = workspace, packing, nearby
        self._tables = {table.material: table for table in tables}
        self._no_move_wins = variant.no_move_sign > 0
        won, lost = (value_before(LOST), LOST) if packing == DISTANCES else (RESULT_WON, -1)
        # What the last piece's capture leads to
        self._no_pieces = np.full((1, 1, CHUNK), won if self._no_move_wins else lost, np.int16)

    def armies(self, cohort: Cohort) -> Armies:
        return self._workspace.cached(cohort, lambda: armies_of(cohort), lambda made: 2 * made.kings.nbytes)

    def steps(self, cohort: Cohort) -> Routes:
        return self._routes(find_steps, cohort)

    def masks(self, rows: Cohort, columns: Cohort, columns_move: bool) -> Masks:
        occupancy = self._workspace.cached(
            (occupancy_of, columns), lambda: occupancy_of(self.armies(columns)), lambda made: made.nbytes
        )
        return find_masks(self.armies(rows), occupancy, columns_move)

    def with_captures(self, slice_: Slice, masks: Masks, quiet: int) -> Matrix:
        """A new matrix for a slice, with the values of its captures, and `quiet` for the rest."""
        packing, (mover, other) = self.packing, slice_
        values = new_matrix(other.size, mover.size, packing, cached=True)
        fill_cells(values, masks, mover.size, packing, quiet=quiet, capturing=full_cell(packing), illegal=0)
        all_jumps = self._routes(find_jumps, mover, other.men + other.kings > 1)
        for left, victims in self._routes(find_victims, other).items():
            for jumped, jumps in all_jumps.items():
                if jumps.used & victims.used:
                    replies = self.solved(Slice(left, jumped)) if left.men + left.kings else self._no_pieces
                    take_captures(values, replies, jumps, victims, packing)
        return values

    def add_passes(self, best: Matrix, rows: Cohort, columns: Cohort) -> None:
        """Where having no move wins, give the blocked armies of the rows their pass. See `cell_values`."""
        if self._no_move_wins:
            take_passes(best, *self.armies(rows), self.armies(columns).pieces, self.packing)

    def solved(self, slice_: Slice) -> Matrix:
        loaded = self._loaded(slice_)
        if loaded.lacks_win_distances:
            find_win_distances(loaded.values, self._best_steps(slice_))
            loaded.lacks_win_distances = False
        return loaded.values

    def keep(self, slice_: Slice, values: Matrix) -> None:
        self._workspace.cached(slice_, lambda: _Loaded(values, False), _loaded_bytes)

    def _loaded(self, slice_: Slice) -> _Loaded:
        return self._workspace.cached(slice_, lambda: self._unpack(slice_), _loaded_bytes)

    def _unpack(self, slice_: Slice) -> _Loaded:
        packed = self._nearby.get(slice_)
        packed = packed or self._tables[slice_.material].packed(slice_, self.packing == DISTANCES)
        masks = self.masks(slice_.other, slice_.mover, columns_move=True)
        values = self.with_captures(slice_, masks, quiet=0)
        armies = self.armies(slice_.mover), self.armies(slice_.other)
        has_wins = unpack_slice(slice_, *armies, packed, values, masks.quiet, self.packing)
        if not has_results(knot_of(slice_)):
            find_results(values, self._best_steps(slice_), masks.quiet, self.packing)
        return _Loaded(values, has_wins)

    def _best_steps(self, slice_: Slice) -> Matrix:
        """The greatest cell that a step leads to, with a row for each of the mover's armies."""
        best = new_matrix(slice_.mover.size, slice_.other.size, self.packing)
        self.add_passes(best, *slice_)
        for cohort, steps in self.steps(slice_.mover).items():
            take_steps(best, self._loaded(Slice(slice_.other, cohort)).values, steps.entries, self.packing)
        return best

    def _routes(self, find: Callable[..., Routes], cohort: Cohort, *arguments: bool) -> Routes:
        key = find, cohort, arguments
        return self._workspace.cached(key, lambda: find(self.armies(cohort), *arguments), routes_bytes)


def _loaded_bytes(loaded: _Loaded) -> int:
    return loaded.values.nbytes
