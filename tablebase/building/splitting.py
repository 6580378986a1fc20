"""A knot whose work is split between workers.

They prepare its tiles and pack its slices. The sweeps between pass every change from each tile to the others,
hundreds of times over, so they run in the coordinator, on threads that share the matrices.
"""

import time
from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from ..indexing.slices import Slice
from .planning.layout import Layout
from .planning.needs import sweep_memory
from .shelf import Shelf
from .solving.retrograde import Retrograde
from .solving.tiles import Tile, cut_slice, join_tiles
from .solving.unit import Solved, pack_part, prepare_part, sweeps
from .workspace import Workspace

# About the most of the sweeps' work that a kill loses
CHECKPOINT_SECONDS = 120.0
_SWEPT = "sweeps"


class Part(NamedTuple):
    """A unit that is ready. `finish` takes its result, and returns the slices that are then solved."""

    start: Callable[[], Future[Any]]
    finish: Callable[[Any], Solved]


class SplitKnot:
    def __init__(
        self,
        layout: Layout,
        pairs: Sequence[Slice],
        shelf: Shelf,
        submit: Callable[..., Future[Any]],
        submit_here: Callable[..., Future[Any]],
    ) -> None:
        """It goes on from what the shelf has, until it has packed `pairs`.

        `submit` adds to a unit's arguments what it may read, and `submit_here` a workspace and its threads.
        """
        self.layout, self._pairs, self._shelf = layout, pairs, shelf
        self._submit, self._submit_here = submit, submit_here
        self._slices = [each for pair in pairs for each in pair.both_sides()]
        self.ready: deque[Part] = deque()
        self._unpacked = len(pairs)
        self._unprepared = {each for each in layout.tiles if _name("tile", each) not in shelf}
        if all(_name("slice", each) in shelf for each in self._slices):
            self._swept()
        elif _SWEPT in shelf or not self._unprepared:
            self._prepared()
        else:
            self.ready += (
                Part(partial(submit, prepare_part, layout, tile), partial(self._note_tile, tile))
                for tile in layout.tiles
                if tile in self._unprepared
            )

    @property
    def is_solved(self) -> bool:
        return not self._unpacked

    def _note_tile(self, tile: Slice, prepared: Tile) -> Solved:
        self._shelf.put(_name("tile", tile), prepared)
        self._unprepared.remove(tile)
        if not self._unprepared:
            self._prepared()
        return {}

    def _prepared(self) -> None:
        sweep = partial(self._submit_here, sweep_parts, self.layout, self._slices, self._shelf)
        self.ready.append(Part(sweep, lambda _: self._swept()))

    def _swept(self) -> Solved:
        self.ready += (Part(partial(self._start_packing, pair), self._note_packed) for pair in self._pairs)
        return {}

    def _start_packing(self, pair: Slice) -> Future[Solved]:
        matrices, plies = zip(
            *(self._shelf.take(_name("slice", each)) for each in pair.both_sides()), strict=True
        )
        return self._submit(pack_part, self.layout, pair, matrices, int(plies[0]))

    def _note_packed(self, solved: Solved) -> Solved:
        self._unpacked -= 1
        return solved


def sweep_parts(
    layout: Layout, slices: Sequence[Slice], shelf: Shelf, workspace: Workspace, threads: int
) -> None:
    """Put the final values of some slices on the shelf, in place of their knot's tiles."""
    with workspace.room_for(sweep_memory(layout)):
        _sweep_parts(layout, slices, shelf, workspace, threads)


def _sweep_parts(
    layout: Layout, slices: Sequence[Slice], shelf: Shelf, workspace: Workspace, threads: int
) -> None:
    """Its matrices are freed as it returns, before their room is given to another unit."""

    def take_tile(tile: Slice) -> Tile:
        workspace.check_open()
        return Tile(*shelf.take(_name("tile", tile)))

    def drop_tiles() -> None:
        for tile in layout.tiles:
            shelf.drop(_name("tile", tile))

    work = Retrograde.from_arrays(shelf.take(_SWEPT)) if _SWEPT in shelf else join_tiles(layout, take_tile)
    saved = time.monotonic()
    for _ in sweeps(layout, work, workspace, threads):
        if time.monotonic() - saved >= CHECKPOINT_SECONDS:
            shelf.put(_SWEPT, work.arrays)
            drop_tiles()
            saved = time.monotonic()
    for each in slices:
        workspace.check_open()
        if _name("slice", each) not in shelf:
            shelf.put(
                _name("slice", each), [cut_slice(layout, work, each, threads), np.array(work.progress_plies)]
            )
    drop_tiles()
    shelf.drop(_SWEPT)


def _name(kind: str, slice_: Slice) -> str:
    return f"{kind}_{slice_.material}_{slice_.mover.number}_{slice_.other.number}"
