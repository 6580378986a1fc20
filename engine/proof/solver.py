"""Solving a position: four claims could be made of it, and they share the time by how likely each looks."""

import math
from collections.abc import Callable
from time import perf_counter

from ..arguments import require, require_callback
from ..board import Board, plies_left, position_of
from ..endgame.tables import EndgameTables
from ..endgame.verdict import Arbiter, verdict
from ..endgame.winning_line import winning_line
from ..engine import Engine
from ..limits import Limits
from ..rules.move import Move
from ..rules.outcome import Result
from ..rules.pieces import Color
from ..rules.position import Position
from ..settings import SOLVER_MEMORY_MB
from .proof import Claim, Proof, Strategy
from .prover import Prover
from .solution import Solution
from .styles import style_shares

# The positions that one claim gets at a turn: a few milliseconds' worth.
TURN = 20_000
# The engine looks again, for twice as long, whenever the provers have done this many times its last search.
FIRST_OPINION_NODES = 20_000
OPINION_EVERY = 16
LONGEST_OPINION_NODES = 1_000_000
# The score at which a win is as likely as not, and the change that makes it e times likelier.
EVEN_CHANCE_CP = 45
CHANCE_SCALE_CP = 15
# The engine may be wrong, so no open claim goes without.
GREATEST_CHANCE = 0.75
LEAST_SHARE = 0.04
LONGEST_DRAWN_LINE = 40
MOST_HASH_MB = 16
REPORT_SECONDS = 0.25


def solve(
    board: Board,
    tables: EndgameTables | None,
    *,
    time: float | None = None,
    nodes: int | None = None,
    memory_mb: int = SOLVER_MEMORY_MB.default,
    report: Callable[[Solution], None] | None = None,
    play_out: bool = True,
) -> Solution:
    """Search until the result is proved, or `time` seconds, `nodes` positions or the memory run out.

    The board's history and draw rules do not count. `report` is called several times a second. Time
    spent on compiling does not count either. With `play_out` a winning line goes on through the tables,
    which can take a second where they have no distances.
    """
    require("board", board, Board)
    require_callback("report", report)
    limits = Limits(time=time, nodes=nodes)  # refuses what a search would
    time, nodes = limits.time, limits.nodes
    solver = Solver(board.copy(), tables, SOLVER_MEMORY_MB.check(memory_mb))
    reported = 0.0
    while solver.step() and solver.nodes < (nodes or math.inf) and (time is None or solver.seconds < time):
        if report and solver.seconds >= reported + REPORT_SECONDS:
            reported = solver.seconds
            report(solver.solution())
    return solver.solution(play_out)


def secured_in_game(board: Board, solution: Solution, tables: EndgameTables | None) -> Result:
    """`solution.at_least` under the board's draw rules. A win that may come too late secures only a draw."""
    if (outcome := board.outcome()) and outcome.winner is None:
        return Result.DRAW
    if solution.proof is None or solution.at_least is not Result.WIN:
        return solution.at_least
    return Result.WIN if _comes_in_time(board, solution.proof, tables) else Result.DRAW


def result_in_game(board: Board, solution: Solution, tables: EndgameTables | None) -> Result | None:
    """`solution.result` under the board's draw rules, or None if that is not known."""
    if known := verdict(board, tables):
        return known.result
    if solution.proof is None or solution.result not in (Result.WIN, Result.LOSS):
        return solution.result
    return solution.result if _comes_in_time(board, solution.proof, tables) else None


def _comes_in_time(board: Board, win: Proof, tables: EndgameTables | None) -> bool:
    (strategy,) = win._strategies

    def guide(later: Board) -> list[Move]:
        """A proof lists no move where captures alone settle the matter."""
        listed = strategy.move_at(position_of(later))
        return [listed] if listed else [move for move in later.legal_moves if move.captures]

    return plies_left(board) == math.inf or Arbiter(tables).confirms(board, strategy.claim.color, guide)


