"""Whether `annotate` names the losing move that searches a hundred times as long name.

python benchmarks/losing_move.py GAMES.pdn --answers FILE [--judge-tables FOLDER]

The judge shares the engine with `annotate`, and none of its reasoning. It walks back from the end of a game,
and asks one plain search at each of the loser's turns whether any other move would have held.
"""

import json
import time
from pathlib import Path

import click

from crownhead.engine import Analysis, Board, Color, Engine, Limits, Move, Score
from crownhead.engine.book import Book
from crownhead.engine.pdn import Game, read_games
from crownhead.tablebase import Tablebase, open_default_tables
from crownhead.tools.analysis import AnnotatedGame, annotate_game
from crownhead.tools.analysis.annotator import DEFAULT_LIMITS
from crownhead.tools.analysis.review import LOST

SHORT = DEFAULT_LIMITS.nodes or 0
# The judge stops early only at a score that is beyond doubt: so large, after so many nodes.
BEYOND_DOUBT = {150: SHORT, 90: 10 * SHORT}
# A move is sound if it keeps the result and costs less than this.
SOUND_CP = 10
LOSERS = {"1-0": Color.WHITE, "0-1": Color.BLACK}


class Judge:
    """Its scores are kept in a file, a line each, so that no search is made twice."""

    def __init__(self, tables: Tablebase, nodes: int, answers: Path, *, stops_early: bool = True) -> None:
        self.tables, self._stops_early = tables, stops_early
        self._engine, self._nodes, self._answers = Engine(tables=tables), nodes, answers
        self._name = f"{nodes} nodes, {tables.pieces} pieces"
        answers.touch()
        self._scores = dict(map(json.loads, answers.read_text().splitlines()))

    def score(self, board: Board, moves: list[Move]) -> int:
        question = f"{self._name}, {board.fen()}, {' '.join(map(str, moves))}"
        if question not in self._scores:
            self._scores[question] = self._search(board, moves)
            with self._answers.open("a") as file:
                print(json.dumps([question, self._scores[question]]), file=file)
        return int(self._scores[question])

    def _search(self, board: Board, moves: list[Move]) -> int:
        def stop_if_sure(so_far: Analysis) -> None:
            if any(abs(so_far.score.cp) >= cp and so_far.nodes >= n for cp, n in BEYOND_DOUBT.items()):
                search.stop()

        self._engine.new_game()
        limits = Limits(nodes=self._nodes)
        report = stop_if_sure if self._stops_early else None
        search = self._engine.start(Board(board.fen()), limits, moves=moves or None, report=report)
        return search.result().score.cp

    def losing_ply(self, game: Game) -> int | None:
        """The loser's last turn at which another move holds, if the game ends in a lost position."""
        board, loser = game.end(), LOSERS[game.result]
        if _result(self.score(board, []), board) != (-1 if board.turn is loser else 1):
            return None
        while board.move_stack:
            others = others_than(board, board.pop())
            if board.turn is loser and others and _result(self.score(board, others), board) >= 0:
                return len(board.move_stack) + 1
        return None

    def finds_sound(self, game: Game, ply: int) -> bool:
        board = Game(game.tags, game.moves[:ply]).end()
        move = board.pop()
        played, other = self.score(board, [move]), self.score(board, others_than(board, move))
        result = _result(played, board)
        if result != _result(other, board):
            return played > other
        return result == 1 or (result == 0 and other - played < SOUND_CP)


def others_than(board: Board, move: Move) -> list[Move]:
    return [other for other in board.legal_moves if other != move]


def _result(cp: int, board: Board) -> int:
    win, _, loss = Score(cp, board.turn).chances(len(board.pieces()))
    return (win >= LOST) - (loss >= LOST)


def decisive_games(path: Path, count: int, first: int) -> list[tuple[int, Game]]:
    """Evenly spread over the file. Each `first` below the spacing gives other games."""
    games = [
        (number, game)
        for number, game in enumerate(read_games(path), 1)
        if game.result in LOSERS and not game.error and "FEN" not in game.tags
    ]
    return games[first :: max(len(games) // count, 1)][:count]


def _marks(annotated: AnnotatedGame) -> list[int]:
    return [ply for ply, review in enumerate(annotated.reviews, 1) if review.judgement]


def _named(game: Game, ply: int | None) -> str:
    return "none" if ply is None else f"{game.move_number(ply)} {game.moves[ply - 1].move}"


@click.command()
@click.argument("path", type=Path)
@click.option("--answers", type=Path, required=True, help="Where the judge's scores are kept.")
@click.option("--tables", type=Path, help="The tables of `annotate`.  [default: the default folder]")
@click.option("--judge-tables", type=Path, help="The judge's.  [default: the same]")
@click.option("--games", "count", default=30)
@click.option("--first", default=0, help="Begin with this decisive game, from 0, to get another sample.")
def main(
    path: Path, answers: Path, tables: Path | None, judge_tables: Path | None, count: int, first: int
) -> None:
    own_tables = Tablebase(tables) if tables else open_default_tables()
    judge = Judge(Tablebase(judge_tables) if judge_tables else own_tables, 100 * SHORT, answers)
    book, agreed, marked, sound, seconds = Book(), 0, 0, 0, []
    for number, game in decisive_games(path, count, first):
        started = time.process_time()
        annotated = annotate_game(game, own_tables, book=book)
        seconds.append(time.process_time() - started)
        ours, judged = annotated.losing_move and annotated.losing_move.ply, judge.losing_ply(game)
        wrong = [ply for ply in _marks(annotated) if ply != judged and judge.finds_sound(game, ply)]
        agreed, marked, sound = agreed + (ours == judged), marked + len(_marks(annotated)), sound + len(wrong)
        faults = [f"the judge says {_named(game, judged)}"] * (ours != judged)
        faults += [f"{_named(game, ply)} is marked but sound" for ply in wrong]
        print("; ".join([f"Game {number}: {_named(game, ours)} in {seconds[-1]:.1f} s", *faults]), flush=True)
    print(f"The same losing move in {agreed} of {len(seconds)} games.")
    print(f"The judge finds {sound} of {marked} marked moves sound.")
    print(f"Processor time a game: {sum(seconds) / len(seconds):.1f} s, and at most {max(seconds):.1f} s.")


if __name__ == "__main__":
    main()
