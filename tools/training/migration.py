"""What differs in training files of format 1. Their games are as they are now."""

import glob
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..match.statistics import Pentanomial
from .files import load_arrays, save_arrays


def convert_checkpoint(output: Path, checkpoint: Path, fresh: dict[str, NDArray[Any]]) -> None:
    """Make `checkpoint` from an old one for the same output, whose fit begins its epochs again.

    `fresh` is the state of a model that has not learnt yet. The old file has the layers, then the first rows.
    """
    for old in sorted(filter(_is_old, output.parent.glob(f"{glob.escape(output.name)}.*.checkpoint")))[:1]:
        if not checkpoint.exists():
            parts, rows = fresh["parts"].copy(), fresh["rows"].copy()
            old_parts, old_rows = np.split(load_arrays(old, "memory")[0][0], [parts[0].size])
            parts[0], rows[: len(old_rows)] = old_parts.reshape(parts[0].shape), old_rows.clip(-1, 1)
            save_arrays(checkpoint, **fresh | {"parts": parts, "rows": rows})
        old.unlink()


def won_by_the_old_rule(result: Path, test: Pentanomial) -> bool:
    """Any lead was enough, and later generations were built on that verdict."""
    return _is_old(result) and test.score > 0.5


def _is_old(path: Path) -> bool:
    return int(load_arrays(path, "version")[0]) == 1
