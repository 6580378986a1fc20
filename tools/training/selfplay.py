"""Generating samples by self-play, in shards that each depend only on their seed."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ...engine.board import Board, board_at
from ...engine.endgame.tables import EndgameTables
from ...engine.evaluation.network import Network
from ...engine.evaluation.routes import GENERAL
from ...engine.rules.pieces import Color
from ...engine.rules.position import Position
from ...engine.runtime.jit import Int64Array
from ...engine.runtime.workers import Workers, first_finished
from ...engine.score import DECISIVE, WIN
from ...engine.search.margins import Margins
from ...engine.search.searcher import Searcher
from ...engine.search.transposition import TranspositionTable
from ...engine.settings import TABLE_PIECES
from .files import save_arrays
from .games import play_training_game
from .labels import DISTANCE_PIECES
from .playing import MAX_PLIES
from .samples import SAMPLE, Samples

SHARD_GAMES = 250
# Short searches are fastest with a hash table that stays in the processor's cache.
NODES_A_MEGABYTE = 50_000

Progress = Callable[[int, int], None]


@dataclass(frozen=True, slots=True)
class Player:
    """A network, and how it searches: about `nodes` a move, by default with its variant's margins."""

    network: Network
    nodes: int
    tables: EndgameTables | None = None
    margins: Margins | None = None

    def start(self) -> Board:
        return Board(variant=self.network.variant)

    def searcher(self) -> Searcher:
        searcher = Searcher(self.network)
        if self.margins:
            searcher.use_margins(self.margins)
        searcher.use_hash(TranspositionTable(1 + self.nodes // NODES_A_MEGABYTE))
        searcher.use_tables(self.tables, TABLE_PIECES.most)
        return searcher


def random_state(*seeds: int) -> Int64Array:
    return np.random.default_rng(seeds).integers(1 << 62, size=1)


def generate(
    folder: Path, player: Player, games: int, seed: int, workers: Workers, progress: Progress
) -> list[Path]:
    """Play whichever shards of these games are not in `folder` yet, and return the files of all."""
    stem = folder / f"{player.network.name}-nodes{player.nodes}-seed{seed}"
    return make_shards(play_shard, player, stem, games, SHARD_GAMES, seed, workers, progress)


def make_shards(
    work: Callable[[Player, int, int, int], Samples],
    player: Player,
    stem: Path,
    total: int,
    each: int,
    seed: int,
    workers: Workers,
    progress: Progress,
    net: int = GENERAL,
) -> list[Path]:
    """Have `work(player, size, seed, index)` make the files that are missing, of samples for one `net`."""
    sizes = [min(each, total - first) for first in range(0, total, each)]
    paths = [Path(f"{stem}-{index:05}x{size}.npz") for index, size in enumerate(sizes)]
    shared = workers.share(player)
    waiting = {
        workers.submit(work, shared, sizes[index], seed, index): index
        for index, path in enumerate(paths)
        if not path.exists()
    }
    while waiting:
        progress(total - sum(sizes[index] for index in waiting.values()), total)
        for future in first_finished(waiting):
            save_arrays(paths[waiting.pop(future)], player.network.variant, samples=future.result(), net=net)
    progress(total, total)
    return paths


def play_shard(player: Player, games: int, seed: int, index: int) -> Samples:
    searcher, random, start = player.searcher(), random_state(seed, index), player.start()
    samples, count = np.zeros(games * MAX_PLIES, SAMPLE), 0
    for _ in range(games):
        searcher.set_root(start, [])
        count += play_training_game(searcher.state, player.nodes, random, samples[count:])
    if player.tables is not None:
        player.tables.report_damage()
        _add_distances(samples[:count], player.tables)
    return samples[:count].copy()


def _add_distances(samples: Samples, tables: EndgameTables) -> None:
    """Give each loss in the tables its distance. Wins would cost ten times as much, and follow from these."""
    covered = np.bitwise_count(samples["own"] | samples["other"]) <= min(tables.pieces, DISTANCE_PIECES)
    for index in np.flatnonzero(covered & (samples["score"] <= -DECISIVE)):
        own, other, kings, *_ = samples[index].item()
        value = tables.lookup(
            board_at(Position(own, other, kings, Color.BLACK.value), variant=tables.variant)
        )
        if value is not None and value.plies is not None:
            samples["score"][index] = value.plies - WIN
