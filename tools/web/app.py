"""The pages, their files and the routes, joined into one ASGI application."""

import mimetypes
from collections.abc import Iterable
from pathlib import Path

from starlette.applications import Starlette
from starlette.requests import Request
from starlette.responses import FileResponse, JSONResponse, Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp

from ...engine import CrownheadError
from ...engine.book import Book
from ...tablebase import Tablebase
from .engines import EnginePool
from .errors import status_of
from .guard import Guard
from .play.drill_routes import drill_routes
from .play.lobby import Lobby
from .play.routes import play_routes
from .play.store import GameStore
from .position.routes import position_routes
from .probe_route import probe_route
from .settings import MAX_ANALYSES, PLAYING_ENGINES
from .storage.database import Database
from .storage.receipts import Receipts
from .study.edit_routes import edit_routes
from .study.file_routes import file_routes
from .study.owner_routes import owner_routes
from .study.room import Room
from .study.routes import study_routes

STATIC = Path(__file__).with_name("static")
# Windows takes these from its registry, where they are often wrong, and a browser then refuses the file.
_TYPES = {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml", ".html": "text/html"}


def create_app(
    database: Database,
    tables: Tablebase | None,
    book: Book | None,
    *,
    names: Iterable[str],
    owners_key: str,
    max_games: int,
    analysis_seconds: float | None,
) -> ASGIApp:
    for extension, media_type in _TYPES.items():
        mimetypes.add_type(media_type, extension)
    games, receipts, room = GameStore(database), Receipts(database), Room(database)
    lobby = Lobby(games, receipts, EnginePool(PLAYING_ENGINES, tables, book), tables, max_games)
    internal = [
        *play_routes(lobby, games),
        *drill_routes(lobby, tables),
        *position_routes(EnginePool(MAX_ANALYSES, tables), tables, book, analysis_seconds),
        *study_routes(room, lobby, tables, book),
        *edit_routes(room, receipts),
        *file_routes(room),
        *owner_routes(room, owners_key),
    ]
    routes = [
        _page("/", "home.html"),
        _page("/game/{id}", "game.html"),
        _page("/drills", "drills.html"),
        _page("/analysis", "analysis.html"),
        _page("/owner", "owner.html"),
        probe_route(tables),
        Mount("/internal", routes=internal),
        Mount("/static", StaticFiles(directory=STATIC)),
    ]
    return Guard(Starlette(routes=routes, exception_handlers={CrownheadError: _refuse}), names)


def _page(path: str, file: str) -> Route:
    async def page(request: Request) -> Response:
        return FileResponse(STATIC / file)

    return Route(path, page)


async def _refuse(request: Request, error: Exception) -> Response:
    return JSONResponse({"error": str(error)}, status_of(error))
