"""The real DLL, installed by the real command, with the native engine behind it."""

import shutil
import socket
import sys
from pathlib import Path

import psutil
import pytest

from crownhead.engine import Board
from crownhead.engine.book.file import SHIPPED
from crownhead.engine.version import VERSION
from crownhead.protocol.checkerboard import arguments as cb
from crownhead.protocol.checkerboard.game import Claim
from support.commands import PATIENCE, crownhead_json
from support.opponents import wait_until
from support.wine import Gui, build_host, cannot_run, change_settings, host_runs, own_prefix

pytestmark = pytest.mark.slow

FAILED = (None, Claim.UNKNOWN)


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    """A folder with our host, under CheckerBoard's name, and the bridge, in both widths."""
    if not shutil.which("wine"):
        cannot_run("Wine is not installed, so the CheckerBoard bridge cannot be run")
    folder = tmp_path_factory.mktemp("installed")
    for bits in (64, 32):
        build_host(folder, bits)
    results = crownhead_json("checkerboard", "install", folder, "--options-dir", folder / "options")
    assert [Path(result["library"]).name for result in results] == ["crownhead64.dll", "crownhead32.dll"]
    with own_prefix(tmp_path_factory.mktemp("wine"), folder / "checkerboard64.exe"):
        yield folder


@pytest.fixture
def open_gui(installed, tmp_path):
    guis = []

    def open_gui(bits=64, **settings):
        home = tmp_path / "Checker Bøard 棋"
        if not home.exists():
            shutil.copytree(installed, home)
        library, private = home / "engines" / f"crownhead{bits}.dll", home / "options" / f"crownhead{bits}"
        change_settings(library, **{"folder": private, "patience": PATIENCE} | settings)
        guis.append(Gui(home / f"checkerboard{bits}.exe", library, private))
        return guis[-1]

    yield open_gui
    for gui in guis:
        gui.process.kill()
        wait_until(lambda gui=gui: not gui.engines())  # however the GUI ends


@pytest.mark.parametrize("bits", [64, 32])
def test_a_game_with_play_now_a_call_during_a_search_and_a_killed_engine(open_gui, installed, bits):
    if bits == 32 and not host_runs(installed / "checkerboard32.exe"):
        cannot_run("this Wine does not run 32-bit programs")
    gui, board = open_gui(bits), Board()
    assert gui.command("get gametype") == "21"
    clocks = [(0.005, 0, 0), (0.005, cb.EXACT_TIME, 0), (1e6, *cb.pack_clock(0.1, 0.002))]
    while not board.outcome():
        move, claim = gui.play(board, *clocks[len(board.move_stack) % 3])
        board.push(move)
        assert claim is not Claim.DRAW or board.outcome().winner is None
    assert claim is (Claim.DRAW if board.outcome().winner is None else Claim.WIN)

    gui.think_for_ever(Board())
    assert all(word in gui.status for word in ("value=", "pv "))
    assert gui.command("name") == f"Crownhead {VERSION}"
    assert (gui.command("get book"), gui.command("get dbmbytes")) == ("3", None)
    gui.order("playnow")
    assert gui.finish()[0] in Board().legal_moves

    gui.think_for_ever(Board())
    (engine,) = gui.engines()
    engine.kill()
    assert gui.finish() == FAILED
    assert gui.status == "Crownhead: the engine has stopped. The next move starts it again."
    assert gui.play(Board("B:W6,14,22:B1")) == (Board("B:W6,14,22:B1").legal_moves[0], Claim.WIN)

    gui.order("unload")
    wait_until(lambda: not gui.engines())
    assert gui.status


def test_history_options_and_unloading_during_a_search(open_gui):
    gui = open_gui()
    lost = Board("W:WK32:BK2,K3,K4,K5")  # unless 32-28 brings a position round for the third time
    assert gui.play(lost, info=cb.NEW_GAME)[1] is not Claim.DRAW
    gui.command("set gamehist B:WK28:BK2,K3,K4,K5 " + "5-1 28-32 1-5 32-28 " + "5-9 28-32 9-5")
    assert gui.play(lost) == (lost.parse_move("32-28"), Claim.DRAW)
    gui.command(f"set gamehist {lost.fen()}" + " 32-28 5-1 28-32 1-5" * 200)  # played on past a draw
    move, claim = gui.play(lost)
    assert move and claim is Claim.DRAW
    assert gui.play(Board("B:W21:BK1,K2"), info=cb.NEW_GAME)[1] is Claim.WIN  # by the tables

    assert gui.command("set hashsize 16") and gui.command("set allscores 1")
    assert gui.command("set hashsize lots") is None
    assert gui.command(f"set dbpath Z:\\{'no such folder' * 30}")
    assert len(gui.command("get dbpath")) == 255
    (engine,) = gui.engines()
    engine.kill()
    wait_until(lambda: not gui.engines())
    assert gui.play(Board())[0]
    assert gui.command("get hashsize") == "16"
    assert gui.command("set dbpath nowhere")
    assert gui.play(Board())[0]
    assert gui.status.startswith("warning: there are no tables in")
    assert gui.play(Board())[0]
    assert all(f"{move}: " in gui.status for move in Board().legal_moves)

    gui.think_for_ever(Board())
    gui.order("unload")
    gui.order("playnow")
    assert gui.finish()[0]
    wait_until(lambda: not gui.engines())


