"""The cells as the verifier reads them: by probing, and for a whole table into pages that remember them."""

from collections.abc import Callable, Container

import numpy as np

from ...engine.endgame.resolve import MATE
from ...engine.endgame.tables import PROBE_DRAW, PROBE_LOSS, PROBE_WIN
from ...engine.rules.movegen import MAX_MOVES, can_capture
from ...engine.runtime.intrinsics import call_address, pointer, record_at
from ...engine.runtime.jit import inline
from ..building.workspace import Workspace
from ..format.cell_values import DRAWN, Cells, passing_plies
from ..format.table import damage
from ..indexing.materials import MAX_TABLE_PIECES, Material
from ..probing.context import CONTEXT, cell_number
from ..probing.directory import PAGE_BITS, Directory, Probe

_PAGE_CELLS = 1 << PAGE_BITS
PAGE_BYTES = 2 * _PAGE_CELLS
# The low bits count the plies, as `cell_values` does: odd for a win, even for a loss, or DRAWN.
PLIES = DRAWN
# A cell of a page is 0 until it is read. As it is stored, it means something only if there is no capture,
AS_STORED = 1 << 14
# and if it is a win, its distance has still to be found from its moves.
LACKS_DISTANCE = 1 << 13

# What a step returns when it has finished, or has only paused so that it can be stopped
DONE, PAUSED = 0, 1
# A negative answer asks for a page. Page 0 belongs to no table, and stands for damage.
_DAMAGED = ~0

_CONTEXT, _ADDRESSES, _DISTANCES, _IN_PLACE = range(4)
# Each capture removes a piece, and at most one quiet move comes between two of them.
_MOVE_STACK = 2 * MAX_TABLE_PIECES * MAX_MOVES


class CellSource:
    """One unit's way to the cells. It holds every page of the materials that it `keeps`, and some others.

    If it keeps none, it reads in place, unless it is told that it `remembers`.
    """

    def __init__(
        self,
        directory: Directory,
        workspace: Workspace,
        distances: bool,
        most_held: int,
        keeps: Container[Material] = (),
        remembers: bool = False,
    ) -> None:
        self._directory, self._workspace, self._keeps = directory, workspace, keeps
        self.distances, self._most_held = distances, most_held
        self._kept: list[Cells] = []
        self._held: dict[int, Cells] = {}
        self._addresses = np.zeros(directory.pages, np.int64)
        self._probe = Probe(directory)
        in_place = not (keeps or remembers)
        self._words = np.array(
            [self._probe.context, self._addresses.ctypes.data, distances, in_place], np.int64
        )

    def run(self, step: Callable[..., int], *arguments: object) -> None:
        """Call `step(source, moves, *arguments)`, with the pages that it asks for, until it is done."""
        moves = np.empty(_MOVE_STACK, np.int64)
        while (answer := step(self._words.ctypes.data, moves.ctypes.data, *arguments)) != DONE:
            self._workspace.check_open()
            if answer == _DAMAGED:
                assert self._directory.damaged_table is not None
                raise damage(self._directory.damaged_table.material, "a block fails its checksum")
            if answer != PAUSED:
                self._fetch(~answer)

    def _fetch(self, number: int) -> None:
        is_kept = self._directory.table_at(number << PAGE_BITS).material in self._keeps
        if is_kept and not self.distances:  # no other thread may write over the marks of a trace
            cells = _new_page()
        else:
            cells = self._workspace.cached((number, self.distances), _new_page, lambda made: made.nbytes)
        if len(self._held) == self._most_held:
            self._addresses[list(self._held)] = 0
            self._held.clear()
        if is_kept:
            self._kept.append(cells)
        else:
            self._held[number] = cells
        self._addresses[number] = cells.ctypes.data


def _new_page() -> Cells:
    return np.zeros(_PAGE_CELLS, np.int16)


@inline
def find_cell(source: int, own: int, other: int, kings: int, side: int) -> tuple[int, int]:
    """A position's cell, and its address if it has one. A negative cell asks for a page."""
    words = pointer(source, np.int64)
    if words[_IN_PLACE]:
        return _read(source, own, other, kings, side), 0
    number = cell_number(words[_CONTEXT], own, other, kings, side)
    page = pointer(words[_ADDRESSES], np.int64)[number >> PAGE_BITS]
    if not page:
        return ~(number >> PAGE_BITS), 0
    address = page + 2 * (number & _PAGE_CELLS - 1)
    cell = int(np.int64(pointer(address, np.int16)[0]))
    if cell == 0:
        cell = _read(source, own, other, kings, side)
        pointer(address, np.int16)[0] = max(cell, 0)
    return cell, address


@inline
def plies_with_no_move(source: int) -> int:
    return passing_plies(record_at(pointer(source, np.int64)[_CONTEXT], CONTEXT).no_move_sign)


@inline
def _read(source: int, own: int, other: int, kings: int, side: int) -> int:
    if can_capture(own, other, kings, side):
        return AS_STORED
    context, distances = pointer(source, np.int64)[_CONTEXT], pointer(source, np.int64)[_DISTANCES]
    state = record_at(context, CONTEXT)
    answer = call_address(
        state.probe_distance if distances else state.probe, context, own, other, kings, side
    )
    if answer > PROBE_WIN:
        return _DAMAGED
    if answer <= PROBE_LOSS:
        return AS_STORED | (answer + MATE + plies_with_no_move(source) if distances else 0)
    return AS_STORED | (DRAWN if answer == PROBE_DRAW else 1 | LACKS_DISTANCE * int(distances))
