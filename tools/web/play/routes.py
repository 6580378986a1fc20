"""The routes for playing."""

import random
from collections.abc import AsyncGenerator
from contextlib import aclosing
from dataclasses import replace
from functools import partial
from http import HTTPStatus
from typing import Literal

from pydantic import Field
from starlette.requests import Request
from starlette.responses import JSONResponse, PlainTextResponse, Response
from starlette.routing import BaseRoute, Route, WebSocketRoute
from starlette.websockets import WebSocket

from ....engine import Color, DrawRules, Variant, pdn
from ....engine.openings import Opening, deck
from ....engine.settings import SKILL
from ..errors import RefusalError
from ..messages import Message
from ..settings import MAX_PLIES
from ..streams import send_until_left
from ..tokens import new_token, own_token, token_of
from ..views import Json, color_name, move_view
from .edits import GAME_EDITS, GameEdit, Name
from .game import BALLOTS, Game, Mode, Seat
from .lobby import Lobby
from .store import GameStore


class NewGame(Message):
    mode: Mode
    color: Literal["black", "white", "random"] = "black"
    name: Name = ""
    second_name: Name = ""
    skill: int = SKILL.default
    draw_rules: DrawRules = DrawRules.ACF
    variant: Variant = Variant.ENGLISH
    start: Literal["go-as-you-please", "three-move", "eleven-man", "position"] = "go-as-you-please"
    fen: str = ""
    moves: list[str] = Field(default_factory=list, max_length=MAX_PLIES - 1)
    """Those that led from `fen` to the start, which the draw rules count."""
    first_ply: int = Field(0, ge=-1)

    def game(self, token: str) -> Game:
        if self.start in BALLOTS and self.variant is not Variant.ENGLISH:
            raise RefusalError("the ballots are only for English checkers", HTTPStatus.BAD_REQUEST)
        opening = (
            Opening(tuple(self.moves), self.fen)
            if self.start == "position"
            else random.choice(deck(self.start))
        )
        board = opening.board(self.draw_rules, self.variant)
        if outcome := board.outcome():
            raise RefusalError(f"that game is already over ({outcome})", HTTPStatus.BAD_REQUEST)
        color = random.choice(list(Color)) if self.color == "random" else Color[self.color.upper()]
        seats = Seat.held_with(token, self.name), self._second_seat(token)
        ballot = self.start if self.start in BALLOTS else None
        game = Game.new(self.mode, board, color, seats)
        return replace(game, first_ply=self.first_ply, ballot=ballot, opening=opening.number)

    def _second_seat(self, token: str) -> Seat:
        if self.mode is Mode.COMPUTER:
            return Seat.for_computer(SKILL.check(self.skill))
        return Seat.held_with(token, self.second_name) if self.mode is Mode.LOCAL else Seat()


class Naming(Message):
    name: Name = ""


class GameIds(Message):
    ids: list[str]


def play_routes(lobby: Lobby, store: GameStore) -> list[BaseRoute]:
    def game_of(request: Request) -> Game:
        return lobby.game(request.path_params["id"])

    async def create(request: Request) -> Response:
        token = new_token()
        game = (await NewGame.read(request)).game(token)
        return JSONResponse(seated(lobby.open(game), token))

    async def index(request: Request) -> Response:
        return JSONResponse({"games": store.index((await GameIds.read(request)).ids)})

    async def summary(request: Request) -> Response:
        return JSONResponse(game_of(request).summary())

    async def show(request: Request) -> Response:
        return JSONResponse(game_of(request).view())

    async def write_pdn(request: Request) -> Response:
        return PlainTextResponse(pdn.format_game(game_of(request).record()))

    async def join(request: Request) -> Response:
        """A visitor who brings a token can ask again if the reply is lost, and gets the same seat."""
        token, naming = own_token(request) if token_of(request) else new_token(), await Naming.read(request)
        game = game_of(request)
        if not game.colors_of(token):
            game = lobby.commit(game.join(token, naming.name))
        return JSONResponse(seated(game, token))

    async def hint(request: Request) -> Response:
        game = game_of(request)
        game.check_hint(token_of(request))
        return JSONResponse({"version": game.version, "move": move_view(await lobby.hint(game))})

    async def edit(kind: type[GameEdit], request: Request) -> Response:
        game = lobby.edit(request.path_params["id"], await kind.read(request), token_of(request))
        return JSONResponse(game.view())

    async def views(game_id: str) -> AsyncGenerator[Json, None]:
        async with aclosing(lobby.watch(game_id)) as versions:
            async for game in versions:
                yield game.view()

    async def watch(socket: WebSocket) -> None:
        await send_until_left(socket, partial(views, socket.path_params["id"]))

    return [
        Route("/games", create, methods=["POST"]),
        Route("/games/index", index, methods=["POST"]),
        Route("/games/{id}", show),
        Route("/games/{id}/summary", summary),
        Route("/games/{id}/hint", hint, methods=["POST"]),
        Route("/games/{id}/pdn", write_pdn),
        Route("/games/{id}/join", join, methods=["POST"]),
        *(
            Route(f"/games/{{id}}/{name}", partial(edit, kind), methods=["POST"])
            for name, kind in GAME_EDITS.items()
        ),
        WebSocketRoute("/games/{id}/watch", watch),
    ]


def seated(game: Game, token: str) -> Json:
    colors = [color_name(color) for color in game.colors_of(token)]
    return {"token": token, "colors": colors, "game": game.view()}
