"""The routes for playing. A player's token travels as `Authorization: Bearer`, and never in a URL."""

import random
import secrets
from collections.abc import AsyncGenerator, Awaitable, Callable
from contextlib import aclosing
from datetime import date
from http import HTTPStatus
from typing import Annotated, Literal

from pydantic import AfterValidator, Field
from starlette.requests import Request
from starlette.responses import JSONResponse, PlainTextResponse, Response
from starlette.routing import BaseRoute, Route, WebSocketRoute
from starlette.websockets import WebSocket

from ...engine import Color, DrawRules
from ...engine.openings import Opening, deck
from ...engine.settings import SKILL
from .errors import RefusalError
from .game import Game, Mode, Seat, history_of, new_token
from .lobby import Lobby
from .messages import Message
from .settings import MAX_NAME_LENGTH
from .streams import send_until_interrupted
from .views import Json, color_name

Name = Annotated[str, Field(max_length=MAX_NAME_LENGTH), AfterValidator(lambda name: " ".join(name.split()))]


class NewGame(Message):
    mode: Mode
    color: Literal["black", "white", "random"] = "black"
    name: Name = ""
    second_name: Name = ""
    skill: int = SKILL.default
    draw_rules: DrawRules = DrawRules.ACF
    start: Literal["go-as-you-please", "three-move", "position"] = "go-as-you-please"
    fen: str = ""

    def game(self, token: str) -> Game:
        opening = Opening(fen=self.fen) if self.start == "position" else random.choice(deck(self.start))
        board = opening.board(self.draw_rules)
        if outcome := board.outcome():
            raise RefusalError(f"that game is already over ({outcome})", HTTPStatus.BAD_REQUEST)
        color = random.choice(list(Color)) if self.color == "random" else Color[self.color.upper()]
        seats = Seat.held_with(token, self.name), self._second_seat(token)
        return Game(
            id=secrets.token_hex(10),
            mode=self.mode,
            seats=seats if color is Color.BLACK else seats[::-1],
            board=board,
            history=history_of(board),
            date=date.today().isoformat(),
            opening=opening.number,
        )

    def _second_seat(self, token: str) -> Seat:
        if self.mode is Mode.COMPUTER:
            return Seat.for_computer(SKILL.check(self.skill))
        return Seat.held_with(token, self.second_name) if self.mode is Mode.LOCAL else Seat()


class Naming(Message):
    name: Name = ""


class Moving(Message):
    move: str
    ply: int


def play_routes(lobby: Lobby) -> list[BaseRoute]:
    def game_of(request: Request) -> Game:
        return lobby.game(request.path_params["id"])

    def committed(game: Game) -> Response:
        lobby.commit(game)
        return JSONResponse(game.view())

    async def create(request: Request) -> Response:
        token = new_token()
        game = (await NewGame.read(request)).game(token)
        lobby.open(game)
        return _seated(game, token)

    async def show(request: Request) -> Response:
        return JSONResponse(game_of(request).view())

    async def pdn(request: Request) -> Response:
        return PlainTextResponse(game_of(request).pdn())

    async def join(request: Request) -> Response:
        token, naming = new_token(), await Naming.read(request)
        game = game_of(request).join(token, naming.name)
        lobby.commit(game)
        return _seated(game, token)

    async def rename(request: Request) -> Response:
        naming = await Naming.read(request)
        return committed(game_of(request).rename(_token(request), naming.name))

    async def move(request: Request) -> Response:
        moving = await Moving.read(request)
        return committed(game_of(request).play(_token(request), moving.move, moving.ply))

    def plain(action: Callable[[Game, str], Game]) -> Callable[[Request], Awaitable[Response]]:
        async def act(request: Request) -> Response:
            return committed(action(game_of(request), _token(request)))

        return act

    async def views(game_id: str) -> AsyncGenerator[Json, None]:
        async with aclosing(lobby.watch(game_id)) as versions:
            async for game in versions:
                yield game.view()

    async def watch(socket: WebSocket) -> None:
        await socket.accept()
        while await send_until_interrupted(socket, views(socket.path_params["id"])) is not None:
            pass

    return [
        Route("/games", create, methods=["POST"]),
        Route("/games/{id}", show),
        Route("/games/{id}/pdn", pdn),
        Route("/games/{id}/join", join, methods=["POST"]),
        Route("/games/{id}/name", rename, methods=["POST"]),
        Route("/games/{id}/move", move, methods=["POST"]),
        Route("/games/{id}/resign", plain(Game.resign), methods=["POST"]),
        Route("/games/{id}/draw", plain(Game.agree_to_draw), methods=["POST"]),
        Route("/games/{id}/take-back", plain(Game.take_back), methods=["POST"]),
        WebSocketRoute("/games/{id}/watch", watch),
    ]


def _token(request: Request) -> str:
    return request.headers.get("authorization", "").removeprefix("Bearer ")


def _seated(game: Game, token: str) -> Response:
    colors = [color_name(color) for color in game.colors_of(token)]
    return JSONResponse({"token": token, "colors": colors, "game": game.view()})
