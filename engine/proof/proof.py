"""A proof, and the file that holds it. docs/proofs.md gives the layout."""

import json
import os
import struct
from bisect import bisect_left
from dataclasses import dataclass
from typing import Any, BinaryIO, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..arguments import require, require_path
from ..board import Board, board_at, position_of
from ..endgame.tables import EndgameTables, require_tables
from ..errors import CrownheadError, FenError, SettingError
from ..notation.bitboards import drop_ghosts
from ..notation.fen import format_fen, parse_fen
from ..rules.legal import legal_moves, successors
from ..rules.move import Move
from ..rules.outcome import Result, Value
from ..rules.pieces import Color
from ..rules.position import Position
from ..rules.squares import mask_of
from ..rules.variant import Variant, require_variant
from ..runtime.files import replacing

FORMAT_VERSION = 2
MAX_HEADER_BYTES = 4096

_MAGIC = b"CROWNPRF"
_PREFIX = struct.Struct("<8sII")
_SQUARES = np.dtype("<u4")
_ROW_BYTES = 4 * _SQUARES.itemsize
# More rows than this stay in their file, which Windows then keeps from being replaced.
_MOST_ROWS_READ = 1 << 22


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


class Answer(NamedTuple):
    """`move` is the claimant's. `value` is for the side to move, where the rules or the tables have one."""

    move: Move | None
    value: Value | None


@dataclass(frozen=True, slots=True, eq=False)
class Strategy:
    """How a claim is made good: a row for each position where the claimant needs to be told its move.

    A row is four sets of squares, with square 1 as the lowest bit: the claimant's pieces, the opponent's, the
    kings, and the squares that the move empties or fills. The rows are sorted.
    """

    claim: Claim
    rows: NDArray[np.uint32]

    def move_at(self, position: Position) -> Move | None:
        wanted = [drop_ghosts(squares) for squares in position[:3]]
        place = bisect_left(self.rows, wanted, key=np.ndarray.tolist)
        rows = self.rows[place : place + 1].tolist()
        for move in legal_moves(position):
            changed = mask_of([move.from_square, *move.captures]) ^ mask_of([move.to_square])
            if [*wanted, drop_ghosts(changed)] in rows:
                return move
        return None


@dataclass(frozen=True, slots=True, eq=False, repr=False)
class Proof:
    """Claims about a position, and the moves that show them. Only `check_proof` can vouch for it."""

    fen: str
    table_pieces: int
    _strategies: tuple[Strategy, ...]
    variant: Variant = Variant.ENGLISH

    @property
    def claims(self) -> tuple[Claim, ...]:
        return tuple(strategy.claim for strategy in self._strategies)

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

    def answer(self, board: Board, claim: Claim, tables: EndgameTables | None) -> Answer:
        """What the proof of one of its `claims` says of a position, whatever the draw rules."""
        require("board", board, Board)
        require_variant("the proof", self.variant, board.variant)
        require_tables(tables, self.variant)
        if claim not in self.claims:
            raise SettingError(f"the proof does not claim that {claim}")
        position, leaves = position_of(board), Leaves(tables, self.variant)
        if (value := leaves.value(position)) or position.side != claim[0]:
            return Answer(None, value)
        strategy = self._strategies[self.claims.index(claim)]
        return Answer(strategy.move_at(position) or leaves.capture(position, strategy.claim), None)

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
        fields = {"rules": self.variant, "fen": self.fen, "table_pieces": self.table_pieces, "claims": claims}
        header = json.dumps(fields).encode()
        with replacing(path) as file:
            file.write(_PREFIX.pack(_MAGIC, FORMAT_VERSION, len(header)) + header)
            for strategy in self._strategies:
                file.write(np.ascontiguousarray(strategy.rows, _SQUARES).data)

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> "Proof":
        require_path("path", path)
        with open(path, "rb") as file:
            version, variant, fen, table_pieces, counts = _read_header(file, path)
            present, listed = os.fstat(file.fileno()).st_size - file.tell(), _ROW_BYTES * sum(counts.values())
            if present != listed:
                raise ProofError(f"{path} is damaged: it has {present:,} bytes of moves, not {listed:,}")
            strategies = [
                Strategy(claim, _read_rows(file, count, version)) for claim, count in counts.items()
            ]
        return cls(fen, table_pieces, tuple(strategies), variant)

    def _secured_by(self, color: Color) -> Result:
        if Claim(color, True) in self.claims:
            return Result.WIN
        return Result.DRAW if Claim(color, False) in self.claims else Result.LOSS