class Solver:
    def __init__(self, board: Board, tables: EndgameTables | None, memory_mb: int) -> None:
        self._board, self._tables = Board(board.fen()), tables
        hash_mb = min(memory_mb // 16, MOST_HASH_MB)
        self._memory_limit = memory_mb - hash_mb << 20
        self._engine = Engine(hash_mb=hash_mb, tables=tables)
        root = position_of(board)
        self._provers = {
            Prover(root, Claim(color, must_win), style, tables): share
            for must_win in (True, False)
            for style, share in style_shares(must_win, root.piece_count).items()
            for color in Color
        }
        self._open = dict.fromkeys(self._provers, 0.0)  # with the turns that each has had, over its share
        self._proved: dict[Claim, tuple[Prover, Strategy]] = {}
        self._winning_line: list[Move] = []
        next(iter(self._provers)).load_kernels()
        # A position in the tables is settled here, however short the time.
        for prover in self._provers:
            if prover in self._open:
                self._take_turn(prover, 1)
        self._started = perf_counter()
        self._ask_engine(FIRST_OPINION_NODES)

    @property
    def nodes(self) -> int:
        return sum(prover.work for prover in self._provers)

    @property
    def seconds(self) -> float:
        return perf_counter() - self._started

    @property
    def memory(self) -> int:
        return sum(prover.memory for prover in self._provers)

    def step(self) -> bool:
        """Give one prover its turn, if any has something left to try."""
        waits = {prover: 1 / self._share(prover) for prover in self._open if not prover.is_out_of_memory}
        if not waits:
            return False
        if self._opinion_nodes < min(self.nodes / OPINION_EVERY, LONGEST_OPINION_NODES):
            self._ask_engine(2 * self._opinion_nodes)
        prover = min(waits, key=lambda prover: self._open[prover] + waits[prover])
        self._open[prover] += waits[prover]
        self._take_turn(prover, TURN)
        self._report_damage()
        return True

    def _report_damage(self) -> None:
        if self._tables is not None:
            self._tables.report_damage()

    def solution(self, play_out: bool = False) -> Solution:
        self._report_damage()
        pieces = 0 if self._tables is None else self._tables.pieces
        proof = Proof(self._board.fen(), pieces, tuple(strategy for _, strategy in self._proved.values()))
        return Solution(
            at_least=proof.at_least,
            at_most=proof.at_most,
            line=tuple(self._main_line(proof, play_out)),
            opinion=self._opinion,
            proof=proof if self._proved else None,
            nodes=self.nodes,
            seconds=self.seconds,
            out_of_memory=bool(self._open) and all(prover.is_out_of_memory for prover in self._open),
        )

    def _ask_engine(self, nodes: int) -> None:
        self._opinion_nodes = nodes
        self._opinion = self._engine.search(self._board, Limits(nodes=nodes)).lines[0]

    def _share(self, prover: Prover) -> float:
        if prover.claim.must_win:
            chance = self._chance_of_winning(prover.claim.color)
        else:  # a side that wins has no need to show that it holds the draw
            chance = max(1 - sum(map(self._chance_of_winning, Color)), 0)
        return (LEAST_SHARE + chance) * self._provers[prover]

    def _chance_of_winning(self, color: Color) -> float:
        claim, open_claims = Claim(color, True), {prover.claim for prover in self._open}
        score = self._opinion.score.pov(color)
        if claim not in open_claims:
            return 0.0
        if claim.denial not in open_claims or (score.is_decisive and score.cp > 0):
            return 1.0
        return GREATEST_CHANCE * (1 + math.tanh((score.cp - EVEN_CHANCE_CP) / (2 * CHANCE_SCALE_CP))) / 2

    def _take_turn(self, prover: Prover, work: int) -> None:
        prover.search(work, self._memory_limit - self.memory)
        claim = prover.claim
        if prover.proved is None:
            return
        if not prover.proved:
            self._close(claim, Claim(claim.color, True))
        elif claim.must_win:
            board = self._board.copy()
            while move := prover.move(position_of(board)):
                board.push(move)
            self._winning_line = list(board.move_stack)
            self._proved = {claim: (prover, prover.strategy())}
            self._close(*(other.claim for other in self._open))
        else:
            self._proved[claim] = prover, prover.strategy()
            self._close(claim, claim.denial)

    def _close(self, *claims: Claim) -> None:
        for prover in list(self._open):
            prover.is_out_of_memory = False  # there may be room now
            if prover.claim in claims:
                prover.release()
                del self._open[prover]

    def _main_line(self, proof: Proof, play_out: bool) -> list[Move]:
        """Each side follows its strategy, and then the tables."""
        board = self._board.copy()
        for winning_move in self._winning_line:
            board.push(winning_move)
        seen: set[Position] = set()
        while (claim := Claim(board.turn, False)) in self._proved and len(seen) < LONGEST_DRAWN_LINE:
            position, (prover, strategy) = position_of(board), self._proved[claim]
            move = strategy.move_at(position) or prover.capture(position)
            if move is None or position in seen:
                break
            seen.add(position)
            board.push(move)
        line = list(board.move_stack)
        if self._tables is not None and proof.at_least is proof.at_most:
            if play_out and proof.at_least is not Result.DRAW:
                line += winning_line(board, self._tables)
            if not line:
                line = list(self._opinion.moves[:1])  # which the tables chose, as they cover the position
        return line
