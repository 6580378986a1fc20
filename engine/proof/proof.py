"""A proof, and the file that holds it. docs/proofs.md gives the layout."""

import json
import os
import struct
from dataclasses import dataclass
from typing import Any, BinaryIO, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..arguments import require_path
from ..errors import CrownheadError, FenError
from ..notation.bitboards import drop_ghosts
from ..notation.fen import format_fen, parse_fen
from ..rules.legal import legal_moves
from ..rules.move import Move
from ..rules.outcome import Result
from ..rules.pieces import Color
from ..rules.position import Position
from ..rules.squares import mask_of
from ..runtime.files import replacing

FORMAT_VERSION = 1
MAX_HEADER_BYTES = 4096

_MAGIC = b"CROWNPRF"
_PREFIX = struct.Struct("<8sII")
_SQUARES = np.dtype("<u4")
_ROW_BYTES = 4 * _SQUARES.itemsize


class ProofError(CrownheadError, ValueError):
    """A proof does not hold. `fen` is the position where it fails, or None for an unreadable file."""

    def __init__(self, message: str, fen: str | None = None) -> None:
        super().__init__(message)
        self.fen = fen


class Claim(NamedTuple):
    """That a side wins, or that it at least draws."""

    color: Color
    must_win: bool

    @property
    def denial(self) -> "Claim":
        """The opponent's claim, which is true exactly when this one is false."""
        return Claim(self.color.opponent, not self.must_win)

    def __str__(self) -> str:
        return f"{self.color} {'wins' if self.must_win else 'holds the draw'}"


@dataclass(frozen=True, slots=True, eq=False)
class Strategy:
    """How a claim is made good: a row for each position where the claimant needs to be told its move.

    A row is four sets of squares, with square 1 as the lowest bit: the claimant's pieces, the opponent's, the
    kings, and the squares that the move empties or fills.
    """

    claim: Claim
    rows: NDArray[np.uint32]

    def move_at(self, position: Position) -> Move | None:
        rows = self.rows
        for column, squares in enumerate(position[:3]):
            rows = rows[rows[:, column] == drop_ghosts(squares)]
        for move in legal_moves(position):
            changed = mask_of([move.from_square, *move.captures]) ^ mask_of([move.to_square])
            if drop_ghosts(changed) in rows[:, 3]:
                return move
        return None


@dataclass(frozen=True, slots=True, eq=False, repr=False)
class Proof:
    """Claims about a position, and the moves that show them. Only `check_proof` can vouch for it."""

    fen: str
    table_pieces: int
    _strategies: tuple[Strategy, ...]

    @property
    def at_least(self) -> Result:
        """The least that is claimed for the side to move."""
        return self._secured_by(Color(parse_fen(self.fen).side))

    @property
    def at_most(self) -> Result:
        return self._secured_by(Color(parse_fen(self.fen).side).opponent).opposite

    @property
    def size(self) -> int:
        """The number of moves that it lists."""
        return sum(len(strategy.rows) for strategy in self._strategies)

    def save(self, path: str | os.PathLike[str]) -> None:
        require_path("path", path)
        claims = [
            {
                "side": strategy.claim.color.name.lower(),
                "wins": strategy.claim.must_win,
                "rows": len(strategy.rows),
            }
            for strategy in self._strategies
        ]
        header = json.dumps({"fen": self.fen, "table_pieces": self.table_pieces, "claims": claims}).encode()
        with replacing(path) as file:
            file.write(_PREFIX.pack(_MAGIC, FORMAT_VERSION, len(header)) + header)
            for strategy in self._strategies:
                file.write(np.ascontiguousarray(strategy.rows, _SQUARES).data)

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> "Proof":
        require_path("path", path)
        with open(path, "rb") as file:
            fen, table_pieces, counts = _read_header(file, path)
            present, listed = os.fstat(file.fileno()).st_size - file.tell(), _ROW_BYTES * sum(counts.values())
            if present != listed:
                raise ProofError(f"{path} is damaged: it has {present:,} bytes of moves, not {listed:,}")
            strategies = [
                Strategy(claim, np.fromfile(file, _SQUARES, 4 * count).reshape(count, 4))
                for claim, count in counts.items()
            ]
        return cls(fen, table_pieces, tuple(strategies))

    def _secured_by(self, color: Color) -> Result:
        claims = [strategy.claim for strategy in self._strategies]
        if Claim(color, True) in claims:
            return Result.WIN
        return Result.DRAW if Claim(color, False) in claims else Result.LOSS


def describe_bounds(at_least: Result, at_most: Result) -> str | None:
    """`a win`, `at least a draw` and so on, or None for bounds that say nothing."""
    if at_least is at_most:
        return f"a {at_least}"
    if at_least is Result.DRAW:
        return "at least a draw"
    return "at most a draw" if at_most is Result.DRAW else None


def _read_header(file: BinaryIO, path: str | os.PathLike[str]) -> tuple[str, int, dict[Claim, int]]:
    prefix = file.read(_PREFIX.size)
    if len(prefix) < _PREFIX.size or not prefix.startswith(_MAGIC):
        raise ProofError(f"{path} is not a Crownhead proof")
    _, version, length = _PREFIX.unpack(prefix)
    if version != FORMAT_VERSION:
        raise ProofError(f"{path} has proof format {version}; this Crownhead reads {FORMAT_VERSION}")
    try:
        header = json.loads(file.read(min(length, MAX_HEADER_BYTES)))
        counts = {
            Claim(Color[claim["side"].upper()], _typed(claim["wins"], bool)): _typed(claim["rows"], int)
            for claim in header["claims"]
        }
        fen, pieces = format_fen(parse_fen(_typed(header["fen"], str))), _typed(header["table_pieces"], int)
    except FenError as error:
        raise ProofError(f"{path} is damaged: {error}") from None
    except (AttributeError, KeyError, RecursionError, TypeError, ValueError):
        raise ProofError(f"{path} is damaged: its header cannot be read") from None
    if not counts:
        raise ProofError(f"{path} is damaged: it claims nothing")
    return fen, pieces, counts


def _typed(value: Any, kind: type) -> Any:
    if type(value) is not kind or (isinstance(value, int) and value < 0):
        raise TypeError(value)
    return value
