"""A stand-in for CheckerBoard under Wine, and the engines that its DLL starts."""

import os
import re
import shutil
import subprocess
from contextlib import contextmanager
from pathlib import Path

import psutil
import pytest

from crownhead.engine.board import position_of
from crownhead.protocol.checkerboard import BridgeError, arguments as cb
from crownhead.protocol.checkerboard.compiler import find_compiler
from crownhead.protocol.checkerboard.game import Claim
from crownhead.protocol.client.process import LineProcess
from support.commands import PATIENCE
from support.opponents import wait_until

# The host's exit status when it cannot load its DLL
NO_LIBRARY = 2


def cannot_run(reason):
    """CI has installed everything, so there a skip would hide a fault."""
    (pytest.fail if os.environ.get("CROWNHEAD_TEST_REQUIRE_WINE") else pytest.skip)(reason)


def _quietly(*command):
    nothing = subprocess.DEVNULL
    return subprocess.run(command, stdin=nothing, stdout=nothing, stderr=nothing, timeout=PATIENCE).returncode


def build_host(folder, bits):
    """Our stand-in, under CheckerBoard's name."""
    try:
        compiler = find_compiler(bits)
    except BridgeError as error:
        cannot_run(str(error))
    host = folder / f"checkerboard{bits}.exe"
    subprocess.run([*compiler, Path(__file__).with_name("bridge_host.c"), "-o", host], check=True)
    return host


def host_runs(host):
    return _quietly("wine", host, "no such library") == NO_LIBRARY


@contextmanager
def _server_for(prefix):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("WINEPREFIX", str(prefix))
        patch.setenv("WINEDEBUG", "-all")
        patch.setenv("WINEDLLOVERRIDES", "mscoree,mshtml,winemenubuilder.exe,winedbg.exe=")
        patch.delenv("DISPLAY", raising=False)
        _quietly("wineserver", "-p60")  # or it would restart for each test
        try:
            yield patch
        finally:
            _quietly("wineserver", "-k")
            _quietly("wineserver", "-w")


@contextmanager
def filled_prefix(prefix):
    """One with Wine's whole registry, which is filled if it is new. It yields a patch for the environment."""
    prefix.mkdir(exist_ok=True)
    with _server_for(prefix) as patch:
        _quietly("wine", "wineboot")
        yield patch


@contextmanager
def own_prefix(prefix, host):
    """Filling a prefix takes half a minute and a gigabyte, so an empty one is used where Wine allows."""
    stamp = prefix / ".update-timestamp"
    stamp.write_text("disable")
    try:
        with _server_for(prefix) as patch:
            patch.setenv("WINEBOOTSTRAPMODE", "1")  # Wine then loads its own libraries from where they are
            if not host_runs(host):
                patch.delenv("WINEBOOTSTRAPMODE")
                stamp.unlink()
                _quietly("wineserver", "-k")
                _quietly("wine", "wineboot")
            yield
    finally:
        shutil.rmtree(prefix)


def change_settings(library, **settings):
    path = library.with_suffix(".ini")
    text = path.read_text("utf-16")
    for key, value in settings.items():
        text = re.sub(f"(?m)^{key}=.*", f"{key}={value}", text)
    path.write_text(text, "utf-16")


class Gui:
    def __init__(self, host, library, private):
        self.library, self.private = library, private
        command = ["wine", str(host), f"engines\\{library.name}"]
        self.process = LineProcess(command, str(library.parents[1]), None)

    def order(self, line):
        return next(self.process.ask(line, timeout=PATIENCE))

    def command(self, text):
        """The reply, or None if the command was not handled."""
        handled, _, reply = self.order(f"command {text}").partition(" ")
        return reply if handled == "1" else None

    def start(self, board, seconds=0.01, info=0, moreinfo=0):
        self._board = board
        numbers = [cb.COLORS[board.turn], seconds, info, moreinfo, *cb.cells_of(position_of(board))]
        self.order(" ".join(map(str, ["start", *numbers])))

    def think_for_ever(self, board):
        self.start(board, 1e6)
        wait_until(lambda: "depth" in self.status)

    def finish(self):
        """The legal move that was made, or None if the board came back as it was, and the claim."""
        claim, *cells = map(int, self.order("finish").split())
        move = cb.move_leading_to(self._board, cells)
        assert move or cells == cb.cells_of(position_of(self._board))
        return move, Claim(claim)

    def play(self, board, *timing, **flags):
        self.start(board, *timing, **flags)
        return self.finish()

    @property
    def status(self):
        return self.order("status")

    def engines(self):
        """Those that were started for this GUI, whose private folder is in their command."""
        processes = psutil.process_iter(["cmdline"])
        return [process for process in processes if str(self.private) in (process.info["cmdline"] or ())]
