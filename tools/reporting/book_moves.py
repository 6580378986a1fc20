"""The book's moves, as every command and the server show them."""

from __future__ import annotations

from collections.abc import Sequence

from ...engine import book
from .table import table_lines

SHOWN_PLIES = 10


def book_move_json(move: book.BookMove) -> dict[str, object]:
    return {
        "move": str(move.move),
        "cp": move.score.cp,
        "line": [*map(str, move.line)],
        "nodes": move.nodes,
        "good_replies": move.good_replies,
    }


def book_move_rows(moves: Sequence[book.BookMove]) -> list[str]:
    """A heading, and a row for each move."""
    rows = [("Move", "Score", "Effort", "Good replies", "Main line")]
    for move in moves:
        replies = "" if move.good_replies is None else str(move.good_replies)
        line = " ".join(map(str, move.line[:SHOWN_PLIES]))
        rows.append((str(move.move), str(move.score), f"{move.nodes / 1e6:,.1f} M", replies, line))
    return table_lines(rows, right=range(4))
