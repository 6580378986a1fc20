"""SPECs for the mock engines, and a way to see that their processes have gone."""

import shutil
import subprocess
import sys
import time
from pathlib import Path

import psutil
import pytest

from .commands import PATIENCE

HERE = Path(__file__).parent


def mock(words="", **settings):
    """The SPEC of mock_engine.py with these settings, then more words of the SPEC."""
    arguments = " ".join(f"'{key}={value}'" for key, value in settings.items())
    return f"""cmd="{sys.executable}" args="-S '{HERE / "mock_engine.py"}' {arguments}" {words}"""


def build_tiny_library(folder):
    """The SPEC of tiny_library.c, built in a folder."""
    compiler = shutil.which("cc") or shutil.which("gcc") or pytest.skip("there is no C compiler")
    library = folder / "tiny.dll"
    subprocess.run([compiler, "-shared", "-fPIC", "-o", library, HERE / "tiny_library.c"], check=True)
    return f'cmd="{library}" proto=checkerboard'


def wait_until(condition):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def survivors(folder):
    """Those still running of the mocks that were given `pids=folder`, and of their children."""
    return [path.name for path in folder.iterdir() if _is_running(int(path.stem))]


def _is_running(pid):
    try:
        return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False
