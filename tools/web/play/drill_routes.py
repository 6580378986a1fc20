"""The routes that list the drills and begin one. A drill then goes on as a game."""

from functools import partial
from http import HTTPStatus

from pydantic import Field
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import BaseRoute, Route

from ....engine import Variant
from ....tablebase import Tablebase
from ..errors import RefusalError
from ..jobs import Jobs
from ..settings import MAX_DRILL_SEARCHES
from ..tables import TableSets
from ..tokens import new_token
from ..views import Json
from .drills import CLASSICS, Exercise, Length, mine, mined_sizes
from .lobby import Lobby
from .routes import Naming, seated


class ClassicChoice(Naming):
    number: int = Field(ge=0, lt=len(CLASSICS))


class MinedChoice(Naming):
    pieces: int
    length: Length
    variant: Variant = Variant.ENGLISH


def drill_routes(lobby: Lobby, sets: TableSets) -> list[BaseRoute]:
    searches = Jobs(MAX_DRILL_SEARCHES, "searches for a drill")

    async def needed_tables(variant: Variant) -> Tablebase:
        if (tables := await run_in_threadpool(sets.of, variant)) is None:
            raise RefusalError("drills need tables, and this server has none", HTTPStatus.NOT_FOUND)
        return tables

    def begin(tables: Tablebase, name: str, exercise: Exercise) -> Json:
        token = new_token()
        return seated(lobby.open(exercise.game(tables, token, name)), token)

    def offer(request: Request) -> Response:
        tables = sets.of(variant := Variant(request.query_params.get("variant", Variant.ENGLISH)))
        classics = [
            {"number": number, **exercise.view(tables)}
            for number, exercise in enumerate(CLASSICS)
            if exercise.variant is variant
        ]
        return JSONResponse({"classics": classics, "sizes": mined_sizes(tables)})

    async def classic(request: Request) -> Response:
        choice = await ClassicChoice.read(request)
        exercise = CLASSICS[choice.number]
        return JSONResponse(begin(await needed_tables(exercise.variant), choice.name, exercise))

    async def mined(request: Request) -> Response:
        choice = await MinedChoice.read(request)
        tables = await needed_tables(choice.variant)
        return searches.start(
            partial(mine, tables, choice.pieces, choice.length), partial(begin, tables, choice.name)
        )

    return [
        Route("/drills", offer),
        Route("/drills/classic", classic, methods=["POST"]),
        Route("/drills/mined", mined, methods=["POST"]),
    ]
