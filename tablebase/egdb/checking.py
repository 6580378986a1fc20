"""Checking a database's files once. The driver would read wrong values from damaged ones, and say nothing.

The check has a process of its own, since such files can also crash the driver. It leaves a note in the cache,
named for the files' sizes and dates.
"""

import hashlib
import re
from pathlib import Path

from ...engine.runtime.files import cache_folder, naming_failures
from ..background import Background
from ..errors import DamagedTableError
from ..folder import EGDB_FILE, egdb_files
from .driver import Driver, identify

# The driver fills its cache as it opens, which is of no use here.
_CACHE_MB = 16
# Its other lines name the file that it has come to, in words that differ between its releases.
_COMPLAINT = re.compile("crc (check|value)")


def database_bytes(folder: Path) -> int:
    return sum(file.stat().st_size for file in egdb_files(folder))


def is_checked(folder: Path) -> bool:
    return _note(folder).exists()


def start_check(folder: Path, *, urgent: bool = False) -> Background:
    return Background(_check, folder, urgent=urgent)


def _note(folder: Path) -> Path:
    files = [(file.resolve(), file.stat().st_size, file.stat().st_mtime_ns) for file in egdb_files(folder)]
    return cache_folder() / "tables" / f"{hashlib.sha256(ascii(files).encode()).hexdigest()[:16]}.checked"


def _check(folder: Path, threads: int | None) -> None:
    note, database = _note(folder), identify(folder)
    driver = Driver(database, _CACHE_MB)
    if not driver.verify():
        complaints = [line for line in driver.messages if _COMPLAINT.search(line)]
        for line in complaints or ["the driver gives no reason"]:
            if not _names_absent_file(line, folder):
                raise DamagedTableError(f"a file is damaged, or is not the one that was published: {line}")
    with naming_failures(note):
        note.parent.mkdir(parents=True, exist_ok=True)
        note.touch()


def _names_absent_file(line: str, folder: Path) -> bool:
    """Kingsrow's larger files may be left out. The driver does without them, but its check complains."""
    names = [word for word in re.split(r"[\s\\/]", line) if EGDB_FILE.fullmatch(word)]
    return bool(names) and not (folder / names[-1]).exists()
