"""A match's progress on stderr: a bar at a terminal, and a line now and then anywhere else."""

import time
from typing import Self

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeRemainingColumn

from .record import GameRecord
from .report import progress_line
from .schedule import first_color_in, pairing_of
from .standings import Standings

_SECONDS_BETWEEN_LINES = 5.0


class MatchProgress:
    def __init__(self) -> None:
        self.standings: Standings | None = None
        self._console = Console(stderr=True, markup=False, highlight=False, emoji=False, soft_wrap=True)
        columns = (
            BarColumn(20),
            MofNCompleteColumn(),
            TimeRemainingColumn(),
            TextColumn("{task.description}", markup=False),
        )
        self._bar = Progress(
            *columns,
            console=self._console,
            transient=True,
            refresh_per_second=2,
            disable=not self._console.is_terminal,
        )
        self._task = self._bar.add_task("Starting the engines", total=None)
        self._next_line_at = 0.0

    def __enter__(self) -> Self:
        if self._console.is_terminal:
            self._bar.start()
        return self

    def __exit__(self, *exception: object) -> None:
        if self._console.is_terminal:
            self._bar.stop()

    def update(self, standings: Standings, record: GameRecord | None) -> None:
        self.standings = standings
        match = standings.match
        total = match.games * len(match.pairings)
        if record and record.verdict.ending.is_forfeit:
            first, second = pairing_of(match, record.number)
            loser = standings.names[
                second if record.verdict.winner is first_color_in(record.number) else first
            ]
            self._console.print(f"Game {record.number}: {loser} forfeits: {record.verdict.reason}")
        if self._console.is_terminal:
            self._bar.update(
                self._task, total=total, completed=standings.games, description=progress_line(standings)
            )
        elif standings.games and time.monotonic() >= self._next_line_at:
            self._console.print(f"{standings.games}/{total}  {progress_line(standings)}")
            self._next_line_at = time.monotonic() + _SECONDS_BETWEEN_LINES
