"""Lines, positions and moves as the Hub protocol writes them."""

from __future__ import annotations

import re
from collections.abc import Mapping

from ... import engine
from ...engine.errors import FenError, quote
from ...engine.rules.move import Move, parse_squares
from ...engine.rules.squares import SQUARES

_ARGUMENT = re.compile(r'([^\s="]+)(?:\s*=\s*(?:"([^"]*)"?|(\S*)))?')
_NEEDS_QUOTES = re.compile(r"^$|[\s=]")
_POSITION = re.compile(r"[BW][bwBWe]{32}")
_INTERNATIONAL_SQUARES = 50


def parse_line(line: str) -> tuple[str, dict[str, str]]:
    """The command and its arguments. A flag has an empty value."""
    command, *rest = line.split(maxsplit=1) or [""]
    return command, {name: quoted or bare for name, quoted, bare in _ARGUMENT.findall("".join(rest))}


def format_line(command: str, arguments: Mapping[str, object]) -> str:
    words = [command]
    for name, value in arguments.items():
        text = str(value).replace('"', "'")  # Hub has no escape for a quote
        words.append(f'{name}="{text}"' if _NEEDS_QUOTES.search(text) else f"{name}={text}")
    return " ".join(words)


def format_position(board: engine.Board) -> str:
    """The side to move, then a letter a square."""
    return board.turn.name[0] + "".join(str(board.piece_at(square) or "e") for square in SQUARES)


def fen_of(text: str, *, flipped: bool = False) -> str:
    """The FEN of a position. A `flipped` one is written turned round, with its colours exchanged."""
    if len(text) == 1 + _INTERNATIONAL_SQUARES:
        raise FenError("this is a 50-square board of international draughts, and English draughts has 32")
    if not _POSITION.fullmatch(text):
        raise FenError(f"bad position {quote(text)}: write B or W, then one of bwBWe for each of 32 squares")
    if flipped:
        text = (text[0] + text[:0:-1]).translate(str.maketrans("bwBW", "wbWB"))

    def listed(color: str) -> str:
        return ",".join(f"{'K' * text[s].isupper()}{s}" for s in SQUARES if text[s].upper() == color)

    return f"{text[0]}:W{listed('W')}:B{listed('B')}"


def format_move(move: Move) -> str:
    """A capture is its two ends, then the pieces taken."""
    return (
        "x".join(map(str, (move.from_square, move.to_square, *sorted(move.captures))))
        if move.captures
        else str(move)
    )


def parse_move(board: engine.Board, text: str) -> Move:
    """The legal move that `text` names in Hub's form, or else in the usual one."""
    start, end, *taken = parse_squares(text)
    for move in board.legal_moves:
        if (move.from_square, move.to_square, sorted(move.captures)) == (start, end, sorted(taken)):
            return move
    return board.parse_move(text)
