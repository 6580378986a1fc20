"""The one seam for parallel work, in the shape of `concurrent.futures`: local threads, or a Dask cluster.

A unit of work is a module-level function of picklable values that returns a picklable value. It touches no
file, so that it runs as well on another machine as on a thread, and it may be run again if its worker dies.
"""

import os
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextlib import AbstractContextManager, ExitStack, contextmanager
from importlib.util import find_spec
from typing import Any, Protocol, TypeVar

from .errors import ClusterError, SettingError

T = TypeVar("T")

MAX_THREADS = 1024
# Windows delivers Ctrl-C only between waits.
_WAIT_SECONDS = 0.25


class Closable(Protocol):
    def close(self) -> None: ...


class Workers(Protocol):
    """Somewhere to run units of work. A stand-in is given to `submit` as one whole argument."""

    @property
    def count(self) -> int:
        """How many units can run at once."""

    @property
    def memory(self) -> int | None:
        """The bytes that each worker process may use, or None if the only one is this one."""

    def submit(self, function: Callable[..., T], /, *arguments: Any) -> Future[T]:
        """Start `function(*arguments)`."""

    def share(self, value: object) -> Any:
        """A stand-in for a large value, which a worker fetches when a unit needs it, and caches."""

    def keep(self, make: Callable[..., Closable], /, *arguments: Any) -> Any:
        """A stand-in for each process's own `make(*arguments)`, which is closed however the work ends."""


class _Threads:
    memory = None

    def __init__(self, executor: ThreadPoolExecutor, count: int, kept: ExitStack) -> None:
        self._executor, self._kept = executor, kept
        self.count = count

    def submit(self, function: Callable[..., T], /, *arguments: Any) -> Future[T]:
        return self._executor.submit(function, *arguments)

    def share(self, value: object) -> Any:
        return value

    def keep(self, make: Callable[..., Closable], /, *arguments: Any) -> Any:
        made = make(*arguments)
        self._kept.callback(made.close)
        return made


def open_workers(threads: int | None = None, scheduler: str | None = None) -> AbstractContextManager[Workers]:
    """Local threads, by default one a core, or else the workers of the Dask scheduler at an address.

    On leaving, units that have not begun are dropped.
    """
    if scheduler is None:
        return _open_threads(usable_cores() if threads is None else threads)
    if threads is not None:
        raise SettingError(
            "a cluster's workers decide how much runs at once: give no number with a scheduler"
        )
    if not find_spec("distributed"):
        raise ClusterError('a scheduler needs Dask: pip install "crownhead[dask]"')
    from .cluster.coordinator import open_cluster

    return open_cluster(scheduler)


@contextmanager
def _open_threads(count: int) -> Iterator[Workers]:
    if not 1 <= count <= MAX_THREADS:
        raise SettingError(f"the number of threads must be from 1 to {MAX_THREADS}, not {count}")
    executor = ThreadPoolExecutor(count, thread_name_prefix="crownhead-worker")
    # What is kept closes before the wait for the running units, since that may cut them short.
    with executor, ExitStack() as kept:
        try:
            yield _Threads(executor, count, kept)
        finally:
            executor.shutdown(wait=False, cancel_futures=True)


def usable_cores() -> int:
    affinity = getattr(os, "sched_getaffinity", None)
    return len(affinity(0)) if affinity else os.cpu_count() or 1


def first_finished(futures: Iterable[Future[T]]) -> set[Future[T]]:
    """Wait until at least one of the futures is done, and return all that are."""
    waiting = set(futures)
    while True:
        done, _ = wait(waiting, _WAIT_SECONDS, FIRST_COMPLETED)
        if done or not waiting:
            return done
