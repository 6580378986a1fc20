"""A search that asks the book first."""

import time
from dataclasses import replace

from ..analysis import Analysis, Line
from ..board import position_of
from ..rules.move import Move
from ..search.control.driver import Driver, Task
from ..search.control.timing import Budget
from ..settings import FULL_SKILL
from .choice import Chooser
from .reader import Book

# About what one thread searches. It only has to say whether the book or the clock offers more effort.
NODES_A_SECOND = 5_000_000


def is_for_the_book(task: Task, book: Book) -> bool:
    """Whether this is a move in a game of its variant, against time alone, that the tables do not cover."""
    limits, tables = task.limits, task.tables
    if task.board.variant is not book.variant:
        return False
    if limits.depth or limits.nodes or limits.mate or not limits.is_bounded or task.multipv > 1:
        return False
    return tables is None or position_of(task.board).piece_count > min(tables.pieces, task.table_pieces)


class BookFirst(Driver):
    def __init__(self, task: Task, chooser: Chooser) -> None:
        super().__init__(task)
        self._chooser = chooser
        self._book_move: Move | None = None

    def run(self) -> Analysis:
        task = self._task
        choice = self._chooser.choose(task.board, _affordable_nodes(task), task.skill)
        if choice is None:
            return super().run()
        self._book_move = choice.move.move
        if choice.to_check:
            self._task = task._replace(moves=choice.to_check)
            return super().run()
        line = Line(choice.move.score, choice.move.line)
        plies, seconds = len(line.moves), time.perf_counter() - self._started
        return self._publish(Analysis((line,), depth=plies, seldepth=plies, seconds=seconds))

    def _publish(self, analysis: Analysis) -> Analysis:
        from_book = self._book_move is not None and analysis.best_move == self._book_move
        return super()._publish(replace(analysis, from_book=from_book))


def _affordable_nodes(task: Task) -> float:
    if task.skill < FULL_SKILL:
        return 0  # its search is too shallow to check anything
    budget = Budget.of(task.limits, task.overhead)
    return min(budget.share, budget.deadline) * NODES_A_SECOND * len(task.searchers)
