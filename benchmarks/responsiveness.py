"""How quickly the engine starts and stops, and how much memory it takes. Run it with no arguments."""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import psutil

from crownhead.tablebase import build_tables

STOPS = 30


def wait_for(engine: subprocess.Popen[str], command: str, answer: str) -> float:
    """The seconds from sending a command to reading its answer."""
    assert engine.stdin and engine.stdout
    started = time.perf_counter()
    print(command, file=engine.stdin, flush=True)
    if not any(line.startswith(answer) for line in engine.stdout):
        sys.exit(f"the engine ended before it said {answer}")
    return time.perf_counter() - started


def measure(title: str, home: Path) -> None:
    environment = {
        **os.environ,
        "CROWNHEAD_CACHE": str(home / "cache"),
        "CROWNHEAD_TABLEBASE": str(home / "tables"),
    }
    command = [sys.executable, "-m", "crownhead.tools"]
    with subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, env=environment
    ) as engine:
        handshake = wait_for(engine, "ugi", "ugiok")
        ready = wait_for(engine, "isready", "readyok")
        stops = []
        for _ in range(STOPS):
            wait_for(engine, "uginewgame\ngo infinite", "info depth 16")
            stops.append(wait_for(engine, "stop", "bestmove"))
        megabytes = psutil.Process(engine.pid).memory_info().rss / 2**20
    print(
        f"{title}: handshake {handshake:.2f} s, readyok {ready:.2f} s, slowest of {STOPS} stops"
        f" {max(stops) * 1000:.1f} ms, memory {megabytes - 64:.0f} MB beside the 64 MB hash"
    )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        measure("First start", Path(folder))
        build_tables(Path(folder) / "tables", pieces=6, wdl_only=True)  # what the engine left unfinished
        measure("Later starts", Path(folder))
