"""The unit of work: a few searches of neighbouring positions, which share a hash table."""

import math
import threading
import time
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import NamedTuple

from ...engine.board import board_at
from ...engine.book.file import Valuer
from ...engine.book.keys import position_at
from ...engine.endgame.tables import EndgameTables
from ...engine.errors import CrownheadError
from ...engine.evaluation.network import Network
from ...engine.limits import MAX_DEPTH
from ...engine.rules.move import Move
from ...engine.search.searcher import Searcher, StopFlag
from ...engine.search.transposition import TranspositionTable
from ...engine.settings import TABLE_PIECES
from ...engine.version import NAME, VERSION
from ...tablebase.defaults import DEFAULT_PIECES

# Only a finished depth has a score to trust. So a search begins none after this share of its nodes, and may
# run far over to finish one. On average it takes about the nodes that it was given.
LAST_START, MOST_OVERRUN = 0.8, 3
NODES_A_HASH_MB, MOST_HASH_MB = 60_000, 256
# A glance has this share of a search's nodes, up to a limit. Its score is the mean of its last few depths.
GLANCE_SHARE, MOST_GLANCE_NODES, GLANCE_DEPTHS = 0.05, 15_000, 4
# In trial games, pressure beyond about this much won no more of them.
MOST_PRESSURE = 30


class Question(NamedTuple):
    """Which of these moves is best in this position? With no moves there is nothing to search."""

    key: bytes
    moves: list[Move]


class Answer(NamedTuple):
    """`pressure` is how much better the moves look at a glance, with small tables, than their score."""

    move: Move
    score: int
    pressure: int = 0


@dataclass(frozen=True, slots=True)
class SearchSetup:
    """What the searches are made with."""

    network: Network
    tables: EndgameTables | None
    nodes: int

    @property
    def valuer(self) -> Valuer:
        pieces = 0 if self.tables is None else self.tables.pieces
        return Valuer(f"{NAME} {VERSION}", self.network.name, pieces, self.nodes)


class SearcherPool:
    """A searcher for each thread of one process, all for the same setup. Closing it stops them."""

    def __init__(self) -> None:
        self._threads = threading.local()
        self._stop_flag = StopFlag()

    def close(self) -> None:
        self._stop_flag.set()

    @property
    def is_closed(self) -> bool:
        return self._stop_flag.is_set()

    def take(self, setup: SearchSetup, table_pieces: int) -> Searcher:
        """This thread's searcher, with nothing remembered, so that every thread would answer alike."""
        own = self._threads
        if not hasattr(own, "searcher"):
            own.hash = TranspositionTable(min(setup.nodes // NODES_A_HASH_MB + 1, MOST_HASH_MB))
            own.searcher = Searcher(setup.network)
        searcher: Searcher = own.searcher
        own.hash.clear()
        searcher.forget()
        searcher.use_hash(own.hash)
        searcher.use_tables(setup.tables, table_pieces)
        searcher.use_stop_flag(self._stop_flag)
        return searcher


def answer(
    pool: SearcherPool, setup: SearchSetup, questions: Sequence[Question]
) -> tuple[list[Answer | None], float]:
    """The answers, and the processor seconds that they took."""
    started, searcher = time.thread_time(), pool.take(setup, DEFAULT_PIECES)
    glances = [_glance(searcher, question, setup.nodes) for question in questions]
    searcher = pool.take(setup, TABLE_PIECES.most)
    answers = [
        _best_of(searcher, question, setup.nodes, glance)
        for question, glance in zip(questions, glances, strict=True)
    ]
    if pool.is_closed:
        raise CrownheadError("the search was stopped")
    if setup.tables is not None:
        setup.tables.report_damage()
    return answers, time.thread_time() - started


def _glance(searcher: Searcher, question: Question, nodes: int) -> float:
    depths = _finished_depths(searcher, question, min(round(GLANCE_SHARE * nodes), MOST_GLANCE_NODES))
    return fmean(depth.score for depth in depths[-GLANCE_DEPTHS:]) if depths else 0.0


def _best_of(searcher: Searcher, question: Question, nodes: int, glance: float) -> Answer | None:
    if not (depths := _finished_depths(searcher, question, nodes)):
        return None
    pressure = round(glance - depths[-1].score)
    return depths[-1]._replace(pressure=max(-MOST_PRESSURE, min(pressure, MOST_PRESSURE)))


def _finished_depths(searcher: Searcher, question: Question, nodes: int) -> list[Answer]:
    if not question.moves:
        return []
    searcher.set_root(board_at(position_at(question.key)), question.moves)
    found = []
    for _ in searcher.depths(MAX_DEPTH, MOST_OVERRUN * nodes, math.ceil(LAST_START * nodes)):
        (line,) = searcher.best_lines()
        found.append(Answer(line.moves[0], line.score.cp))
    return found
