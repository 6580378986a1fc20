"""What to search next.

A position's leaf is its best move that is not in the book. To expand it takes two searches: one of the new
position, and one for its parent's next leaf. Without the second, a refuted move would look like a loss.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from ...engine.book.file import Valuer
from ...engine.book.keys import footprint, position_at, successor_keys
from ...engine.rules.move import Move
from ...engine.score import MAX_EVALUATION
from .chances import stakes
from .graph import Graph
from .minimax import Floats
from .searching import Question

# The priorities are worked out again whenever the book has grown by this share.
ROUND_SHARE = 0.005


class Job(NamedTuple):
    """Its answers enter the book together, as each leaves out the moves that lead to the others."""

    questions: list[Question]
    new_positions: int
    # Then its one question has all the moves, and the answer is the tempting move instead of a leaf.
    tries_trap: bool = False


class Planner:
    """Its jobs leave alone the positions that are `busy`, or fresh. A later round comes back to them."""

    def __init__(self, graph: Graph, valuer: Valuer) -> None:
        self._graph, self._valuer = graph, valuer
        self.busy: set[bytes] = set()

    def gaps(self) -> Iterator[Job]:
        for row in self._graph.gaps:
            yield from self._job(self._graph.key_at(int(row)), None)

    def growth(self, least: int) -> Iterator[Job]:
        """The missing roots, the untried traps, and then a round of at least so many expansions."""
        graph = self._graph
        for key in graph.missing_roots:
            yield from self._job(None, key)
        for key in map(graph.key_at, graph.untried_traps.tolist()):
            if key not in self.busy and key not in graph.fresh:
                yield Job([Question(key, list(successor_keys(position_at(key))))], 0, tries_trap=True)
        scores = graph.entries["leaf_score"].astype(np.int64)
        is_open = (np.abs(scores) <= MAX_EVALUATION) & (graph.pieces > self._valuer.table_pieces)
        for row in self._round(graph.chances * stakes(scores, graph.pieces) * is_open, least):
            key, leaf = graph.key_at(row), graph.entries["leaf"][row]
            successors = successor_keys(position_at(key)).items()
            yield from self._job(
                key, next((to for move, to in successors if footprint(move, 0) == leaf), None)
            )

    def revaluing(self, least: int) -> Iterator[Job]:
        """A round of the likeliest leaves that a weaker engine, or less effort, has valued."""
        graph = self._graph
        outdone = np.array([_outdoes(self._valuer, valuer) for valuer in graph.valuers])
        priorities = graph.chances * stakes(graph.entries["leaf_score"].astype(np.int64), graph.pieces)
        for row in self._round(priorities * outdone[graph.entries["valuer"]], least):
            yield from self._job(graph.key_at(row), None)

    def _round(self, priorities: Floats, least: int) -> Sequence[int]:
        count = min(max(least, int(ROUND_SHARE * len(priorities))), int(np.count_nonzero(priorities)))
        rows = np.argpartition(-priorities, count - 1)[:count] if count else np.zeros(0, np.int64)
        best_first: list[int] = rows[np.argsort(-priorities[rows], kind="stable")].tolist()
        return best_first

    def _job(self, parent: bytes | None, newcomer: bytes | None) -> Iterator[Job]:
        """The job, if it can start now, that adds `newcomer` and finds a leaf for `parent`."""
        added = self._forced_line(newcomer) if newcomer else {}
        searched = dict(reversed(added.items()))
        if parent:
            searched[parent] = successor_keys(position_at(parent))
        if searched and self.busy.isdisjoint(searched) and parent not in self._graph.fresh:
            questions = [
                Question(
                    key, [move for move, to in moves.items() if to not in added and to not in self._graph]
                )
                for key, moves in searched.items()
            ]
            yield Job(questions, len(added))

    def _forced_line(self, key: bytes) -> dict[bytes, dict[Move, bytes]]:
        """The new positions from this one to the next real choice, with their successors."""
        line = {}
        while key not in line and key not in self._graph:
            line[key] = successors = successor_keys(position_at(key))
            if len(successors) != 1:
                break
            (key,) = successors.values()
        return line


def _outdoes(new: Valuer, old: Valuer) -> bool:
    """Another engine or network is taken to be a stronger one, but no value gives way to a shorter search."""
    is_other = (new.engine, new.network) != (old.engine, old.network)
    return new.nodes > old.nodes or (
        new.nodes == old.nodes and (is_other or new.table_pieces > old.table_pieces)
    )
