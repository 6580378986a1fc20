"""What the paths from CheckerBoard's dialogs mean. The engine runs in CheckerBoard's folder."""

import os
import re
from pathlib import Path

ENGINES = "engines"
_DRIVE = re.compile(r"([A-Za-z]:)[\\/](.*)")


def engines_folder(home: Path) -> Path:
    """Where the DLLs are. Under Wine its name may be in any case."""
    return next((path for path in home.glob("*") if path.name.lower() == ENGINES), home / ENGINES)


def native_path(text: str) -> str:
    """Under Wine the dialogs give Windows paths, which a native engine finds through the prefix's drives."""
    text = text.strip().strip('"')
    if os.name == "nt":
        return text
    if found := _DRIVE.fullmatch(text):
        drives = Path(os.environ.get("WINEPREFIX") or Path.home() / ".wine", "dosdevices")
        return str((drives / found[1].lower()).resolve() / found[2].replace("\\", "/").lstrip("/"))
    return text.replace("\\", "/")


def book_path(text: str) -> str:
    """The Browse button sends a bare name, which means a file beside the DLL."""
    if not text or os.path.dirname(text):
        return text
    beside = engines_folder(Path()) / text
    return text if os.path.isfile(text) and not os.path.isfile(beside) else str(beside)
