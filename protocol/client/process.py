"""A child process that speaks in lines, and cannot block us, exhaust our memory or outlive us."""

import contextlib
import math
import queue
import subprocess
import threading
import time
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from typing import IO

import psutil

from . import reaper
from .errors import EngineCrashError, EngineError, EngineFloodError, EngineTimeoutError

MAX_LINE_BYTES = 1 << 20
MAX_ANSWER_BYTES = 16 << 20
MAX_ANSWER_LINES = 100_000
SENT, RECEIVED, STDERR = ">", "<", "!"
_SECONDS_TO_QUIT = 1.0
_LONGEST_WAIT = 0.25  # Windows delivers Ctrl-C only between waits
_READ_SIZE = 1 << 13

TrafficListener = Callable[[str, str], None]
"""Called, from any thread, with a direction (">" to the engine, "<" from it, "!" its stderr) and a line."""


class LineProcess:
    """One thread serves each pipe, because Windows cannot poll them. Lines are timed as they arrive."""

    def __init__(
        self, command: Sequence[str], directory: str | None, on_traffic: TrafficListener | None
    ) -> None:
        pipe = subprocess.PIPE
        self._child = subprocess.Popen(
            command, cwd=directory, stdin=pipe, stdout=pipe, stderr=pipe, bufsize=0, **reaper.OWN_GROUP
        )
        reaper.watch(self._child.pid)
        self._on_traffic = on_traffic
        self._outbox: queue.SimpleQueue[bytes | None] = queue.SimpleQueue()
        self._inbox: queue.SimpleQueue[tuple[float, list[str] | None]] = queue.SimpleQueue()
        self._held_back: list[str] = []
        self._last_output: deque[str] = deque(maxlen=20)
        self._bytes_heard = self._lines_heard = 0
        self._flooded = self._killed = self._is_live = False
        self._kill_lock = threading.Lock()
        self._family: list[psutil.Process] = []
        self._sent_at = self._received_at = time.perf_counter()
        self._start_thread(self._write, self._child.stdin)
        self._start_thread(self._read, self._child.stdout, RECEIVED)
        self._stderr_reader = self._start_thread(self._read, self._child.stderr, STDERR)

    @property
    def answer_seconds(self) -> float:
        """The time from the last request to the arrival of the last line taken from its answer."""
        return max(0.0, self._received_at - self._sent_at)

    def last_output(self) -> list[str]:
        return [line.strip()[:300] for line in list(self._last_output)]

    def cpu_seconds(self) -> float:
        """Processor time used so far, by the process and the children that it had when first asked."""
        total = 0.0
        with contextlib.suppress(psutil.Error):
            if not self._family:
                parent = psutil.Process(self._child.pid)
                self._family = [parent, *parent.children(recursive=True)]
        for member in self._family:
            with contextlib.suppress(psutil.Error):
                total += sum(member.cpu_times()[:2])
        return total

    def send(self, *lines: str) -> None:
        if self._on_traffic:
            for line in lines:
                self._on_traffic(SENT, line)
        self._outbox.put("".join(f"{line}\n" for line in lines).encode(errors="surrogateescape"))

    def ask(self, *lines: str, timeout: float | None, live: bool = False) -> Iterator[str]:
        """Sends the lines and yields what comes back, until the caller has had enough or the time is up.

        Info lines wait for the next line of another kind, unless they are wanted `live`.
        """
        while not self._inbox.empty():
            self._next_lines(None)  # left over from an earlier answer, so not to be taken for this one
        self._held_back.clear()
        self._is_live = live
        self._bytes_heard = self._lines_heard = 0
        self._sent_at = time.perf_counter()
        self.send(*lines)
        while True:
            yield from map(str.strip, self._next_lines(timeout))

    def close_input(self) -> None:
        self._outbox.put(None)

    def has_exited(self) -> bool:
        return self._child.poll() is not None

    def close(self, farewell: str) -> None:
        """Asks the process to leave, and kills whatever is left of it a moment later."""
        if not self._killed:
            self.send(farewell)
            self._outbox.put(None)
            with contextlib.suppress(subprocess.TimeoutExpired):
                self._child.wait(_SECONDS_TO_QUIT)
        self.kill()

    def kill(self) -> None:
        """May be called from any thread: one that is waiting for an answer then sees a crash."""
        with self._kill_lock:
            if self._killed:
                return
            self._killed = True
            reaper.kill_group(self._child.pid)
            self._child.kill()
            reaper.forget(self._child.pid)
            self._child.wait()
        self._outbox.put(None)
        self._inbox.put((time.perf_counter(), None))
        self._stderr_reader.join(_SECONDS_TO_QUIT)  # its last words explain a crash

    def _next_lines(self, timeout: float | None) -> list[str]:
        deadline = math.inf if timeout is None else self._sent_at + timeout
        while True:
            left = deadline - time.perf_counter()
            with contextlib.suppress(queue.Empty):
                self._received_at, lines = self._inbox.get(timeout=min(max(left, 0.0), _LONGEST_WAIT))
                if lines is None:
                    self._inbox.put((self._received_at, None))  # the end stays the end
                    raise self._cause_of_silence()
                if self._received_at <= deadline:
                    return lines
            if left <= 0:
                raise EngineTimeoutError(f"gave no answer within {timeout:.3g} s")

    def _cause_of_silence(self) -> EngineError:
        if self._flooded:
            return EngineFloodError("flooded its output")
        try:
            status = self._child.wait(_SECONDS_TO_QUIT)
        except subprocess.TimeoutExpired:
            return EngineCrashError("closed its output")
        return EngineCrashError(
            f"was ended by signal {-status}" if status < 0 else f"exited with status {status}"
        )

    def _write(self, pipe: IO[bytes]) -> None:
        with contextlib.suppress(OSError), pipe:  # a broken pipe shows as the end of the output
            while (data := self._outbox.get()) is not None:
                while data:
                    data = data[pipe.write(data) :]

    def _read(self, pipe: IO[bytes], direction: str) -> None:
        unfinished = b""
        with contextlib.suppress(OSError), pipe:
            while not self._flooded and (data := pipe.read(_READ_SIZE)):
                lines, line_end, unfinished = (unfinished + data).rpartition(b"\n")
                if line_end:
                    self._deliver(lines, direction)
                self._bytes_heard += len(data)
                if (
                    len(unfinished) > MAX_LINE_BYTES
                    or self._bytes_heard > MAX_ANSWER_BYTES
                    or self._lines_heard > MAX_ANSWER_LINES
                ):
                    self._flooded = True
                    self._inbox.put((time.perf_counter(), None))
        if unfinished and not self._flooded:
            self._deliver(unfinished, direction)
        if direction == RECEIVED:
            self._inbox.put((time.perf_counter(), None))

    def _deliver(self, data: bytes, direction: str) -> None:
        now = time.perf_counter()
        lines = data.decode(errors="replace").lstrip("\ufeff").split("\n")
        self._last_output += lines
        self._lines_heard += len(lines)
        if self._on_traffic:
            for line in lines:
                self._on_traffic(direction, line.strip())
        if direction == RECEIVED:
            self._held_back += lines
            # No answer ends with an info line, so nobody need be woken for those.
            if self._is_live or len(lines) > 1 or not data.startswith(b"info "):
                batch, self._held_back = self._held_back, []
                self._inbox.put((now, batch))

    @staticmethod
    def _start_thread(target: Callable[..., None], *arguments: object) -> threading.Thread:
        thread = threading.Thread(target=target, args=arguments, daemon=True, name="engine pipe")
        thread.start()
        return thread
