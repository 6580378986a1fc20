"""A game's result under the draw rules in force, from the tables, the count and the history.

The tables know nothing of those rules, which can only turn a win into a draw. So a draw in the tables stands,
and a win has to be shown to come in time. One that is shown neither to stand nor to fall is not known.
"""

import math
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from ..arguments import require
from ..board import (
    Board,
    board_after,
    board_like,
    plies_left,
    position_of,
    repeatable_positions,
    twice_seen_positions,
)
from ..rules.move import Move
from ..rules.outcome import Result, Value, value_before
from ..rules.pieces import Color
from ..rules.position import Position
from .conversion import Conversion, Progress
from .tables import EndgameTables, require_tables

# The moves that the winner may try in a position that the tables do not cover
Guide = Callable[[Board], Iterable[Move]]

# The probes that may go into one answer: about a second's worth, and what a game in progress can spare.
STUDY_PROBES, PLAY_PROBES = 50_000, 2_000
# So many nodes of a compiled graph cost as much as one probe from Python, and a new graph as much as so many.
_NODES_A_PROBE, _PROBES_A_GRAPH = 16, 20
# Python's stack has room for a line of this length.
_LONGEST_LINE = 200
_DRAWN = Value(Result.DRAW)


def verdict(board: Board, tables: EndgameTables | None) -> Value | None:
    """The result of this game with perfect play from here, for the side to move, or None if it is not known.

    It has a distance only if the tables' own holds under the board's draw rules.
    """
    require("board", board, Board)
    require_tables(tables, board.variant)
    return Arbiter(tables).verdict(board)


def move_verdict(board: Board, move: Move | str, tables: EndgameTables | None) -> Value | None:
    """The `verdict` after a move, for its maker and with the move counted. It cannot undo a game's end."""
    require("board", board, Board)
    later = board_after(board, move)
    reply = _DRAWN if board.outcome() else verdict(later, tables)
    return reply and value_before(reply)


class _Claim(NamedTuple):
    """That `winner` wins. No position that would repeat a third time is nearer the end than `repetition`."""

    winner: Color
    repetition: float
    guide: Guide | None = None


class Arbiter:
    """Gives verdicts on positions that follow from one game, until its `probes` or its time are spent."""

    def __init__(
        self,
        tables: EndgameTables | None,
        probes: int = STUDY_PROBES,
        has_time: Callable[[], bool] = lambda: True,
    ) -> None:
        self._tables, self._probes_left, self._has_time = tables, float(probes), has_time
        self._followed: dict[tuple[Position, int, _Claim], bool] = {}
        self._after_progress: dict[Position, Value | None] = {}

    def verdict(self, board: Board) -> Value | None:
        board = board.copy()
        if outcome := board.outcome():
            return _DRAWN if outcome.winner is None else board.variant.no_move_value
        if plies_left(board) <= 0:  # a GUI's limit, which comes before that of the rules
            return _DRAWN
        value = self._lookup(board)
        if value is None or value.result is Result.DRAW:
            return value
        winner = _winner(board, value)
        if value.plies is not None and self._holds(board, _Claim(winner, self._nearest_repetition(board))):
            return value
        return self._by_conversion(board, value.result, winner)

    def confirms(self, board: Board, winner: Color, guide: Guide) -> bool:
        """Whether a win beyond the tables comes in time. The guide's moves must never lead in a circle."""
        return self._holds(board.copy(), _Claim(winner, self._nearest_repetition(board), guide))

    def _holds(self, board: Board, claim: _Claim, plies: int = 0) -> bool:
        """Follow the fastest win against every defence, until the end is too near for any rule to stop it."""
        if outcome := board.outcome():
            return outcome.winner is claim.winner
        if plies_left(board) <= 0:
            return False
        if claim.repetition < math.inf and len(repeatable_positions(board)) == 1:
            claim = claim._replace(repetition=math.inf)
        if value := self._lookup(board):
            if value.result is Result.DRAW or _winner(board, value) is not claim.winner:
                return False
            if value.plies is None:
                return self._by_conversion(board, value.result, claim.winner) == value
            # The distance falls with every ply, so this play repeats nothing of its own.
            if value.plies <= min(plies_left(board), claim.repetition):
                return True

        key = position_of(board), board.quiet_plies, claim
        if key not in self._followed:
            if plies >= _LONGEST_LINE or not self._can_go_on():
                return False
            is_winner = board.turn is claim.winner
            self._followed[key] = not is_winner
            for move in self._winning_moves(board, value, claim) if is_winner else board.legal_moves:
                board.push(move)
                holds = self._holds(board, claim, plies + 1)
                board.pop()
                if holds == is_winner:  # one move is enough for the winner, and one escape for the loser
                    self._followed[key] = holds
                    break
        return self._followed[key]

    def _winning_moves(self, board: Board, value: Value | None, claim: _Claim) -> Iterator[Move]:
        if value is None:
            yield from claim.guide(board) if claim.guide else ()
            return
        for move in board.legal_moves:
            board.push(move)
            reply = self._lookup(board)
            board.pop()
            if reply and value_before(reply) == value:
                yield move

    def _by_conversion(self, board: Board, result: Result, winner: Color) -> Value | None:
        """Force progress in time, into positions that are still won when their own count begins."""
        if plies_left(board) == math.inf:
            return Value(result)
        # The quickest way to progress never comes back to where it began.
        avoided, is_exact = twice_seen_positions(board) - {position_of(board)}, True
        if not avoided and self._always_has_time(board):
            return Value(result)
        while self._can_go_on():
            progress, exits = self._way_to_progress(board, winner, avoided)
            if progress.plies is None:
                return _DRAWN if progress.is_impossible and is_exact else None
            for position in exits:
                if position not in self._after_progress:
                    self._after_progress[position] = self.verdict(board_like(board, position))
                if (later := self._after_progress[position]) in (None, _DRAWN):
                    avoided, is_exact = avoided | {position}, is_exact and later is not None
                    break
            else:
                return Value(result)
        return None

    def _always_has_time(self, board: Board) -> bool:
        """Whether the tables vouch that progress comes in time, now and ever after."""
        assert self._tables is not None
        if not board.draw_rules.man_moves_are_progress or not (bounds := self._tables.progress_bounds(board)):
            return False
        now, later = bounds
        return now <= plies_left(board) and later <= plies_left(board_like(board, position_of(board)))

    def _way_to_progress(
        self, board: Board, winner: Color, avoided: set[Position]
    ) -> tuple[Progress, list[Position]]:
        assert self._tables is not None
        self._probes_left -= _PROBES_A_GRAPH
        starts = [position_of(board)]
        graph = Conversion(self._tables, starts, avoided, winner, board.draw_rules, plies_left(board))
        for (progress,) in graph.grow(self._pay_for_nodes):
            if progress.plies is not None or progress.is_impossible:
                break
        return progress, [] if progress.plies is None else graph.exits()

    def _nearest_repetition(self, board: Board) -> float:
        values = (self._lookup(board_like(board, position)) for position in twice_seen_positions(board))
        return min((value.plies for value in values if value and value.plies is not None), default=math.inf)

    def _lookup(self, board: Board) -> Value | None:
        self._probes_left -= 1
        return None if self._tables is None else self._tables.lookup(board)

    def _pay_for_nodes(self, nodes: int) -> bool:
        self._probes_left -= nodes / _NODES_A_PROBE
        return self._can_go_on()

    def _can_go_on(self) -> bool:
        return self._probes_left > 0 and self._has_time()


def _winner(board: Board, value: Value) -> Color:
    return board.turn if value.result is Result.WIN else board.turn.opponent
