"""Finding traps: sound lines at whose end the opponent's natural move loses."""

import heapq
import math
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import count as counting
from typing import NamedTuple

from ...engine.analysis import Line
from ...engine.arguments import require, require_callback, require_list
from ...engine.board import Board, board_after, position_of
from ...engine.book import Book
from ...engine.endgame.tables import EndgameTables
from ...engine.limits import Limits
from ...engine.pdn.game import GLYPHS, Game, Node
from ...engine.rules.move import Move
from ...engine.rules.pieces import Color, color_of
from ...engine.rules.position import Position
from ...engine.runtime.files import FilePath
from ..analysis.hindsight import LAST_LOOK, SECOND_LOOK
from ..analysis.notes import VARIATION_PLIES, score_text
from ..analysis.review import LOST
from .examiner import DEFAULT_LIMITS, Adviser, Examiner, check_searching, counted, open_examiner
from .played import moves_played, positions_in
from .settings import SIDE_TAG, TEMPTING_DEPTH, TRAP_PLIES, TRAP_POSITIONS, TRAPS

# In each longer search, the tempting move must lose so many games in a thousand. A trap is worth learning
# only if it will stand, so the last asks for more than a review does.
LEAST_LOSSES = {1: 500, SECOND_LOOK: LOST, LAST_LOOK: 950}
# Nor may either side lose so many with the right moves.
MOST_LOSSES = 500
# Each choice makes a line this much less worth a look, as does the logarithm of its place among the moves.
CHOICE_COST = 0.25
# The positions of one round. It is the same for any number of threads, so that they all find the same traps.
ROUND = 32


@dataclass(frozen=True, slots=True)
class Trap:
    """On the `board`, the first move of `losing` tempts and loses, and the first of `holding` does not.

    `games` is how often the tempting move was played in the given games. `cook` is the ply, from 1, from
    which the line is not in those that it was to avoid.
    """

    board: Board
    losing: Line
    holding: Line
    games: int = 0
    cook: int | None = None

    @property
    def moves(self) -> tuple[Move, ...]:
        return self.board.move_stack

    @property
    def tempting(self) -> Move:
        return self.losing.moves[0]

    @property
    def right(self) -> Move:
        return self.holding.moves[0]

    def game(self, first_ply: int = 0) -> Game:
        """A repertoire for the side that sets it, with the right move as a variation."""
        setter = str(self.board.turn.opponent)
        game = Game.from_board(
            self.board, {"Event": f"A trap for {setter} to set", SIDE_TAG: setter}, first_ply
        )
        losing, holding = _nodes(self.losing), _nodes(self.holding)
        losing[0].nags, losing[0].variations = [GLYPHS["?"]], [holding]
        game.moves += losing
        return game


def find_traps(
    board: Board,
    tables: EndgameTables | None,
    limits: Limits = DEFAULT_LIMITS,
    *,
    side: Color | None = None,
    book: Book | None = None,
    played_in: Iterable[Game] | None = None,
    unplayed_in: Iterable[Game] | None = None,
    count: int = TRAPS,
    plies: int = TRAP_PLIES,
    positions: int = TRAP_POSITIONS,
    depth: int = TEMPTING_DEPTH,
    threads: int | None = None,
    cache: FilePath | None = None,
    progress: Callable[[int, int], None] | None = None,
) -> Iterator[Trap]:
    """Up to `count` traps for `side`, or either, within so many `plies` and `positions` of the board.

    The natural move is that of a search of `depth` plies. With `played_in`, it is any that those games made,
    and only their lines are followed. `progress` gets the traps found and `count`.
    """
    require("board", board, Board)
    check_searching(tables, limits, book, cache)
    require_callback("progress", progress)
    for name, games in (("played_in", played_in), ("unplayed_in", unplayed_in)):
        if games is not None:
            require_list(name, games, "Games")
    count, positions = counted("count", count, 1), counted("positions", positions, 1)
    hunt = _Hunt(
        board.copy(),
        None if side is None else color_of("side", side),
        counted("plies", plies, 0),
        Limits(depth=counted("depth", depth, 1)),
        None if played_in is None else moves_played(played_in, board.variant),
        None if unplayed_in is None else positions_in(unplayed_in, board.variant),
    )

    def traps() -> Iterator[Trap]:
        ideas: set[tuple[Move, ...]] = set()
        with open_examiner(tables, limits, book, threads, cache) as examiner:
            for _, found in zip(range(positions), hunt.walk(examiner), strict=False):
                for trap in found:
                    # The same shot is often there after each of several waiting moves.
                    if (idea := trap.losing.moves[:3]) not in ideas and len(ideas) < count:
                        ideas.add(idea)
                        yield trap
                if progress:
                    progress(len(ideas), count)
                if len(ideas) == count:
                    return

    return traps()


