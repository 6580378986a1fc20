"""The main lines of a proof, as games with variations."""

import heapq
from itertools import count

from ...engine.board import Board, board_after, position_of
from ...engine.endgame.tables import EndgameTables
from ...engine.pdn.game import MAX_NESTING, UNFINISHED, Game, Node, result_of
from ...engine.proof import Claim, Proof
from ...engine.rules.outcome import Result, Value
from ...engine.rules.position import Position
from ...engine.score import with_distance
from .settings import LINES
from .walk import ProofWalk

# Each variation begins at least two plies after the one that holds it.
MOST_PLIES = 2 * MAX_NESTING - 2
# A try waits as long for each better one as if it came so many plies later.
PLIES_A_RANK = 3


def main_lines(proof: Proof, tables: EndgameTables | None, *, lines: int = LINES.default) -> list[Game]:
    """A game for each claim, with so many `lines` at most. The earliest and best tries come first."""
    walk, lines = ProofWalk(proof, tables), LINES.check(lines)
    return [_Tree(walk, claim).game(lines) for claim in proof.claims]


class _Tree:
    def __init__(self, walk: ProofWalk, claim: Claim) -> None:
        self._walk, self._claim = walk, claim
        self._shown: set[Position] = set()
        # The tries that are not shown yet: how long each waits, the move that it replaces, and its board
        self._waiting: list[tuple[int, int, Node, Board]] = []
        self._order = count()

    def game(self, lines: int) -> Game:
        proof, claim, start = self._walk.proof, self._claim, self._walk.start()
        is_exact = proof.at_least is proof.at_most
        result = result_of(claim.color if claim.must_win else None) if is_exact else UNFINISHED
        game = Game.from_board(start, {"Event": f"Proof that {claim}", "Result": result})
        game.comment = self._extend(game.moves, start, 0)
        if game.moves:
            game.moves[-1].comment, game.comment = game.comment, ""
        for _ in range(lines - 1):
            if not self._waiting:
                break
            wait, _, replaced, board = heapq.heappop(self._waiting)
            line = [Node(board.move_stack[-1])]
            ending = self._extend(line, board, wait)
            line[-1].comment = ending
            replaced.variations.append(line)
        if self._waiting:
            game.comment = f"The proof also answers every move by {claim.color.opponent} that is not shown."
        return game

    def _extend(self, line: list[Node], board: Board, wait: int) -> str:
        """Play on with the best tries, and say why the line stops."""
        walk = self._walk
        while not (value := walk.value(board)):
            if position_of(board) in self._shown:
                return "The proof has met this position already."
            if len(board.move_stack) >= MOST_PLIES:
                return "The proof goes on."
            self._shown.add(position_of(board))
            move, *others = [walk.answer(board)] if board.turn is self._claim.color else walk.tries(board)
            line.append(node := Node(move))
            for rank, other in enumerate(others, 1):
                entry = wait + PLIES_A_RANK * rank, next(self._order), node, board_after(board, other)
                heapq.heappush(self._waiting, entry)
            board, wait = board_after(board, move), wait + 1
        return f"{board.outcome()}." if value.plies == 0 else f"The tables give {_in_words(value, board)}."


def _in_words(value: Value, board: Board) -> str:
    if value.result is Result.DRAW:
        return "a draw"
    winner = board.turn if value.result is Result.WIN else board.turn.opponent
    return with_distance(f"{winner} a win", value.plies)
