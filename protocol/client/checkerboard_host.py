"""Hosts one CheckerBoard engine library in a process of its own, so that its crash is not the caller's.

Run as a script with the library's path, and with only the standard library. Each line of input is a JSON
request, and gets one JSON line in reply:

    {"command": TEXT}                                          -> {"handled": BOOL, "reply": TEXT}
    {"board": [64 INTS], "color": N, "maxtime": SECONDS,
     "info": N, "moreinfo": N, "play_now": SECONDS or null}    -> {"board": [64 INTS], "status": TEXT}

A search with "live": true also sends {"thinking": TEXT} whenever the engine's status line has changed.
"""

import ctypes
import json
import os
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from typing import Any

_TEXT_SIZE = 1 << 14  # well over the documented 1,024 bytes, which engines do not always keep to
_MOVE_SIZE = 1 << 10  # room for a CBmove, which English engines need not fill in
# The status line is read after a tenth of the time so far, so a long search does not flood the client.
_LEAST_GAP_SECONDS, _MOST_GAP_SECONDS, _GAP_GROWTH = 0.002, 1.0, 1.1


class Library:
    def __init__(self, path: str, send: Callable[[dict[str, Any]], None]) -> None:
        self._send = send
        if sys.platform == "win32":
            # The old search order finds DLLs in the working folder.
            library = ctypes.WinDLL(path, winmode=0)
        else:
            library = ctypes.CDLL(path)
        self._getmove, self._enginecommand = library.getmove, library.enginecommand
        pointer, integer, double = ctypes.c_void_p, ctypes.c_int, ctypes.c_double
        self._getmove.argtypes = [pointer, integer, double, pointer, pointer, integer, integer, pointer]
        # Engines keep these two pointers between calls.
        self._status = ctypes.create_string_buffer(_TEXT_SIZE)
        self._play_now = ctypes.c_int(0)

    def command(self, command: str) -> dict[str, Any]:
        encoded = command.encode("mbcs", "replace") if sys.platform == "win32" else os.fsencode(command)
        reply = ctypes.create_string_buffer(_TEXT_SIZE)
        handled = self._enginecommand(ctypes.create_string_buffer(encoded, len(encoded) + _TEXT_SIZE), reply)
        return {"handled": bool(handled), "reply": reply.value.decode("latin-1")}

    def move(
        self,
        board: list[int],
        color: int,
        maxtime: float,
        info: int,
        moreinfo: int,
        play_now: float | None,
        live: bool = False,
    ) -> dict[str, Any]:
        cells = (ctypes.c_int * 64)(*board)
        self._status.value = b""
        self._play_now.value = 0
        alarm = None if play_now is None else threading.Timer(play_now, setattr, (self._play_now, "value", 1))
        if alarm:
            alarm.start()
        move = ctypes.create_string_buffer(_MOVE_SIZE)
        with self._relaying_status() if live else nullcontext():
            self._getmove(
                cells, color, maxtime, self._status, ctypes.byref(self._play_now), info, moreinfo, move
            )
        if alarm:
            alarm.cancel()
            alarm.join()  # or it could still ring during the next move
        return {"board": list(cells), "status": self._status.value.decode("latin-1")}

    @contextmanager
    def _relaying_status(self) -> Iterator[None]:
        done = threading.Event()

        def relay() -> None:
            sent, gap = b"", _LEAST_GAP_SECONDS
            while not done.wait(gap):
                gap = min(gap * _GAP_GROWTH, _MOST_GAP_SECONDS)
                if (status := self._status.value) != sent:
                    sent = status
                    self._send({"thinking": status.decode("latin-1")})

        thread = threading.Thread(target=relay, daemon=True)
        thread.start()
        yield
        done.set()
        thread.join()


def serve(path: str) -> None:
    replies = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)  # what the library prints must not mix with the replies

    def send(reply: dict[str, Any]) -> None:
        print(json.dumps(reply, separators=(",", ":")), file=replies, flush=True)

    try:
        library = Library(path, send)
    except (OSError, AttributeError) as error:
        bits = 8 * ctypes.sizeof(ctypes.c_void_p)
        sys.exit(f"not a {bits}-bit library for this system that exports getmove and enginecommand: {error}")
    for line in sys.stdin:
        if line.strip() == "quit":
            break
        request = json.loads(line)
        send(library.command(**request) if "command" in request else library.move(**request))


if __name__ == "__main__":
    serve(sys.argv[1])
