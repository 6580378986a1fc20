"""The engine's opinion of every game in a batch."""

import threading
from collections.abc import Callable
from dataclasses import dataclass
from os import PathLike

import numpy as np

from ..arguments import require
from ..endgame.tables import EndgameTables, require_tables
from ..engine import first_variant
from ..errors import SettingError
from ..evaluation.network import Network, network_for
from ..limits import Limits, depth_limit
from ..rules.game_end import NO_LIMIT, compiled_rules
from ..rules.variant import Variant
from ..runtime.jit import Int64Array
from ..runtime.workers import first_finished, open_workers
from ..search.searcher import Searcher, StopFlag
from ..search.transposition import TranspositionTable
from ..settings import TABLE_PIECES
from .board_batch import BoardBatch, checked_threads, games_of, history_of
from .searching import evaluate_games, search_games

# For each thread. The table is cleared for every game, so a short search uses only the start of it.
HASH_MB = 16
_EVALUATIONS_A_THREAD = 4096


@dataclass(frozen=True, slots=True, eq=False)
class BatchAnalysis:
    """For each game: the best action (-1 if it is over), the mover's `cp`, the depth and the nodes."""

    actions: Int64Array
    scores: Int64Array
    depths: Int64Array
    nodes: Int64Array


class BatchEngine:
    """Evaluates and searches whole batches. Each game's answer depends on that game alone.

    `tables`, `network` and `variant` are as for `Engine`. `threads` is one a core by default. Callers take
    turns.
    """

    def __init__(
        self,
        *,
        threads: int | None = None,
        tables: EndgameTables | None = None,
        network: str | PathLike[str] | None = None,
        variant: Variant | str | None = None,
    ) -> None:
        require_tables(tables)
        self._network = None if network is None else Network.load(network)
        first_variant(variant, tables, self._network)
        self._threads, self._tables = checked_threads(threads), tables
        self._workers: list[tuple[Searcher, TranspositionTable]] = []
        self._turn = threading.Lock()

    def evaluate(self, batch: BoardBatch) -> Int64Array:
        """The network's score for each mover, in `cp`, once any captures have been played out."""
        require("batch", batch, BoardBatch)
        games = games_of(batch)
        scores = np.empty(len(games), np.int64)
        count = min(self._threads, 1 + len(games) // _EVALUATIONS_A_THREAD)

        def work(number: int, searcher: Searcher, _: TranspositionTable) -> None:
            rows = slice(len(games) * number // count, len(games) * (number + 1) // count)
            searcher.use_tables(None, 0)
            evaluate_games(searcher.state, games[rows], scores[rows])

        self._run(work, count, batch.variant)
        return scores

    def search(self, batch: BoardBatch, limits: Limits) -> BatchAnalysis:
        """Search each game to the `depth` or the `nodes` in `limits`."""
        require("batch", batch, BoardBatch)
        require("limits", limits, Limits, "Limits, such as Limits(depth=10)")
        if not limits.is_bounded or limits != Limits(depth=limits.depth, nodes=limits.nodes):
            raise SettingError(
                "a batch is searched to a depth or a number of nodes, and takes no other limit"
            )
        require_tables(self._tables, batch.variant)
        batch = batch.copy()
        games, rules = games_of(batch), compiled_rules(batch.draw_rules)
        depth, nodes = depth_limit(limits, batch.variant), min(limits.nodes or NO_LIMIT, NO_LIMIT)
        found, count = np.zeros((4, len(games)), np.int64), min(self._threads, max(len(games), 1))

        def work(number: int, searcher: Searcher, table: TranspositionTable) -> None:
            searcher.use_tables(self._tables, TABLE_PIECES.most)
            searcher.state["hash_buckets"] = buckets = min(table.buckets, nodes, 64 << depth // 2)
            entries = table.entries[: buckets * len(table.entries) // table.buckets]
            rows = np.arange(number, len(games), count)
            search_games(
                searcher.state, entries, games, history_of(batch), rules, (depth, nodes), rows, found
            )

        self._run(work, count, batch.variant)
        if self._tables is not None:
            self._tables.report_damage()
        return BatchAnalysis(*found)

    def _run(
        self, work: Callable[[int, Searcher, TranspositionTable], None], count: int, variant: Variant
    ) -> None:
        """The calling thread only waits, so that it can hear Ctrl-C and stop the others."""
        stop_flag, network = StopFlag(), network_for(variant, self._network)
        with self._turn, open_workers(count) as threads:
            while len(self._workers) < count:
                self._workers.append((Searcher(network), TranspositionTable(HASH_MB)))
            running = set()
            try:
                for number, (searcher, table) in enumerate(self._workers[:count]):
                    if searcher.network is not network:
                        searcher.use_network(network)
                    searcher.use_hash(table)
                    searcher.use_stop_flag(stop_flag)
                    running.add(threads.submit(work, number, searcher, table))
                while running:
                    finished = first_finished(running).pop()
                    finished.result()
                    running.remove(finished)
            finally:
                stop_flag.set()
