"""Helper threads: each searches the root in its own way, and shares what it finds through the hash table."""

import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from ...errors import SettingError
from ...rules.move import Move
from ...score import DECISIVE
from ..searcher import Searcher, StopFlag


def in_another_order(moves: Sequence[Move], helper: int) -> list[Move]:
    """Each thread comes first to other rivals of the best move, and finds the rest already refuted."""
    first = helper // 2 % len(moves)
    return [*moves[first:], *moves[:first]][:: -1 if helper % 2 else 1]


@contextmanager
def helping(
    helpers: Sequence[Searcher], last_depth: int, nodes: int | None, stop: StopFlag
) -> Iterator[None]:
    """They search from the roots that they were given, until the block ends."""
    threads = [
        threading.Thread(target=helper.deepen, args=(last_depth, nodes), daemon=True) for helper in helpers
    ]
    try:
        for thread in threads:
            start_thread(thread)
        yield
    finally:
        stop.set()
        for thread in filter(threading.Thread.is_alive, threads):
            thread.join()


def best_informed(searchers: Sequence[Searcher]) -> Searcher:
    """The one that has found the quickest win, or else the deepest line, or else the first.

    A higher score is no reason to prefer a thread, which may only have missed a refutation.
    """

    def knowledge(searcher: Searcher) -> tuple[int, int, int]:
        return max(searcher.best_lines()[0].score.cp, DECISIVE), searcher.line_depth, searcher.depth

    return max((searcher for searcher in searchers if searcher.depth), key=knowledge)


def start_thread(thread: threading.Thread) -> None:
    try:
        thread.start()
    except RuntimeError:
        raise SettingError("the system will not start any more threads") from None
