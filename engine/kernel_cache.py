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

import platformdirs

# Only imports at the top of a module can reach a kernel.
_RELATIVE_IMPORT = re.compile(r"^from (\.+)([\w.]*) import (\([^)]*\)|.*)", re.MULTILINE)


def cache_folder(source: Path) -> Path | None:
    """The folder for the kernels in `source`, or None if there is nowhere to write."""
    root = _cache_root()
    return None if root is None else root / f"{source.stem}-{source_digest(source)}"


@cache
def source_digest(source: Path) -> str:
    found, waiting = {source}, [source]
    while waiting:
        imported = set(_imports(waiting.pop())) - found
        found |= imported
        waiting += imported
    return hashlib.sha256("\0".join(sorted(map(_read, found))).encode()).hexdigest()[:16]


@cache
def _cache_root() -> Path | None:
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
