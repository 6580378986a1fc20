"""A game in progress."""

import math
import threading
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

from .arguments import require, whole_number
from .errors import AmbiguousMoveError, IllegalMoveError, SettingError
from .notation.bitboards import Bitboards, bitboards_of, checked_position
from .notation.diagram import text_diagram
from .notation.fen import STARTING_FEN, format_fen, parse_fen
from .notation.svg import position_svg
from .rules.draws import DrawRules
from .rules.game_end import DRAWING_OCCURRENCE, NO_LIMIT, TERMINATIONS, is_decided, termination
from .rules.legal import after, code_by_identity, decode_move, legal_codes
from .rules.move import Move, fitting_moves, parse_squares
from .rules.outcome import Outcome
from .rules.pieces import Color, Piece, color_of
from .rules.position import Position
from .rules.squares import SQUARES, bit_index
from .rules.variant import Variant, variant_keyword

_COLORS = tuple(Color)
_PIECES = [(Piece(color), Piece(color, king=True)) for color in Color]
_SQUARE_OF_BIT = {1 << bit_index(square): square for square in SQUARES}
# Each side needs two moves to bring a position round again.
_PLIES_TO_REPEAT_TWICE = 8


@dataclass(slots=True)
class _Ply:
    """One position of a game. Copies of a board share these, as nothing in one changes once it is known."""

    position: Position
    since_capture: int = 0
    since_capture_or_man_move: int = 0
    codes: Sequence[int] = ()  # of the legal moves, once they have been asked for

    def find_codes(self) -> Sequence[int]:
        self.codes = codes = legal_codes(self.position)
        return codes

    def code_of(self, move: Move) -> int | None:
        """The compiled form of a move, if it is legal."""
        for code in self.codes or self.find_codes():
            legal = decode_move(code)
            if legal.path == move.path and legal.captures == move.captures:
                return code
        return None


