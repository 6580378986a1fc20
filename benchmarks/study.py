"""Time the search of a large collection of games, and the mining of a table.

    python benchmarks/study.py games [--count 25000] [--comments]
    python benchmarks/study.py tables --dir TABLES6 [--material KKMvKMM]

Times are processor seconds, except for the first rate of a scan, with the kernels already compiled.
"""

import random
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from crownhead.engine import Board
from crownhead.engine.pdn import Game, format_game
from crownhead.tablebase import Material, Tablebase, find_positions
from crownhead.tablebase.mining.finder import Miner, criteria_for
from crownhead.tools.study import Collection, Query

SCANS: list[dict[str, Any]] = [
    {"result": "draw"},
    {"zugzwang": True},
    {"only_move": True},
    {"min_plies": 100},
    {"result": "win", "only_move": True, "min_plies": 41},
]


def timed(name: str, work: Callable[[], Any]) -> Any:
    started = time.process_time()
    result = work()
    print(f"{name}: {time.process_time() - started:.3f} s")
    return result


def random_game(number: int, rng: random.Random, comments: bool) -> str:
    board = Board()
    while len(board.move_stack) < 120 and (moves := board.legal_moves):
        board.push(rng.choice(moves))
    tags = {
        "Event": f"Open {number // 50}",
        "Date": f"{1850 + number % 170}.01.01",
        "Round": str(number % 50),
    }
    game = Game.from_board(
        board, tags | {color: f"Player {rng.randrange(500)}" for color in ("Black", "White")}
    )
    for node in game.moves if comments else ():
        node.comment = f"{rng.uniform(-1, 1):+.2f}"
    return format_game(game)


@click.group()
def main() -> None:
    pass


@main.command()
@click.option("--count", default=25_000)
@click.option("--comments", is_flag=True, help="Give every move a comment.")
def games(count: int, comments: bool) -> None:
    rng = random.Random(1)
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "games.pdn")
        file.write_text(random_game(0, rng, comments), encoding="utf-8")
        Collection(file, cache=folder).explore()  # compiles
        file.write_text("".join(random_game(n, rng, comments) for n in range(count)), encoding="utf-8")
        first = timed("Indexing", lambda: Collection(file, cache=folder))
        [index] = Path(folder).glob("*.index")
        plies, sizes = sum(game.plies for game in first.find()), (file.stat().st_size, index.stat().st_size)
        print(f"{len(first):,} games, {plies:,} plies, {sizes[0]:,} bytes, {sizes[1]:,} in the index")
        ending = first.game(count).end()
        for name, ask in {
            "Find a player": lambda games: games.find(Query(players="Player 7", date="1900..1950")),
            "Find an ending": lambda games: games.find(Query(position=ending, reversed=True)),
            "Explore the start": lambda games: games.explore(),
        }.items():
            timed(f"Open the index, and {name.lower()}", lambda ask=ask: ask(Collection(file, cache=folder)))


@main.command()
@click.option("--dir", "folder", required=True)
@click.option("--material", default="KKMvKMM")
def tables(folder: str, material: str) -> None:
    """The positions are counted and not printed."""
    opened, positions = Tablebase(folder), Material.parse(material).positions
    next(find_positions(opened, material))  # compiles
    for options in SCANS:
        started, processor = time.perf_counter(), time.process_time()
        found = sum(map(len, Miner(opened, Material.parse(material), criteria_for(**options), None).scan()))
        rate, on_one = (
            positions / 1e6 / t for t in (time.perf_counter() - started, time.process_time() - processor)
        )
        print(f"{options}: {found:,} of {positions:,}, {rate:.1f} M a second, {on_one:.1f} M for each core")
    timed("Listing 10,000", lambda: list(find_positions(opened, material, limit=10_000)))
    timed("A sample of 12", lambda: list(find_positions(opened, material, limit=12, seed=1, **SCANS[-1])))


if __name__ == "__main__":
    main()
