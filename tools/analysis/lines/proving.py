"""What the solver can prove of a position and of its moves, under the board's draw rules."""

from __future__ import annotations

import math
import threading
from collections.abc import Iterator, Sequence
from functools import cache, cached_property
from time import perf_counter

from ....engine import proof
from ....engine.analysis import Line
from ....engine.board import Board, board_after, plies_left, position_of
from ....engine.endgame.root_moves import score_of
from ....engine.endgame.tables import EndgameTables
from ....engine.endgame.verdict import Arbiter
from ....engine.rules.move import Move
from ....engine.rules.outcome import Result, Value
from ....engine.rules.pieces import Color
from ....engine.runtime.files import FilePath
from ....engine.settings import SOLVER_MEMORY_MB

# The solver's share of an analysis, with up to so many pieces more than the tables have
SHARES = {2: 0.8, 4: 0.4, 5: 0.1}
MEMORY_MB = 256


def solver_share(board: Board, tables: EndgameTables | None) -> float:
    """It is none where a proof is out of reach, or is not needed."""
    beyond = position_of(board).piece_count - (0 if tables is None else tables.pieces)
    if beyond > max(SHARES) or board.outcome() or (beyond <= 0 and tables and tables.lookup(board)):
        return 0.0
    return next(share for pieces, share in SHARES.items() if beyond <= pieces)


@cache
def load_solver() -> None:
    """Compile it now, so that no analysis does so on its clock."""
    proof.solve(Board(), None, nodes=1)


def line_with(result: Result, moves: Sequence[Move], color: Color, *, proved: bool = True) -> Line:
    return Line(score_of(Value(result), color, proved=proved), tuple(moves), result is Result.DRAW)


class MoveProver:
    """Solves the position first, unless only some of its moves are in question, and then single moves.

    It ends its work at the `deadline`, which is by `perf_counter`, or once `stop` is set.
    """

    def __init__(
        self,
        board: Board,
        tables: EndgameTables | None,
        work: FilePath | None,
        *,
        is_whole: bool,
        threads: int = 1,
    ) -> None:
        self._board, self._tables, self._work, self._threads = board, tables, work, threads
        # The position itself is None among the moves.
        self._finished: set[Move | None] = set() if is_whole else {None}
        self.deadline, self.stop = math.inf, threading.Event()
        self.lines: dict[Move, Line] = {}
        """A win that may come too late is here too, as a likely one."""
        self.key: Move | None = None
        """The move that secures the position's result, once that is known."""
        self.proof: proof.Proof | None = None

    @property
    def is_drawn(self) -> bool:
        return self.key is not None and self.lines[self.key].is_drawn

    def close(self) -> None:
        if "_solver" in vars(self):
            self._solver.close()

    def recall(self, moves: Sequence[Move]) -> None:
        """Take what the work folder has proved, without its proofs, which may be too large to gather."""
        for move in [None, *moves] if self._work and not self._board.outcome() else ():
            if move not in self._finished and (known := self._solver.known(self._board_after(move))).result:
                self._conclude(move, known.result, [known.move] if known.move else [])

    def prove(self, moves: Sequence[Move], seconds: float, nodes: float) -> Iterator[None]:
        """Share so much work among the open questions. It yields whenever it has answered one."""
        end, waiting = min(perf_counter() + seconds, self.deadline), [None, *moves]
        while waiting := [move for move in waiting if move not in self._finished]:
            parts = 1 if waiting[0] is None else len(waiting)
            time, most = (end - perf_counter()) / parts, nodes / parts
            if time <= 0 or most < 1 or self.stop.is_set():
                return
            solution = self._solver.solve(
                self._board_after(move := waiting.pop(0)),
                time=time if time < math.inf else None,
                nodes=int(most) if most < math.inf else None,
                play_out=False,
                stop=self.stop,
            )
            nodes -= solution.nodes
            if solution.result:
                self.proof = self.proof if move else solution.proof
                self._conclude(move, solution.result, solution.line)
                yield
            elif solution.out_of_memory:
                self._finished.add(move)
            elif move is None:
                return

    def _conclude(self, move: Move | None, result: Result, line: Sequence[Move]) -> None:
        """The `result` and the `line` are those of the position after the move."""
        holds = result is Result.DRAW or self._comes_in_time(self._board_after(move), result)
        if move:
            result, lines = result.opposite, [(move, *line)]
        else:
            lines = [(each,) for each in self._board.legal_moves if result is Result.LOSS]
            lines += [tuple(line)] if line else []
            self.key = lines[-1][0] if lines else None
        for moves in lines:
            self.lines[moves[0]] = line_with(result, moves, self._board.turn, proved=holds)
        self._finished |= {move, *self.lines}

    def _comes_in_time(self, board: Board, result: Result) -> bool:
        def guide(later: Board) -> list[Move]:
            known = self._solver.known(later).move
            return [known] if known else [move for move in later.legal_moves if move.captures]

        def has_time() -> bool:
            return perf_counter() < self.deadline and not self.stop.is_set()

        winner = board.turn if result is Result.WIN else board.turn.opponent
        arbiter = Arbiter(self._tables, has_time=has_time)
        return plies_left(board) == math.inf or arbiter.confirms(board, winner, guide)

    def _board_after(self, move: Move | None) -> Board:
        return board_after(self._board, move) if move else self._board

    @cached_property
    def _solver(self) -> proof.Solver:
        memory_mb = SOLVER_MEMORY_MB.default if self._work else MEMORY_MB
        return proof.Solver(
            self._tables,
            variant=self._board.variant,
            memory_mb=memory_mb,
            work=self._work,
            read_only=True,
            threads=self._threads,
        )
