"""The stored cells as the verifier reads them: in place for a sample, or from blocks that it has unpacked."""

from collections.abc import Callable, Container

import numpy as np

from ...engine.rules.movegen import MAX_MOVES
from ...engine.runtime.intrinsics import pointer
from ...engine.runtime.jit import inline, kernel
from ..building.workspace import Workspace
from ..format.cell_values import BLOCK_BITS, BLOCK_CELLS, DRAWN, LOST, Cells, new_block
from ..format.distances import unpack_distances
from ..format.results import DRAW, LOSS, unpack_results
from ..format.table import Table, cells_in_block
from ..indexing.materials import MAX_TABLE_PIECES, Material
from ..probing.compiled import RESULT_BITS, UNREADABLE, cell_number, read_cell, read_loss
from ..probing.directory import Directory

# The low bits count the plies until the loser has no move: odd for a win, even for a loss, or DRAWN.
PLIES = DRAWN
# A cell that was read from a block means something only if the mover turns out to have no capture,
UNPACKED = 1 << 14
# and if it is a win, its distance has still to be found from its moves.
LACKS_DISTANCE = 1 << 13

# What a step returns when it has finished, or has only paused so that it can be stopped
DONE, PAUSED = 0, 1

_CONTEXT, _ADDRESSES, _DISTANCES, _IN_PLACE = range(4)
# Each capture removes a piece, and at most one quiet move comes between two of them.
_MOVE_STACK = 2 * MAX_TABLE_PIECES * MAX_MOVES


class CellSource:
    """One unit's way to the cells. It holds every block of the materials that it `keeps`, and some others.

    If it keeps none, it reads in place, unless it is told that it `unpacks`.
    """

    def __init__(
        self,
        directory: Directory,
        workspace: Workspace,
        distances: bool,
        most_held: int,
        keeps: Container[Material] = (),
        unpacks: bool = False,
    ) -> None:
        self._directory, self._workspace, self._keeps = directory, workspace, keeps
        self.distances, self._most_held = distances, most_held
        self._kept: list[Cells] = []
        self._held: dict[int, Cells] = {}
        self._addresses = np.zeros(directory.blocks, np.int64)
        in_place = not (keeps or unpacks)
        self._words = np.array(
            [directory.context, self._addresses.ctypes.data, distances, in_place], np.int64
        )

    def run(self, step: Callable[..., int], *arguments: object) -> None:
        """Call `step(source, moves, *arguments)`, unpacking the blocks that it asks for, until it is done."""
        moves = np.empty(_MOVE_STACK, np.int64)
        while (answer := step(self._words.ctypes.data, moves.ctypes.data, *arguments)) != DONE:
            self._workspace.check_open()
            if answer != PAUSED:
                self._fetch(~answer)

    def _fetch(self, number: int) -> None:
        table, block, _ = self._directory.place(number << BLOCK_BITS)
        cells = self._workspace.cached(
            (number, self.distances), lambda: self._unpack(table, block), lambda made: made.nbytes
        )
        if len(self._held) == self._most_held:
            self._addresses[list(self._held)] = 0
            self._held.clear()
        if table.material in self._keeps:
            self._kept.append(cells)
        else:
            self._held[number] = cells
        self._addresses[number] = cells.ctypes.data

    def _unpack(self, table: Table, block: int) -> Cells:
        material, count = table.material, cells_in_block(table.material, block)
        results, losses = new_block(), new_block()
        unpack_results(*next(table.results.blocks(block, block + 1).checked(material)), results, count)
        if not self.distances or table.distances is None:
            losses[:count] = LOST
        else:
            unpack_distances(*next(table.distances.blocks(block, block + 1).checked(material)), losses, count)
        cells = np.empty(count, np.int16)
        _merge(results, losses, self.distances, cells)
        return cells


@inline
def find_cell(source: int, own: int, other: int, kings: int, side: int) -> tuple[int, int]:
    """A position's cell, and its address if it has one. A negative cell asks for a block to be unpacked."""
    words = pointer(source, np.int64)
    number = cell_number(words[_CONTEXT], own, other, kings, side)
    unpacked = pointer(words[_ADDRESSES], np.int64)[number >> BLOCK_BITS]
    if unpacked:
        address = unpacked + 2 * (number & BLOCK_CELLS - 1)
        return pointer(address, np.int16)[0] + 0, address
    if not words[_IN_PLACE]:
        return ~(number >> BLOCK_BITS), 0
    result = read_cell(words[_CONTEXT], own, other, kings, side) & (1 << RESULT_BITS) - 1
    plies = read_loss(words[_CONTEXT], number) if result == LOSS and words[_DISTANCES] else 0
    if result == UNREADABLE or plies < 0:
        return ~(number >> BLOCK_BITS), 0  # which fails with the reason
    return UNPACKED | (plies if result == LOSS else DRAWN if result == DRAW else _win(words[_DISTANCES])), 0


@inline
def _win(distances: int) -> int:
    return 1 | LACKS_DISTANCE * distances


@kernel
def _merge(results: Cells, losses: Cells, distances: bool, cells: Cells) -> None:
    for index in range(len(cells)):
        result = results[index]
        lost, drawn = LOST - losses[index], DRAWN if result == DRAWN else _win(distances)
        cells[index] = UNPACKED | (lost if result > DRAWN else drawn)
