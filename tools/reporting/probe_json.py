"""A probe of the tables as the JSON object that `tb probe` and the web route both give."""

from dataclasses import asdict

from ...engine.board import Board
from ...engine.rules.move import Move
from ...engine.rules.outcome import Value


def probe_json(board: Board, value: Value, moves: list[tuple[Move, Value]]) -> dict[str, object]:
    listed = [{"move": str(move), **asdict(worth)} for move, worth in moves]
    return {"fen": board.fen(), **asdict(value), "moves": listed}
