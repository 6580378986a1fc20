"""Sending a series of answers down a WebSocket while still listening to it."""

import asyncio
from collections.abc import AsyncGenerator
from contextlib import aclosing, suppress

from starlette.websockets import WebSocket, WebSocketDisconnect

from ...engine import CrownheadError
from .views import Json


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


async def _send(socket: WebSocket, answers: AsyncGenerator[Json, None]) -> None:
    with suppress(WebSocketDisconnect):
        try:
            async with aclosing(answers):
                async for answer in answers:
                    await socket.send_json(answer)
        except CrownheadError as error:
            await socket.send_json({"error": str(error)})
