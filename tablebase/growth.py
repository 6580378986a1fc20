"""Adding five pieces and the results of six to the default tables, which nobody has to ask for.

This module loads no kernel, so that a process which only waits for another's build is small.
"""

import hashlib
import os
import time
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path

from ..engine.errors import SettingError, quote
from ..engine.rules.variant import Variant
from ..engine.runtime.files import cache_folder
from .background import Background
from .errors import FolderBusyError, TablebaseError
from .folder import can_write, variant_folder
from .indexing.materials import Material, materials_up_to

VARIABLE = "CROWNHEAD_BUILD_PIECES"
_CHOICES = ("4", "5", "6")
# Their distances cost little, and without them three kings do not always beat two at a fast time control.
_DISTANCE_PIECES = 5
# A set that leaves out five against one, as the larger ones do, is not worth adding to.
_ENOUGH_A_SIDE = 4
# Not the builders' lock: a build that the user began may hold that one for hours, and is not waited for.
_LOCK_FILE = "growth.lock"
# Empty files, as a full disk can hold no other. The second is dated by the last failure.
_BEGUN_FILE, _FAILURE_FILE = "growth.begun", "growth.failed"
_RETRY_SECONDS = 24 * 3600


def pieces_to_build() -> int:
    text = os.environ.get(VARIABLE, "").strip() or _CHOICES[-1]
    if text not in _CHOICES:
        raise SettingError(f"{VARIABLE} must be 4, 5 or 6, not {quote(text)}")
    return int(text)


def is_due(
    folder: Path, present: Collection[Material], pieces: int, variant: Variant = Variant.ENGLISH
) -> bool:
    """Whether some of the tables are lacking, and have not lately failed to build."""
    if all(material in present for material in materials_up_to(pieces, _ENOUGH_A_SIDE)):
        return False
    try:
        return (
            abs(time.time() - _failure_file(variant_folder(folder, variant)).stat().st_mtime) > _RETRY_SECONDS
        )
    except OSError:
        return True


def has_begun(folder: Path, variant: Variant) -> bool:
    """Whether a build has ever been started, or has no hope of leaving a trace."""
    home = variant_folder(folder, variant)
    return (home / _BEGUN_FILE).exists() or not can_write(home)


class Growth(Background):
    """The build. Of all that have been started on one folder, one works and the others wait for it."""

    def __init__(
        self, folder: Path, pieces: int, variant: Variant = Variant.ENGLISH, *, urgent: bool = False
    ) -> None:
        self._home, self._pieces = variant_folder(folder, variant), pieces
        with suppress(OSError):
            (self._home / _BEGUN_FILE).touch()
        super().__init__(_grow, folder, pieces, list(Variant).index(variant), urgent=urgent)

    def wait(self) -> str | None:
        if (fault := super().wait()) is None:
            return None
        file = _failure_file(self._home)
        with suppress(OSError):
            file.parent.mkdir(parents=True, exist_ok=True)
            file.touch()
        return (
            f"carrying on without the {self._pieces}-piece tables ({fault}): "
            f"they are tried again in a day, or once you delete {file}"
        )


def _failure_file(folder: Path) -> Path:
    if can_write(folder):
        return folder / _FAILURE_FILE
    name = hashlib.sha256(os.fsencode(folder.absolute())).hexdigest()[:16]
    return cache_folder() / "tables" / f"{name}.{_FAILURE_FILE}"


def _grow(folder: Path, threads: int | None, pieces: int, variant_number: int) -> None:
    import filelock

    variant = list(Variant)[variant_number]
    if not can_write(home := variant_folder(folder, variant)):
        raise TablebaseError(f"{home} cannot be written")
    with filelock.FileLock(home / _LOCK_FILE), suppress(FolderBusyError):
        from .builder import build_tables

        for count in range(_DISTANCE_PIECES, pieces + 1):
            wdl_only = count > _DISTANCE_PIECES
            build_tables(
                folder, pieces=count, wdl_only=wdl_only, variant=variant, threads=threads, wait=False
            )
        (home / _FAILURE_FILE).unlink(missing_ok=True)
