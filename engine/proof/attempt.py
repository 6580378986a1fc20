"""One position's four claims: which are still open, and how they share the time by how likely each looks."""

from itertools import accumulate, islice, takewhile

from ..analysis import Line
from ..board import Board, board_at, position_of
from ..engine import Engine
from ..limits import Limits
from ..rules.legal import successors
from ..rules.pieces import Color
from .proof import Claim, Leaves, Strategy
from .search.graph import cheap_nodes
from .search.nodes import Nodes
from .search.styles import Task
from .search.sweeper import TURN_WORK

CLAIMS = [Claim(color, must_win) for must_win in (True, False) for color in Color]
TASKS = [*map(Task, CLAIMS), *(Task(Claim(color, False), is_closing=True) for color in Color)]
# The engine looks again, for twice as long, whenever the search has done this many times its last search.
FIRST_OPINION_NODES, LONGEST_OPINION_NODES = 10_000, 1_000_000
OPINION_EVERY = 12
# The engine may be wrong, so no open claim goes without.
LEAST_SHARE, GREATEST_CHANCE = 0.015, 0.9
# By the number of pieces, the part of a draw's time for the closing style. With more, the sets are too large.
CLOSING_PARTS, LEAST_CLOSING_PART = {2: 0.7, 3: 0.7, 4: 0.7, 5: 0.6, 6: 0.3, 7: 0.15, 8: 0.08}, 0.02
# Threads on different claims repeat none of each other's work, so each favours one side's draw by so much.
LOYALTY = 2.0


class Attempt:
    def __init__(self, board: Board) -> None:
        self.root = position_of(board)
        self.board = board_at(self.root, variant=board.variant)
        self.open = [*CLAIMS]
        self.proved: list[Claim] = []
        self.strategies: dict[Claim, Strategy] = {}
        self.work = 0
        self._waits = dict.fromkeys(TASKS, 0.0)  # the work that each has had, over its share
        self._opinion_nodes = 0
        self.opinion: Line

    def consult(self, engine: Engine) -> bool:
        """Get a new opinion, if it is time for one."""
        if self._opinion_nodes > min(self.work / OPINION_EVERY, LONGEST_OPINION_NODES):
            return False
        self._opinion_nodes = max(2 * self._opinion_nodes, FIRST_OPINION_NODES)
        self.opinion = engine.search(self.board, Limits(nodes=self._opinion_nodes)).lines[0]
        return True

    def suggestions(self, leaves: Leaves) -> Nodes:
        """The engine's line as nodes that cost nothing, so that the sweeps try it whatever it gives up."""
        positions = accumulate(
            self.opinion.moves, lambda last, move: successors(last)[move], initial=self.root
        )
        unsettled = takewhile(lambda position: not leaves.value(position), islice(positions, 1, None))
        return cheap_nodes(unsettled, [Task(claim).number for claim in self.open])

    def next_task(self, favoured: int | None = None) -> Task:
        def wait(task: Task) -> float:
            loyalty = LOYALTY if task.claim.color == favoured and not task.claim.must_win else 1
            return (self._waits[task] + TURN_WORK / self.share(task)) / loyalty

        return min((task for task in TASKS if task.claim in self.open), key=wait)

    def charge(self, task: Task, work: int) -> None:
        self.work += work
        self._waits[task] += work / self.share(task)

    def settle(self, claim: Claim, is_true: bool) -> None:
        """To refute a claim is to prove its denial, and the graph then has the moves for that."""
        if claim in self.open:
            true = claim if is_true else claim.denial
            self.proved = [true] if true.must_win else [*self.proved, true]
            self.open = [each for each in self.open if not true.must_win and each not in (true, true.denial)]

    def share(self, task: Task) -> float:
        if task.claim.must_win:
            return LEAST_SHARE + self._chance_of_winning(task.claim.color)
        closing = CLOSING_PARTS.get(self.root.piece_count, LEAST_CLOSING_PART)
        # A side that wins has no need to show that it holds the draw.
        share = LEAST_SHARE + max(1 - sum(map(self._chance_of_winning, Color)), 0)
        return share * (closing if task.is_closing else 1 - closing)

    def _chance_of_winning(self, color: Color) -> float:
        if Claim(color, True) not in self.open:
            return 0.0
        score = self.opinion.score.pov(color)
        chance = score.chances(self.root.piece_count, self.board.variant).win / 1000
        return chance if score.is_decisive else min(chance, GREATEST_CHANCE)
