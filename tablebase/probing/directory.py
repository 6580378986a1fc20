"""Where every block lies, in the form that compiled code reads."""

from bisect import bisect_right
from collections.abc import Sequence

import numpy as np

from ...engine.runtime.jit import Int64Array
from ..format.cell_values import BLOCK_CELLS
from ..format.table import Layer, Table, first_blocks
from ..indexing.army_index import KINDS, army_index
from ..indexing.cohorts import cohorts_of
from ..indexing.slices import row_length
from . import compiled
from .compiled import BLOCK_WORDS, HIGH_SHIFT


class Directory:
    """It is the engine's `CompiledProbe`, and threads may share one."""

    def __init__(self, tables: Sequence[Table]) -> None:
        self._tables = list(tables)
        self._first_blocks: list[int] = np.cumsum([1, *(len(table.results) for table in tables)]).tolist()
        self.blocks = self._first_blocks[-1]
        self.pieces = max((table.material.pieces for table in tables), default=0)
        self._arrays = self._index()
        self._arrays[compiled.RESULT_BLOCKS] = self._list_blocks([table.results for table in tables])
        self._arrays[compiled.DISTANCE_BLOCKS] = self._list_blocks([table.distances for table in tables])
        self._arrays[compiled.RECENT_ANSWERS] = np.zeros(1 << compiled.RECENT_BITS, np.int64)
        self._context = np.zeros(compiled.CONTEXT_WORDS, np.int64)
        self._context[compiled.PIECES] = self.pieces
        self._context[compiled.DISTANCE_PROBE] = compiled.probe_distance.address
        for word, array in self._arrays.items():
            self._context[word] = array.ctypes.data
        self.context: int = self._context.ctypes.data
        self.function: int = compiled.probe.address

    def place(self, number: int) -> tuple[Table, int, int]:
        """The table, the block in it and the cell in that, of a cell's number."""
        block, cell = divmod(number, BLOCK_CELLS)
        table = bisect_right(self._first_blocks, block) - 1
        return self._tables[table], block - self._first_blocks[table], cell

    @property
    def damaged_cell(self) -> int:
        """The last that could not be read, or 0."""
        return int(self._context[compiled.DAMAGED_CELL])

    def _index(self) -> dict[int, Int64Array]:
        (tables, layers), slices, count = np.zeros((2, KINDS * KINDS), np.int64), [np.zeros(0, np.int64)], 0
        for table, first in zip(self._tables, self._first_blocks, strict=False):
            material, number = table.material, compiled.table_number(*table.material)
            others = len(cohorts_of(*material[2:]))
            tables[number], layers[number] = count << HIGH_SHIFT | others, len(table.layers)
            lengths = np.repeat([row_length(cohort) for cohort in cohorts_of(*material[:2])], others)
            slices.append(first + first_blocks(material)[:-1] << HIGH_SHIFT | lengths)
            count += len(lengths)
        armies = army_index(max((table.material.larger_side for table in self._tables), default=0))
        return {
            compiled.TABLES: tables,
            compiled.LAYERS: layers,
            compiled.SLICES: np.concatenate(slices),
            compiled.ARMY_INDEX: armies,
        }

    def _list_blocks(self, layers: Sequence[Layer | None]) -> Int64Array:
        blocks = np.zeros((self.blocks, BLOCK_WORDS), np.int64)
        for layer, first in zip(layers, self._first_blocks, strict=False):
            if layer is not None:
                columns = layer.addresses(), layer.entries["size"], layer.entries["checksum"]
                blocks[first : first + len(layer)] = np.column_stack(columns)
        return blocks
