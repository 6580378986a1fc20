"""Sending a series of answers down a WebSocket while still listening to it."""

import asyncio
from collections import defaultdict
from collections.abc import AsyncGenerator, Callable
from contextlib import aclosing, suppress
from http import HTTPStatus

from starlette.websockets import WebSocket, WebSocketDisconnect

from ...engine import CrownheadError
from .errors import RefusalError
from .settings import MAX_WATCHERS
from .views import Json


class Watchers:
    """The pages that wait to hear of changes. `kind` says what they are, in the plural."""

    def __init__(self, kind: str) -> None:
        self._kind = kind
        self._waiting: defaultdict[str, set[asyncio.Event]] = defaultdict(set)

    def tell(self, subject: str) -> None:
        for changed in self._waiting.get(subject, ()):
            changed.set()

    async def watch(self, subject: str) -> AsyncGenerator[None, None]:
        """Yields now and after each change. A slow reader skips to the latest, and delays nobody."""
        if sum(map(len, self._waiting.values())) >= MAX_WATCHERS:
            message = f"the server has its limit of {MAX_WATCHERS} {self._kind}"
            raise RefusalError(message, HTTPStatus.SERVICE_UNAVAILABLE)
        changed = asyncio.Event()
        self._waiting[subject].add(changed)
        try:
            while True:
                yield
                await changed.wait()
                changed.clear()
        finally:
            self._waiting[subject].remove(changed)
            if not self._waiting[subject]:
                del self._waiting[subject]


async def receive(socket: WebSocket) -> str | bytes | None:
    """The client's next message, or None once it has left."""
    event = await socket.receive()
    return None if event["type"] == "websocket.disconnect" else event.get("text") or event.get("bytes") or ""


async def send_until_interrupted(
    socket: WebSocket, answers: AsyncGenerator[Json, None]
) -> str | bytes | None:
    """Send `answers` until the client speaks or leaves. Returns as `receive` does."""
    sending = asyncio.create_task(_send(socket, answers))
    try:
        return await receive(socket)
    finally:
        sending.cancel()
        await asyncio.wait([sending])


async def send_until_left(socket: WebSocket, answers: Callable[[], AsyncGenerator[Json, None]]) -> None:
    await socket.accept()
    while await send_until_interrupted(socket, answers()) is not None:
        pass


async def _send(socket: WebSocket, answers: AsyncGenerator[Json, None]) -> None:
    with suppress(WebSocketDisconnect):
        try:
            async with aclosing(answers):
                async for answer in answers:
                    await socket.send_json(answer)
        except CrownheadError as error:
            await socket.send_json({"error": str(error)})
