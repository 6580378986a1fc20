"""Compiled kernels, kept between runs.

Numba's own cache misses an edit to anything that a kernel imports, runs a damaged file as machine code, and
fails when it cannot write. This one takes its place. A file that is damaged, missing or unwritable only
costs the time to compile.

Numba has no public way to do that. This is the only module that imports its private names, and
tests/engine/runtime/test_numba_internals.py says which of them a new Numba has moved.
"""

import hashlib
import inspect
import pickle
import sys
import warnings
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import numba
from numba.core.caching import NullCache
from numba.core.ccallback import CFunc
from numba.core.compiler import CompileResult
from numba.core.serialize import dumps
from numba.core.typeinfer import register_dispatcher

from .files import cache_folder, write_whole
from .source_digest import source_digest

FORMAT_VERSION = 1
_CHECKSUM_BYTES = 32


def cached_dispatcher(function: Callable[..., Any], **options: object) -> Any:
    dispatcher = numba.njit(**options)(function)
    dispatcher._cache = KernelCache(function)
    return dispatcher


def cached_callback(function: Callable[..., Any], signature: Any, options: dict[str, object]) -> Any:
    compiled: Any = CFunc(function, signature, locals={}, options=options)
    compiled._cache = KernelCache(function)
    compiled.compile()
    return compiled


def compile_recursive(dispatcher: Any, signature: object) -> Any:
    with register_dispatcher(dispatcher):  # so that it can call itself before it has a name
        dispatcher.compile(signature)
    dispatcher.disable_compile()
    return dispatcher


class KernelCache(NullCache):  # type: ignore[misc]
    """One function's cache, as a Numba dispatcher uses it.

    Each signature has a file of its own: a SHA-256 of the file's name and the pickled kernel, and then that
    kernel. There is no index for processes to race over.
    """

    def __init__(self, function: Callable[..., Any]) -> None:
        self._function, self._source = function, Path(inspect.getfile(function))
        digest = source_digest(function.__module__, self._source)
        self._folder = _cache_root() / f"{self._source.stem}-{digest}"

    def load_overload(self, signature: object, target_context: Any) -> Any:
        target_context.refresh()
        file = self._file(signature, target_context.codegen())
        try:
            contents = file.read_bytes()
        except OSError:
            return None
        checksum, pickled = contents[:_CHECKSUM_BYTES], contents[_CHECKSUM_BYTES:]
        if checksum != _checksum(file, pickled):
            return None
        return CompileResult._rebuild(target_context, *pickle.loads(pickled))

    def save_overload(self, signature: object, compiled: Any) -> None:
        if compiled.library.has_dynamic_globals:  # addresses, which hold in this process only
            message = (
                f"{self._function.__name__} cannot be cached, as it uses a pointer or a large global array"
            )
            warnings.warn(message, numba.NumbaWarning, stacklevel=1)
            return
        file, pickled = self._file(signature, compiled.codegen), dumps(compiled._reduce())
        with suppress(OSError):
            self._folder.mkdir(parents=True, exist_ok=True)
            write_whole(file, _checksum(file, pickled) + pickled)

    def _file(self, signature: object, codegen: Any) -> Path:
        function = self._function
        closure = dumps([cell.cell_contents for cell in function.__closure__ or ()])
        versions = FORMAT_VERSION, numba.__version__, sys.version
        key = versions, codegen.magic_tuple(), function.__code__.co_firstlineno, closure, signature
        return self._folder / f"{function.__name__}-{hashlib.sha256(repr(key).encode()).hexdigest()[:16]}.nbc"


def _checksum(file: Path, pickled: bytes) -> bytes:
    return hashlib.sha256(file.name.encode() + pickled).digest()


@cache
def _cache_root() -> Path:
    return cache_folder() / "kernels"
