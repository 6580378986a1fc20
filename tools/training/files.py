"""The files of a training run. Each appears whole or not at all, so a run can be killed at any moment."""

import zipfile
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ...engine.errors import CrownheadError
from ...engine.rules.variant import Variant
from ...engine.runtime.files import replacing

FORMAT_VERSION = 3


class TrainingError(CrownheadError):
    """Training cannot go on with the files that it was given."""


def save_arrays(path: Path, variant: Variant = Variant.ENGLISH, /, **arrays: ArrayLike) -> None:
    """Write NumPy's `.npz`, a zip file with a checksum for each array, with the format version and rules."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with replacing(path) as file:
        np.savez(file, allow_pickle=False, version=FORMAT_VERSION, rules=variant.value, **arrays)


def load_arrays(
    path: Path, *names: str, variant: Variant | None = None, **defaults: int
) -> list[NDArray[Any]]:
    """The arrays with these names, and then those that an older file may lack. It must be of `variant`."""
    try:
        with np.load(path) as arrays:
            if not 1 <= (version := int(arrays["version"])) <= FORMAT_VERSION:
                raise TrainingError(
                    f"{path} has format {version}; this Crownhead reads 1 to {FORMAT_VERSION}"
                )
            if variant and (rules := str(arrays.get("rules", Variant.ENGLISH))) != variant:
                raise TrainingError(f"{path} is for the rules {rules!r}, not {variant}")
            return [*(arrays[name] for name in names), *(arrays.get(*pair) for pair in defaults.items())]
    except (EOFError, KeyError, TypeError, ValueError, zipfile.BadZipFile):
        raise TrainingError(f"{path} is damaged, or is not a training file: delete it and go on") from None
