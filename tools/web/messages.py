"""Reading what a client sends: bounded in size, checked in shape, and refused in one clear line."""

from collections.abc import AsyncIterator
from http import HTTPStatus
from typing import Annotated, ClassVar, Self

from pydantic import BaseModel, ConfigDict, Field, ValidationError
from starlette.requests import ClientDisconnect, Request

from .errors import RefusalError
from .settings import KB, MAX_REQUEST_BYTES
from .tokens import new_id

Id = Annotated[str, Field(min_length=1, max_length=64)]


class Message(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True)
    max_bytes: ClassVar[int] = MAX_REQUEST_BYTES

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
        return cls.parse(b"".join([chunk async for chunk in body_chunks(request, cls.max_bytes)]))


class Edit(Message):
    """A change to the game or study in its address. However often one `id` arrives, it is applied once."""

    id: Id = Field(default_factory=new_id)


async def body_chunks(request: Request, limit: int) -> AsyncIterator[bytes]:
    size = 0
    try:
        async for chunk in request.stream():
            if (size := size + len(chunk)) > limit:
                message = f"that is more than the {limit // KB:,} KB which the server reads at once"
                raise RefusalError(message, HTTPStatus.REQUEST_ENTITY_TOO_LARGE)
            yield chunk
    except ClientDisconnect:
        raise RefusalError("the request was cut short", HTTPStatus.BAD_REQUEST) from None
