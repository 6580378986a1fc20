"""Kills the engines of a program that died without closing them.

A hung engine never notices that its input has closed, and a program that is killed outright can tidy
nothing. So this file also runs as a small process of its own, which hears of each engine through a pipe and
acts when the pipe closes. It imports only the standard library, to start quickly.
"""

import atexit
import contextlib
import os
import signal
import subprocess
import sys
import threading
from typing import Any

# A group of its own keeps Ctrl-C away from a child, and lets one call kill all that it started.
OWN_GROUP: dict[str, Any]
if sys.platform == "win32":
    OWN_GROUP = {"creationflags": subprocess.CREATE_NEW_PROCESS_GROUP}
else:
    OWN_GROUP = {"process_group": 0}  # not a session, which on Linux would escape `nice`

_lock = threading.Lock()
_reaper: "subprocess.Popen[bytes] | None" = None


def kill_group(pid: int) -> None:
    """Kills a process that was started with OWN_GROUP, and its descendants."""
    with contextlib.suppress(OSError):
        if sys.platform == "win32":
            subprocess.run(["taskkill", "/F", "/T", "/PID", str(pid)], capture_output=True, check=False)
        else:
            os.killpg(pid, signal.SIGKILL)


def watch(pid: int) -> None:
    _tell(f"+{pid}\n")


def forget(pid: int) -> None:
    _tell(f"-{pid}\n")


def _tell(message: str) -> None:
    global _reaper
    with _lock:
        if _reaper is None:
            _reaper = subprocess.Popen(
                [sys.executable, "-I", "-S", __file__],
                stdin=subprocess.PIPE,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                bufsize=0,
                **OWN_GROUP,
            )
            atexit.register(_dismiss, _reaper)
        assert _reaper.stdin is not None
        with contextlib.suppress(OSError, ValueError):  # killed, or dismissed already
            _reaper.stdin.write(message.encode())


def _dismiss(reaper: "subprocess.Popen[bytes]") -> None:
    with contextlib.suppress(subprocess.TimeoutExpired):
        reaper.communicate(timeout=5)


def _reap() -> None:
    watched: set[int] = set()
    for message in sys.stdin:
        (watched.add if message[0] == "+" else watched.discard)(int(message[1:]))
    for pid in watched:
        kill_group(pid)


if __name__ == "__main__":
    _reap()
