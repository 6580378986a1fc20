"""One position of a suite, and the moves that solve it."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from ...engine.board import Board, position_of
from ...engine.endgame.tables import EndgameTables
from ...engine.rules.move import Move
from ...engine.rules.outcome import Result
from ...engine.rules.position import Position
from ...engine.rules.variant import Variant
from ..study.problems.knowledge import Knowledge, successors

PROOF_NODES = 100_000  # for each move of a problem that comes with no solution
LOST = "the side to move is lost"


@dataclass(frozen=True, slots=True)
class Problem:
    """`place` is its line or its game in the file. One that cannot be read has an `error`."""

    place: str
    fen: str
    answers: tuple[Move, ...] = ()
    name: str = ""
    undecided: tuple[Move, ...] = ()
    """Where the answers had to be proved, the moves that could not be shown to be right or wrong."""
    error: str | None = None
    passed_over: str | None = None
    """Why it is no test, if it is none."""
    variant: Variant = Variant.ENGLISH

    def board(self) -> Board:
        return Board(self.fen, variant=self.variant)

    @property
    def lacks_answers(self) -> bool:
        return not (self.answers or self.error or self.passed_over)


def with_proved_answers(problem: Problem, tables: EndgameTables | None) -> Problem:
    """The answers are the moves that keep the result, by the tables or the solver."""
    root, known = position_of(problem.board()), Knowledge(tables, None, PROOF_NODES, problem.variant)

    def open_questions() -> Iterator[Position]:
        known.relate([root])
        for later in successors(root).values():
            if not (worth := known.of(later).before()).result and worth.most >= known.of(root).least:
                yield later

    known.settle(open_questions)
    value, worths = known.of(root), known.of_moves(root)
    if value.result is Result.LOSS:
        return replace(problem, passed_over=LOST)
    answers = tuple(move for move, worth in worths.items() if worth.least == value.most)
    if not answers:
        return replace(problem, passed_over="it has no solution, and proving one needs larger tables")
    if len(answers) == len(worths):
        return replace(problem, passed_over="no move is wrong")
    undecided = tuple(move for move, worth in worths.items() if worth.least < value.most <= worth.most)
    return replace(problem, answers=answers, undecided=undecided)
