"""Where tables are kept, and how processes take turns to write there."""

import os
import re
import time
from collections.abc import Callable
from pathlib import Path
from typing import TypeAlias

import platformdirs

from ..engine.arguments import require_path
from ..engine.rules.variant import Variant
from .errors import FolderBusyError, TablebaseError

Folder: TypeAlias = str | os.PathLike[str]

DATA_FILE = "data.mdb"
LOCK_FILE = "build.lock"
# A file of Kingsrow's, Cake's or Chinook's. Only Chinook's data files have no such ending.
EGDB_FILE = re.compile(r"i?db\d[-_.\d]*(?P<ending>\.(cpr|b?idx|base)\w*)?", re.IGNORECASE)
_POLL_SECONDS = 0.2


def default_folder() -> Path:
    """`$CROWNHEAD_TABLEBASE`, or else a place in the user's data folder."""
    if configured := os.environ.get("CROWNHEAD_TABLEBASE"):
        return Path(os.path.expanduser(configured))
    return platformdirs.user_data_path("crownhead", appauthor=False) / "tablebase"


def named_folder(folder: Folder | None) -> Path:
    if folder is None:
        return default_folder()
    require_path("folder", folder)
    return Path(os.path.expanduser(os.fsdecode(folder)))


def folder_path(folder: Folder | None) -> Path:
    """A folder for Crownhead's own tables. Another program's is refused, so that nothing is written there."""
    if holds_egdb(path := named_folder(folder)):
        raise TablebaseError(
            f"{path} holds another program's database, which Crownhead only probes (in Python, through "
            "`open_tables`): to build, verify, list or search through tables, name a folder for its own"
        )
    return path


def variant_folder(folder: Path, variant: Variant) -> Path:
    """Where a folder keeps a variant's tables, with their own locks and checkpoints."""
    return folder if variant is Variant.ENGLISH else folder / variant


def egdb_files(folder: Path) -> list[Path]:
    return sorted(file for file in folder.glob("*") if EGDB_FILE.fullmatch(file.name))


def holds_egdb(folder: Path) -> bool:
    """Whether it has a database of Kingsrow's, Cake's or Chinook's, and no tables of Crownhead's."""
    if os.path.exists(folder / DATA_FILE) or not os.path.isdir(folder):
        return False
    matches = (EGDB_FILE.fullmatch(file.name) for file in egdb_files(folder))
    return any(match and match["ending"] for match in matches)


def table_files(folder: Folder | None) -> list[Path]:
    """Those that the tables in a folder are read from, whoever made them."""
    path = named_folder(folder)
    return (
        egdb_files(path) if holds_egdb(path) else [variant_folder(path, each) / DATA_FILE for each in Variant]
    )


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
