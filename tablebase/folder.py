"""Where tables are kept, and how processes take turns to write there."""

import os
import time
from collections.abc import Callable
from pathlib import Path
from typing import TypeAlias

import platformdirs

from ..engine.arguments import require_path
from .errors import FolderBusyError

Folder: TypeAlias = str | os.PathLike[str]

DATA_FILE = "data.mdb"
LOCK_FILE = "build.lock"
_POLL_SECONDS = 0.2


def default_folder() -> Path:
    """`$CROWNHEAD_TABLEBASE`, or else a place in the user's data folder."""
    if configured := os.environ.get("CROWNHEAD_TABLEBASE"):
        return Path(os.path.expanduser(configured))
    return platformdirs.user_data_path("crownhead", appauthor=False) / "tablebase"


def folder_path(folder: Folder | None) -> Path:
    if folder is None:
        return default_folder()
    require_path("folder", folder)
    return Path(os.path.expanduser(os.fsdecode(folder)))


def can_write(folder: Path) -> bool:
    """Whether the folder's file may be replaced. On Windows, only trying tells if a folder can be written."""
    trial = folder / os.urandom(16).hex()
    try:
        trial.mkdir()
        trial.rmdir()
        (folder / LOCK_FILE).open("a").close()
    except OSError:
        return False
    return os.access(folder / DATA_FILE, os.W_OK)


def take_turn(
    folder: Path, is_needed: Callable[[], bool], write: Callable[[], None], notify: Callable[[str], None]
) -> None:
    """Try to `write` for as long as that is needed and the folder is busy.

    Waiting for the lock would not do, since a build may hold it for hours after it has done what was needed.
    """
    waiting = False
    while is_needed():
        try:
            write()
            return
        except FolderBusyError:
            if not waiting:
                notify(f"waiting for another build in {folder}")
            waiting = True
            time.sleep(_POLL_SECONDS)
