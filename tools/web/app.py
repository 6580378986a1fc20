"""The pages, their files and the routes, joined into one ASGI application."""

import mimetypes
from collections.abc import Iterable
from http import HTTPStatus
from pathlib import Path

from starlette.applications import Starlette
from starlette.requests import Request
from starlette.responses import FileResponse, JSONResponse, Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp

from ...engine import CrownheadError
from ...tablebase import Tablebase
from .analysis_routes import analysis_routes
from .engines import EnginePool
from .errors import RefusalError
from .guard import Guard
from .lobby import Lobby
from .play_routes import play_routes
from .probe_route import probe_route
from .settings import MAX_ANALYSES, PLAYING_ENGINES
from .store import Store

STATIC = Path(__file__).with_name("static")
# Windows takes these from its registry, where they are often wrong, and a browser then refuses the file.
_TYPES = {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml", ".html": "text/html"}


def create_app(store: Store, tables: Tablebase | None, names: Iterable[str], max_games: int) -> ASGIApp:
    for extension, media_type in _TYPES.items():
        mimetypes.add_type(media_type, extension)
    lobby = Lobby(store, EnginePool(PLAYING_ENGINES, tables), max_games)
    analysts = EnginePool(MAX_ANALYSES, tables)
    routes = [
        _page("/", "home.html"),
        _page("/game/{id}", "game.html"),
        _page("/analysis", "analysis.html"),
        probe_route(tables),
        Mount("/internal", routes=[*play_routes(lobby), *analysis_routes(analysts, tables)]),
        Mount("/static", StaticFiles(directory=STATIC)),
    ]
    return Guard(Starlette(routes=routes, exception_handlers={CrownheadError: _refuse}), names)


def _page(path: str, file: str) -> Route:
    async def page(request: Request) -> Response:
        return FileResponse(STATIC / file)

    return Route(path, page)


async def _refuse(request: Request, error: Exception) -> Response:
    status = error.status if isinstance(error, RefusalError) else HTTPStatus.BAD_REQUEST
    return JSONResponse({"error": str(error)}, status)
