"""Work on a folder of tables in a process of its own, which never outlives the program that wants it."""

import atexit
import os
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from pkgutil import resolve_name

import psutil

from ..engine.errors import CrownheadError

_POLL_SECONDS = 0.1


class Background:
    """Calls `work(folder, threads, *numbers)`. Unless it is `urgent`, it has one thread of low priority."""

    def __init__(
        self, work: Callable[..., object], folder: Path, *numbers: int, urgent: bool = False
    ) -> None:
        arguments = f"{work.__module__}:{work.__name__}", folder, os.getpid(), int(urgent), *numbers
        self.process = subprocess.Popen(
            [sys.executable, "-P", "-X", "utf8", "-m", __name__, *map(str, arguments)],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.PIPE,
            encoding="utf-8",
            errors="replace",
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )
        atexit.register(self.stop)

    @property
    def has_ended(self) -> bool:
        return self.process.poll() is not None

    def wait(self) -> str | None:
        """Why the work failed, if it did."""
        try:
            while not self.has_ended:
                time.sleep(_POLL_SECONDS)  # Windows delivers Ctrl-C during this wait, but not during others
            *_, fault = "its process was stopped", *self.process.communicate()[1].splitlines()
            return fault if self.process.returncode else None
        finally:
            self.stop()

    def stop(self) -> None:
        """What the work has stored stays."""
        atexit.unregister(self.stop)
        with self.process:
            self.process.kill()


def _end_with(parent_id: int) -> None:
    with suppress(psutil.NoSuchProcess):
        parent = psutil.Process(parent_id)
        while parent.is_running() and parent.status() != psutil.STATUS_ZOMBIE:
            time.sleep(_POLL_SECONDS)
    os._exit(1)


def _run(work: str, folder: Path, parent_id: int, urgent: int, *numbers: int) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent may go on after a Ctrl-C
    threading.Thread(target=_end_with, args=[parent_id], daemon=True).start()
    if not urgent:
        with suppress(psutil.AccessDenied):  # its priority is lower already
            psutil.Process().nice(getattr(psutil, "BELOW_NORMAL_PRIORITY_CLASS", 10))
    try:
        resolve_name(work)(folder, None if urgent else 1, *numbers)
    except MemoryError:
        sys.exit("there is not enough free memory")
    except Exception as error:  # a traceback could fill the pipe, which is read only at the end
        sys.exit(str(error) if isinstance(error, CrownheadError) else repr(error))


if __name__ == "__main__":
    _run(sys.argv[1], Path(sys.argv[2]), *map(int, sys.argv[3:]))
