"""Making the lines of a search exact, wherever the tables, the draw rules or the solver allow."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, fields, replace
from functools import cached_property
from typing import TYPE_CHECKING

from ....engine.analysis import Analysis, Line
from ....engine.board import Board, board_after, plies_left, position_of
from ....engine.endgame.root_moves import perfect_play, score_of
from ....engine.endgame.tables import EndgameTables
from ....engine.endgame.verdict import move_verdict, verdict
from ....engine.endgame.winning_line import winning_line
from ....engine.rules.move import Move
from ....engine.rules.outcome import Result, Value
from ....engine.score import Score
from ....engine.search.margins import Margins
from .proving import MoveProver

if TYPE_CHECKING:
    from ....engine.proof import Proof

# The most that the search gives a table draw
_TABLE_DRAW_CP = Margins().draw_edge
_SEARCHED = [field.name for field in fields(Analysis) if field.name != "lines"]


@dataclass(frozen=True, slots=True)
class Findings(Analysis):
    """An analysis, with what is proved of the position itself."""

    result: Result | None = None
    """Under the draw rules in force. A move that draws is not enough for this, as another might win."""
    proof: Proof | None = None
    """The solver's, which ignores the draw rules."""


class Corrector:
    """Makes each analysis of these moves exact. It works out a verdict only once."""

    def __init__(
        self, board: Board, moves: Sequence[Move], tables: EndgameTables | None, prover: MoveProver
    ) -> None:
        self._board, self._moves, self._tables, self._prover = board, moves, tables, prover
        self._by_verdict: dict[Move, Line | None] = {}
        self._winning_lines: dict[Move, tuple[Move, ...]] = {}

    def findings(self, analysis: Analysis) -> Findings:
        lines = tuple(map(self._played_out, self._lines(analysis))) if analysis.best_move else analysis.lines
        searched = {name: getattr(analysis, name) for name in _SEARCHED}
        return Findings(lines, **searched, result=self._result(lines[0]), proof=self._prover.proof)

    def unproved_moves(self, analysis: Analysis) -> list[Move]:
        return [line.moves[0] for line in analysis.lines if line.moves and not self._corrected(line).result]

    def is_settled(self, analysis: Analysis) -> bool:
        """Whether more search has nothing to add. It may yet shorten a win."""
        return self._prover.is_drawn and not self.unproved_moves(analysis)

    def _lines(self, analysis: Analysis) -> list[Line]:
        count, lines, key = len(analysis.lines), [*map(self._corrected, analysis.lines)], self._prover.key
        if key and all(line.moves[0] != key for line in lines):
            lines.append(self._prover.lines[key])
        lines = _best_first(lines)[:count]
        if lines[0].score != analysis.score and lines[0].result is not Result.WIN:
            # The best line speaks for the position, so the moves that are not shown must be no better.
            shown = {line.moves[0] for line in lines}
            others = [self._exact(move) for move in self._moves if move not in shown]
            lines = _best_first([*lines, *filter(None, others)])[:count]
            if None in others and lines[0].result is Result.LOSS:
                lines[0] = replace(lines[0], score=analysis.score)
        return lines

    def _corrected(self, line: Line) -> Line:
        line = corrected(line, self._exact(line.moves[0]))
        if self._prover.is_drawn and line.score.cp > 0:  # no move does better than the position
            return replace(line, score=Score(0, line.score.color))
        return line

    def _exact(self, move: Move) -> Line | None:
        if move not in self._by_verdict:
            self._by_verdict[move] = line_by_verdict(self._board, move, self._tables)
        return self._by_verdict[move] or self._prover.lines.get(move)

    def _played_out(self, line: Line) -> Line:
        """Tables without distances choose a move with no search, which leaves it no line."""
        if self._tables is None or line.moves[1:] or not line.score.is_decisive:
            return line
        if (move := line.moves[0]) not in self._winning_lines:
            later = board_after(self._board, move)
            self._winning_lines[move] = move, *_until_drawn(later, winning_line(later.copy(), self._tables))
        return replace(line, moves=self._winning_lines[move])

    def _result(self, best: Line) -> Result | None:
        if best.result is Result.DRAW:
            return best.result if self._prover.is_drawn or self._verdict == Value(Result.DRAW) else None
        is_whole = len(self._moves) == len(self._board.legal_moves)
        return best.result if is_whole or best.result is Result.WIN else None

    @cached_property
    def _verdict(self) -> Value | None:
        return verdict(self._board, self._tables)


def line_by_verdict(board: Board, move: Move, tables: EndgameTables | None) -> Line | None:
    """A move with the score of its verdict, if it has one, and with perfect play if that has a distance."""
    later = board_after(board, move)
    if not (_may_be_covered(later, tables) or board.outcome() or later.outcome() or plies_left(later) <= 0):
        return None
    verdict = move_verdict(board, move, tables)
    if verdict is None:
        return None
    perfect = perfect_play(later.copy(), tables) if tables and verdict.plies else ()
    moves = move, *_until_drawn(later, perfect)
    return Line(score_of(verdict, board.turn), moves, verdict.result is Result.DRAW)


def _may_be_covered(board: Board, tables: EndgameTables | None) -> bool:
    """A probe that finds no table is slow enough to show in a list of quick searches."""
    if tables is None:
        return False
    return position_of(board).piece_count <= tables.pieces or any(each.captures for each in board.legal_moves)


def _until_drawn(board: Board, moves: Iterable[Move]) -> Iterator[Move]:
    """Plays them. Of several ways to win, the tables may offer one that lets the rules draw the game."""
    for move in moves:
        board.push(move)
        if (outcome := board.outcome()) and outcome.winner is None:
            return
        yield move


def corrected(line: Line, exact: Line | None) -> Line:
    """A line of the search, in the light of a verdict or a proof. It keeps what it has right."""
    if exact is None:
        return line
    if exact.result is None:  # a win that may come too late
        return line if line.score.is_decisive else exact
    if line.result is exact.result and exact.score.plies is None:
        return line
    # The search's play is worth showing where the other has none, unless it ends in another result.
    has_play = exact.score.plies is not None or exact.moves[1:]
    is_borne_out = abs(line.score.cp) <= _TABLE_DRAW_CP if exact.is_drawn else not has_play
    return replace(exact, moves=line.moves) if is_borne_out else exact


def _best_first(lines: Iterable[Line]) -> list[Line]:
    return sorted(lines, key=lambda line: (-line.score.cp, not line.is_drawn))