class Board:
    """A position, the moves that led to it, its variant and its draw rules. Threads take turns at it."""

    _host_ply_limit: int | None = None

    def __init__(
        self,
        fen: str = STARTING_FEN,
        *,
        draw_rules: DrawRules | str = DrawRules.ACF,
        variant: Variant | str = Variant.ENGLISH,
    ) -> None:
        self._set_up(parse_fen(fen), draw_rules, variant)

    @classmethod
    def from_bitboards(
        cls,
        black: int,
        white: int,
        kings: int,
        turn: Color | int,
        *,
        draw_rules: DrawRules | str = DrawRules.ACF,
        variant: Variant | str = Variant.ENGLISH,
    ) -> Self:
        """A board at the position that `bitboards` describes."""
        board = object.__new__(cls)
        board._set_up(checked_position(black, white, kings, turn), draw_rules, variant)
        return board

    def _set_up(self, position: Position, draw_rules: DrawRules | str, variant: Variant | str) -> None:
        self.draw_rules = draw_rules
        self._variant = variant if isinstance(variant, Variant) else Variant(variant)
        self._lock = threading.RLock()
        self._plies = [_Ply(position)]
        self._moves: list[Move] = []

    @property
    def variant(self) -> Variant:
        return self._variant

    @property
    def draw_rules(self) -> DrawRules:
        return self._draw_rules

    @draw_rules.setter
    def draw_rules(self, rules: DrawRules | str) -> None:
        self._draw_rules = rules if isinstance(rules, DrawRules) else DrawRules(rules)

    @property
    def turn(self) -> Color:
        return _COLORS[self._plies[-1].position.side]

    @property
    def bitboards(self) -> Bitboards:
        """The position as four numbers, with bit n - 1 for square n. It can be the key of a dict."""
        return bitboards_of(position_of(self))

    @property
    def legal_moves(self) -> list[Move]:
        """The moves in the order of their squares. A draw by rule leaves them legal: see `outcome`."""
        now = self._plies[-1]
        now.codes = codes = now.codes or legal_codes(now.position)  # `find_codes`, without its call
        return [*map(decode_move, codes)]

    @property
    def move_stack(self) -> tuple[Move, ...]:
        """The moves played since the board was set up."""
        return tuple(self._moves)

    @property
    def quiet_plies(self) -> int:
        """The plies since the last progress, as the draw rules count it."""
        now = self._plies[-1]
        return now.since_capture_or_man_move if self._draw_rules.man_moves_are_progress else now.since_capture

    def piece_at(self, square: int) -> Piece | None:
        square = whole_number("a square", square)
        if square not in SQUARES:
            raise SettingError(f"there is no square {square}: squares run from 1 to 32")
        return position_of(self).piece_at(square)

    def pieces(self) -> dict[int, Piece]:
        """Every piece, by its square."""
        own, other, kings, side = position_of(self)
        pieces, occupied, white = {}, own | other, own if side else other
        while occupied:
            bit = occupied & -occupied
            pieces[_SQUARE_OF_BIT[bit]] = _PIECES[1 if white & bit else 0][1 if kings & bit else 0]
            occupied ^= bit
        return pieces

    def parse_move(self, text: str) -> Move:
        """Find the legal move that `text` names. A jump may skip squares if only one outcome fits."""
        squares = parse_squares(text)
        moves = fitting_moves(squares, self.legal_moves)
        if not moves:
            raise self._illegal(text.strip(), squares[0])
        if len({frozenset(move.captures) for move in moves}) > 1:
            raise AmbiguousMoveError(f"ambiguous move {text.strip()}: it could be {_either(moves)}")
        return moves[0]

    def push(self, move: Move | str) -> Move:
        """Play a legal move, given as a `Move` or as text, and return it."""
        with self._lock:
            now, code = self._plies[-1], code_by_identity(id(move))
            if code is None or code not in now.codes or not isinstance(move, Move):
                move, code = self._look_up(move)
            position = after(now.position, code)
            if move.captures:
                ply = _Ply(position)
            elif now.position.kings & ~position.kings:  # a king has left its square
                ply = _Ply(position, now.since_capture + 1, now.since_capture_or_man_move + 1)
            else:
                ply = _Ply(position, now.since_capture + 1)
            self._plies.append(ply)
            self._moves.append(move)
            return move

    def pop(self) -> Move:
        """Take back the last move and return it."""
        with self._lock:
            if not self._moves:
                raise IndexError("there is no move to take back")
            self._plies.pop()
            return self._moves.pop()

    def outcome(self) -> Outcome | None:
        """How the game has ended, or None while it goes on."""
        with self._lock:
            now, rules = self._plies[-1], self._draw_rules
            if now.since_capture < _PLIES_TO_REPEAT_TWICE and (now.codes or now.find_codes()):
                return None  # most positions, as no rule draws so soon
            may_repeat = rules.repetition_draws and now.since_capture_or_man_move >= _PLIES_TO_REPEAT_TWICE
            ending = termination(
                bool(now.codes or now.find_codes()),
                now.position.own,
                repeatable_positions(self).count(now.position) if may_repeat else 1,
                self.quiet_plies,
                rules.ply_limit or NO_LIMIT,
            )
            if (rule := TERMINATIONS[ending]) is None:
                return None
            winner = self._variant.winner_with_no_move(self.turn) if is_decided(ending) else None
            return self._variant.outcome(winner, rule)

    def fen(self) -> str:
        return format_fen(position_of(self))

    def copy(self) -> "Board":
        """An independent board with the same history."""
        twin = object.__new__(type(self))
        twin.__setstate__(self.__getstate__())
        return twin

    __copy__ = copy

    def __getstate__(self) -> dict[str, Any]:
        with self._lock:
            state = dict(vars(self), _plies=self._plies.copy(), _moves=self._moves.copy())
        del state["_lock"]
        return state

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, _lock=threading.RLock())

    def root(self) -> "Board":
        """A new board at the position that this one was set up with."""
        return board_at(self._plies[0].position, self.draw_rules, self._variant)

    def flipped(self) -> "Board":
        """A new board with this position turned round and the colours exchanged."""
        return board_at(position_of(self).flipped(), self.draw_rules, self._variant)

    def __str__(self) -> str:
        return text_diagram(position_of(self))

    def __repr__(self) -> str:
        return f"Board({self.fen()!r}{variant_keyword(self._variant)})"

    def _repr_svg_(self) -> str:
        return svg_diagram(self)

    def _look_up(self, move: Move | str) -> tuple[Move, int]:
        if not isinstance(move, Move):
            require("a move", move, str, "a Move, or text such as 11-15")
            move = self.parse_move(move)
        code = self._plies[-1].code_of(move)
        if code is None:
            raise self._illegal(str(move), move.from_square)
        return move, code

    def _illegal(self, text: str, start: int) -> IllegalMoveError:
        moves, piece = self.legal_moves, self.piece_at(start)
        if not moves:
            reason = f"the game is over, as {self.turn} has no move"
        elif piece is None or piece.color is not self.turn:
            reason = f"{self.turn} is to move and has no piece on {start}"
        elif moves[0].captures:
            reason = f"{self.turn} must capture with {_either(moves)}"
        elif options := [move for move in moves if move.from_square == start]:
            reason = f"that piece can only play {_either(options)}"
        else:
            reason = "that piece is blocked"
        return IllegalMoveError(f"illegal move {' '.join(text.split())}: {reason}")


