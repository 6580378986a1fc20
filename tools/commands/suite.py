"""`crownhead suite`."""

from __future__ import annotations

import sys
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby
from pathlib import Path

import click

from ... import tablebase
from ...engine.errors import printable
from ...engine.limits import MAX_DEPTH, Limits
from ...engine.rules.variant import Variant
from .. import match, suite
from ..reporting.output import json_option, notify, print_json
from ..reporting.progress import showing_progress
from .common import line_text, open_tables
from .options import encoding_option, folder_option, games_variant_option

DEFAULT_SECONDS = 1
DEFAULT_ENGINE = "crownhead option.OwnBook=false"
_LISTED_FOR_A_REASON = 5
_TIMES = (0.01, 0.1, 1, 10, 100, 1000)


@click.command("suite")
@click.argument("file", type=click.Path(exists=True, dir_okay=False, allow_dash=True))
@click.option("--engine", "spec", metavar="SPEC", default=DEFAULT_ENGINE, help="[default: Crownhead]")
@click.option(
    "--time",
    "seconds",
    type=click.FloatRange(0, min_open=True),
    help="Seconds a position.  [default: 1, unless --depth or --nodes]",
)
@click.option("--depth", type=click.IntRange(1, MAX_DEPTH), help="Stop at this depth.")
@click.option("--nodes", type=click.IntRange(1), help="Stop after this many positions.")
@click.option(
    "--timeout",
    type=click.FloatRange(0, min_open=True),
    default=60.0,
    show_default=True,
    help="When a search with no --time is a hang.",
)
@games_variant_option
@encoding_option
@folder_option
@json_option
def command(
    file: str,
    spec: str,
    seconds: float | None,
    depth: int | None,
    nodes: int | None,
    timeout: float,
    variant: Variant | None,
    encoding: str | None,
    folder: Path | None,
    as_json: bool,
) -> None:
    """Test an engine on positions with known answers.

    FILE has on each line a FEN and then the moves that solve it, or holds problems in PDN. - is standard
    input. The exit status is 1 if a position cannot be read or the engine fails.
    """
    limits = Limits(depth=depth, nodes=nodes, time=seconds or (None if depth or nodes else DEFAULT_SECONDS))
    player, source = match.Player.parse(spec), sys.stdin.buffer if file == "-" else file
    problems = list(suite.read_suite(source, encoding=encoding, variant=variant, warn=notify))
    if not problems:
        raise click.ClickException(f"there is no position in {file}")
    engine = match.Respondent(player, limits, variant=variant or problems[0].variant, timeout=timeout)
    unanswered = {problem.variant for problem in problems if problem.lacks_answers}
    tables = {each: open_tables(folder, each) for each in unanswered}
    attempts: list[suite.Attempt] = []
    reasons: Counter[str] = Counter()
    solved, width = 0, max(len(problem.place) for problem in problems)
    try:
        with showing_progress("Solving", "positions") as progress, engine:
            progress(0, len(problems))
            for attempt in _attempts(problems, engine, tables):
                attempts.append(attempt)
                problem, solved = attempt.problem, solved + attempt.solved
                if error := problem.error or attempt.error:
                    progress.notify(printable(f"Error: {problem.place}: {error}"))
                if problem.passed_over:
                    reasons[problem.passed_over] += 1
                    if (count := reasons[problem.passed_over]) <= _LISTED_FOR_A_REASON:
                        more = ", and any more like it" * (count == _LISTED_FOR_A_REASON)
                        progress.notify(f"Passed over {problem.place}{more}: {problem.passed_over}")
                elif as_json:
                    print_json(_fields(attempt))
                elif attempt.counts:
                    click.echo(_text(attempt, width))
                progress(len(attempts), len(problems), f"{solved:,} solved")
    finally:
        if attempts:
            _summarise(attempts, engine.name, as_json)
    if not any(attempt.counts for attempt in attempts):
        raise click.ClickException("no position has a known answer")
    sys.exit(1 if any(attempt.error or attempt.problem.error for attempt in attempts) else 0)


def _attempts(
    problems: Sequence[suite.Problem], engine: match.Respondent, tables: Mapping[Variant, tablebase.Tablebase]
) -> Iterator[suite.Attempt]:
    for variant, alike in groupby(problems, lambda problem: problem.variant):
        yield from suite.run_suite([*alike], engine, tables.get(variant))


def _fields(attempt: suite.Attempt) -> dict[str, object]:
    problem, found = attempt.problem, attempt.found
    error = problem.error or attempt.error
    return {
        "place": problem.place,
        "name": problem.name,
        "fen": problem.fen,
        "answers": [*map(str, problem.answers)],
        "undecided": [*map(str, problem.undecided)],
        "move": attempt.move and str(attempt.move),
        "solved": attempt.solved,
        "seconds": found and found.seconds,
        "depth": found and found.depth,
        "nodes": found and found.nodes,
        **({"error": error} if error else {}),
    }


def _text(attempt: suite.Attempt, width: int) -> str:
    problem, found = attempt.problem, attempt.found
    if found:
        outcome = f"solved in {found.seconds:.3f} s" + (f", depth {found.depth}" if found.depth else "")
    else:
        word = "not proved" if attempt.move in problem.undecided else "missed"
        outcome = f"{word}; right is {line_text(problem.answers)}"
    return f"{problem.place:{width}}  {attempt.move or '-'!s:8}  {outcome:28}  {problem.name}".rstrip()


def _summarise(attempts: Sequence[suite.Attempt], name: str, as_json: bool) -> None:
    times = [attempt.found.seconds for attempt in attempts if attempt.found]
    positions = sum(attempt.counts for attempt in attempts)
    others = {
        "passed_over": sum(bool(attempt.problem.passed_over) for attempt in attempts),
        "unreadable": sum(bool(attempt.problem.error) for attempt in attempts),
    }
    if as_json:
        print_json({"engine": name, "solved": len(times), "positions": positions, **others})
        return
    counts = {limit: sum(time <= limit for time in times) for limit in _TIMES}
    within = [f"{count:,} within {limit} s" for limit, count in counts.items() if 0 < count < len(times)]
    when = f": {', '.join([*within, f'all within {max(times):.3f} s'])}" if times else ""
    rest = [f" {kind.replace('_', ' ').capitalize()}: {count:,}." for kind, count in others.items() if count]
    click.echo(f"{name} solved {len(times):,} of {positions:,}{when}.{''.join(rest)}")
