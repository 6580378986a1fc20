"""`GET /api/probe?fen=...`: the tables' verdict on a position and on each of its moves."""

from http import HTTPStatus

from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from ...engine import Board, FenError, Variant
from ...tablebase import MissingTableError, Tablebase, TablebaseError
from ..reporting.probe_json import probe_json
from .tables import TableSets
from .views import Json


def probe(tables: Tablebase | None, fen: str, variant: Variant = Variant.ENGLISH) -> tuple[Json, HTTPStatus]:
    try:
        board = Board(fen, variant=variant)
        if tables is None:
            raise MissingTableError(f"this server has no tables for {variant.full_name}: its log says why")
        return probe_json(board, tables.probe(board), tables.probe_moves(board)), HTTPStatus.OK
    except FenError as error:
        return {"fen": fen, "error": str(error)}, HTTPStatus.BAD_REQUEST
    except MissingTableError as error:
        return {"fen": fen, "error": str(error)}, HTTPStatus.NOT_FOUND
    except TablebaseError as error:
        return {"fen": fen, "error": str(error)}, HTTPStatus.INTERNAL_SERVER_ERROR


def probe_route(tables: TableSets) -> Route:
    def answer(request: Request) -> Response:
        variant = Variant(request.query_params.get("variant", Variant.ENGLISH))
        return JSONResponse(*probe(tables.of(variant), request.query_params.get("fen", ""), variant))

    return Route("/api/probe", answer)
