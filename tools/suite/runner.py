"""Putting a suite's problems to an engine."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from ...engine.arguments import require, require_list
from ...engine.board import board_after
from ...engine.endgame.tables import EndgameTables, require_tables
from ...engine.rules.move import Move
from ...protocol.client import EngineError, EngineStartError, Report
from ..match import Answer, Respondent
from .problem import Problem, with_proved_answers


@dataclass(frozen=True, slots=True)
class Attempt:
    """What an engine made of a problem. It has no `move` if it was not asked, or failed with an `error`."""

    problem: Problem
    move: Move | None = None
    found: Report | None = None
    """If it solved the problem, the first of the reports from which on it named only right moves."""
    error: str | None = None

    @property
    def solved(self) -> bool:
        return self.found is not None

    @property
    def counts(self) -> bool:
        """Whether the engine was asked."""
        return bool(self.problem.answers)


def run_suite(
    problems: Iterable[Problem], engine: Respondent, tables: EndgameTables | None = None
) -> Iterator[Attempt]:
    """An attempt for each problem, in order. The `tables` help to prove answers that a problem lacks."""
    require_list("problems", problems, "Problems")
    require("engine", engine, Respondent)
    require_tables(tables)
    for problem in problems:
        require("each problem", problem, Problem)
        if problem.lacks_answers:
            require_tables(tables, problem.variant)
            problem = with_proved_answers(problem, tables)
        yield _attempt(problem, engine) if problem.answers else Attempt(problem)


def _attempt(problem: Problem, engine: Respondent) -> Attempt:
    board, found = problem.board(), None
    # Two ways round the same captures are one move.
    solutions = {board_after(board, move).fen() for move in problem.answers}

    def hear(answer: Answer) -> None:
        nonlocal found
        best = answer.lines[0]
        found = (found or best) if board_after(board, best.moves[0]).fen() in solutions else None

    try:
        answer = engine.analyse(board, report=hear)
    except EngineStartError:
        raise
    except EngineError as error:
        return Attempt(problem, error=f"the engine {error}")
    hear(answer)
    return Attempt(problem, answer.best_move, found)