class Leaves(NamedTuple):
    """Where a proof needs no rows: captures, and then the rules or the tables, settle the matter."""

    tables: EndgameTables | None
    variant: Variant

    def value(self, position: Position) -> Value | None:
        """None while there is a capture to make."""
        if not (moves := [*legal_moves(position)]):
            return self.variant.no_move_value
        if self.tables is None or moves[0].captures or position.piece_count > self.tables.pieces:
            return None
        return self.tables.lookup(board_at(position, variant=self.variant))

    def capture(self, position: Position, claim: Claim) -> Move | None:
        """One of the claimant's that bears the claim out."""
        moves = successors(position).items()
        return next((move for move, later in moves if move.captures and self.bear_out(later, claim)), None)

    def bear_out(self, position: Position, claim: Claim) -> bool:
        is_claimants = position.side == claim.color
        if value := self.value(position):
            return (value.result if is_claimants else value.result.opposite).sign >= claim.must_win
        if is_claimants:
            return self.capture(position, claim) is not None
        return all(
            move.captures and self.bear_out(later, claim) for move, later in successors(position).items()
        )


def sort_rows(rows: NDArray[np.uint32]) -> None:
    """In place, so that they may be in a file. Big-endian numbers sort as their bytes do."""
    rows.byteswap(inplace=True)
    rows.reshape(-1).view(f"S{_ROW_BYTES}").sort()
    rows.byteswap(inplace=True)


def describe_bounds(at_least: Result, at_most: Result) -> str | None:
    """`a win`, `at least a draw` and so on, or None for bounds that say nothing."""
    if at_least is at_most:
        return f"a {at_least}"
    if at_least is Result.DRAW:
        return "at least a draw"
    return "at most a draw" if at_most is Result.DRAW else None


def _read_rows(file: BinaryIO, count: int, version: int) -> NDArray[np.uint32]:
    if version > 1 and count > _MOST_ROWS_READ:
        start = file.tell()
        mapped = np.asarray(np.memmap(file, _SQUARES, "r", start, (count, 4)))
        file.seek(start + mapped.nbytes)
        return mapped
    rows = np.fromfile(file, _SQUARES, 4 * count).reshape(count, 4)
    if version == 1:
        sort_rows(rows)
    return rows


def _read_header(
    file: BinaryIO, path: str | os.PathLike[str]
) -> tuple[int, Variant, str, int, dict[Claim, int]]:
    prefix = file.read(_PREFIX.size)
    if len(prefix) < _PREFIX.size or not prefix.startswith(_MAGIC):
        raise ProofError(f"{path} is not a Crownhead proof")
    _, version, length = _PREFIX.unpack(prefix)
    if not 1 <= version <= FORMAT_VERSION:
        raise ProofError(f"{path} has proof format {version}; this Crownhead reads 1 to {FORMAT_VERSION}")
    try:
        header = json.loads(file.read(min(length, MAX_HEADER_BYTES)))
        counts = {
            Claim(Color[claim["side"].upper()], _typed(claim["wins"], bool)): _typed(claim["rows"], int)
            for claim in header["claims"]
        }
        fen, pieces = format_fen(parse_fen(_typed(header["fen"], str))), _typed(header["table_pieces"], int)
        variant = Variant.ENGLISH if version == 1 else Variant(_typed(header["rules"], str))
    except (FenError, SettingError) as error:
        raise ProofError(f"{path} is damaged: {error}") from None
    except (AttributeError, KeyError, RecursionError, TypeError, ValueError):
        raise ProofError(f"{path} is damaged: its header cannot be read") from None
    if not counts:
        raise ProofError(f"{path} is damaged: it claims nothing")
    return version, variant, fen, pieces, counts


def _typed(value: Any, kind: type) -> Any:
    if type(value) is not kind or (isinstance(value, int) and value < 0):
        raise TypeError(value)
    return value
