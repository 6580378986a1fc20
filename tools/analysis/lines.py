"""The best lines of a position, made exact wherever the tables and the draw rules allow."""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cache

from ...engine.analysis import Analysis, Line
from ...engine.arguments import require, require_callback, require_list
from ...engine.board import Board, board_after
from ...engine.endgame.root_moves import perfect_play, score_of
from ...engine.endgame.tables import EndgameTables
from ...engine.endgame.verdict import move_verdict
from ...engine.endgame.winning_line import winning_line
from ...engine.engine import Engine
from ...engine.limits import Limits
from ...engine.rules.move import Move
from ...engine.rules.outcome import Result
from ...engine.search.margins import Margins
from ...engine.settings import HASH_MB, MULTIPV, THREADS

# The most that the search gives a table draw
_TABLE_DRAW_CP = Margins().draw_edge
_NODES_A_MB = 32_768  # which fill at most a quarter of it


def analyse(
    board: Board,
    tables: EndgameTables | None,
    limits: Limits,
    *,
    multipv: int = MULTIPV.default,
    moves: Iterable[Move | str] | None = None,
    threads: int = THREADS.default,
    hash_mb: int | None = None,
    report: Callable[[Analysis], None] | None = None,
) -> Analysis:
    """As `Engine.search`, but a move that has a verdict gets its score, and the tables' line."""
    finder = LineFinder(tables, limits, threads=threads, hash_mb=hash_mb)
    return finder.analyse(board, multipv=multipv, moves=moves, report=report)


class LineFinder:
    """`analyse` for many positions, with one engine. No answer depends on the positions before it."""

    def __init__(
        self,
        tables: EndgameTables | None,
        limits: Limits,
        *,
        threads: int = THREADS.default,
        hash_mb: int | None = None,
    ) -> None:
        require("limits", limits, Limits, "Limits, such as Limits(depth=10)")
        if hash_mb is None:  # clearing a large hash would take longer than a short search does
            hash_mb = math.ceil(min(HASH_MB.default, (limits.nodes or math.inf) / _NODES_A_MB))
        self._tables, self._limits = tables, limits
        self._engine = Engine(tables=tables, threads=threads, hash_mb=hash_mb)

    def analyse(
        self,
        board: Board,
        *,
        multipv: int = MULTIPV.default,
        moves: Iterable[Move | str] | None = None,
        report: Callable[[Analysis], None] | None = None,
    ) -> Analysis:
        require("board", board, Board)
        require_callback("report", report)
        require_list("moves", () if moves is None else moves, "moves")
        chosen = None if moves is None else [*dict.fromkeys(board.copy().push(move) for move in moves)]
        made_exact = _corrector(board, chosen or board.legal_moves, self._tables)
        relay = (lambda analysis: report(made_exact(analysis))) if report else None
        self._engine.new_game()
        return made_exact(
            self._engine.search(board, self._limits, multipv=multipv, moves=chosen, report=relay)
        )


def _corrector(
    board: Board, moves: Sequence[Move], tables: EndgameTables | None
) -> Callable[[Analysis], Analysis]:
    """What makes each analysis of these moves exact. It works out a verdict only once."""
    exact_line = cache(lambda move: line_by_verdict(board, move, tables))

    @cache
    def played_out(line: Line) -> Line:
        """Tables without distances choose a move with no search, which leaves it no line."""
        if tables is None or line.moves[1:] or not line.score.is_decisive:
            return line
        later = board_after(board, line.moves[0])
        return replace(line, moves=(*line.moves, *_until_drawn(later, winning_line(later.copy(), tables))))

    def made_exact(analysis: Analysis) -> Analysis:
        if analysis.best_move is None:
            return analysis
        lines = _best_first(corrected(line, exact_line(line.moves[0])) for line in analysis.lines)
        if lines[0].score != analysis.score and lines[0].result is not Result.WIN:
            # The best line speaks for the position, so the moves that are not shown must be no better.
            shown = {line.moves[0] for line in lines}
            others = [exact_line(move) for move in moves if move not in shown]
            lines = _best_first([*lines, *filter(None, others)])[: len(lines)]
            if None in others and lines[0].result is Result.LOSS:
                lines[0] = replace(lines[0], score=analysis.score)
        return replace(analysis, lines=tuple(map(played_out, lines)))

    return made_exact


def line_by_verdict(board: Board, move: Move, tables: EndgameTables | None) -> Line | None:
    """A move with the score of its verdict, if it has one, and with perfect play if that has a distance."""
    verdict = move_verdict(board, move, tables)
    if verdict is None:
        return None
    later = board_after(board, move)
    perfect = perfect_play(later.copy(), tables) if tables and verdict.plies else ()
    moves = move, *_until_drawn(later, perfect)
    return Line(score_of(verdict, board.turn), moves, verdict.result is Result.DRAW)


def _until_drawn(board: Board, moves: Iterable[Move]) -> Iterator[Move]:
    """Plays them. Of several ways to win, the tables may offer one that lets the rules draw the game."""
    for move in moves:
        board.push(move)
        if (outcome := board.outcome()) and outcome.winner is None:
            return
        yield move


def corrected(line: Line, exact: Line | None) -> Line:
    """A line of the search, in the light of `line_by_verdict`. It keeps what it has right."""
    if exact is None or (line.result is exact.result and exact.score.plies is None):
        return line
    # The search's play is worth showing where the verdict has none, unless it ends in another result.
    is_borne_out = abs(line.score.cp) <= _TABLE_DRAW_CP if exact.is_drawn else exact.score.plies is None
    return replace(exact, moves=line.moves) if is_borne_out else exact


def _best_first(lines: Iterable[Line]) -> list[Line]:
    return sorted(lines, key=lambda line: -line.score.cp)
