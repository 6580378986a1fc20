"""The rows of solved slices that a crowning leads to, kept for the material that has yet to crown.

That material comes long after the cache has dropped those slices, and loading them again would take most of
its time. It reads only the armies with a king on the far row, which are about a quarter. They are kept
compressed.
"""

import math
import threading
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
import zstandard
from numpy.typing import NDArray

from ...engine.rules.squares import BLACK_CROWNS
from ...engine.runtime.jit import Int64Array
from ..indexing.cohorts import Armies
from ..indexing.materials import Material
from ..indexing.slices import Slice
from .matrix import Matrix, new_array

# Rows are kept in arrays of this many bytes, which have pages of their own. The heap would not give back
# the gaps that they leave between its other blocks.
_PAGES_BYTES = 1 << 23
# It takes the rows to about a third, and undoing it is some fifty times quicker than loading their slice.
_ZSTD_LEVEL = 1


class _Frame(NamedTuple):
    """A compressed matrix."""

    shape: tuple[int, ...]
    contents: NDArray[np.uint8]


@dataclass(slots=True)
class _Kept:
    """What one material and nothing else will read."""

    frames: dict[Slice, _Frame] = field(default_factory=dict)
    unused: NDArray[np.uint8] = field(default_factory=lambda: np.empty(0, np.uint8))
    size: int = 0


class CrownedRows:
    def __init__(self, size: int = 0, materials: Iterable[Material] = ()) -> None:
        """It keeps what fits in `size` bytes, for these materials and their swaps."""
        self._room, self._lock = size, threading.Lock()
        self._kept = {each: _Kept() for material in materials for each in material.both_sides()}

    def keep(self, slice_: Slice, others: Armies, values: Matrix) -> None:
        if (kept := self._kept.get(before_crowning(slice_.material))) is None:
            return
        rows = values.take(crowned_armies(others), axis=1)
        contents = np.frombuffer(zstandard.compress(rows.tobytes(), _ZSTD_LEVEL), np.uint8)
        with self._lock:
            if len(contents) <= len(kept.unused) or self._add_pages(kept, len(contents)):
                place, kept.unused = np.split(kept.unused, [len(contents)])
                place[:] = contents
                kept.frames[slice_] = _Frame(rows.shape, place)

    def get(self, slice_: Slice) -> Matrix | None:
        """It has a row for each of the other side's `crowned_armies`."""
        kept = self._kept.get(before_crowning(slice_.material))
        if kept is None or (frame := kept.frames.get(slice_)) is None:
            return None
        rows = new_array(math.prod(frame.shape), np.int16)
        zstandard.ZstdDecompressor().stream_reader(frame.contents.data).readinto(rows.data)
        return rows.reshape(frame.shape)

    def forget(self, material: Material) -> None:
        """Drop what was kept for a material and its swap."""
        with self._lock:
            self._room += sum(self._kept.pop(each, _Kept()).size for each in material.both_sides())

    def _add_pages(self, kept: _Kept, size: int) -> bool:
        """Rows that would leave much of the usual array unused get one that fits them."""
        if size < _PAGES_BYTES // 8:
            size = min(_PAGES_BYTES, max(size, self._room // 2))
        if size > self._room:
            return False
        kept.unused = new_array(size, np.uint8, cached=True)
        kept.size, self._room = kept.size + size, self._room - size
        return True


def before_crowning(material: Material) -> Material:
    """What it was before the side that has just moved crowned a man, if that side has a king."""
    return material._replace(other_men=material.other_men + 1, other_kings=material.other_kings - 1)


def crowned_armies(armies: Armies) -> Int64Array:
    return np.flatnonzero(armies.kings & BLACK_CROWNS)
