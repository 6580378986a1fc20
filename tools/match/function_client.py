"""A Python function as a player in this process, behind the methods of an `EngineClient`."""

import threading
import time
from collections.abc import Callable
from concurrent.futures import Future

from ...engine.board import Board
from ...engine.errors import CrownheadError, one_line
from ...engine.limits import Limits
from ...engine.rules.move import Move
from ...protocol.client import EngineCrashError, EngineMoveError, EngineTimeoutError, Reply

ChooseMove = Callable[[Board], Move | str]


class FunctionClient:
    """Each call runs in a thread of its own. One that is given up cannot be killed, and is left to end."""

    is_running = True

    def __init__(self, function: ChooseMove, name: str) -> None:
        self._function, self.name = function, name
        self._wake = threading.Event()
        self.cpu_seconds = 0.0

    def start(self) -> None:
        """There is nothing to start, to tell of a new game, or to close."""

    close = start

    def new_game(self, *, timeout: float) -> None:
        pass

    def kill(self) -> None:
        self._wake.set()

    def play(self, board: Board, limits: Limits, *, opponent: Limits, timeout: float) -> Reply:
        answer: Future[tuple[object, float]] = Future()
        self._wake = wake = threading.Event()
        answer.add_done_callback(lambda _: wake.set())
        threading.Thread(target=self._call, args=(board.copy(), answer), daemon=True).start()
        wake.wait(min(timeout, threading.TIMEOUT_MAX))
        if answer.done():
            if error := answer.exception():
                raise EngineCrashError(f"raised {one_line(repr(error))[:300]}")
            move, seconds = answer.result()
            # A function that holds the GIL can overrun before this thread notices.
            if seconds <= timeout:
                return Reply(_legal(board, move), seconds)
        raise EngineTimeoutError(f"did not answer in {timeout:.3g} s")

    def _call(self, board: Board, answer: Future[tuple[object, float]]) -> None:
        started = time.perf_counter()
        try:
            move = self._function(board)
        except BaseException as error:
            answer.set_exception(error)
        else:
            self.cpu_seconds += time.thread_time()
            answer.set_result((move, time.perf_counter() - started))


def _legal(board: Board, move: object) -> Move:
    try:
        return board.copy().push(move)  # type: ignore[arg-type]
    except (CrownheadError, LookupError, TypeError) as error:
        raise EngineMoveError(f"answered badly: {one_line(str(error))[:300]}") from None
