"""The routes for the computer's owner, who shows the key that the server printed when it started."""

import secrets
from http import HTTPStatus

from starlette.requests import Request
from starlette.responses import JSONResponse, PlainTextResponse, Response
from starlette.routing import BaseRoute, Route

from ..errors import RefusalError
from ..messages import Message
from ..storage.browsers import Browser
from ..views import Json
from .room import Room


class Claim(Message):
    key: str
    browser: str = ""
    """The one whose work is to be adopted."""


def owner_routes(room: Room, owners_key: str) -> list[BaseRoute]:
    async def claim_of(request: Request) -> Claim:
        claim = await Claim.read(request)
        if not secrets.compare_digest(claim.key.encode(), owners_key.encode()):
            message = "this is not the owner's address that the server printed when it last started"
            raise RefusalError(message, HTTPStatus.FORBIDDEN)
        return claim

    def shelf(browser: Browser, asking: Browser) -> Json:
        return {
            "browser": browser.key,
            "is_here": browser.key in (asking.key, *asking.adopted),
            "studies": room.studies.summaries(browser),
            "files": [file.name for file in room.library.files(browser)],
        }

    async def shelves(request: Request) -> Response:
        await claim_of(request)
        return JSONResponse({"shelves": [shelf(each, room.browser(request)) for each in room.browsers.all()]})

    async def adopt(request: Request) -> Response:
        claim = await claim_of(request)
        room.browsers.adopt(room.browser(request), claim.browser)
        return JSONResponse({})

    async def write_all(request: Request) -> Response:
        await claim_of(request)
        return PlainTextResponse(await room.pdn(room.browsers.all()))

    return [
        Route("/owner/shelves", shelves, methods=["POST"]),
        Route("/owner/adopt", adopt, methods=["POST"]),
        Route("/owner/pdn", write_all, methods=["POST"]),
    ]
