"""What is known for certain of some positions, from the tables, the solver, and each other."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Set
from functools import lru_cache
from itertools import count
from time import perf_counter
from typing import NamedTuple

from ....engine import proof
from ....engine.board import Board, board_after, board_at, position_of
from ....engine.endgame.tables import EndgameTables
from ....engine.endgame.verdict import verdict
from ....engine.endgame.winning_line import winning_line
from ....engine.rules.legal import after, legal_moves
from ....engine.rules.move import Move
from ....engine.rules.outcome import Result
from ....engine.rules.position import Position
from ....engine.rules.variant import Variant

_RESULTS = {result.sign: result for result in Result}
# Every open question gets so many positions, and then each that is left gets this many times more.
_FIRST_NODES, _GROWTH = 20_000, 5
_SOLVER_MEMORY_MB = 1024
_MOST_SETUP_SECONDS = 0.1


class Bounds(NamedTuple):
    """The worst and the best that the mover's result could be, as signs."""

    least: int = -1
    most: int = 1
    plies: int | None = None

    @property
    def result(self) -> Result | None:
        return _RESULTS[self.least] if self.least == self.most else None

    def before(self) -> Bounds:
        """What the move that led here is worth to its maker."""
        return Bounds(-self.most, -self.least, None if self.plies is None else self.plies + 1)


class Knowledge:
    """The solver may take `time` seconds in all, and `nodes` positions at one go."""

    def __init__(
        self,
        tables: EndgameTables | None,
        time: float | None,
        nodes: int | None,
        variant: Variant = Variant.ENGLISH,
    ) -> None:
        self._tables, self._nodes, self._variant = tables, nodes, variant
        self._solver: proof.Solver | None = None
        self._seconds_left = math.inf if time is None else time
        self._bounds: dict[Position, Bounds] = {}
        self._given_up: set[Position] = set()
        self._wins: dict[Position, proof.Solution] = {}
        self.proved_lines: dict[Position, tuple[Move, ...]] = {}

    def of(self, position: Position) -> Bounds:
        if position not in self._bounds:
            value = None if self._tables is None else self._tables.lookup(self._board(position))
            value = value or (None if legal_moves(position) else self._variant.no_move_value)
            self._bounds[position] = (
                Bounds(value.result.sign, value.result.sign, value.plies) if value else Bounds()
            )
        return self._bounds[position]

    def of_moves(self, position: Position) -> dict[Move, Bounds]:
        """What each move is worth to its maker."""
        return {move: self.of(later).before() for move, later in successors(position).items()}

    def in_game(self, board: Board, line: Set[Position]) -> Result | None:
        """The result under the board's draw rules. On the `line`, it may follow from later ones."""
        position = position_of(board)
        if (bare := self.of(position).result) in (None, Result.DRAW):
            return bare
        if known := verdict(board, self._tables):
            return known.result
        if position in self._wins:
            return proof.result_in_game(board, self._wins[position], self._tables)
        if position not in line:
            return None
        moves = [move for move, worth in self.of_moves(position).items() if worth.result is bare]
        holds = (self.in_game(board_after(board, move), line - {position}) is bare.opposite for move in moves)
        return bare if moves and (any if bare is Result.WIN else all)(holds) else None

    def winning_line(self, position: Position) -> list[Move]:
        """As far as the tables can show it."""
        return [] if self._tables is None else list(winning_line(self._board(position), self._tables))

    def relate(self, line: list[Position]) -> None:
        """Draw the conclusions that the positions of a line and their successors allow about each other."""
        for position in [*reversed(line), *line]:
            if worths := self.of_moves(position).values():
                self._narrow(position, max(each.least for each in worths), max(each.most for each in worths))
                for later in successors(position).values():
                    self._narrow(later, -self.of(position).most, 1)

    def prove(self, position: Position, share: float) -> None:
        """Give a position one try, with this share of the time that is left."""
        if not self.of(position).result:
            self._solve(position, self._nodes, self._seconds_left * share, play_out=True)
            self._given_up.add(position)

    def settle(self, questions: Callable[[], Iterable[Position]]) -> None:
        """Share the time among the positions that `questions` still names, the easy ones first."""
        try:
            self._go_round(questions)
        finally:
            if self._solver:
                self._solver.close()
            self._solver = None

    def _go_round(self, questions: Callable[[], Iterable[Position]]) -> None:
        for round_ in count():
            nodes, tried = min(_FIRST_NODES * _GROWTH**round_, self._nodes or math.inf), set(self._given_up)
            while position := next((each for each in questions() if each not in tried), None):
                if self._seconds_left <= 0:
                    return
                tried.add(position)
                self._solve(position, int(nodes), self._seconds_left)
            if nodes == self._nodes or not set(questions()) - self._given_up:
                return

    def _solve(self, position: Position, nodes: int | None, seconds: float, play_out: bool = False) -> None:
        time, started = seconds if seconds < math.inf else None, perf_counter()
        self._solver = self._solver or proof.Solver(
            self._tables, variant=self._variant, memory_mb=_SOLVER_MEMORY_MB
        )
        solution = self._solver.solve(self._board(position), time=time, nodes=nodes, play_out=play_out)
        # Setting the solver up takes time too, but compiling it must not count.
        self._seconds_left -= min(perf_counter() - started, solution.seconds + _MOST_SETUP_SECONDS)
        if solution.out_of_memory:
            self._given_up.add(position)
        least, most = solution.at_least.sign, solution.at_most.sign
        self._narrow(position, least, most)
        if solution.result in (Result.WIN, Result.LOSS):
            self._wins[position] = solution
        line = solution.line if position in self._wins else solution.line[:1]
        self.proved_lines[position] = line if solution.result else ()
        for move in line:
            position, least, most = successors(position)[move], -most, -least
            self._narrow(position, least, most)

    def _board(self, position: Position) -> Board:
        return board_at(position, variant=self._variant)

    def _narrow(self, position: Position, least: int, most: int) -> None:
        known = self.of(position)
        self._bounds[position] = known._replace(least=max(known.least, least), most=min(known.most, most))


@lru_cache(maxsize=1024)
def successors(position: Position) -> dict[Move, Position]:
    return {move: after(position, code) for move, code in legal_moves(position).items()}
