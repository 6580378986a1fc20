"""The pages, their files and the routes, joined into one ASGI application."""

import mimetypes
from collections.abc import Iterable
from pathlib import Path
from string import Template

from starlette.applications import Starlette
from starlette.requests import Request
from starlette.responses import HTMLResponse, JSONResponse, Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp

from ...engine import CrownheadError
from ...engine.book import Book
from ..analysis.lines.proving import load_solver
from .engines import EnginePool
from .errors import status_of
from .guard import Guard
from .play.drill_routes import drill_routes
from .play.lobby import Lobby
from .play.routes import play_routes
from .play.store import GameStore
from .position.proof_routes import proof_routes
from .position.proofs import ProofShelf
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
from .tables import TableSets

STATIC = Path(__file__).with_name("static")
# Windows takes these from its registry, where they are often wrong, and a browser then refuses the file.
_TYPES = {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}


def create_app(
    database: Database,
    tables: TableSets,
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
    lobby = Lobby(games, receipts, EnginePool(PLAYING_ENGINES, tables.of, book), tables.of, max_games)
    proofs = ProofShelf()
    load_solver()
    internal = [
        *play_routes(lobby, games),
        *drill_routes(lobby, tables),
        *position_routes(EnginePool(MAX_ANALYSES, tables.of), tables, book, proofs, analysis_seconds),
        *proof_routes(proofs, tables),
        *study_routes(room, lobby, tables, book),
        *edit_routes(room, receipts),
        *file_routes(room),
        *owner_routes(room, owners_key),
    ]
    routes = [
        _page("/", "home", "Crownhead"),
        _page("/game/{id}", "game", "Game · Crownhead"),
        _page("/drills", "drills", "Drills · Crownhead"),
        _page("/analysis", "analysis", "Analysis · Crownhead"),
        _page("/proof", "proof", "Proof · Crownhead"),
        _page("/owner", "owner", "Studies on this computer · Crownhead"),
        probe_route(tables),
        Mount("/internal", routes=internal),
        Mount("/static", StaticFiles(directory=STATIC)),
    ]
    return Guard(Starlette(routes=routes, exception_handlers={CrownheadError: _refuse}), names)


def _page(path: str, name: str, title: str) -> Route:
    """A page is its own file inside the frame that they all share."""
    body = _template(name).substitute({menu: _template(menu).template for menu in ("variants", "draw_rules")})
    html = _template("frame").substitute(name=name, title=title, body=body)
    html = html.replace(f'<a href="{path}">', f'<a href="{path}" aria-current="page">')

    async def page(request: Request) -> Response:
        return HTMLResponse(html)

    return Route(path, page)


def _template(name: str) -> Template:
    return Template((STATIC / "pages" / f"{name}.html").read_text("utf-8"))


async def _refuse(request: Request, error: Exception) -> Response:
    return JSONResponse({"error": str(error)}, status_of(error))
