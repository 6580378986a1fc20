"""The edits of a game. Each names what it was meant for, as it may arrive long after it was made."""

from typing import Annotated, Literal

from pydantic import AfterValidator, Field

from ..errors import RefusalError
from ..messages import Edit
from ..settings import MAX_NAME_LENGTH
from ..views import color_named
from .game import Game

Name = Annotated[str, Field(max_length=MAX_NAME_LENGTH), AfterValidator(lambda name: " ".join(name.split()))]


class GameEdit(Edit):
    def apply(self, game: Game, token: str) -> Game:
        raise NotImplementedError


class AtPosition(GameEdit):
    """A take-back in another tab can lead to another position at the same `ply`, which `fen` tells apart."""

    ply: int
    fen: str | None = None

    def check(self, game: Game, ply: int | None) -> None:
        if ply != self.ply or self.fen not in (None, game.history[self.ply]["fen"]):
            raise RefusalError("the position has changed since that was chosen")


class Play(AtPosition):
    move: str

    def apply(self, game: Game, token: str) -> Game:
        game.check_turn(token)
        self.check(game, game.ply)
        return game.after(game.board.parse_move(self.move))


class TakeBack(AtPosition):
    """It names the position to return to, which the computer's reply does not change."""

    def apply(self, game: Game, token: str) -> Game:
        earlier = game.take_back(token)
        self.check(game, earlier.ply)
        return earlier


class AgreeToDraw(AtPosition):
    def apply(self, game: Game, token: str) -> Game:
        agreed = game.agree_to_draw(token)
        self.check(game, game.ply)
        return agreed


class Resign(GameEdit):
    color: Literal["black", "white"]

    def apply(self, game: Game, token: str) -> Game:
        return game.resign(token, color_named(self.color))


class Rename(GameEdit):
    color: Literal["black", "white"]
    name: Name

    def apply(self, game: Game, token: str) -> Game:
        return game.rename(token, self.name, color_named(self.color))


GAME_EDITS: dict[str, type[GameEdit]] = {
    "move": Play,
    "take-back": TakeBack,
    "draw": AgreeToDraw,
    "resign": Resign,
    "name": Rename,
}
