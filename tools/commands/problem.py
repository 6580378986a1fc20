"""`crownhead problem`."""

from __future__ import annotations

import sys
import textwrap
from collections.abc import Iterator
from pathlib import Path

import click

from ... import engine
from ...engine import pdn
from ...engine.errors import FenError, printable
from ...engine.rules.outcome import Result
from ...engine.rules.variant import Variant
from ...engine.score import with_distance
from .. import study
from ..reporting.output import json_option, notify, print_json
from ..reporting.progress import showing_progress
from .common import line_text, tables_by_variant
from .options import draw_rules_option, encoding_option, folder_option, games_variant_option
from .position import problems_in

_LISTED_DUALS = 3
_LINE_WIDTH = 80


@click.group("problem")
def command() -> None:
    """Check problems."""


@command.command()
@click.argument("sources", nargs=-1, required=True, metavar="FEN...|FILE")
@click.option("--time", "seconds", type=click.FloatRange(0), help="Seconds a problem.  [default: 5]")
@click.option("--nodes", type=click.IntRange(1), help="Positions for each proof, in place of a time.")
@click.option("--all-duals", is_flag=True, help="List every dual, and not just the first three.")
@draw_rules_option
@games_variant_option
@encoding_option
@folder_option
@json_option
def check(
    sources: tuple[str, ...],
    seconds: float | None,
    nodes: int | None,
    all_duals: bool,
    draw_rules: str | None,
    variant: Variant | None,
    encoding: str | None,
    folder: Path | None,
    as_json: bool,
) -> None:
    """Give each problem's true result, keys and duals.

    A FILE is PDN or a list of FENs, and - is standard input. The exit status is 1 if a stated result or a
    printed solution is wrong, or a problem cannot be read.
    """
    from ..study.problems.checking import DEFAULT_SECONDS
    from ..study.problems.reader import is_set_up

    games = list(enumerate(problems_in(sources, encoding, variant), 1))
    problems = [(number, game) for number, game in games if game.error or is_set_up(game)]
    if len(problems) < len(games):
        notify(
            f"Games from the starting position are not problems. Passed over: {len(games) - len(problems):,}."
        )
    if not problems:
        raise click.ClickException("there is no problem to check")
    if seconds is None and nodes is None:
        seconds = DEFAULT_SECONDS
    tables_of = tables_by_variant(folder)
    counts = dict.fromkeys([*reversed(study.Verdict), "unreadable"], 0)
    with showing_progress("Checking", "problems") as progress:
        for done, (number, game) in enumerate(problems):
            progress(done, len(problems))
            name = printable(f"{number}. {game.tags.get('Event', '')}".rstrip())
            fields: dict[str, object] = {"problem": number, "tags": game.tags}
            if error := _unreadable(game):
                counts["unreadable"] += 1
                fields |= {"fen": game.tags.get("FEN"), "result": "unknown", "keys": [], "error": error}
                lines = [name, printable(f"  Error:     {error}")]
            else:
                tables = tables_of(game.variant)
                report = study.check_problem(game, tables, time=seconds, nodes=nodes, draw_rules=draw_rules)
                counts[report.verdict] += 1
                fields |= _fields(report)
                lines = [f"{name}  {report.fen}", *_text(report, game, None if all_duals else _LISTED_DUALS)]
            if as_json:
                print_json(fields)
            else:
                click.echo("\n".join(lines) + "\n" * (len(problems) > 1))
    if len(problems) > 1 and not as_json:
        click.echo(
            "   ".join([f"Problems: {len(problems):,}", *(f"{v}: {n:,}" for v, n in counts.items() if n)])
        )
    sys.exit(1 if counts[study.Verdict.WRONG] or counts["unreadable"] else 0)


def _unreadable(game: pdn.Game) -> str | None:
    """Why there is no position to check. A fault in the solution is for the check to report."""
    try:
        game.start()
    except FenError as error:
        return game.error.message if game.error else str(error)
    if game.error and (game.error.needs_encoding or not game.tags.get("FEN")):
        return f"line {game.error.line}: {game.error.message}"
    return None


def _fields(report: study.ProblemReport) -> dict[str, object]:
    return {
        "fen": report.fen,
        "result": report.result or "unknown",
        "proved": report.proved,
        "plies": report.plies,
        "stated": report.stated,
        "verdict": report.verdict,
        "keys": [*map(str, report.keys)],
        "undecided": [*map(str, report.undecided)],
        "solution": [*map(str, report.solution)],
        "duals": [
            {
                "ply": dual.ply,
                "move": str(dual.move),
                "others": [{"move": str(move), "plies": worth.plies} for move, worth in dual.others.items()],
            }
            for dual in report.duals
        ],
        "slips": [
            {"ply": s.ply, "move": str(s.move), "throws_away": s.throws_away, "better": [*map(str, s.better)]}
            for s in report.slips
        ],
        "faults": report.faults,
    }


def _text(report: study.ProblemReport, game: pdn.Game, most_duals: int | None) -> Iterator[str]:
    duals = [_dual_text(dual, game) for dual in report.duals[:most_duals]]
    if left := len(report.duals) - len(duals):
        duals.append(f"and at {left} more {'move' if left == 1 else 'moves'}")
    sections: dict[str, list[str]] = {
        "Result": [*_result_text(report)],
        "Keys": [line_text(report.keys)] if report.result is not Result.LOSS else [],
        "Undecided": [line_text(report.undecided)] if report.result else [],
        "Solution": textwrap.wrap(line_text(report.solution), _LINE_WIDTH, break_on_hyphens=False),
        "Duals": duals,
        "Faults": [*map(printable, report.faults)],
        "Verdict": [report.verdict],
    }
    for heading, lines in sections.items():
        for place, line in enumerate(filter(None, lines)):
            yield f"  {'' if place else heading + ':':<11}{line}"


def _result_text(report: study.ProblemReport) -> Iterator[str]:
    is_likely = report.result and not report.proved
    result = (
        f"likely {report.result}" if is_likely else with_distance(report.result or "unknown", report.plies)
    )
    yield f"{result}, with {engine.Board(report.fen).turn} to move"
    if is_likely:
        yield f"It is proved with no draw rules, but not shown to come in time under {report.draw_rules}."
    if report.is_cut_short:
        yield f"There is a win, but it comes too late under the {report.draw_rules} draw rules."


def _dual_text(dual: study.Dual, game: pdn.Game) -> str:
    others = (f"{move} ({with_distance(worth.result, worth.plies)})" for move, worth in dual.others.items())
    return f"{game.move_number(dual.ply)} {dual.move}, but also {', '.join(others)}"
