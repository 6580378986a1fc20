"""Where every slice lies, in the form that compiled code reads, and each thread's way in."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from ...engine.rules.variant import Variant
from ...engine.runtime.jit import Int64Array
from ..format.table import Table, block_counts, cohort_sizes, patch_counts
from ..format.threats import SIDE
from ..indexing.army_index import KINDS, army_index
from . import compiled, patches
from .armies import LIST, LIST_BITS, cohort_addresses
from .context import CACHES, CONTEXT, FUNCTIONS, PATCH_BITS, SLICE, SLICE_SHIFT, TABLE_SHIFT, table_number

# Each slice's cells are numbered from a multiple of 2 to this power. Cell 0 belongs to no table.
PAGE_BITS = 18
_PAGE_PATCHES = 1 << PAGE_BITS - PATCH_BITS
# The patches that a probe keeps: enough for a search, and for any positions of five pieces
SEARCH_SLOTS, LOOKUP_SLOTS = 1 << 14, 1 << 16
_WORDS_A_SLOT = 4


class Directory:
    """Threads may share it."""

    def __init__(self, tables: Sequence[Table], variant: Variant) -> None:
        self._tables, self.variant = list(tables), variant
        self.pieces = max((table.material.pieces for table in tables), default=0)
        self._first_patches, self._blocks = [_PAGE_PATCHES], 0
        words, layers = np.zeros((2, KINDS * KINDS), np.int64)
        slice_words, slices, count = [np.zeros(1, np.int64)], [np.zeros(1, SLICE)], 1
        for table in tables:
            number, others = table_number(*table.material), len(cohort_sizes(*table.material[2:]))
            words[number], layers[number] = count << TABLE_SHIFT | others, len(table.layers)
            slice_words.append(self._number_patches(table))
            slices.append(self._list_slices(table))
            count += len(slices[-1])
        self.pages = self._first_patches[-1] // _PAGE_PATCHES
        self._shared = {
            "tables": words,
            "layers": layers,
            "slice_words": np.concatenate(slice_words),
            "slices": np.concatenate([each.view(np.int64) for each in slices]),
            "army_index": army_index(max((table.material.larger_side for table in tables), default=0)),
            "checks": np.zeros(self._blocks, np.uint8),
            "damaged": np.zeros(1, np.int64),
        }
        # The memory of probes that have been let go, with what they had decoded
        self._spare: dict[int, list[_Memory]] = defaultdict(list)

    def table_at(self, cell: int) -> Table:
        return self._tables[bisect_right(self._first_patches, cell >> PATCH_BITS) - 1]

    @property
    def damaged_table(self) -> Table | None:
        """The last that could not be read."""
        cell = int(self._shared["damaged"][0])
        return self.table_at(cell) if cell else None

    def take_memory(self, slots: int) -> "_Memory":
        try:
            return self._spare[slots].pop()
        except IndexError:
            slots = min(slots, 1 << self._first_patches[-1].bit_length())
            return _Memory(self._shared, self.variant, self.pieces, slots)

    def give_back(self, memory: "_Memory", slots: int) -> None:
        self._spare[slots].append(memory)

    def _number_patches(self, table: Table) -> Int64Array:
        counts = -(-patch_counts(table.material, SIDE) // _PAGE_PATCHES) * _PAGE_PATCHES
        firsts = self._first_patches[-1] + counts.cumsum() - counts
        self._first_patches.append(self._first_patches[-1] + int(counts.sum()))
        bands = np.resize(-(-cohort_sizes(*table.material[2:]) // SIDE), len(counts))
        words: Int64Array = firsts << SLICE_SHIFT | bands << 1 | (block_counts(table.material, False) == 0)
        return words

    def _list_slices(self, table: Table) -> np.ndarray:
        movers, others = cohort_addresses(*table.material[:2]), cohort_addresses(*table.material[2:])
        slices = np.zeros(len(movers) * len(others), SLICE)
        slices["mover"], slices["other"] = movers.repeat(len(others)), np.tile(others, len(movers))
        for number, layer in enumerate(table.layers):
            counts = block_counts(table.material, number > 0)
            slices["layers"][:, number].T[:] = *layer.addresses(), self._blocks + counts.cumsum() - counts
            self._blocks += int(counts.sum())
        return slices


class _Memory:
    """A context and its caches. Pages that are never written take no memory."""

    def __init__(self, shared: dict[str, np.ndarray], variant: Variant, pieces: int, slots: int) -> None:
        words = _WORDS_A_SLOT * slots
        sizes = [CONTEXT.itemsize, 8 << compiled.FOUND_BITS, 8 * words, patches.SLOT.itemsize * slots]
        sizes += [patches.DISTANCES.itemsize * patches.DISTANCE_SLOTS, *[LIST.itemsize << LIST_BITS] * 2]
        *starts, size = np.cumsum(sizes).tolist()
        self._bytes = np.zeros(size, np.uint8)
        self.context: int = self._bytes.ctypes.data
        state = self._bytes[: CONTEXT.itemsize].view(CONTEXT)[0]
        state["pieces"], state["last_word"], state["last_slot"] = pieces, words - 1, slots - 1
        state["no_move_sign"] = variant.no_move_sign
        for name, array in shared.items():
            state[name] = array.ctypes.data
        for name, start in zip(CACHES, starts, strict=True):
            state[name] = self.context + start
        for name in FUNCTIONS:
            state[name] = getattr(patches if name.startswith("read") else compiled, name).address


class Probe:
    """The engine's `CompiledProbe`, for one thread at a time."""

    function: int = compiled.probe.address
    quick_function: int = compiled.probe_quickly.address

    def __init__(self, directory: Directory, slots: int = LOOKUP_SLOTS) -> None:
        self.directory, self._slots = directory, slots
        self._memory = directory.take_memory(slots)
        self.context = self._memory.context

    def __del__(self) -> None:
        if hasattr(self, "_memory"):
            self.directory.give_back(self._memory, self._slots)
