"""Whether `repertoire check` finds losing moves, and whether the traps of `book traps` stand.

python benchmarks/preparation.py planted GAMES.pdn --answers FILE [--seed N]
python benchmarks/preparation.py traps --answers FILE [--seed N]

The judge is one plain search with a hundred times the nodes of the commands' usual one. It has no book.
"""

import random
import tempfile
import time
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import click
from losing_move import Judge, others_than

from crownhead.engine import Board, Engine, Limits, Move, Score
from crownhead.engine.book import Book
from crownhead.engine.openings import deck
from crownhead.engine.pdn import Game, Node, read_games
from crownhead.tablebase import Tablebase, open_default_tables
from crownhead.tools.analysis.review import LOST
from crownhead.tools.repertoire import check_repertoire, find_traps
from crownhead.tools.repertoire.settings import NODES

POSITIONS, PLANTED, LINE_PLIES = 1000, 50, 30
# A planted move loses so many games in a thousand, which leaves no doubt that it is past `LOST`.
SURELY_LOST = 900
# It must not look so bad to a search of a few plies, as no player would have written it down.
PLAUSIBLE_DEPTH = 3
TRAPS, TRAPS_A_BALLOT = 30, 3

answers_option = click.option(
    "--answers", type=Path, required=True, help="Where the judge's scores are kept."
)
tables_option = click.option("--tables", "folder", type=Path, help="[default: the default folder]")
seed_option = click.option("--seed", default=1)


def losses(cp: int, board: Board) -> int:
    return Score(cp, board.turn).chances(len(board.pieces())).loss


def drawn_lines(path: Path, dice: random.Random) -> list[Game]:
    """The beginnings of drawn games, with `POSITIONS` positions among them."""
    games = [game for game in read_games(path) if game.result == "1/2-1/2" and not game.error]
    lines, seen = [], set()
    for game in dice.sample(games, len(games)):
        lines.append(Game({}, [Node(node.move) for node in game.moves[:LINE_PLIES]]))
        seen |= {board.fen() for board, _ in turns(lines[-1])}
        if len(seen) >= POSITIONS:
            break
    return lines


def turns(game: Game) -> Iterator[tuple[Board, Node]]:
    board = game.start()
    for node in game.moves:
        yield board.copy(), node
        board.push(node.move)


def losing_moves(lines: list[Game], judge: Judge, dice: random.Random) -> Iterator[tuple[Board, Node, Move]]:
    """At most one in a position, in which the judge finds that the line's own move holds."""
    engine, places = (
        Engine(tables=judge.tables),
        {b.fen(): (b, node) for game in lines for b, node in turns(game)},
    )
    for board, node in dice.sample([*places.values()], len(places)):
        if not (others := others_than(board, node.move)):
            continue
        move = dice.choice(others)
        engine.new_game()
        if losses(engine.search(board, Limits(depth=PLAUSIBLE_DEPTH), moves=[move]).score.cp, board) >= LOST:
            continue
        # This spares the judge the moves that are plainly sound.
        if losses(engine.search(board, Limits(nodes=5 * NODES), moves=[move]).score.cp, board) < 250:
            continue
        is_lost = losses(judge.score(board, [move]), board) >= SURELY_LOST
        if is_lost and losses(judge.score(board, [node.move]), board) < LOST:
            yield board, node, move


def open_judge(folder: Path | None, answers: Path) -> Judge:
    return Judge(
        Tablebase(folder) if folder else open_default_tables(), 100 * NODES, answers, stops_early=False
    )


@click.group()
def main() -> None:
    pass


@main.command()
@click.argument("path", type=Path)
@answers_option
@tables_option
@seed_option
def planted(path: Path, answers: Path, folder: Path | None, seed: int) -> None:
    dice, judge = random.Random(seed), open_judge(folder, answers)
    lines, hidden = drawn_lines(path, dice), set()
    for board, node, move in islice(losing_moves(lines, judge, dice), PLANTED):
        node.variations.append([Node(move)])
        hidden.add((board.fen(), move))

    with tempfile.TemporaryDirectory() as cache:
        for run in ("The first run", "After one more move"):
            started = time.process_time()
            found = check_repertoire(lines, judge.tables, book=Book(), threads=1, cache=cache)
            print(
                f"{run}: {found.positions:,} positions in {time.process_time() - started:.1f} s.", flush=True
            )
            if run == "The first run":
                faults = found.faults
                lines[0].moves.append(Node(lines[0].end().legal_moves[0]))

    named = sound = 0
    for fault in faults:
        board = Game({}, [*map(Node, fault.moves)]).end()
        move = board.pop()
        if (board.fen(), move) in hidden:
            named += 1
        elif losses(judge.score(board, [move]), board) < LOST and not _throws_a_win(judge, board, move):
            sound += 1
            print(f"Marked, but it keeps the result: {fault}")
    print(f"Found {named} of {len(hidden)} planted moves.")
    print(f"Of {len(faults) - named} other marked moves, {sound} are sound.")


def _throws_a_win(judge: Judge, board: Board, move: Move) -> bool:
    played, other = (judge.score(board, moves) for moves in ([move], others_than(board, move)))
    return losses(-played, board) < LOST <= losses(-other, board)


@main.command()
@answers_option
@tables_option
@seed_option
def traps(answers: Path, folder: Path | None, seed: int) -> None:
    """A trap stands if its tempting move loses, and its right move neither loses nor wins."""
    judge, ballots, book = open_judge(folder, answers), list(deck("three-move")), Book()
    random.Random(seed).shuffle(ballots)
    with tempfile.TemporaryDirectory() as cache:
        started, options = time.process_time(), {"count": TRAPS_A_BALLOT, "threads": 1, "cache": cache}
        each = (trap for b in ballots for trap in find_traps(b.board(), judge.tables, book=book, **options))
        found = list(islice(each, TRAPS))
        print(f"{len(found)} traps in {time.process_time() - started:.0f} s.", flush=True)
    standing = 0
    for trap in found:
        board = trap.board
        tempting, right = (judge.score(board, [move]) for move in (trap.tempting, trap.right))
        if max(losses(right, board), losses(-right, board)) < LOST <= losses(tempting, board):
            standing += 1
        else:
            print(f"It falls: {board.fen()}, {trap.tempting} {tempting}, {trap.right} {right}", flush=True)
    print(f"{standing} of {len(found)} traps stand.")


if __name__ == "__main__":
    main()
