"""Reading what a client sends: bounded in size, checked in shape, and refused in one clear line."""

from http import HTTPStatus
from typing import Self

from pydantic import BaseModel, ConfigDict, ValidationError
from starlette.requests import ClientDisconnect, Request

from .errors import RefusalError
from .settings import MAX_REQUEST_BYTES


class Message(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True)

    @classmethod
    def parse(cls, data: str | bytes) -> Self:
        try:
            return cls.model_validate_json(data)
        except ValidationError as error:
            fault = error.errors()[0]
            field = ".".join(map(str, fault["loc"])) or "request"
            raise RefusalError(f"bad {field}: {fault['msg']}", HTTPStatus.BAD_REQUEST) from None

    @classmethod
    async def read(cls, request: Request) -> Self:
        return cls.parse(await read_body(request, MAX_REQUEST_BYTES))


async def read_body(request: Request, limit: int) -> bytes:
    body = bytearray()
    try:
        async for chunk in request.stream():
            body += chunk
            if len(body) > limit:
                message = f"that is more than the {limit // 1024:,} KB which the server reads at once"
                raise RefusalError(message, HTTPStatus.REQUEST_ENTITY_TOO_LARGE)
    except ClientDisconnect:
        raise RefusalError("the request was cut short", HTTPStatus.BAD_REQUEST) from None
    return bytes(body)
