"""The routes that take in a proof, walk it and write it out."""

from collections.abc import Callable
from functools import partial
from http import HTTPStatus
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Literal

from pydantic import Field
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import JSONResponse, PlainTextResponse, Response
from starlette.routing import BaseRoute, Route

from ....engine import Board, Move
from ....engine.board import board_after, position_of, repeatable_positions
from ....engine.pdn import format_game
from ....engine.proof import Proof, ProofError, check_proof
from ...proofs import ProofWalk, main_lines
from ..errors import RefusalError
from ..jobs import Jobs, Progress
from ..messages import Message, body_chunks
from ..settings import MAX_LOADS, MAX_PLIES, MAX_PROOF_BYTES
from ..tables import TableSets
from ..views import Json, color_name, color_named, move_view, turn_view
from .proofs import ProofShelf


class Walked(Message):
    """The `moves` so far, against the claim of this `side`."""

    side: Literal["black", "white"]
    moves: list[str] = Field(max_length=MAX_PLIES)

    def view(self, walk: ProofWalk) -> Json:
        """It has the proof's `answer`, or else the opponent's `tries`."""
        board = walk.start()
        for move in self.moves:
            board.push(move)
        is_answering, value = board.turn is color_named(self.side), walk.value(board)
        return {
            **turn_view(board),
            "value": value and {"result": value.result, "plies": value.plies},
            "is_repeated": position_of(board) in repeatable_positions(board)[:-1],
            "answer": move_view(walk.answer(board)) if is_answering and board.legal_moves else None,
            "tries": [] if is_answering else [_try_view(walk, board, move) for move in walk.tries(board)],
        }


def _try_view(walk: ProofWalk, board: Board, move: Move) -> Json:
    """The proof's `answer`, or where the tables take over, the `result` for the move's maker."""
    later = board_after(board, move)
    if value := walk.value(later):
        return {"move": str(move), "result": value.result.opposite}
    return {"move": str(move), "answer": str(walk.answer(later))}


def proof_routes(shelf: ProofShelf, tables: TableSets) -> list[BaseRoute]:
    checks = Jobs(MAX_LOADS, "proofs being checked")

    def checked(contents: bytes, progress: Progress) -> Proof:
        with TemporaryDirectory() as folder:
            (path := Path(folder, "proof")).write_bytes(contents)
            try:
                proof = Proof.load(path)
            except ProofError as error:
                raise RefusalError(
                    str(error).replace(str(path), "that file"), HTTPStatus.BAD_REQUEST
                ) from None
        check_proof(proof, tables.of(proof.variant), report=lambda moves: progress(moves, proof.size))
        return proof

    async def load(request: Request) -> Response:
        contents = b"".join([chunk async for chunk in body_chunks(request, MAX_PROOF_BYTES)])
        return checks.start(partial(checked, contents), lambda proof: {"id": shelf.add(proof)})

    async def walk(request: Request) -> Response:
        proof, walked = shelf.get(request.path_params["id"]), await Walked.read(request)
        return JSONResponse(
            await run_in_threadpool(lambda: walked.view(ProofWalk(proof, tables.of(proof.variant))))
        )

    async def answer_with(respond: Callable[[Proof], Response], request: Request) -> Response:
        return await run_in_threadpool(respond, shelf.get(request.path_params["id"]))

    def pdn(proof: Proof) -> Response:
        return PlainTextResponse("".join(map(format_game, main_lines(proof, tables.of(proof.variant)))))

    return [
        Route("/proofs", load, methods=["POST"]),
        Route("/proofs/{id}", partial(answer_with, _summary)),
        Route("/proofs/{id}/walk", walk, methods=["POST"]),
        Route("/proofs/{id}/pdn", partial(answer_with, pdn)),
        Route("/proofs/{id}/file", partial(answer_with, _file)),
    ]


def _summary(proof: Proof) -> Response:
    claims = [{"side": color_name(claim.color), "words": str(claim)} for claim in proof.claims]
    return JSONResponse({"fen": proof.fen, "variant": proof.variant, "size": proof.size, "claims": claims})


def _file(proof: Proof) -> Response:
    with TemporaryDirectory() as folder:
        proof.save(path := Path(folder, "proof"))
        return Response(path.read_bytes(), media_type="application/octet-stream")
