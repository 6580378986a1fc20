"""The engine's end of the bridge DLL.

The DLL starts the engine with a version, a port on 127.0.0.1 and a private folder. The engine connects and
sends the bytes of `PORT.ticket` in that folder. Then both send lines of UTF-8, and ignore any that they do
not know. An installed DLL outlives upgrades of the engine, so these lines must keep their meaning.

    command N TEXT                                      ->  reply N HANDLED TEXT  (\\v for a line break)
    history FEN MOVES...                                    for the next getmove
    getmove COLOR MICROSECONDS INFO MOREINFO 64_CELLS   ->  status TEXT and alive, any number of times,
    playnow                                                 then move CLAIM 64_CELLS (bare on failure)
"""

import contextlib
import socket
import threading
from collections.abc import Iterable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from ...engine.analysis import Analysis
from ...engine.errors import CrownheadError, one_line
from ...engine.rules.variant import Variant
from ...engine.version import NAME
from ..session import Session
from .commands import answer_command
from .preferences import Preferences
from .status import status_line

if TYPE_CHECKING:
    from .game import Game

BRIDGE_VERSION = 1
# The DLL gives up an engine that stays silent.
ALIVE_SECONDS = 0.5


def relay(version: int, port: int, folder: Path) -> None:
    """Serve the DLL until it hangs up. Work may still be running: the caller should exit at once."""
    if version > BRIDGE_VERSION:
        raise CrownheadError("the DLL is newer than the engine: run crownhead checkerboard install again")
    ticket_file = folder / f"{port}.ticket"
    ticket = ticket_file.read_bytes()
    ticket_file.unlink(missing_ok=True)
    with socket.create_connection(("127.0.0.1", port)) as connection:
        connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        connection.sendall(ticket)
        with contextlib.suppress(OSError):
            _Relay(connection, folder).serve(connection.makefile(encoding="utf-8", errors="replace"))


class _Relay:
    """All that is slow runs on one worker, as the GUI is frozen until its command is answered."""

    def __init__(self, connection: socket.socket, folder: Path) -> None:
        self._connection, self._sending = connection, threading.Lock()
        self._session = Session(self._notify)
        self._worker = ThreadPoolExecutor(1, "crownhead relay")
        self._history = self._warning = ""
        self._play_now = False
        self._preferences = Preferences(folder)
        try:
            self._preferences.load()
        except CrownheadError as error:
            self._notify(f"warning: {error}")

    def serve(self, lines: Iterable[str]) -> None:
        self._worker.submit(self._prepare)
        for line in lines:
            word, _, rest = line.rstrip("\n").partition(" ")
            if word == "command":
                self._command(*rest.partition(" ")[::2])
            elif word == "history":
                self._history = rest
            elif word == "getmove":
                self._play_now = False
                self._send(f"status {NAME}: getting ready")
                moving = self._worker.submit(self._getmove, rest, self._history)
                threading.Thread(target=self._see_through, args=(moving,), daemon=True).start()
                self._history = ""
            elif word == "playnow":
                self._play_now = True
                self._session.stop()

    def _command(self, number: str, text: str) -> None:
        options = self._preferences.options
        handled, reply = answer_command(text, self._preferences)
        self._send(f"reply {number} {handled:d} " + "\v".join(reply.splitlines()))
        if self._preferences.options != options:
            self._worker.submit(self._prepare)

    @cached_property
    def _game(self) -> "Game":
        from .game import Game  # loads Numba, which commands must not wait for

        return Game()

    def _prepare(self) -> None:
        """Done ahead of the move where possible, to keep it off the clock."""
        self._session.options = self._preferences.options
        self._session.prepare()

    def _getmove(self, request: str, history: str) -> str:
        from ...engine.board import position_of
        from . import arguments as cb
        from .game import PLY_LIMIT, claim, limits_of

        color, microseconds, info, moreinfo, *cells = map(int, request.split())
        self._prepare()
        fen, options = cb.fen_of(cells, color), self._session.options
        board = self._game.arrive_at(fen, history, options.variant, interrupted=bool(info & cb.NEW_GAME))
        board.draw_rules = options.draw_rules
        if board.outcome():  # people play on after a draw by rule, and then want a real move
            self._session.set_position(board.fen(), [])
        else:
            self._session.set_position(board.root().fen(), [str(move) for move in board.move_stack])
        found: Future[Analysis | None] = Future()
        limits = limits_of(microseconds / 1e6, info, moreinfo)
        self._session.search(limits, self._report, found.set_result, host_ply_limit=PLY_LIMIT)
        if self._play_now:
            self._session.stop()
        analysis = found.result()
        if analysis is None:  # the session has shown why
            return "move"
        result = claim(board, analysis)
        if analysis.best_move:
            self._game.answer_with(analysis.best_move)
            board.push(analysis.best_move)
        return " ".join(map(str, ["move", int(result), *cb.cells_of(position_of(board))]))

    def _see_through(self, moving: Future[str]) -> None:
        while wait([moving], ALIVE_SECONDS).not_done:
            self._send("alive")
        if error := moving.exception():
            self._notify(f"error: {error}")
        self._warning = ""
        self._send("move" if error else moving.result())

    def _report(self, analysis: Analysis) -> None:
        # The option is remembered, and nothing else in CheckerBoard shows why the engine gives its men away.
        variant = "" if (played := self._session.options.variant) is Variant.ENGLISH else f"{played}  "
        status = status_line(analysis, all_scores=self._preferences.all_scores)
        self._send(f"status {self._warning}{variant}{status}")

    def _notify(self, message: str) -> None:
        message = one_line(message)
        if message.startswith("warning:"):  # stays for a whole move, or nobody could read it
            self._warning = f"{message}  |  "
        self._send(f"status {NAME}: {message}")

    def _send(self, line: str) -> None:
        with self._sending, contextlib.suppress(OSError):  # the reader sees that the DLL has gone
            self._connection.sendall(line[:1000].encode(errors="replace") + b"\n")
