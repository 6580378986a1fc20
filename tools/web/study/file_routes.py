"""The routes for files of games: loading one, searching it, and the moves that its games played."""

import io
from contextlib import ExitStack
from functools import partial
from itertools import islice
from tempfile import SpooledTemporaryFile

from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import BaseRoute, Route

from ....engine.pdn import read_games
from ..files.library import File, unreadable
from ..files.search import GameSearch, MoveSearch
from ..jobs import Jobs
from ..messages import body_chunks
from ..settings import MAX_LOADS, MAX_PDN_BYTES, MAX_REQUEST_BYTES, MAX_TITLE_LENGTH
from ..storage.browsers import Browser
from ..views import Json
from .room import Room
from .tree import Tree
from .tree_pdn import tree_of


def file_routes(room: Room) -> list[BaseRoute]:
    loads, library, studies = Jobs(MAX_LOADS, "files being loaded"), room.library, room.studies

    def file_of(request: Request) -> File:
        return library.file(room.browser(request), request.path_params["id"])

    async def listing(request: Request) -> Response:
        return JSONResponse({"files": [file.view() for file in library.files(room.browser(request))]})

    def lone_study(browser: Browser, original: Tree) -> Json:
        """The `study` to show, and the `source` that keeps the text's own version.

        Notes that were made on the game elsewhere are shown first only if the text brings none of its own.
        """
        if not (source := studies.grown_from(browser, original)):
            studies.save(source := studies.unedited(browser, original))
        study = studies.load(browser, source.id)
        if not study.edited and not original.is_annotated:
            study = room.noted(browser, study)
        return {"study": room.view(browser, study), "source": source.id}

    async def load(request: Request) -> Response:
        """A lone game becomes a `study` at once. More become a `file`, by a job."""
        browser, name = room.browser(request), request.query_params.get("name", "")[:MAX_TITLE_LENGTH]
        encoding = request.query_params.get("encoding") or None
        with ExitStack() as closing:
            upload = closing.enter_context(SpooledTemporaryFile(MAX_REQUEST_BYTES))
            async for chunk in body_chunks(request, MAX_PDN_BYTES):
                upload.write(chunk)
            if (size := upload.tell()) <= MAX_REQUEST_BYTES:
                upload.seek(0)
                if original := await run_in_threadpool(_lone_game, upload.read(), encoding):
                    return JSONResponse({"result": lone_study(browser, original)})
            library.check_room(size)
            work = partial(library.take_in, browser.key, name or "Pasted games", encoding, upload)
            response = loads.start(work, lambda file: {"file": library.add(browser, file).view()})
            closing.pop_all()  # the job closes the upload
            return response

    async def remove(request: Request) -> Response:
        library.remove(file_of(request))
        return JSONResponse({})

    async def search(kind: type[GameSearch | MoveSearch], request: Request) -> Response:
        question = await kind.read(request)
        return JSONResponse(
            await run_in_threadpool(question.answer, await library.collection(file_of(request)))
        )

    return [
        Route("/files", listing),
        Route("/files", load, methods=["POST"]),
        Route("/files/{id}/remove", remove, methods=["POST"]),
        Route("/files/{id}/games", partial(search, GameSearch), methods=["POST"]),
        Route("/files/{id}/moves", partial(search, MoveSearch), methods=["POST"]),
    ]


def _lone_game(data: bytes, encoding: str | None) -> Tree | None:
    games = list(islice(read_games(io.BytesIO(data), encoding=encoding), 2))
    if len(games) > 1:
        return None
    if not games or (games[0].error and not games[0].moves):
        raise unreadable(games[0].error if games else None)
    return tree_of(games[0])
