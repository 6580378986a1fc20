"""The coordinator of a match: it hands out the games, and alone writes the files."""

import os
import time
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future
from contextlib import ExitStack, closing
from dataclasses import replace
from functools import partial
from itertools import islice
from typing import Any, TypeVar

from ... import tablebase
from ...engine.arguments import require, require_callback, require_path
from ...engine.endgame.tables import EndgameTables
from ...engine.runtime.files import check_outputs, naming_failures
from ...engine.runtime.workers import Workers, first_finished, open_workers
from ...tablebase.folder import table_files
from .journal import IfExists, Journal, is_journal_of
from .pool import EnginePool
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
    concurrency: int | None = None,
    scheduler: str | None = None,
    pdn: Path | None = None,
    if_exists: IfExists = "refuse",
    log: Path | None = None,
    on_game: Observer | None = None,
    warn: Callable[[str], None] | None = None,
) -> Standings:
    """Plays until the games run out or the SPRT decides. However it ends, no engine is left running.

    It plays `concurrency` games at a time, by default one, or one on each thread of a Dask `scheduler`.
    `on_game` is called once with no game when the engines are ready, and then after each game has been saved.
    `warn` is as for the `Tablebase` that adjudicates.
    """
    require("match", match, Match)
    require_callback("on_game", on_game)
    for name, path in (("pdn", pdn), ("log", log)):
        if path is not None:
            require_path(name, path)
    check_outputs([pdn, log], _inputs(match))
    if pdn is not None and if_exists == "resume":
        match = _on_its_own_deck(match, pdn)
    schedule, tables = Schedule(match), _open_tables(match, warn)
    if concurrency is None and scheduler is None:
        concurrency = 1
    with ExitStack() as stack:
        workers = stack.enter_context(open_workers(concurrency, scheduler))
        journal = None
        if pdn is not None:
            journal = stack.enter_context(
                closing(Journal(pdn, match.fingerprint(schedule.identity), if_exists))
            )
        pool = workers.keep(EnginePool, match, log is not None)

        players = range(len(match.players))
        names = dict(_as_they_end(workers, introduce, (pool, match), iter(players)))
        standings = Standings(match, _distinct([names[player] for player in players]))
        assignment = Assignment(match, tuple(standings.names), (journal.tag,) if journal else ())
        earlier = journal.records if journal else {}
        for record in earlier.values():
            standings.add(record)
        if on_game:
            on_game(standings, None)
        if standings.accepted:
            return standings

        fixtures = schedule.fixtures({number: record.opening for number, record in earlier.items()})
        setting = pool, assignment, tables and workers.share(tables)
        started, moves = time.process_time(), 0
        for _, game in _as_they_end(workers, play_game, setting, fixtures):
            if journal:
                journal.append(game.pdn)
            if log is not None:
                with naming_failures(log), open(log, "a", encoding="utf-8", errors="replace") as log_file:
                    log_file.write(game.log)
            standings.add(game.record)
            if moves := moves + sum(usage.moves for usage in game.record.usage):
                standings.runner_seconds_per_move = (time.process_time() - started) / moves
            if on_game:
                on_game(standings, game.record)
            if standings.accepted:
                break
        return standings


def _as_they_end(
    workers: Workers, work: Callable[..., Done], setting: Sequence[Any], jobs: Iterator[Job]
) -> Iterator[tuple[Job, Done]]:
    """Draws the jobs only as workers come free: there may be a great many, and the match may stop early."""
    running: dict[Future[Done], Job] = {}
    while True:
        free = max(workers.count - len(running), 0)
        running |= {workers.submit(work, *setting, job): job for job in islice(jobs, free)}
        if not running:
            return
        for future in first_finished(running):
            yield running.pop(future), future.result()


def _on_its_own_deck(match: Match, pdn: Path) -> Match:
    """A stored match may have begun when `eleven-man` named a larger deck, and must go on with that."""
    if match.openings.lower() != "eleven-man":
        return match
    larger = replace(match, openings="eleven-man-2500")
    return larger if is_journal_of(pdn, larger.fingerprint(Schedule(larger).identity)) else match


def _open_tables(match: Match, warn: Callable[[str], None] | None) -> EndgameTables | None:
    if (folder := match.adjudication.tablebase) is None:
        return None
    opening = partial(tablebase.open_tables, folder, variant=match.variant)
    return opening(warn=warn) if warn else opening()


def _distinct(names: Sequence[str]) -> list[str]:
    """Engines that share a name are told apart by their places on the command line."""
    counts = Counter(names)
    return [f"{name} #{place}" if counts[name] > 1 else name for place, name in enumerate(names, 1)]


def _inputs(match: Match) -> Iterator[Path]:
    """Whatever may name a file that the match or its engines read."""
    yield match.openings
    if match.adjudication.tablebase is not None:
        yield from table_files(match.adjudication.tablebase)
    for spec in (player.spec for player in match.players):
        for word in (*spec.command, *map(str, spec.options.values())):
            for name in (word, word.rpartition(":")[0]):  # a function is FILE.py:NAME
                yield from (name, os.path.join(spec.directory or "", name))
