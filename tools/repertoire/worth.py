"""What each move of a repertoire is worth.

As in a review, a move takes its worth from the position that it leads to, so a loss that a line shows only at
its end is traced to its cause. Only the moves that the repertoire lacks are searched, once for each position.
"""

from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

from ...engine.rules.move import Move
from ...engine.rules.outcome import Result
from ..analysis.analyst import Opinion
from ..analysis.hindsight import LAST_LOOK, SECOND_LOOK
from ..analysis.review import CLEAR, LOST, is_better, outlook
from .examiner import Adviser, Examiner
from .graph import Fork, Graph

# A move is searched for longest if it would lose so many games in a thousand, and another may do better.
SUSPECT = 350
# Chances that are closer than this, in wins less losses, may be on two sides of a threshold by luck.
LEAST_GAIN = 0.15


class Worth(NamedTuple):
    """An opinion, and the position at which a search gave it."""

    opinion: Opinion
    source: Fork

    @property
    def rank(self) -> tuple[int, float, int]:
        return self.opinion.result.sign, outlook(self.opinion.chances), self.opinion.cp

    def before(self, move: Move) -> "Worth":
        # The chances stay those of the position that was searched, however many pieces go on the way there.
        return Worth(self.opinion.before(move)._replace(pieces=self.opinion.pieces), self.source)


class Valuation:
    def __init__(self, graph: Graph, examiner: Examiner, progress: Callable[[int, int], None]) -> None:
        self._graph, self._examiner, self._progress = graph, examiner, progress
        self._efforts: dict[Fork, int] = {}
        self._searched: dict[Fork, list[Opinion]] = {}
        self._worths: dict[Fork, dict[Move, Worth]] = {}
        self._done = self._total = 0
        self._search(graph.last_first, 1)
        for effort in (SECOND_LOOK, LAST_LOOK):
            # A longer search may make another line the one that decides.
            while forks := [
                fork for fork in dict.fromkeys(self._doubts(effort)) if self._efforts[fork] < effort
            ]:
                self._search(forks, effort)

    def tell_progress(self) -> None:
        self._progress(self._done, self._total)

    def best(self, fork: Fork) -> Worth:
        return max(self._worths[fork].values(), key=lambda worth: worth.rank)

    def with_rivals(self) -> Iterator[tuple[Fork, Move, Worth, Worth]]:
        """Each move that is to be checked, if it was a choice, with its worth and that of the best other."""
        for fork, move in self._graph.own_moves:
            if others := [worth for other, worth in self._worths[fork].items() if other != move]:
                yield fork, move, self._worths[fork][move], max(others, key=lambda worth: worth.rank)

    def _doubts(self, effort: int) -> Iterator[Fork]:
        """The positions whose searches decide whether a move gives up the result."""
        for fork, move, played, rival in self.with_rivals():
            if _is_suspect(played.opinion, rival.opinion, effort):
                yield from (fork, fork.following[move], played.source, rival.source)
            elif effort == SECOND_LOOK and played.opinion.result is Result.DRAW and played.rank < rival.rank:
                # Many a losing move looks only a little worse than the best.
                yield from (fork.following[move], played.source)

    def _search(self, forks: list[Fork], effort: int) -> None:
        self._total += len(forks)
        self.tell_progress()
        for fork, found in zip(forks, self._examiner.each(partial(_opinions, effort), forks), strict=True):
            self._efforts[fork], self._searched[fork] = effort, found
            self._done += 1
            self.tell_progress()
        self._back_up()

    def _back_up(self) -> None:
        for fork in self._graph.last_first:
            worths = {opinion.line.moves[0]: Worth(opinion, fork) for opinion in self._searched[fork]}
            for move, later in fork.following.items():
                if move not in worths:
                    worths[move] = self.best(later).before(move)
            self._worths[fork] = worths


def gain(played: Opinion, rival: Opinion) -> float:
    return outlook(rival.chances) - outlook(played.chances)


def _is_suspect(played: Opinion, rival: Opinion, effort: int) -> bool:
    if played.result is Result.LOSS:
        is_plain = effort == LAST_LOOK and played.chances.loss >= CLEAR and rival.chances.loss < SUSPECT
        return rival.chances.loss < CLEAR and not is_plain
    may_matter = played.chances.loss >= SUSPECT or is_better(rival.result, played.result)
    return may_matter and gain(played, rival) >= LEAST_GAIN


def _opinions(effort: int, adviser: Adviser, fork: Fork) -> list[Opinion]:
    """Of the best move that the repertoire lacks, and of each that the tables or the rules can judge."""
    board = fork.board
    known = [[move] for move in fork.following if adviser.knows(board, move)]
    rest = [move for move in board.legal_moves if move not in fork.following]
    return [
        _decided(adviser, fork, adviser.best_of(board, moves, effort)) for moves in [*known, rest] if moves
    ]


def _decided(adviser: Adviser, fork: Fork, opinion: Opinion) -> Opinion:
    """With a result that goes by the same chances for both sides, since it is backed up."""
    if adviser.knows(fork.board, opinion.line.moves[0]):
        return opinion
    (win, _, loss), least = opinion.chances, CLEAR if adviser.is_ending(fork.board) else LOST
    return opinion._replace(
        result=Result.WIN if win >= least else Result.LOSS if loss >= least else Result.DRAW
    )
