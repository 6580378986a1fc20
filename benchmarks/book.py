"""Whether the book's moves stand up to a far longer search, and what the book adds to the start.

python benchmarks/book.py check [--book FILE] [--moves 300] [--factor 100] [--dir TABLES] [--threads N]
python benchmarks/book.py start [--book FILE]
"""

import random
import statistics
import subprocess
import sys
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import click

from crownhead.engine import Move
from crownhead.engine.board import board_at
from crownhead.engine.book import Book, BookMove
from crownhead.engine.book.choice import Chooser
from crownhead.engine.book.file import SHIPPED, read_contents
from crownhead.engine.book.keys import position_at
from crownhead.engine.book.play import NODES_A_SECOND
from crownhead.engine.evaluation.network import shipped_network
from crownhead.engine.runtime.workers import open_workers
from crownhead.engine.settings import BOOK_MARGIN, FULL_SKILL
from crownhead.tools.book.searching import Answer, Question, SearcherPool, SearchSetup, answer
from crownhead.tools.commands.common import open_tables
from crownhead.tools.commands.options import book_option, folder_option, threads_option

# A move loses if it ends at a losing score, and another move does better by this much.
LOSING_DEFICIT, CLEARLY_BETTER = 60, 15
STARTS = 5
# All that the engine needs anyway is loaded before the clock starts.
STARTING = """
import sys, time
import crownhead.engine.search.deepening
started = time.process_time()
from crownhead.engine.book import Book, play
Book(sys.argv[1])
print(time.process_time() - started)
"""


@click.group()
def main() -> None:
    pass


def random_book_moves(path: Path, seconds: float, seed: int) -> Iterator[tuple[bytes, BookMove]]:
    """From any position with a choice, the move that the engine would play unchecked with this time."""
    chooser = Chooser(Book(path), seed, BOOK_MARGIN.default)
    keys = [bytes(key) for key in read_contents(path).entries()["key"]]
    for key in random.Random(seed).sample(keys, len(keys)):
        board = board_at(position_at(key))
        choice = chooser.choose(board, seconds * NODES_A_SECOND, FULL_SKILL)
        if len(board.legal_moves) > 1 and choice and not choice.to_check:
            yield key, choice.move


def search_again(pool: SearcherPool, setup: SearchSetup, key: bytes, move: Move) -> tuple[int, Answer | None]:
    """The move's score and, only if that is a losing one, the best of the other moves."""
    (found,), _ = answer(pool, setup, [Question(key, [move])])
    assert found
    others = [other for other in board_at(position_at(key)).legal_moves if other != move]
    return found.score, answer(pool, setup, [Question(key, others * (found.score <= -LOSING_DEFICIT))])[0][0]


@main.command()
@book_option
@click.option("--moves", "count", default=300, show_default=True)
@click.option("--factor", default=100, show_default=True, help="Times the nodes of the book's usual search.")
@click.option(
    "--time", "seconds", default=0.1, show_default=True, help="With 0, moves that need a check count too."
)
@click.option("--seed", default=1, show_default=True)
@threads_option
@folder_option
def check(
    book_file: Path | None, count: int, factor: int, seconds: float, seed: int, threads: int, folder: Path
) -> None:
    """Search random book moves again. The exit status is 1 if any loses."""
    path = book_file or SHIPPED
    usual = max(read_contents(path).valuers, key=lambda valuer: valuer.searches)
    setup = SearchSetup(shipped_network(), open_tables(folder), factor * usual.nodes)
    sample = list(islice(random_book_moves(path, seconds, seed), count))
    changes, losing, hopeless = [], 0, 0
    with open_workers(threads) as workers:
        pool = workers.keep(SearcherPool)
        futures = [workers.submit(search_again, pool, setup, key, move.move) for key, move in sample]
        for (key, move), future in zip(sample, futures, strict=True):
            score, rival = future.result()
            changes.append(abs(score - move.score.cp))
            loses = rival is not None and rival.score >= max(score + CLEARLY_BETTER, 1 - LOSING_DEFICIT)
            losing += loses
            hopeless += rival is not None and not loses
            fen = board_at(position_at(key)).fen()
            remark = f"  LOSES: {rival.move} has {rival.score:+}" if rival and loses else ""
            print(
                f"{fen} {move.move}: {move.score.cp:+} in the book, {score:+} now{remark}",
                flush=True,
            )
    print(
        f"{len(sample)} moves at {setup.nodes:,} nodes: {losing} lose, and {hopeless} are in positions that"
        f" no move clearly saves. The median change of score is {statistics.median(changes)}."
    )
    sys.exit(losing > 0)


@main.command()
@book_option
def start(book_file: Path | None) -> None:
    """Time importing the book's code and opening the book, in new processes."""
    path = book_file or SHIPPED
    seconds = [float(subprocess.check_output([sys.executable, "-c", STARTING, path])) for _ in range(STARTS)]
    print(f"{path.stat().st_size / 1e6:.2f} MB, {1000 * statistics.median(seconds):.0f} ms of processor time")


if __name__ == "__main__":
    main()
