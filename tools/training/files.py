"""The files of a training run. Each appears whole or not at all, so a run can be killed at any moment."""

import io
import os
import zipfile
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ...engine.errors import CrownheadError

FORMAT_VERSION = 1


class TrainingError(CrownheadError):
    """Training cannot go on with the files that it was given."""


def write_whole(path: Path, contents: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    unfinished = path.with_name(f"{path.name}.{os.getpid()}.part")
    try:
        unfinished.write_bytes(contents)
        unfinished.replace(path)
    finally:
        unfinished.unlink(missing_ok=True)


def save_arrays(path: Path, **arrays: ArrayLike) -> None:
    """Write NumPy's `.npz`, a zip file with a checksum for each array, and the format version in it."""
    packed = io.BytesIO()
    np.savez(packed, allow_pickle=False, version=FORMAT_VERSION, **arrays)
    write_whole(path, packed.getvalue())


def load_arrays(path: Path, *names: str) -> list[NDArray[Any]]:
    try:
        with np.load(path) as arrays:
            if (version := int(arrays["version"])) != FORMAT_VERSION:
                raise TrainingError(f"{path} has format {version}; this Crownhead reads {FORMAT_VERSION}")
            return [arrays[name] for name in names]
    except (EOFError, KeyError, TypeError, ValueError, zipfile.BadZipFile):
        raise TrainingError(f"{path} is damaged, or is not a training file: delete it and go on") from None
