"""One search from start to end: the tables at the root, the clock, the reports and the helper threads."""

import math
import random
import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

from ...analysis import Analysis, Line
from ...board import Board, position_of
from ...endgame.root_moves import Advice, consult, score_of
from ...endgame.tables import EndgameTables
from ...limits import Limits, depth_limit
from ...rules.move import Move
from ...score import DECISIVE, MAX_EVALUATION, Score
from ...settings import FULL_SKILL
from ..searcher import Searcher, StopFlag
from ..transposition import TranspositionTable
from .helpers import best_informed, helping, in_another_order
from .skill import choose_depth, choose_line, handicap_for
from .timing import Budget

Report = Callable[[Analysis], None]

# With one legal move and a clock running, the search is only for a score and a reply to ponder on. GUIs
# adjudicate by that score, so past this depth it still gets a part of the move's time, up to so many seconds.
FORCED_MOVE_DEPTH, FORCED_MOVE_PART, FORCED_MOVE_SECONDS = 4, 0.02, 0.02
# Against a clock, the first depths are reported only if they change the move. They cost more to tell than do.
SILENT_SECONDS = 0.04
# The search that chooses among table draws, and the tables that it takes the opponent to have
DRAW_NODES, OPPONENTS_TABLE_PIECES = 20_000, 4


class Task(NamedTuple):
    """What to search, and with what."""

    board: Board
    moves: Sequence[Move]
    is_forced: bool  # there is one legal move, and nobody has asked for its score by naming it
    limits: Limits
    multipv: int
    skill: int
    rng: random.Random
    overhead: float
    report: Report | None
    searchers: Sequence[Searcher]
    hash: TranspositionTable
    tables: EndgameTables | None
    table_pieces: int

    @property
    def last_depth(self) -> int:
        return depth_limit(self.limits, self.board.variant)

    @property
    def nodes_each(self) -> int | None:
        return self.limits.nodes and self.limits.nodes // len(self.searchers)


