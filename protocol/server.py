"""Serving a client over a pair of byte streams, in the dialect that its handshake picks."""

import threading
from collections.abc import Callable, Iterator
from typing import BinaryIO, Protocol

from ..engine.errors import CrownheadError, one_line
from ..engine.rules.variant import Variant
from .hub.dialect import HubServer
from .session import Session
from .ugi.dialect import UgiServer

# Room for a game of 40,000 plies
MAX_LINE_BYTES = 256 * 1024
KEEP_ALIVE_SECONDS = 1.0


class Dialect(Protocol):
    def handle(self, command: str, arguments: str) -> None:
        """Act on a line, whose first word comes in lower case. Raises `CrownheadError` for a bad one."""

    def refuse(self, command: str, reason: str) -> None:
        """Tell the client that a line was bad."""

    def notify(self, message: str) -> None:
        """Pass on a message for the user."""

    def keep_alive(self) -> None:
        """Send something harmless during a search."""


DIALECTS: dict[str, Callable[[Session, Callable[[str], None]], Dialect]] = {
    "ugi": UgiServer,
    "uci": UgiServer,
    "hub": HubServer,
}


def serve(commands: BinaryIO, answers: BinaryIO, variant: Variant = Variant.ENGLISH) -> None:
    """Answer `commands` until `quit` or their end. With no handshake the dialect is UGI."""
    _Server(answers, variant).serve(commands)


class _Server:
    def __init__(self, answers: BinaryIO, variant: Variant) -> None:
        self._answers, self._writing = answers, threading.Lock()
        self._client_gone = False
        self._session = Session(lambda message: self._dialect.notify(one_line(message)), variant)
        self._dialect: Dialect = UgiServer(self._session, self._send)

    def serve(self, commands: BinaryIO) -> None:
        try:
            for line, fault in _read_lines(commands):
                command, arguments = [*line.split(maxsplit=1), "", ""][:2]
                if command.lower() == "quit" or self._client_gone:
                    return
                self._handle(command.lower(), arguments.strip(), fault)
            self._session.stop_unbounded()
            # A pipe from `echo` and a client that has died look alike, until something is written.
            while not self._session.wait(KEEP_ALIVE_SECONDS):
                self._dialect.keep_alive()
        finally:
            self._session.close()

    def _handle(self, command: str, arguments: str, fault: str | None) -> None:
        try:
            if fault:
                raise CrownheadError(fault)
            if command in DIALECTS:
                self._dialect = DIALECTS[command](self._session, self._send)
            if command:
                self._dialect.handle(command, arguments)
        except CrownheadError as error:
            self._dialect.refuse(command, one_line(str(error)))

    def _send(self, text: str) -> None:
        try:
            with self._writing:
                self._answers.write(text.encode(errors="backslashreplace") + b"\n")
                self._answers.flush()
        except OSError:
            self._client_gone = True
            self._session.stop()


def _read_lines(stream: BinaryIO) -> Iterator[tuple[str, str | None]]:
    """Each line, as best it can be read, and what is wrong with its bytes if anything."""
    try:
        while raw := stream.readline(MAX_LINE_BYTES + 2):
            if len(raw.rstrip(b"\r\n")) > MAX_LINE_BYTES:
                yield (
                    raw[:80].decode("utf-8-sig", "replace"),
                    f"the line is longer than {MAX_LINE_BYTES} bytes",
                )
                while raw and not raw.endswith(b"\n"):
                    raw = stream.readline(MAX_LINE_BYTES)
                continue
            for line in raw.splitlines():
                try:
                    yield line.decode("utf-8-sig"), None
                except UnicodeDecodeError:
                    yield line.decode("utf-8-sig", "replace"), "the line is not UTF-8 text"
    except OSError:
        return  # a broken connection is an end of input like any other
