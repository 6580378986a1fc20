"""The memory that the units of one process share. What they do not need for their work is a cache."""

import threading
from collections import OrderedDict
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

from ..errors import TablebaseError
from .crowned import CrownedRows

T = TypeVar("T")

# Each may have a mapping of its own, and Linux allows a process 65,530 of those.
MOST_CACHED = 60_000


class Workspace:
    def __init__(self, size: int, least_cache: int = 0) -> None:
        self.crowned = CrownedRows()
        self._cache: OrderedDict[Hashable, tuple[Any, int]] = OrderedDict()
        self._size, self._unreserved, self._least_cache, self._cached = size, size, least_cache, 0
        self._changed = threading.Condition()
        # The unit that is waiting for room holds this, so that smaller ones cannot keep passing it.
        self._turn = threading.Lock()
        self._closed = False

    @contextmanager
    def room_for(self, needed: int) -> Iterator[None]:
        """Wait until the units that are running leave so many bytes and the least cache, or else all."""
        wanted = min(needed + self._least_cache, self._size)
        with self._turn, self._changed:
            self._changed.wait_for(lambda: wanted <= self._unreserved or self._closed)
            self.check_open()
            self._unreserved -= needed
            self._shrink()
        try:
            yield
        finally:
            with self._changed:
                self._unreserved += needed
                self._changed.notify()

    def cached(self, key: Hashable, make: Callable[[], T], size_of: Callable[[T], int]) -> T:
        with self._changed:
            if key in self._cache:
                self._cache.move_to_end(key)
                found: T = self._cache[key][0]
                return found
        self.check_open()
        made = make()
        with self._changed:
            if key not in self._cache:
                self._cache[key] = made, size_of(made)
                self._cached += self._cache[key][1]
                self._shrink()
        return made

    def check_open(self) -> None:
        if self._closed:
            raise TablebaseError("the work has been stopped")

    def close(self) -> None:
        with self._changed:
            self._closed, self._cached = True, 0
            self._cache.clear()
            self._changed.notify()

    def _shrink(self) -> None:
        while self._cached > max(self._unreserved, 0) or len(self._cache) > MOST_CACHED:
            self._cached -= self._cache.popitem(last=False)[1][1]
