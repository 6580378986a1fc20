"""Settling what a move means by the moves that follow it, in time that is linear in the game."""

from collections.abc import Iterator, Sequence
from itertools import islice

from ..errors import AmbiguousMoveError
from ..rules.legal import after, legal_moves
from ..rules.move import Move, fitting_moves
from ..rules.position import Position
from .numbering import first_ply
from .prose import is_in_sentence, mentioned_moves
from .tokens import Kind, Token

_MAX_TRIES = 200_000  # moves tried in settling one game's short jumps


class Lookahead:
    def __init__(self, tokens: Sequence[Token]) -> None:
        self._tokens = tokens
        self._tries_left = _MAX_TRIES
        self._mentioned = mentioned_moves(tokens)
        moves = (t for i, t in enumerate(tokens) if t.kind is Kind.MOVE and i not in self._mentioned)
        self._first_ply = first_ply((t.ply for t in islice(moves, 2)), is_set_up=True)
        self._remarks: set[int] = set()
        # For each place: the bracket that closes its variation, and that line's next move before any setup.
        self._ends = [len(tokens)] * (len(tokens) + 1)
        self._next_moves: list[int | None] = [None] * (len(tokens) + 1)
        lines: list[tuple[int, int | None]] = [(len(tokens), None)]
        for index in reversed(range(len(tokens))):
            kind = tokens[index].kind
            if kind is Kind.CLOSE:
                lines.append((index, None))
            elif kind is Kind.OPEN:
                lines.pop()
                lines = lines or [(len(tokens), None)]
            elif kind in (Kind.MOVE, Kind.SETUP):
                lines[-1] = lines[-1][0], index if kind is Kind.MOVE else None
            self._ends[index], self._next_moves[index] = lines[-1]

    def end_of_line(self, index: int) -> int:
        """The place of the bracket that closes the variation around `index`, or the end of the game."""
        return self._ends[index]

    def settle_jump(self, index: int, position: Position) -> Move | None:
        """Of the jumps that fit, the one after which the line goes furthest, if there is one."""
        reached = {move: {later} for move, later in _outcomes(self._tokens[index], position).items()}
        for later in self._moves_from(index + 1):
            self._tries_left -= sum(map(len, reached.values()))
            if self._tries_left < 0:
                raise AmbiguousMoveError("the game has too many ambiguous jumps to settle")
            further = {
                move: found
                for move, positions in reached.items()
                if (found := {p for now in positions for p in _outcomes(self._tokens[later], now).values()})
            }
            if further or later not in self._mentioned:
                reached = further
            if len(reached) <= 1:
                break
        return next(iter(reached)) if len(reached) == 1 else None

    def is_remark(self, index: int, position: Position, ply: int) -> bool:
        """Whether the move at `index` is only spoken of, as the game goes on without it and not with it."""
        if index in self._mentioned:
            self._weigh_mentions(index, position, ply)
        return index in self._remarks

    def _weigh_mentions(self, start: int, position: Position, ply: int) -> None:
        """Plays as many of the mentioned moves as the next sure move allows. The rest are remarks."""
        mentions: list[int] = []
        sure = None
        for index in self._moves_from(start):
            if index not in self._mentioned:
                sure = self._tokens[index]
                break
            mentions.append(index)
        self._mentioned.difference_update(mentions)
        reached = [{position}]
        for index in mentions:
            found = {p for now in reached[-1] for p in _outcomes(self._tokens[index], now).values()}
            if not found:
                break
            reached.append(found)
        if sure is None:
            left = mentions[len(reached) - 1 :]
            if left and is_in_sentence(self._tokens, left[0]):
                self._remarks.update(left)
            return
        fitting = [count for count, found in enumerate(reached) if any(_outcomes(sure, now) for now in found)]
        if sure.number:  # its number tells how many moves come before it
            ply += self._first_ply
            fitting = [count for count in fitting if (ply + count) // 2 + 1 == sure.number] or [
                count for count in fitting if count + 1 >= len(mentions)
            ]
        if fitting:
            self._remarks.update(mentions[max(fitting) :])

    def _moves_from(self, start: int) -> Iterator[int]:
        while (index := self._next_moves[start]) is not None:
            yield index
            start = index + 1


def _outcomes(token: Token, position: Position) -> dict[Move, Position]:
    """One move for each position that the written move could lead to."""
    codes = legal_moves(position)
    moves = {
        after(position, codes[move]): move for move in reversed(fitting_moves(token.squares, list(codes)))
    }
    return {move: later for later, move in moves.items()}
