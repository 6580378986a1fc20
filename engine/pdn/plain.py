"""The quick way through a game that has only moves, marks and comments, as most games of an archive do.

It reads nothing that `replay` would read otherwise, and leaves to it whatever is in doubt.
"""

import re
from collections.abc import Iterator
from functools import lru_cache

import numpy as np

from ..errors import IllegalMoveError
from ..rules.legal import decode_move
from ..rules.move import Move, fitting_moves, parse_squares
from ..rules.movegen import FROM_SHIFT, MAX_MOVES, PATH_SHIFT, TO_SHIFT, generate_moves, play
from ..rules.position import Position
from ..rules.squares import bit_index
from ..runtime.jit import Int64Array, kernel
from .game import GLYPHS, Node
from .tokens import Kind, Token

_FIRST_COMMENT = re.compile(r"(?:\{([^}]*)\})?")
_PLY = re.compile(r"\s*+(?:\d++\.++\s*+)?([-x\d]++)([!?]*+)\s*+(?:\{([^}]*+)\})?")
_MOVE_ONE = re.compile(r"(?:\{[^}]*+\}\s*+)?1\.\s*+[-x\d!?]++\s*+(?:\{[^}]*+\}\s*+)?+(?!\d++\.)")
_ENDS = (1 << PATH_SHIFT) - (1 << FROM_SHIFT)
_CACHED_MOVES = 1 << 14


def read_plain(text: str, start: Position) -> tuple[list[Node], str] | None:
    """The moves of a PLAIN_GAME token and the comment before them, unless one is illegal or ambiguous."""
    opening = _FIRST_COMMENT.match(text)
    assert opening is not None
    plies = _PLY.findall(text, opening.end())
    try:
        codes = np.array([_ends(written) for written, _, _ in plies], np.int64)
        if not _complete(*start, codes, np.empty(MAX_MOVES, np.int64)):
            return None
        nodes = [
            Node(_move(written, code), comment.strip(), [GLYPHS[mark]] if mark else [], [])
            for (written, mark, comment), code in zip(plies, codes.tolist(), strict=True)
        ]
    except IllegalMoveError:
        return None
    return nodes, (opening[1] or "").strip()


def counts_from_one(text: str, plies: int) -> bool:
    """A quick look at both ends of a PLAIN_GAME token, which spares most games the reading of each number."""
    last_whole_move, next_move = max(plies // 2, 1), (plies + 1) // 2 + 1
    return bool(_MOVE_ONE.match(text)) and f"{last_whole_move}." in text and f"{next_move}." not in text


def plain_moves(text: str) -> Iterator[Token]:
    """The moves of a PLAIN_GAME token, each with its number."""
    opening = _FIRST_COMMENT.match(text)
    assert opening is not None
    for ply in _PLY.finditer(text, opening.end()):
        yield Token(Kind.MOVE, ply[1], 0, text[ply.start() : ply.start(1)])


@lru_cache(maxsize=_CACHED_MOVES)
def _ends(written: str) -> int:
    squares = parse_squares(written)
    return bit_index(squares[0]) << FROM_SHIFT | bit_index(squares[-1]) << TO_SHIFT


@lru_cache(maxsize=_CACHED_MOVES)
def _move(written: str, code: int) -> Move:
    move = decode_move(code)
    if not fitting_moves(parse_squares(written), [move]):
        raise IllegalMoveError(f"{written} does not go the way of {move}")
    return move


@kernel
def _complete(own: int, other: int, kings: int, side: int, line: Int64Array, moves: Int64Array) -> bool:
    """Replace the two ends of each move of a line by the whole move, so long as just one has them."""
    for ply in range(len(line)):
        ends, fitting = line[ply], 0
        for index in range(generate_moves(own, other, kings, side, moves, 0)):
            if moves[index] & _ENDS == ends:
                line[ply] = moves[index]
                fitting += 1
        if fitting != 1:
            return False
        own, other, kings = play(own, other, kings, line[ply])
        side = 1 - side
    return True
