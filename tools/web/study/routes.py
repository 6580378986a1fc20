"""The routes that open, list, judge and write out studies."""

from functools import partial
from typing import Literal

from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import JSONResponse, PlainTextResponse, Response
from starlette.routing import BaseRoute, Route

from ....engine import Board, Color, DrawRules, Variant, pdn
from ....engine.book import Book
from ....engine.notation.fen import STARTING_FEN
from ..jobs import Jobs
from ..messages import Message
from ..play.lobby import Lobby
from ..settings import MAX_REVIEWS
from ..storage.browsers import Browser
from ..tables import TableSets
from ..tokens import new_id
from ..views import Json
from .export import study_pdn
from .review import check, review
from .room import Room
from .study import Study
from .tree import Tree
from .tree_pdn import tree_of


class Origin(Message):
    """A `game` played here, a game in a `file`, the one from which the study `source` grew, or a position."""

    game: str | None = None
    file: str | None = None
    number: int = 1
    source: str | None = None
    fen: str = STARTING_FEN
    draw_rules: DrawRules = DrawRules.ACF
    variant: Variant = Variant.ENGLISH
    original: bool = False
    """Without the browser's notes on that game, if it has any."""


class Check(Message):
    side: Literal["black", "white"]


def study_routes(room: Room, lobby: Lobby, tables: TableSets, book: Book | None) -> list[BaseRoute]:
    reviews, studies = Jobs(MAX_REVIEWS, "reviews"), room.studies

    async def original_of(origin: Origin, browser: Browser) -> Tree | None:
        if origin.game is not None:
            return tree_of(lobby.game(origin.game).record())
        if origin.file is not None:
            return tree_of(await room.library.game(room.library.file(browser, origin.file), origin.number))
        return None if origin.source is None else studies.load(browser, origin.source).original

    async def open_study(request: Request) -> Response:
        """This stores nothing."""
        browser, origin = room.browser(request), await Origin.read(request)
        if original := await original_of(origin, browser):
            study = studies.unedited(browser, original)
            return JSONResponse(room.view(browser, study if origin.original else room.noted(browser, study)))
        tree = tree_of(
            pdn.Game.from_board(Board(origin.fen, draw_rules=origin.draw_rules, variant=origin.variant))
        )
        return JSONResponse(room.view(browser, Study(new_id(), browser.key, tree, tree)))

    async def listing(request: Request) -> Response:
        return JSONResponse({"studies": studies.summaries(room.browser(request))})

    async def show(request: Request) -> Response:
        return JSONResponse(room.view(room.browser(request), room.study(request)))

    async def write_pdn(request: Request) -> Response:
        return PlainTextResponse(await run_in_threadpool(study_pdn, room.study(request)))

    async def write_all(request: Request) -> Response:
        return PlainTextResponse(await room.pdn([room.browser(request)]))

    async def start_review(request: Request) -> Response:
        def keep(found: Json) -> Json:
            studies.save_review(study, found)
            room.watchers.tell(study.id)
            return found

        study = room.study(request)
        return reviews.start(partial(review, study.tree, tables, book), keep)

    async def start_check(request: Request) -> Response:
        """This stores nothing, as its searches are kept and another check is quick."""
        side = Color[(await Check.read(request)).side.upper()]
        return reviews.start(partial(check, room.study(request).tree, side, tables, book), dict)

    return [
        Route("/studies", listing),
        Route("/studies", open_study, methods=["POST"]),
        Route("/studies/pdn", write_all),
        Route("/studies/{id}", show),
        Route("/studies/{id}/pdn", write_pdn),
        Route("/studies/{id}/review", start_review, methods=["POST"]),
        Route("/studies/{id}/check", start_check, methods=["POST"]),
    ]
