"""The coordinator of a match: it hands out the games, and alone writes the files."""

import os
import time
import uuid
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future
from contextlib import ExitStack, closing
from dataclasses import replace
from itertools import islice
from typing import TypeVar

from ...engine.board import Board
from ...engine.errors import SettingError
from ...engine.parallel import Workers, first_finished, open_workers
from .journal import IfExists, Journal
from .pool import pool_for
from .record import GameRecord
from .referee import Assignment, introduce, play_game
from .schedule import Schedule
from .settings import Match
from .standings import Standings

Path = str | os.PathLike[str]
Observer = Callable[[Standings, GameRecord | None], None]
Job = TypeVar("Job")
Done = TypeVar("Done")


def run_match(
    match: Match,
    *,
    concurrency: int = 1,
    pdn: Path | None = None,
    if_exists: IfExists = "refuse",
    log: Path | None = None,
    on_game: Observer | None = None,
) -> Standings:
    """Plays until the games run out or the SPRT decides. However it ends, no engine is left running.

    `on_game` is called once with no game when the engines are ready, and then after each game has been saved.
    """
    _check_apart(match, pdn, log)
    schedule = Schedule(match)
    with ExitStack() as stack:
        journal = None
        if pdn is not None:
            journal = stack.enter_context(
                closing(Journal(pdn, match.fingerprint(schedule.identity), if_exists))
            )
        log_file = (
            None if log is None else stack.enter_context(open(log, "a", encoding="utf-8", errors="replace"))
        )
        workers = stack.enter_context(open_workers(concurrency))
        assignment = Assignment(uuid.uuid4().hex, match, log=log is not None)
        stack.callback(pool_for(assignment.run).close)

        players = range(len(match.players))
        names = dict(_as_they_end(workers, introduce, assignment, iter(players)))
        standings = Standings(match, _distinct([names[player] for player in players]))
        assignment = replace(assignment, names=tuple(standings.names), tags=(journal.tag,) if journal else ())
        earlier = journal.records if journal else {}
        for record in earlier.values():
            standings.add(record)
        if journal:
            journal.begin()
        if on_game:
            on_game(standings, None)
        if standings.accepted:
            return standings

        fixtures = schedule.fixtures({number: record.opening for number, record in earlier.items()})
        Board().push("11-15")  # loads the compiled rules now, and not while an engine's clock runs
        started, moves = time.process_time(), 0
        for _, game in _as_they_end(workers, play_game, assignment, fixtures):
            if journal:
                journal.append(game.pdn)
            if log_file:
                print(game.log, end="", file=log_file, flush=True)
            standings.add(game.record)
            if moves := moves + sum(usage.moves for usage in game.record.usage):
                standings.runner_seconds_per_move = (time.process_time() - started) / moves
            if on_game:
                on_game(standings, game.record)
            if standings.accepted:
                break
        return standings


def _as_they_end(
    workers: Workers, work: Callable[[Assignment, Job], Done], assignment: Assignment, jobs: Iterator[Job]
) -> Iterator[tuple[Job, Done]]:
    """Draws the jobs only as workers come free: there may be a great many, and the match may stop early."""
    shared = workers.share(assignment)
    running: dict[Future[Done], Job] = {}
    while True:
        running |= {
            workers.submit(work, shared, job): job for job in islice(jobs, workers.count - len(running))
        }
        if not running:
            return
        for future in first_finished(running):
            yield running.pop(future), future.result()


def _distinct(names: Sequence[str]) -> list[str]:
    """Engines that share a name are told apart by their places on the command line."""
    counts = Counter(names)
    return [f"{name} #{place}" if counts[name] > 1 else name for place, name in enumerate(names, 1)]


def _check_apart(match: Match, pdn: Path | None, log: Path | None) -> None:
    openings = match.openings if os.path.isfile(match.openings) else None
    paths = [os.path.realpath(path) for path in (pdn, log, openings) if path is not None]
    if len(set(paths)) < len(paths):
        raise SettingError("the games, the log and the openings must be different files")