def svg_diagram(board: Board, *, bottom: Color = Color.WHITE) -> str:
    """The position with its square numbers, last move and side to move. `bottom` plays up the page."""
    require("board", board, Board)
    board = board.copy()
    last_move = board.move_stack[-1].path if board.move_stack else ()
    caption = str(board.outcome() or f"{board.turn} to move")
    return position_svg(position_of(board), last_move, caption, color_of("bottom", bottom))


def _either(moves: list[Move]) -> str:
    return " or ".join(map(str, moves))


# The rest of Crownhead reaches the compiled form through these functions, which keeps it out of the API.


def position_of(board: Board) -> Position:
    return board._plies[-1].position


def board_at(
    position: Position, draw_rules: DrawRules = DrawRules.ACF, variant: Variant = Variant.ENGLISH
) -> Board:
    board = object.__new__(Board)
    board._set_up(position, draw_rules, variant)
    return board


def board_like(board: Board, position: Position) -> Board:
    """A board with no history, under the same rules and limits."""
    like = board_at(position, board.draw_rules, board.variant)
    set_host_ply_limit(like, board._host_ply_limit)
    return like


def board_after(board: Board, move: Move | str) -> Board:
    later = board.copy()
    later.push(move)
    return later


def codes_of(board: Board, moves: Sequence[Move]) -> Sequence[int | None]:
    """The compiled forms of some legal moves."""
    now = board._plies[-1]
    return now.codes if moves == board.legal_moves else [*map(now.code_of, moves)]


def repeatable_positions(board: Board) -> list[Position]:
    """The positions since the last capture or man's move, ending with the present one."""
    return [ply.position for ply in board._plies[-1 - board._plies[-1].since_capture_or_man_move :]]


def twice_seen_positions(board: Board) -> set[Position]:
    """The positions that would draw the game by coming once more."""
    seen = Counter(repeatable_positions(board) if board.draw_rules.repetition_draws else ())
    return {position for position, times in seen.items() if times >= DRAWING_OCCURRENCE - 1}


def set_host_ply_limit(board: Board, plies: int | None) -> None:
    """Have a search allow for a GUI that calls a draw after `plies` with no capture and no man moved."""
    board._host_ply_limit = plies


def ply_limit_of(board: Board) -> int | None:
    """The `quiet_plies` at which a search must expect a draw."""
    rules, host = board.draw_rules, board._host_ply_limit
    if host and rules.ply_limit and rules.man_moves_are_progress:
        return min(host, rules.ply_limit)
    return rules.ply_limit


def plies_left(board: Board) -> float:
    """How many more plies without progress draw the game."""
    return (ply_limit_of(board) or math.inf) - board.quiet_plies


def root_position(board: Board) -> Position:
    return board._plies[0].position
