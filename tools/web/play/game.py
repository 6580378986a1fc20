"""A game on the server: who may do what. It never changes: each action returns the next version."""

import secrets
from dataclasses import asdict, dataclass, replace
from datetime import date
from enum import StrEnum
from functools import cached_property
from http import HTTPStatus
from typing import Any

from ....engine import Board, Color, Move, pdn
from ....engine.pdn.game import result_of
from ....engine.rules.outcome import Result
from ....engine.version import NAME
from ..errors import RefusalError
from ..pdn_tags import add_terms
from ..settings import MAX_PLIES
from ..tokens import key_of, new_id
from ..views import Json, color_name, move_view, outcome_reason, position_view

THREE_MOVE, ELEVEN_MAN = BALLOTS = "three-move", "eleven-man"


class Mode(StrEnum):
    COMPUTER = "computer"
    LOCAL = "local"
    LINK = "link"


@dataclass(frozen=True)
class Seat:
    """A person's seat has the `key` of their token, the computer's has a `skill`, and a free one neither."""

    name: str = ""
    key: str | None = None
    skill: int | None = None

    @classmethod
    def held_with(cls, token: str, name: str) -> "Seat":
        return cls(name, key_of(token))

    @classmethod
    def for_computer(cls, skill: int) -> "Seat":
        return cls(NAME, skill=skill)

    @property
    def is_free(self) -> bool:
        return self.key is None and self.skill is None


@dataclass(frozen=True)
class Ending:
    winner: Color | None
    reason: str


@dataclass(frozen=True)
class Drill:
    """What the player must achieve, and what the verdict now promises them, in how many plies."""

    title: str
    goal: Result
    result: Result
    plies: int | None
    likely: bool = False
    """The verdict is not known, and the result is only the tables' own."""


def history_of(board: Board) -> tuple[Json, ...]:
    replay = board.root()
    history = [position_view(replay)]
    for move in board.move_stack:
        replay.push(move)
        history.append(position_view(replay))
    return tuple(history)


