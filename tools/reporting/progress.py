"""How long work is going, on stderr: a bar or a spinner at a terminal, and a line now and then elsewhere."""

from __future__ import annotations

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from time import monotonic
from typing import TYPE_CHECKING

from .output import notify

if TYPE_CHECKING:
    from rich.console import Console, RenderableType

# The gap between lines is a share of the time so far, so that a job of days leaves a log that can be read.
_GAP_SHARE, _LEAST_GAP_SECONDS, _MOST_GAP_SECONDS = 0.2, 2, 60
_LEAST_MEASURING_SECONDS = 1
_BAR_WIDTH = 12


@dataclass(frozen=True)
class _Count:
    done: int
    total: int
    started: float
    # When the count first rose, and to what. Compiling and the work of earlier runs lie before this.
    first_advance: tuple[float, int] | None = None

    def seconds_left(self, now: float) -> float | None:
        """By the mean rate since the first advance, which a quick or a slow stretch moves only a little."""
        if self.first_advance is None:
            return None
        since, done_then = self.first_advance
        # Parallel workers end their first jobs together, so measure for as long as those took.
        if now - since < max(since - self.started, _LEAST_MEASURING_SECONDS):
            return None
        if not done_then < self.done < self.total:
            return None
        return (self.total - self.done) * (now - since) / (self.done - done_then)


class Progress:
    """Call it with the work done and the work in all, give it a `status` in words, or both."""

    def __init__(self, title: str, unit: str, terminal: Console | None) -> None:
        self._terminal = terminal
        self._opened = self._logged = monotonic()
        self.stage(title, unit)

    def stage(self, title: str, unit: str = "") -> Progress:
        """Begin the next step of the work, which has a count and a rate of its own."""
        self._title, self._unit, self._status = title, unit, ""
        self._count: _Count | None = None
        return self

    def __call__(self, done: int, total: int, status: str = "") -> None:
        now = monotonic()
        count = self._count or _Count(done, total, now)
        first_advance = count.first_advance or ((now, done) if done > count.done else None)
        # Replaced whole, because another thread draws it.
        self._count = replace(count, done=done, total=total, first_advance=first_advance)
        self.status(status)

    def status(self, text: str) -> None:
        self._status, now = text, monotonic()
        gap = min(max((now - self._opened) * _GAP_SHARE, _LEAST_GAP_SECONDS), _MOST_GAP_SECONDS)
        if self._terminal is None and now - self._logged >= gap:
            self._logged = now
            notify("; ".join(self._texts(self._count)))

    def notify(self, message: str) -> None:
        """A line that stays, above the bar."""
        if self._terminal is None:
            notify(message)
        else:
            self._terminal.out(message, highlight=False)

    def _texts(self, count: _Count | None) -> list[str]:
        if count is None:
            return [self._status or self._title]
        share = f"{100 * count.done // count.total if count.total else 100}%"
        amount = f"{count.done:,} of {count.total:,} {self._unit} ({share})" if self._unit else share
        text = f"{self._title}: {amount}"
        if (left := count.seconds_left(monotonic())) is not None:
            text += f", about {duration_text(left)} left"
        return [text, self._status] if self._status else [text]

    def _drawing(self, spinner: RenderableType) -> RenderableType:
        from rich.progress_bar import ProgressBar
        from rich.table import Table
        from rich.text import Text

        count, grid = self._count, Table.grid(padding=(0, 1))
        bar = [ProgressBar(count.total, count.done, _BAR_WIDTH)] if count else []
        grid.add_row(spinner, *bar, Text("\n".join(self._texts(count))))
        return grid


@contextmanager
def showing_progress(title: str, unit: str = "") -> Iterator[Progress]:
    """`unit` names what is counted, in the plural. Without it, a count shows as a percentage alone."""
    from rich.console import Console  # not at the top, where quick commands would wait for it
    from rich.live import Live
    from rich.spinner import Spinner

    console = Console(stderr=True)
    if not (sys.stderr.isatty() and console.is_interactive):
        yield Progress(title, unit, None)
        return
    progress, spinner = Progress(title, unit, console), Spinner("line")
    with Live(
        console=console,
        get_renderable=lambda: progress._drawing(spinner.render(monotonic())),
        transient=True,
        redirect_stdout=sys.stdout.isatty(),
    ):
        yield progress


def duration_text(seconds: float) -> str:
    """No finer than an estimate deserves."""
    minutes = round(seconds / 60)
    if seconds < 90:
        return f"{max(round(seconds), 1)} s"
    if minutes < 60:
        return f"{minutes} min"
    return f"{minutes // 60} h {minutes % 60} min" if minutes < 600 else f"{round(minutes / 60):,} h"