class _Hunt(NamedTuple):
    start: Board
    side: Color | None
    plies: int
    shallow: Limits
    played: dict[Position, Counter[Move]] | None
    avoided: set[Position] | None

    def walk(self, examiner: Examiner) -> Iterator[list[Trap]]:
        """The traps at each position of the sound lines, the likeliest line first."""
        order, seen = counting(), {position_of(self.start)}
        waiting = [(0.0, next(order), self.start)]
        while waiting:
            batch = [heapq.heappop(waiting) for _ in range(min(ROUND, len(waiting)))]
            visits = examiner.each(self._visit, [board for _, _, board in batch])
            for (cost, _, board), (traps, moves) in zip(batch, visits, strict=True):
                yield traps
                for place, move in enumerate(moves, 1):
                    later = board_after(board, move)
                    if position_of(later) not in seen:
                        seen.add(position_of(later))
                        step = CHOICE_COST * (len(board.legal_moves) > 1) + math.log(place)
                        heapq.heappush(waiting, (cost + step, next(order), later))

    def _visit(self, adviser: Adviser, board: Board) -> tuple[list[Trap], list[Move]]:
        if board.outcome():
            return [], []
        played = None if self.played is None else self.played.get(position_of(board), Counter())
        sound = adviser.sound_moves(board, board.legal_moves)
        if not sound or sound[0].chances.win >= LOST:
            return [], []
        onward = [opinion.line.moves[0] for opinion in sound if opinion.chances.loss < MOST_LOSSES]
        if played is None:
            natural = [adviser.first_thought(board, self.shallow)]
        else:
            natural = [move for move, _ in played.most_common()]
        is_wanted = self.side is not board.turn and position_of(board) not in (self.avoided or ())
        risky = [move for move in natural if is_wanted and onward and move not in onward]
        traps = [
            Trap(board, *lines, played[move] if played else 0, self._cook(board))
            for move in risky
            if (lines := _confirmed(adviser, board, move)) and self._is_safe_to_set(adviser, board)
        ]
        if len(board.move_stack) - len(self.start.move_stack) >= self.plies:
            return traps, []
        return traps, onward if played is None else [move for move in natural if move in onward]

    def _is_safe_to_set(self, adviser: Adviser, board: Board) -> bool:
        """Whether a longer look finds no refutation of a move that leads to the trap."""
        setter, board = board.turn.opponent, board.copy()
        while len(board.move_stack) > len(self.start.move_stack):
            move = board.pop()
            if (
                board.turn is setter
                and adviser.best_of(board, [move], SECOND_LOOK).chances.loss >= MOST_LOSSES
            ):
                return False
        return True

    def _cook(self, board: Board) -> int | None:
        if self.avoided is None or not board.move_stack:
            return None
        board = board.copy()
        while board.move_stack and position_of(board) not in self.avoided:
            board.pop()
        return len(board.move_stack) + 1


def _confirmed(adviser: Adviser, board: Board, tempting: Move) -> tuple[Line, Line] | None:
    """The line that loses and one that holds, if ever longer searches bear out both."""
    others = [move for move in board.legal_moves if move != tempting]
    for effort, least in LEAST_LOSSES.items():
        losing = adviser.best_of(board, [tempting], effort)
        if losing.chances.loss < least:
            return None
        holding = adviser.best_of(board, others, effort)
        if max(holding.chances.win, holding.chances.loss) >= MOST_LOSSES:
            return None
    return losing.line, holding.line


def _nodes(line: Line) -> list[Node]:
    first, *later = line.moves[:VARIATION_PLIES]
    return [Node(first, score_text(line.score)), *map(Node, later)]
