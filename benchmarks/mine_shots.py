"""Mine positions in which only a sacrifice wins, and a shallow search misses it.

    python benchmarks/mine_shots.py GAMES_FOLDER TABLES_FOLDER FEWEST_PIECES MOST_PIECES COUNT

The games are those of `crownhead train play`. Where the tables cover a position they decide. Elsewhere a long
search with those tables must find the key winning, and no other move.
"""

import sys
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from crownhead.engine import Board, Color, Engine, Limits, Move, Result
from crownhead.engine.board import board_at
from crownhead.engine.rules.position import Position
from crownhead.tablebase import Tablebase
from crownhead.tools.training.dataset import read_samples

GLANCE, SHALLOW = Limits(nodes=1_500), Limits(nodes=5_000)
SCREENING, SECOND_LOOK, LONG = Limits(nodes=1_500), Limits(nodes=30_000), Limits(nodes=1_000_000)
USUAL_PIECES = 4
PROMISING, WINNING, NOT_WINNING = 60, 110, 35
# Samples so near each other in a file may be one shot, met twice in a game.
SAME_GAME = 12


def candidates(folder: Path, pieces: range) -> Iterator[tuple[int, Board, list[Move]]]:
    """Numbered positions in which the mover is not ahead in pieces, with their sacrifices."""
    seen, first = set(), 0
    for path in sorted(folder.glob("*.npz")):
        samples = read_samples(path)
        own, other = np.bitwise_count(samples["own"]), np.bitwise_count(samples["other"])
        fits = np.isin(own + other, pieces) & (own <= other) & (samples["score"] >= PROMISING)
        for index in np.flatnonzero(fits):
            position = Position(*samples[index].item()[:3], Color.BLACK.value)
            board = board_at(position)
            if position not in seen and (offers := [m for m in board.legal_moves if gives_away(board, m)]):
                seen.add(position)
                yield first + index, board, offers
        first += len(samples)


def gives_away(board: Board, move: Move) -> bool:
    board.push(move)
    replies = board.legal_moves
    board.pop()
    return bool(replies and replies[0].captures)


def key_by_tables(board: Board, offers: list[Move], tables: Tablebase, usual: Engine) -> Move | None:
    def wins(move: Move) -> bool:
        board.push(move)
        reply = tables.lookup(board)
        board.pop()
        return reply is not None and reply.result is Result.LOSS

    if not any(map(wins, offers)):
        return None
    key, *others = filter(wins, board.legal_moves)
    return key if not others and misses(usual, board, key) else None


def key_by_search(board: Board, offers: list[Move], aided: Engine, usual: Engine) -> Move | None:
    quick = aided.search(board, SCREENING, moves=offers)
    key = quick.best_move
    others = [move for move in board.legal_moves if move != key]

    def stands_alone(limits: Limits) -> bool:
        return aided.search(board, limits, moves=others).score.cp <= NOT_WINNING

    def reaches(score: int, limits: Limits) -> bool:
        return aided.search(board, limits, moves=[key]).score.cp >= score

    if not (quick.score.cp >= PROMISING and others and stands_alone(SCREENING) and misses(usual, board, key)):
        return None
    is_likely = stands_alone(SECOND_LOOK) and reaches(PROMISING, SECOND_LOOK)
    return key if is_likely and stands_alone(LONG) and reaches(WINNING, LONG) else None


def misses(engine: Engine, board: Board, key: Move) -> bool:
    engine.new_game()
    return all(engine.search(board, limits).best_move != key for limits in (GLANCE, SHALLOW))


def main(games: str, folder: str, fewest: int, most: int, count: int) -> None:
    tables = Tablebase(folder)
    usual = Engine(tables=tables, table_pieces=USUAL_PIECES, hash_mb=1)
    exact, next_game = most <= tables.pieces, 0
    find_key, judge = (key_by_tables, tables) if exact else (key_by_search, Engine(tables=tables, hash_mb=16))
    for index, board, offers in candidates(Path(games), range(fewest, most + 1)):
        if index >= next_game and (key := find_key(board, offers, judge, usual)):
            print(board.fen(), key, "tables" if exact else "search", flush=True)
            next_game, count = index + SAME_GAME, count - 1
            if not count:
                return


if __name__ == "__main__":
    main(*sys.argv[1:3], *map(int, sys.argv[3:]))