class Driver:
    """Carries out a task in the thread that calls `run`. Any other may stop it, or start its clock."""

    def __init__(self, task: Task) -> None:
        self._task = task
        self._started = time.perf_counter()
        self._clock_started = math.inf
        self.budget = Budget.of(task.limits, task.overhead)
        self._stop_flag = StopFlag()
        self._root_hits = 0
        self._speaker = task.searchers[0]  # whose lines are reported

    def stop(self) -> None:
        self._stop_flag.set()

    def start_clock(self) -> None:
        self._clock_started = time.perf_counter()

    @property
    def is_clock_running(self) -> bool:
        return self._clock_started < math.inf

    def run(self) -> Analysis:
        task = self._task
        if not task.moves:
            score = score_of(task.board.variant.no_move_value, task.board.turn)
            return self._publish(Analysis((Line(score, ()),)))
        advice = Advice(task.moves)
        if task.tables is not None and position_of(task.board).piece_count <= task.table_pieces:
            has_time, is_stopped = self._has_time_for_tables, self._stop_flag.is_set
            advice = consult(task.board, task.tables, task.moves, task.multipv, has_time, is_stopped)
            task.tables.report_damage()
        if advice.lines and not (task.limits.mate and _is_win_without_distance(advice.lines[0].score)):
            settled, hits = self._hardest_draws_first(advice), advice.table_hits
            seconds = time.perf_counter() - self._started
            return self._publish(Analysis(settled, 1, 1, len(task.moves), seconds, hits))
        self._root_hits = advice.table_hits

        must_repeat = task.limits.is_bounded and self.budget.deadline == math.inf
        for searcher in task.searchers:
            searcher.use_hash(task.hash)
            # A line that ends in the tables would never be seen to end in mate.
            pieces = 0 if task.limits.mate else task.table_pieces
            searcher.use_tables(task.tables, pieces, rationed=not must_repeat)
            searcher.be_selective(not task.limits.mate)
            searcher.use_stop_flag(self._stop_flag)
        if task.skill < FULL_SKILL:
            lines = self._think_with_faults(advice.moves)
        else:
            think = self._think if len(task.searchers) == 1 else self._think_with_helpers
            lines = think(advice.moves, task.last_depth, task.multipv)
        return self._publish(self._snapshot(lines))

    def _hardest_draws_first(self, advice: Advice) -> tuple[Line, ...]:
        """Among table draws, take those that look best to a player who lacks this table."""
        task, searcher = self._task, self._task.searchers[0]
        shown = sum(line.is_drawn for line in advice.lines)
        if not shown or len(advice.moves) < 2:
            return advice.lines
        searcher.use_hash(TranspositionTable(1))  # its scores would mislead a search that has the table
        searcher.use_tables(task.tables, min(position_of(task.board).piece_count - 1, OPPONENTS_TABLE_PIECES))
        searcher.be_selective(True)
        searcher.use_stop_flag(self._stop_flag)
        searcher.set_root(task.board, advice.moves, shown)
        searcher.deepen(task.last_depth, min(task.limits.nodes or DRAW_NODES, DRAW_NODES))
        hardest = iter(searcher.best_lines())
        return tuple(
            replace(line, moves=next(hardest).moves[:1]) if line.is_drawn else line for line in advice.lines
        )

    def _think_with_helpers(self, moves: Sequence[Move], last_depth: int, wanted: int) -> list[Line]:
        """A helper seeks one line. Where only one is wanted, the best informed thread gives it."""
        task = self._task
        for number, helper in enumerate(task.searchers[1:], 1):
            helper.set_root(task.board, in_another_order(moves, number))
        with helping(task.searchers[1:], last_depth, task.nodes_each, self._stop_flag):
            self._think(moves, last_depth, wanted)
        if wanted == 1:
            self._speaker = best_informed(task.searchers)
        return self._speaker.best_lines()

    def _think_with_faults(self, moves: Sequence[Move]) -> list[Line]:
        task = self._task
        handicap = handicap_for(task.skill, position_of(task.board))
        depth = min(task.last_depth, choose_depth(handicap, task.rng))
        lines = self._think(moves, depth, len(moves) if handicap.error else task.multipv)
        chosen = choose_line(lines, handicap, task.rng)
        return [chosen, *(line for line in lines if line is not chosen)]

    def _has_time_for_tables(self) -> bool:
        """They get part of the move's time, since a search may have to follow."""
        allowed = self.budget.allowance / 2
        return not self._stop_flag.is_set() and time.perf_counter() - self._clock_started < allowed

    def _think(self, moves: Sequence[Move], last_depth: int, wanted: int) -> list[Line]:
        """The best `wanted` lines. The last depth is not reported from here."""
        task, searcher, scores = self._task, self._task.searchers[0], []
        searcher.set_root(task.board, moves, wanted)
        best_move = None
        for depth in searcher.depths(last_depth, task.nodes_each):
            if depth == last_depth:
                break
            lines = searcher.best_lines()
            scores.append(lines[0].score.cp)
            if self._has_seen_enough(lines, depth, score_drop=scores[max(depth - 3, 0)] - scores[-1]):
                break
            is_new, best_move = lines[0].moves[0] != best_move, lines[0].moves[0]
            if task.report and (is_new or self._is_worth_reporting()):
                task.report(self._snapshot(lines))
        return searcher.best_lines()

    def _is_worth_reporting(self) -> bool:
        on_the_clock = self.budget.deadline < math.inf and self.is_clock_running
        return not on_the_clock or time.perf_counter() - self._started >= SILENT_SECONDS

    def _has_seen_enough(self, lines: list[Line], depth: int, score_drop: int) -> bool:
        if all(0 < (line.score.mate or 0) <= (self._task.limits.mate or 0) for line in lines):
            return True
        seconds = time.perf_counter() - self._clock_started
        if seconds < 0 or self.budget.deadline == math.inf:
            return False
        if depth >= FORCED_MOVE_DEPTH and self._task.is_forced:
            return seconds >= min(FORCED_MOVE_PART * self.budget.allowance, FORCED_MOVE_SECONDS)
        # Twice the distance leaves room for a shorter win that reductions hid.
        if all(line.score.plies is not None and depth >= 2 * line.score.plies for line in lines):
            return True
        return self.budget.is_spent(seconds, self._task.searchers[0].best_move_effort, score_drop)

    def _snapshot(self, lines: list[Line]) -> Analysis:
        task, nodes, table_hits = self._task, 0, self._root_hits
        depth = seldepth = self._speaker.depth
        if task.tables is not None:
            task.tables.report_damage()
        for searcher in task.searchers:
            own_nodes, own_hits, deepest_ply = searcher.counts
            nodes, table_hits, seldepth = nodes + own_nodes, table_hits + own_hits, max(seldepth, deepest_ply)
        seconds, hashfull = time.perf_counter() - self._started, task.hash.permille_full()
        return Analysis(
            tuple(map(_as_shown, lines[: task.multipv])),
            depth,
            seldepth,
            nodes,
            seconds,
            table_hits,
            hashfull,
        )

    def _publish(self, analysis: Analysis) -> Analysis:
        if self._task.report:
            self._task.report(analysis)
        return analysis


def _as_shown(line: Line) -> Line:
    """A table win that the search has yet to convert is a likely win, behind those that it can."""
    score = line.score
    if not MAX_EVALUATION < abs(score.cp) < DECISIVE:
        return line
    cp = DECISIVE + (abs(score.cp) - MAX_EVALUATION) // 10
    return Line(Score(cp if score.cp > 0 else -cp, score.color), line.moves)


def _is_win_without_distance(score: Score) -> bool:
    return score.cp > 0 and score.plies is None
