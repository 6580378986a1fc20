"""Timing a build from nothing, and the probes of what it built."""

import os
import tempfile
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import psutil

from ..engine.rules.variant import Variant
from ..engine.runtime.jit import Int64Array
from .builder import build_tables
from .folder import DATA_FILE, variant_folder
from .indexing.materials import BOARD_SQUARES, ROW_SQUARES
from .reader import Tablebase

BATCH_POSITIONS = 1_000_000


@dataclass(frozen=True, slots=True)
class Benchmark:
    positions: int
    seconds: float
    file_bytes: int
    peak_memory_bytes: int
    batch_probes_per_second: int


def benchmark(
    pieces: int, wdl_only: bool, variant: Variant, threads: int | None, progress: Callable[[int, int], None]
) -> Benchmark:
    """Build in a temporary folder. Compiling is left out of the times."""
    with tempfile.TemporaryDirectory(prefix="crownhead-") as temporary:
        build_tables(Path(temporary, "warm-up"), pieces=2, variant=variant)
        folder = Path(temporary, "tables")
        with watching_memory() as sizes:
            report = build_tables(
                folder, pieces=pieces, wdl_only=wdl_only, variant=variant, threads=threads, progress=progress
            )
        with Tablebase(folder, variant=variant) as tables:
            rate = batch_rate(tables)
        size = os.path.getsize(variant_folder(folder, variant) / DATA_FILE)
        return Benchmark(report.positions, report.seconds, size, max(sizes), rate)


def batch_rate(tables: Tablebase) -> int:
    """Values a second, on random positions with as many pieces as the tables have."""
    positions = random_positions(BATCH_POSITIONS, tables.pieces, np.random.default_rng(0))
    tables.probe_batch(*positions[:, :1])
    started = time.perf_counter()
    tables.probe_batch(*positions)
    return int(BATCH_POSITIONS / (time.perf_counter() - started))


def random_positions(count: int, pieces: int, random: np.random.Generator) -> Int64Array:
    """The four arrays of a batch. Each side has a piece, and a coin decides the rest."""
    squares = random.permuted(np.tile(np.arange(BOARD_SQUARES, dtype=np.int8), (count, 1)), axis=1)[
        :, :pieces
    ]
    is_white, is_king = random.integers(2, size=(2, count, pieces), dtype=bool)
    is_white[:, :2] = False, True
    is_king |= np.where(is_white, squares < ROW_SQUARES, squares >= BOARD_SQUARES - ROW_SQUARES)
    bits = 1 << squares.astype(np.int64)
    sets = [(bits * chosen).sum(axis=1) for chosen in (~is_white, is_white, is_king)]
    return np.array([*sets, random.integers(2, size=count)])


@contextmanager
def watching_memory() -> Iterator[list[int]]:
    """The bytes that this process holds, again and again. On Linux that leaves out the mapped file."""
    process, done = psutil.Process(), threading.Event()

    def size() -> int:
        memory = process.memory_info()
        return int(memory.rss - getattr(memory, "shared", 0))

    sizes = [size()]

    def watch() -> None:
        while not done.wait(0.02):
            sizes.append(size())

    watcher = threading.Thread(target=watch)
    watcher.start()
    try:
        yield sizes
    finally:
        done.set()
        watcher.join()
