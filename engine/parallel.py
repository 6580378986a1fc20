"""The one seam for parallel work, in the shape of `concurrent.futures`.

A unit of work is a module-level function of picklable values that returns a picklable value. It touches no
file, so that it runs as well on another machine as on a thread.
"""

import os
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextlib import contextmanager
from typing import Any, Protocol, TypeVar

from .errors import SettingError

T = TypeVar("T")

MAX_THREADS = 1024
# Windows delivers Ctrl-C only between waits.
_WAIT_SECONDS = 0.25


class Workers(Protocol):
    """Somewhere to run units of work."""

    @property
    def count(self) -> int:
        """How many units can run at once."""

    def submit(self, function: Callable[..., T], /, *arguments: Any) -> Future[T]:
        """Start `function(*arguments)`."""

    def share(self, value: object) -> Any:
        """A stand-in to give `submit` as an argument, so that a large value reaches each worker only once."""


class _Threads:
    def __init__(self, executor: ThreadPoolExecutor, count: int) -> None:
        self._executor = executor
        self.count = count

    def submit(self, function: Callable[..., T], /, *arguments: Any) -> Future[T]:
        return self._executor.submit(function, *arguments)

    def share(self, value: object) -> Any:
        return value


@contextmanager
def open_workers(threads: int | None = None) -> Iterator[Workers]:
    """Local threads, by default one a core. On leaving, units that have not begun are dropped."""
    count = usable_cores() if threads is None else threads
    if not 1 <= count <= MAX_THREADS:
        raise SettingError(f"the number of threads must be from 1 to {MAX_THREADS}, not {count}")
    executor = ThreadPoolExecutor(count, thread_name_prefix="crownhead-worker")
    try:
        yield _Threads(executor, count)
    finally:
        executor.shutdown(cancel_futures=True)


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
