"""Where compiled kernels are kept between runs.

Numba notices an edit to a kernel's own file but not to a function or constant that it imports. So each
module's kernels go in a folder named after its source and the source of everything that it imports.
"""

import hashlib
import os
import re
import tempfile
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from types import FunctionType

import platformdirs

# Only imports at the top of a module can reach a kernel.
_RELATIVE_IMPORT = re.compile(r"^from (\.+)([\w.]*) import (\([^)]*\)|.*)", re.MULTILINE)


class Locator:
    """Tells Numba where one kernel is cached, through the methods that it asks of a cache locator."""

    def __init__(self, folder: Path, line: int) -> None:
        self._folder, self._line = folder, line

    @classmethod
    def from_function(cls, function: FunctionType, source: str) -> "Locator | None":
        root, path = cache_root(), Path(source)
        line = function.__code__.co_firstlineno
        return None if root is None else cls(root / f"{path.stem}-{_source_digest(path)}", line)

    def ensure_cache_path(self) -> None:
        self._folder.mkdir(parents=True, exist_ok=True)

    def get_cache_path(self) -> str:
        return str(self._folder)

    def get_source_stamp(self) -> str:
        return self._folder.name

    def get_disambiguator(self) -> str:
        return str(self._line)


@cache
def _source_digest(source: Path) -> str:
    found, waiting = {source}, [source]
    while waiting:
        imported = set(_imports(waiting.pop())) - found
        found |= imported
        waiting += imported
    return hashlib.sha256("\0".join(sorted(map(_read, found))).encode()).hexdigest()[:16]


@cache
def cache_root() -> Path | None:
    """The folder that holds all kernels, or None if there is nowhere to write."""
    root = Path(
        os.environ.get("CROWNHEAD_CACHE") or platformdirs.user_cache_dir("crownhead", appauthor=False)
    )
    try:
        root.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=root).close()
    except OSError:
        return None
    return root / "kernels"


@cache
def _read(source: Path) -> str:
    return source.read_text(encoding="utf-8")


def _imports(source: Path) -> Iterator[Path]:
    for dots, module, names in _RELATIVE_IMPORT.findall(_read(source)):
        target = source.parents[len(dots) - 1].joinpath(*module.split("."))
        if target.is_dir():
            files = [target / f"{name}.py" for name in ("__init__", *re.findall(r"\w+", names))]
        else:
            files = [target.with_suffix(".py")]
        yield from filter(Path.is_file, files)
