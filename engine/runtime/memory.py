"""How much memory this process can still take."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager

import psutil

from ..errors import SettingError
from . import cgroup

# Left free under a limit on address space, for threads and for the compiler, which aborts if it runs out.
_SPARE_ADDRESS_SPACE = 256 << 20
# The address space that Linux gives a thread's stack by default
THREAD_STACK_BYTES = 8 << 20


def available_memory() -> int:
    return min(int(psutil.virtual_memory().available), free_address_space(), cgroup.free_memory())


def free_address_space() -> int:
    """What `ulimit -v` leaves, on the systems that enforce it."""
    if hasattr(psutil, "RLIMIT_AS"):
        process = psutil.Process()
        limit, _ = process.rlimit(psutil.RLIMIT_AS)
        if limit != psutil.RLIM_INFINITY:
            return max(int(limit - process.memory_info().vms) - _SPARE_ADDRESS_SPACE, 0)
    return sys.maxsize


def require_memory(purpose: str, size: int) -> None:
    # Most systems would grant the memory, and then kill the process for using it.
    if size > available_memory():
        raise _shortage(purpose)


@contextmanager
def allocating(purpose: str, size: int) -> Iterator[None]:
    """Raise `SettingError` unless the block gets its `size` bytes."""
    require_memory(purpose, size)
    try:
        yield
    except MemoryError:
        raise _shortage(purpose) from None


def _shortage(purpose: str) -> SettingError:
    return SettingError(f"there is not enough free memory for {purpose}")