def test_a_book_chosen_with_the_browse_button_is_played(open_gui):
    gui = open_gui()
    shutil.copy(SHIPPED, gui.library.with_name("my own.book"))
    assert gui.command("set bookfile my own.book") and gui.command("get bookfile") == "my own.book"
    assert gui.play(Board())[0] and "book move" in gui.status and "warning" not in gui.status
    assert gui.command("set bookfile missing.book")
    assert gui.play(Board())[0] and "book move" not in gui.status


def test_giveaway_is_played_shown_and_claimed(open_gui):
    gui, board = open_gui(), Board("B:W22,29:B15")
    assert gui.command("set Variant giveaway")
    assert gui.play(board) == (board.parse_move("15-18"), Claim.WIN) and gui.status.startswith("giveaway")
    assert gui.command("set Variant english")
    assert gui.play(board) == (board.parse_move("15-19"), Claim.LOSS) and "giveaway" not in gui.status


def test_a_win_is_kept_clear_of_checkerboards_draw_at_79_quiet_plies(open_gui):
    gui, board = open_gui(), Board("B:WK21:B14,K26")  # 26-22 wins by a capture on the third ply
    assert gui.command("set DrawRules forty-move")
    for tables in (1, 0):
        assert gui.command(f"set enable_wld {tables}")
        assert gui.play(board, info=cb.NEW_GAME)[0].from_square == 26
        gui.command("set gamehist W:WK25:B14,K26 25-21" + " 26-31 21-25 31-26 25-21" * 19)
        assert gui.play(board) == (board.parse_move("14-18"), Claim.UNKNOWN)


def test_an_engine_that_is_missing_or_mute_is_explained(open_gui):
    gui = open_gui(program="/no/such/python")
    assert (gui.command("name"), gui.command("get hashsize")) == ("Crownhead", None)
    assert "cannot start /no/such/python" in gui.command("about")
    assert gui.play(Board()) == FAILED
    assert "cannot start /no/such/python" in gui.status

    change_settings(gui.library, program=sys.executable, arguments="-S -c pass", patience=1)
    assert gui.play(Board()) == FAILED
    assert "the engine did not start" in gui.status
    assert not list(gui.private.iterdir())

    windows_program = gui.library.parents[1] / "checkerboard64.exe"  # whose end the DLL can see
    change_settings(gui.library, program=windows_program, patience=PATIENCE)
    assert gui.play(Board()) == FAILED
    assert "the engine ended as it started" in gui.status

    gui.library.with_suffix(".ini").unlink()
    assert gui.play(Board()) == FAILED
    assert "there are no settings in" in gui.status


def test_only_a_caller_with_the_ticket_is_admitted(open_gui):
    gui = open_gui(program=sys.executable, arguments="-S -c pass")  # this test plays the engine's part
    assert gui.private.stat().st_mode & 0o077 == 0
    gui.start(Board())
    wait_until(lambda: any(path.stat().st_size for path in gui.private.iterdir()))
    (ticket,) = gui.private.iterdir()
    port = int(ticket.stem)
    if sys.platform == "linux":  # elsewhere only root may list sockets
        assert {c.laddr.ip for c in psutil.net_connections() if c.laddr.port == port} == {"127.0.0.1"}

    def call():
        return socket.create_connection(("127.0.0.1", port), PATIENCE)

    with call() as silent, call() as wrong, call() as right:
        wrong.sendall(bytes(32))
        assert wrong.recv(100) == b""
        right.sendall(ticket.read_bytes())
        assert right.recv(1000).startswith(b"getmove 2 10000 0 0 ")
        assert silent.recv(100) == b""
        assert not ticket.exists()
        right.sendall(b"x" * 10_000)
        assert gui.finish() == FAILED
        assert "nonsense" in gui.status


def test_play_now_gives_up_a_frozen_engine(open_gui):
    gui = open_gui()
    gui.think_for_ever(Board())
    (engine,) = gui.engines()
    engine.suspend()
    try:
        assert gui.command("get hashsize") is None
        gui.order("playnow")
        assert gui.finish() == FAILED
        assert "does not answer" in gui.status
    finally:
        engine.resume()
    assert gui.play(Board())[0]
