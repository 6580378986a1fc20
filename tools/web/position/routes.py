"""The routes that answer for one position. They keep nothing: each request brings its whole line."""

import asyncio
from collections.abc import AsyncGenerator
from http import HTTPStatus

from pydantic import Field
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import BaseRoute, Route, WebSocketRoute
from starlette.websockets import WebSocket

from ....engine import Analysis, Board, Color, DrawRules, Variant
from ....engine.book import Book, BookMove
from ....engine.notation.fen import STARTING_FEN
from ....engine.openings import Opening, opening_name
from ...analysis import Findings
from ..engines import EnginePool
from ..errors import RefusalError
from ..messages import Message
from ..probe_route import probe
from ..settings import MAX_ANALYSES, MAX_PLIES
from ..streams import receive, send_until_interrupted
from ..tables import TableSets
from ..views import Json, analysis_view, score_view, turn_view
from .proofs import ProofShelf
from .table_view import table_view

BEST_LINES = 3
REPORT_SECONDS = 0.15


class Place(Message):
    """A position with the moves that led to it, which the draw rules need."""

    fen: str = STARTING_FEN
    moves: list[str] = Field(default_factory=list, max_length=MAX_PLIES)
    draw_rules: DrawRules = DrawRules.ACF
    variant: Variant = Variant.ENGLISH

    def board(self) -> Board:
        return Opening(tuple(self.moves), self.fen).board(self.draw_rules, self.variant)

    def view(self, tables: TableSets, book: Book | None) -> Json:
        board = self.board()
        opening, status = opening_name(board), probe(tables.of(self.variant), board.fen(), self.variant)[1]
        return {
            **turn_view(board),
            "opening": opening and str(opening),
            "in_tables": not board.outcome() and status is not HTTPStatus.NOT_FOUND,
            "book": [_book_view(move) for move in book.moves(board)] if book and board in book else [],
        }


def position_routes(
    engines: EnginePool,
    tables: TableSets,
    book: Book | None,
    proofs: ProofShelf,
    analysis_seconds: float | None,
) -> list[BaseRoute]:
    async def position(request: Request) -> Response:
        return JSONResponse(await run_in_threadpool((await Place.read(request)).view, tables, book))

    async def table_verdicts(request: Request) -> Response:
        place = await Place.read(request)
        return JSONResponse(
            await run_in_threadpool(lambda: table_view(place.board(), tables.of(place.variant)))
        )

    async def analyse(socket: WebSocket) -> None:
        """Each message replaces the position being analysed, and `null` only stops."""
        await socket.accept()
        question = await receive(socket)
        while question is not None:
            question = await send_until_interrupted(
                socket, _analyses(engines, proofs, question, analysis_seconds)
            )

    return [
        Route("/position", position, methods=["POST"]),
        Route("/position/tables", table_verdicts, methods=["POST"]),
        WebSocketRoute("/analysis", analyse),
    ]


def _book_view(move: BookMove) -> Json:
    return {
        "move": str(move.move),
        "line": list(map(str, move.line)),
        **score_view(move.score.pov(Color.BLACK)),
    }


async def _analyses(
    engines: EnginePool, proofs: ProofShelf, question: str | bytes, seconds: float | None
) -> AsyncGenerator[Json, None]:
    if question == "null":
        return
    board = await run_in_threadpool(Place.parse(question).board)
    if engines.is_full:
        message = f"the engine is at its limit of {MAX_ANALYSES} analyses at once: switch one off, or wait"
        raise RefusalError(message, HTTPStatus.SERVICE_UNAVAILABLE)

    def view(analysis: Analysis, *, done: bool) -> Json:
        shown = {"fen": board.fen(), "variant": board.variant, **analysis_view(board, analysis, done=done)}
        if isinstance(analysis, Findings):
            shown |= {"result": analysis.result, "proof": analysis.proof and proofs.add(analysis.proof)}
        return shown

    reports: list[Analysis] = []
    search = engines.analyse(board, seconds, BEST_LINES, reports.append)
    try:
        sent = 0
        while not (await asyncio.wait([search], timeout=REPORT_SECONDS))[0]:
            if len(reports) > sent:
                sent = len(reports)
                yield view(reports[sent - 1], done=False)
        found = search.result()
        yield {
            **view(found, done=True),
            "stopped_after": seconds if seconds and found.seconds >= seconds else None,
        }
    finally:
        search.cancel()
        await asyncio.wait([search])
