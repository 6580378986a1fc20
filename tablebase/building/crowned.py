"""The rows of solved slices that a crowning leads to, kept for the material that has yet to crown.

That material comes long after the cache has dropped those slices, and loading them again would take most of
its time. It reads only the armies with a king on the far row, which are about a quarter.
"""

import threading
from collections.abc import Iterable

import numpy as np

from ...engine.rules.squares import BLACK_CROWNS
from ...engine.runtime.jit import Int64Array
from ..indexing.cohorts import Armies
from ..indexing.materials import Material
from ..indexing.slices import Slice
from .matrix import Matrix


class CrownedRows:
    def __init__(self, size: int = 0, materials: Iterable[Material] = ()) -> None:
        """It keeps what fits in `size` bytes, for these materials and their swaps."""
        self._room, self._lock = size, threading.Lock()
        self._kept: dict[Material, dict[Slice, Matrix]] = {
            each: {} for material in materials for each in material.both_sides()
        }

    def keep(self, slice_: Slice, others: Armies, values: Matrix) -> None:
        with self._lock:
            if (kept := self._kept.get(before_crowning(slice_.material))) is not None:
                rows = crowned_armies(others)
                if (size := values[:, 0].nbytes * len(rows)) <= self._room:
                    self._room -= size
                    kept[slice_] = values.take(rows, axis=1)

    def get(self, slice_: Slice) -> Matrix | None:
        """It has a row for each of the other side's `crowned_armies`."""
        return self._kept.get(before_crowning(slice_.material), {}).get(slice_)

    def forget(self, material: Material) -> None:
        """Drop what was kept for a material and its swap."""
        with self._lock:
            for each in material.both_sides():
                self._room += sum(rows.nbytes for rows in self._kept.pop(each, {}).values())


def before_crowning(material: Material) -> Material:
    """What it was before the side that has just moved crowned a man, if that side has a king."""
    return material._replace(other_men=material.other_men + 1, other_kings=material.other_kings - 1)


def crowned_armies(armies: Armies) -> Int64Array:
    return np.flatnonzero(armies.kings & BLACK_CROWNS)