@dataclass(frozen=True, kw_only=True)
class Game:
    id: str
    mode: Mode
    seats: tuple[Seat, ...]
    """Black's, then White's."""
    board: Board
    history: tuple[Json, ...]
    """Every position so far, kept so that a move does not cost a replay."""
    date: str
    first_ply: int = 0
    """The plies that its move numbers count before its first position."""
    dealt: int = 0
    """The plies that had been played when it began, which cannot be taken back."""
    ballot: str | None = None
    """The deck from which the first moves were dealt."""
    opening: int | None = None
    """The ACF number of a three-move ballot."""
    version: int = 0
    draw_offer: Color | None = None
    conceded: Ending | None = None
    """An end that the players chose."""
    drill: Drill | None = None

    @classmethod
    def new(cls, mode: Mode, board: Board, color: Color, seats: tuple[Seat, Seat]) -> "Game":
        """The first of `seats` plays `color`."""
        return cls(
            id=new_id(),
            mode=mode,
            seats=seats if color is Color.BLACK else seats[::-1],
            board=board,
            history=history_of(board),
            date=date.today().isoformat(),
            dealt=len(board.move_stack),
        )

    @property
    def ply(self) -> int:
        return len(self.history) - 1

    @cached_property
    def ending(self) -> Ending | None:
        if self.conceded:
            return self.conceded
        if outcome := self.board.outcome():
            return Ending(outcome.winner, outcome_reason(outcome, self.board))
        if self.ply >= MAX_PLIES:
            return Ending(None, f"The game has reached this server's limit of {MAX_PLIES:,} plies")
        return None

    @property
    def has_slipped(self) -> bool:
        return self.drill is not None and self.drill.result is not self.drill.goal

    @property
    def skill_to_move(self) -> int | None:
        """The computer's level, if it has to move now. In a drill it waits for a slip to be taken back."""
        return None if self.ending or self.has_slipped else self.seats[self.board.turn].skill

    @property
    def free_color(self) -> Color | None:
        return next((color for color in Color if self.seats[color].is_free), None)

    def colors_of(self, token: str) -> list[Color]:
        key = key_of(token)
        return [color for color in Color if secrets.compare_digest(self.seats[color].key or "", key)]

    def join(self, token: str, name: str) -> "Game":
        if (color := self.free_color) is None:
            raise RefusalError("both seats are taken")
        if self.ending:
            raise RefusalError("the game is over")
        return self._with_seat(color, Seat.held_with(token, name))

    def rename(self, token: str, name: str, color: Color | None = None) -> "Game":
        color = self._acting_color(token, color)
        return self._with_seat(color, replace(self.seats[color], name=name))

    def check_turn(self, token: str) -> None:
        if self._playing_color(token) is not self.board.turn:
            raise RefusalError(f"it is {self.board.turn}'s turn")

    def check_hint(self, token: str) -> None:
        self.check_turn(token)
        if self.mode is not Mode.COMPUTER:
            raise RefusalError("hints are only for games against the computer")

    def after(self, move: Move) -> "Game":
        board = self.board.copy()
        board.push(move)
        # An offer stands until the other side answers it with a move.
        offer = self.draw_offer if self.draw_offer is self.board.turn else None
        return self._next(board=board, history=(*self.history, position_view(board)), draw_offer=offer)

    def resign(self, token: str, color: Color | None = None) -> "Game":
        color = self._playing_color(token, color)
        return self._next(conceded=Ending(color.opponent, f"{color} resigned"))

    def agree_to_draw(self, token: str) -> "Game":
        """Offer a draw, or accept the one on offer. Two people at one device have agreed already."""
        color = self._playing_color(token)
        if self.mode is Mode.COMPUTER:
            raise RefusalError("the computer plays every game to its end")
        if self.mode is Mode.LOCAL or self.draw_offer is color.opponent:
            return self._next(conceded=Ending(None, "The players agreed to a draw"))
        return self._next(draw_offer=color)

    def take_back(self, token: str) -> "Game":
        """Undo the last move that a person made, with any reply by the computer."""
        self._playing_color(token)
        if not (plies := self._plies_to_take_back()):
            raise RefusalError("there is no move that can be taken back")
        board = self.board.copy()
        for _ in range(plies):
            board.pop()
        return self._next(board=board, history=self.history[:-plies])

    def summary(self) -> Json:
        """Enough for a row in a list."""
        ending = self.ending
        return {
            "id": self.id,
            "mode": self.mode,
            "variant": self.board.variant,
            "ballot": self.ballot,
            "opening": self.opening,
            "drill": self.drill and asdict(self.drill),
            "seats": {
                color_name(color): {"name": seat.name, "skill": seat.skill, "free": seat.is_free}
                for color, seat in zip(Color, self.seats, strict=True)
            },
            "ply": self.ply,
            "first_ply": self.first_ply,
            "position": self.history[-1],
            "ending": ending and {"winner": color_name(ending.winner), "reason": ending.reason},
        }

    def view(self) -> Json:
        """What every visitor may see."""
        ending, plies = self.ending, self._plies_to_take_back()
        return {
            **self.summary(),
            "version": self.version,
            "draw_rules": self.board.draw_rules,
            "history": self.history,
            "legal": [] if ending else [move_view(move) for move in self.board.legal_moves],
            "take_back_to": self.ply - plies if plies and not ending else None,
            "draw_offer": None if ending else color_name(self.draw_offer),
        }

    def record(self) -> pdn.Game:
        tags = {
            "Event": self.drill.title if self.drill else "Casual game",
            "Date": self.date.replace("-", "."),
        }
        for color, seat in zip(Color, self.seats, strict=True):
            tags[str(color)] = (seat.name or "?") + ("" if seat.skill is None else f" (level {seat.skill})")
        if self.ending:
            tags["Result"] = result_of(self.ending.winner)
        if self.ballot == ELEVEN_MAN:
            tags["Opening"] = "Eleven-man ballot"
        record = pdn.Game.from_board(self.board, tags, self.first_ply)
        if self.ending and record.moves:
            record.moves[-1].comment = self.ending.reason
        return add_terms(record, self.board.draw_rules)

    def _plies_to_take_back(self) -> int:
        plies = 1 if self.seats[self.board.turn.opponent].skill is None else 2
        chosen = self.ply - self.dealt
        return plies if self.mode is not Mode.LINK and plies <= chosen else 0

    def _acting_color(self, token: str, named: Color | None) -> Color:
        """The side that a token speaks for. With both seats, it is the one `named` or else the mover."""
        colors = [color for color in self.colors_of(token) if named in (None, color)]
        if not colors:
            raise RefusalError("you have no seat in this game", HTTPStatus.FORBIDDEN)
        return self.board.turn if self.board.turn in colors else colors[0]

    def _playing_color(self, token: str, named: Color | None = None) -> Color:
        color = self._acting_color(token, named)
        if self.ending:
            raise RefusalError("the game is over")
        return color

    def _with_seat(self, color: Color, seat: Seat) -> "Game":
        return self._next(seats=tuple(seat if side is color else self.seats[side] for side in Color))

    def _next(self, **changes: Any) -> "Game":
        return replace(self, version=self.version + 1, **changes)
