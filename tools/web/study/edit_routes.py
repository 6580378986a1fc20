"""The routes that change a study, and the socket that tells its other tabs.

Nothing awaits between loading a study and saving it, so edits need no locks.
"""

from collections.abc import AsyncGenerator, Callable
from contextlib import aclosing
from functools import partial

from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import BaseRoute, Route, WebSocketRoute
from starlette.websockets import WebSocket

from ..messages import Edit
from ..storage.receipts import Receipts
from ..streams import send_until_left
from ..views import Json
from .edits import TREE_EDITS, Begin, TreeEdit
from .room import Room
from .study import Study


def edit_routes(room: Room, receipts: Receipts) -> list[BaseRoute]:
    studies = room.studies

    def once(request: Request, edit: Edit, apply: Callable[[str], None]) -> Response:
        study_id = request.path_params["id"]
        receipts.once(study_id, edit.id, partial(apply, study_id))
        room.watchers.tell(study_id)
        return JSONResponse({})

    async def begin(request: Request) -> Response:
        def apply(study_id: str) -> None:
            if studies.is_taken(study_id):
                studies.load(browser, study_id)  # another tab has begun it, unless this refuses
            else:
                studies.save(Study(study_id, browser.key, edit.tree, edit.tree, edited=edit.edited))

        browser, edit = room.browser(request), await Begin.read(request)
        await run_in_threadpool(edit.check)
        return once(request, edit, apply)

    async def change(kind: type[TreeEdit], request: Request) -> Response:
        def apply(study_id: str) -> None:
            study, change = edit.apply(studies.load(browser, study_id), studies)
            studies.save(study, [change])

        browser, edit = room.browser(request), await kind.read(request)
        return once(request, edit, apply)

    async def delete(request: Request) -> Response:
        def apply(study_id: str) -> None:
            if study := studies.find(browser, study_id):
                studies.delete(study)

        browser, edit = room.browser(request), await Edit.read(request)
        return once(request, edit, apply)

    async def nudges(study_id: str) -> AsyncGenerator[Json, None]:
        async with aclosing(room.watchers.watch(study_id)) as changes:
            async for _ in changes:
                yield {}

    async def watch(socket: WebSocket) -> None:
        """It says only that there is something to fetch, and so needs no token."""
        await send_until_left(socket, partial(nudges, socket.path_params["id"]))

    return [
        Route("/studies/{id}/begin", begin, methods=["POST"]),
        Route("/studies/{id}/delete", delete, methods=["POST"]),
        *(
            Route(f"/studies/{{id}}/{kind.kind}", partial(change, kind), methods=["POST"])
            for kind in TREE_EDITS
        ),
        WebSocketRoute("/studies/{id}/watch", watch),
    ]
