"""No command harms a file that it was not asked to replace, and none leaves one half written."""

import os
import shutil
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import pytest
from click.testing import CliRunner

from crownhead.engine.book.file import SHIPPED
from crownhead.engine.pdn import read_games
from crownhead.tools.cli import main
from support.commands import CROWNHEAD, PATIENCE, crownhead

GAME = '[FEN "W:WK26,K27:B21"]\n1. 26-22 *\n\n'
# Each needs only the name of its output.
WRITERS = [
    "analyse in.pdn --depth 2 --dir tables --overwrite --pdn",
    "annotate in.pdn --depth 2 --dir tables -o",
    "annotate in.pdn --depth 2 --dir tables --chart",
    "diagram in.pdn -o",
    "sheet in.pdn --dir tables -o",
    "solve in.pdn --dir tables --memory 100MB --proof",
]
CHARTS = "annotate two.pdn --depth 2 --dir tables --chart"
linux_only = pytest.mark.skipif(sys.platform != "linux", reason="it needs Linux's devices")


@pytest.fixture(autouse=True)
def users_folder(folder, monkeypatch):
    monkeypatch.chdir(folder.parent)
    Path("in.pdn").write_text(GAME)
    Path("two.pdn").write_text(GAME * 2)
    Path("old").write_text("precious")


def run(line):
    return CliRunner().invoke(main, line.split(), catch_exceptions=False)


def files_now():
    return {
        path: path.read_bytes() for path in [*Path().iterdir(), Path("tables/data.mdb")] if path.is_file()
    }


@contextmanager
def little_room():
    """No file may grow past a few bytes, here or in a child."""
    import resource

    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (20, limits[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)


def refusal(line):
    """The one line of a command that must fail and change nothing."""
    before, finished = files_now(), run(line)
    assert finished.exit_code and files_now() == before
    (error,) = (line for line in finished.stderr.splitlines() if line.startswith("Error"))
    return error


@pytest.mark.parametrize("writer", WRITERS)
def test_an_input_is_never_replaced_under_another_name(writer):
    Path("alias").hardlink_to("in.pdn")
    assert "alias is an input" in refusal(f"{writer} alias")


@pytest.mark.parametrize("writer", [writer for writer in WRITERS if "--dir" in writer])
def test_the_tables_are_an_input(writer):
    assert "is an input" in refusal(f"{writer} tables/data.mdb")


@pytest.mark.parametrize("writer", WRITERS[:3])
def test_the_book_is_an_input(writer):
    shutil.copy(SHIPPED, "my.book")
    assert "is an input" in refusal(f"{writer} my.book --book my.book")


def test_the_network_that_a_run_starts_from_is_an_input():
    Path("best.net").write_text("a network")
    assert "is an input" in refusal("train run . --start best.net")


@pytest.mark.parametrize("source", ["-", pytest.param("/dev/stdin", marks=linux_only)])
def test_redirected_standard_input_is_an_input(source):
    with open("in.pdn") as games:
        finished = crownhead("sheet", source, "-o", "in.pdn", stdin=games)
    assert (finished.returncode, finished.stderr.count("\n"), Path("in.pdn").read_text()) == (2, 1, GAME)


@pytest.mark.parametrize("command", ["annotate", "diagram", "sheet"])
def test_standard_output_may_not_go_to_the_input(command):
    with open("in.pdn", "a") as games:
        finished = subprocess.run([CROWNHEAD, command, "in.pdn"], stdout=games, timeout=PATIENCE)
    assert (finished.returncode, Path("in.pdn").read_text()) == (2, GAME)


@pytest.mark.parametrize("writer", WRITERS)
def test_a_named_output_is_replaced_and_keeps_its_permissions(writer):
    Path("old").chmod(0o640)
    mode = Path("old").stat().st_mode
    assert run(f"{writer} old").exit_code == 0
    assert Path("old").stat().st_mode == mode and b"precious" not in Path("old").read_bytes()
    assert not list(Path().glob("*.part"))


@linux_only
@pytest.mark.parametrize("writer", WRITERS)
def test_a_full_disk_leaves_the_old_file_whole(writer):
    before = files_now()
    with little_room():
        finished = run(f"{writer} old")
    assert finished.exit_code == 1 and finished.stderr.endswith("Error: cannot write old: File too large\n")
    assert files_now() == before


@linux_only
@pytest.mark.parametrize(
    ("line", "unbuffered"),
    [("--help", ""), ("diagram in.pdn", ""), ("diagram in.pdn", "1"), ("sheet in.pdn", "1")],
)
def test_standard_output_on_a_disk_that_fills_is_one_line(line, unbuffered):
    command, settings = [CROWNHEAD, *line.split()], os.environ | {"PYTHONUNBUFFERED": unbuffered}
    with open("out", "w") as out, little_room():
        finished = subprocess.run(command, stdout=out, stderr=subprocess.PIPE, text=True, env=settings)
    assert finished.returncode == 1
    assert finished.stderr == "Error: cannot write standard output: File too large\n"


@linux_only
def test_naming_standard_output_adds_to_its_file():
    with open("old", "a") as log:
        subprocess.run([CROWNHEAD, "diagram", "in.pdn", "-o", "/dev/stdout"], stdout=log, check=True)
    assert Path("old").read_text().startswith("precious<svg")


@pytest.mark.parametrize("writer", WRITERS)
@pytest.mark.parametrize(
    "contents",
    [b"", b"Dear Ann, here are the games.", b"PK\3\4\24\0\0\0", b'[Variant "Russian"] 1. 11-15 *'],
)
def test_an_input_with_no_game_fails_and_writes_nothing(writer, contents):
    Path("in.pdn").write_bytes(contents)
    refusal(f"{writer} old")


def test_analyse_asks_before_it_replaces_a_file():
    assert "--overwrite" in refusal("analyse 11-15 --depth 2 --dir tables --pdn two.pdn")
    Path("empty.pdn").touch()
    assert run("analyse 11-15 --depth 2 --dir tables --pdn empty.pdn").exit_code == 0
    assert [game.tags["Event"] for game in read_games("empty.pdn")] == ["Analysis"]


def test_a_later_chart_replaces_only_that_of_an_earlier_run():
    assert run(f"{CHARTS} s.svg").exit_code == run(f"{CHARTS} s.svg").exit_code == 0
    later = Path("s-2.svg")
    later.write_bytes(later.read_bytes().replace(b"Black", b"Alice"))
    assert "s-2.svg" in refusal(f"{CHARTS} s.svg")
    assert run(f"{CHARTS} s-2.svg --game 1").exit_code == 0
    assert "s-2.svg" in refusal(f"{CHARTS} s.svg")


def test_a_later_chart_may_not_be_another_output():
    assert "two outputs" in refusal(f"{CHARTS} s.svg -o s-2.svg")
