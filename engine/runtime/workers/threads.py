"""Workers that are threads of this process."""

import os
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from typing import Any, TypeVar

from ...arguments import whole_number
from ...errors import SettingError
from .. import cgroup
from .interface import Closable, Workers

T = TypeVar("T")

MAX_THREADS = 1024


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


@contextmanager
def open_threads(count: int) -> Iterator[Workers]:
    count = whole_number("the number of threads", count)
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
    return min(len(affinity(0)) if affinity else os.cpu_count() or 1, cgroup.core_quota())
