"""Where the parts of a split knot wait for their next step: in memory, or for a large knot in checkpoints.

A checkpoint is NumPy's zip of arrays, which has checksums. One that is lost or damaged is only made again.
"""

import io
import os
import shutil
import zipfile
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, BinaryIO, Protocol, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ...engine.runtime.files import naming_failures, replacing
from ..errors import TablebaseError
from ..folder import DATA_FILE
from ..indexing.materials import Material
from .matrix import DISTANCES
from .planning.layout import Layout

Arrays: TypeAlias = Sequence[NDArray[Any]]

CHECKPOINTS = f"{DATA_FILE}.checkpoints"
# It must rise with any change to the index, or to what the matrices hold.
_VERSION = 1
_SUFFIX = ".npz"
_UNSYNCED_BYTES = 1 << 27
# What damage to a zip file can raise
_UNREADABLE = OSError, EOFError, ValueError, RuntimeError, zipfile.BadZipFile


class Shelf(Protocol):
    def __contains__(self, name: str) -> bool: ...

    def put(self, name: str, arrays: Arrays) -> None: ...

    def take(self, name: str) -> Arrays:
        """Nothing is taken twice in one run."""

    def drop(self, name: str) -> None: ...


class MemoryShelf:
    def __init__(self) -> None:
        self._parts: dict[str, Arrays] = {}

    def __contains__(self, name: str) -> bool:
        return name in self._parts

    def put(self, name: str, arrays: Arrays) -> None:
        self._parts[name] = arrays

    def take(self, name: str) -> Arrays:
        return self._parts.pop(name)

    def drop(self, name: str) -> None:
        self._parts.pop(name, None)


class DiskShelf:
    """It starts with what is sound of an earlier run's checkpoints."""

    def __init__(self, tables_folder: Path, layout: Layout) -> None:
        self._folder = _knot_folder(tables_folder, layout)
        with naming_failures(self._folder):
            self._folder.mkdir(parents=True, exist_ok=True)
            for file in self._folder.iterdir():
                if file.suffix != _SUFFIX or not _is_sound(file):
                    file.unlink()

    def __contains__(self, name: str) -> bool:
        return self._file(name).exists()

    def put(self, name: str, arrays: Arrays) -> None:
        with replacing(self._file(name)) as file:
            np.savez(_SyncedWriter(file), *arrays)

    def take(self, name: str) -> Arrays:
        try:
            with open(self._file(name), "rb") as file, np.load(file) as arrays:
                return list(arrays.values())
        except _UNREADABLE as error:
            raise TablebaseError(
                f"the checkpoint {self._file(name)} was lost or damaged: the same command makes it again"
            ) from error

    def drop(self, name: str) -> None:
        with naming_failures(self._file(name)):
            self._file(name).unlink(missing_ok=True)

    def _file(self, name: str) -> Path:
        return self._folder / f"{name}{_SUFFIX}"


class _SyncedWriter(io.RawIOBase):
    """It keeps the system from holding gigabytes of a checkpoint in memory, besides the matrices."""

    def __init__(self, file: BinaryIO) -> None:
        self._file, self._unsynced = file, 0

    def write(self, data: Any) -> int:
        self._unsynced += (written := self._file.write(data))
        if self._unsynced > _UNSYNCED_BYTES:
            os.fsync(self._file.fileno())
            self._unsynced = 0
        return written


def checkpoints_size(tables_folder: Path) -> int:
    return sum(file.stat().st_size for file in (tables_folder / CHECKPOINTS).glob(f"*/*/*{_SUFFIX}"))


def forget_knot(tables_folder: Path, layout: Layout) -> None:
    shutil.rmtree(_knot_folder(tables_folder, layout), ignore_errors=True)


def forget_materials(tables_folder: Path, materials: Iterable[Material], distances: bool) -> None:
    """Remove the checkpoints of tables that are finished. Those of an interrupted build of others stay."""
    if (tables_folder / CHECKPOINTS).exists():
        for material in materials:
            for layer in {False, distances}:
                shutil.rmtree(_material_folder(tables_folder, material, layer), ignore_errors=True)
        with suppress(OSError):
            (tables_folder / CHECKPOINTS).rmdir()


def _material_folder(tables_folder: Path, material: Material, distances: bool) -> Path:
    return tables_folder / CHECKPOINTS / f"{material}-{'distances' if distances else 'results'}"


def _knot_folder(tables_folder: Path, layout: Layout) -> Path:
    knot = layout.knot
    name = f"{knot.mover.number}-{knot.other.number}{'-folded' * layout.folded}-{layout.variant}-{_VERSION}"
    return _material_folder(tables_folder, knot.material, layout.packing == DISTANCES) / name


def _is_sound(file: Path) -> bool:
    with suppress(*_UNREADABLE), zipfile.ZipFile(file) as archive:
        return archive.testzip() is None
    return False
