"""Players who know the draw rules, by recursion on the slow rules. They suit a count that is nearly out."""

from collections import Counter
from functools import cache

from crownhead.engine import Board, Color, Result
from support import slow_rules
from support.positions import random_fen


def long_ending(generator, rules, pieces, plies):
    """A random ending after so many plies of kings' moves, which often come back, or None if it got stuck."""
    board = Board(random_fen(generator, pieces), draw_rules=rules)
    while len(board.move_stack) < plies:
        back = board.move_stack[-2].path[::-1] if board.move_stack[1:] else None
        moves = [move for move in board.legal_moves if board.piece_at(move.from_square).king]
        generator.shuffle(moves)
        if generator.random() < 0.6:
            moves.sort(key=lambda move: move.path != back)
        for move in moves:
            board.push(move)
            if not (move.captures or board.outcome() or board.legal_moves[0].captures):
                break
            board.pop()
        else:
            return None
    return board


class PerfectPlayers:
    """For the game on one board. Only the side that the tables favour can win it."""

    def __init__(self, board, tables):
        self._board, self._tables, self._rules = board.copy(), tables, board.draw_rules
        self._limit = self._rules.ply_limit or 1000
        result = tables.probe(board).result
        self._attacker = board.turn if result is Result.WIN else board.turn.opponent
        replay, seen = board.root(), Counter([board.root().fen()])
        for move in board.move_stack:
            replay.push(move)
            seen[replay.fen()] += 1
        self._twice = {fen for fen, times in seen.items() if times > 1 and self._rules.repetition_draws}
        self._wins = cache(self._wins)

    def play_out(self):
        """The winner of the game as it really ends, or None for a draw."""
        board = self._board
        while not board.outcome() and len(board.move_stack) < 400:
            left = self._limit - board.quiet_plies
            ranks = {move: self._rank(board.fen(), str(move), left) for move in board.legal_moves}
            board.push((min if board.turn is self._attacker else max)(ranks, key=ranks.get))
        return board.outcome() and board.outcome().winner

    def _rank(self, fen, move, left):
        """The attacker wants the least: the plies that it needs of the count, and then the distance."""
        value = self._tables.probe(later := _moves(fen)[move][0])
        if not self._wins_after(fen, move, left):
            return 2000, value.result.sign * (-1 if self._attacks_in(later) else 1)
        if value.plies < left and not (self._twice and left < 40):
            return 0, value.plies
        return (next(n for n in range(1, left + 1) if self._wins_after(fen, move, n)), value.plies)

    def _wins_after(self, fen, move, left):
        later, by_a_king = _moves(fen)[move]
        is_progress = "x" in move or (not by_a_king and self._rules.man_moves_are_progress)
        may_repeat = by_a_king and "x" not in move
        if later in self._twice:
            return False
        return self._wins(later, self._limit if is_progress else left - 1, may_repeat and not is_progress)

    def _wins(self, fen, left, may_repeat):
        value = self._tables.probe(fen)
        if value.result.sign != (1 if self._attacks_in(fen) else -1) or (left == 0 and value.plies):
            return False
        if value.plies <= left and not (may_repeat and self._twice and left < 40):
            return True
        replies = (self._wins_after(fen, move, left) for move in _moves(fen))
        return any(replies) if value.result is Result.WIN else all(replies)

    def _attacks_in(self, fen):
        return (Color.BLACK if fen[0] == "B" else Color.WHITE) is self._attacker


@cache
def _moves(fen):
    """For each move, the position after it, and whether a king made it."""
    board = Board(fen)
    pieces = {square: str(piece) for square, piece in board.pieces().items()}
    return {
        move: (
            Board(slow_rules.fen(later)).fen(),
            pieces[int(move.replace("x", "-").split("-")[0])].isupper(),
        )
        for move, later in slow_rules.successors((fen[0], pieces)).items()
    }
