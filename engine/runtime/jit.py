"""The compile options that every kernel shares.

Kernels release the GIL, allocate nothing and keep no reference counts. They use int64 throughout, since
Numba turns a mix of signed and unsigned into floats.
"""

import inspect
from collections.abc import Callable
from typing import Any, TypeAlias, TypeVar, cast

import numba
import numpy as np
from numba.extending import register_jitable
from numpy.typing import DTypeLike, NDArray

from .kernel_cache import cached_callback, cached_dispatcher, compile_recursive

Function = TypeVar("Function", bound=Callable[..., Any])
Int64Array: TypeAlias = NDArray[np.int64]
# One element of a structured array. A kernel receives it as a single pointer and reads fields by name.
Record: TypeAlias = Any

CACHE_LINE = 64
_OPTIONS = {"_nrt": False, "error_model": "numpy"}


def kernel(function: Function) -> Function:
    """Compile on the first call, for Python or another kernel to call."""
    return cast(Function, _dispatcher(function))


def typed_kernel(signature: object) -> Callable[[Function], Function]:
    """Compile at import for one signature. A recursive kernel needs this, or its cached copy crashes."""

    def decorate(function: Function) -> Function:
        return cast(Function, compile_recursive(_dispatcher(function), signature))

    return decorate


def inline(function: Function) -> Function:
    """A step that the compiler folds into each kernel that calls it.

    Python can call it too, as plain Python, unless it uses an intrinsic.
    """
    return cast(Function, register_jitable(forceinline=True, **_OPTIONS)(function))


def subroutine(function: Function) -> Function:
    """Like `inline`, for a step so large or rare that the compiler should decide whether to fold it in."""
    return cast(Function, register_jitable(**_OPTIONS)(function))


def callback(function: Callable[..., int]) -> Any:
    """Compile at import to a C function of int64s. Pass its `address` to `intrinsics.call_address`."""
    arguments = (numba.int64,) * len(inspect.signature(function).parameters)
    return cached_callback(function, (arguments, numba.int64), dict(_OPTIONS))


def precompile(function: Function, *arguments: object) -> Function:
    """Compile or load a kernel now for arguments like these, and not later on a clock.

    Returns that one version, which Python calls sooner since it need not choose by the arguments' types.
    """
    return cast(Function, cast(Any, function).compile(tuple(map(numba.typeof, arguments))))


def aligned_zeros(count: int, dtype: DTypeLike) -> NDArray[Any]:
    """Zeros that start on a cache line, so that no vector or hash bucket straddles two."""
    size = count * np.dtype(dtype).itemsize
    memory = np.zeros(size + CACHE_LINE, np.uint8)
    start = -memory.ctypes.data % CACHE_LINE
    return memory[start : start + size].view(dtype)


def _dispatcher(function: Callable[..., Any]) -> Any:
    return cached_dispatcher(function, nogil=True, no_cfunc_wrapper=True, **_OPTIONS)
