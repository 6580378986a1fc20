"""A real engine process, driven a line at a time."""

import queue
import subprocess
import threading

from .commands import CROWNHEAD, PATIENCE


class EngineProcess:
    def __init__(self, command=(CROWNHEAD,), **options):
        self.process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, **options)
        self._lines = queue.SimpleQueue()
        self._reader = threading.Thread(target=self._read, daemon=True)
        self._reader.start()

    def _read(self):
        for line in self.process.stdout:
            self._lines.put(line.decode().rstrip("\n"))
        self._lines.put(None)

    def send(self, *lines):
        for line in lines:
            self.process.stdin.write((line if isinstance(line, bytes) else line.encode()) + b"\n")
        self.process.stdin.flush()

    def until(self, start):
        """The lines up to and including the first that begins with `start`."""
        lines = []
        while not lines or not lines[-1].startswith(start):
            lines.append(self._lines.get(timeout=PATIENCE))
            assert lines[-1] is not None, f"the engine ended after {lines[-20:-1]}"
        return lines

    def ask(self, *lines):
        """Send lines and return all that was printed before the engine was ready again."""
        self.send(*lines, "isready")
        return self.until("readyok")[:-1]

    def go(self, *lines):
        self.send(*lines)
        return self.until("bestmove")

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.wait()
        self._reader.join()
        self.process.stdout.close()
        self.process.stdin.close()


def field(line, name, words=1):
    """The words that follow `name` in an info line."""
    after = line.split()[line.split().index(name) + 1 :]
    return " ".join(after[:words])
