"""The manual's command lines. Its Python examples run as doctests."""

import doctest
import re
import shlex
from pathlib import Path

import click
import pytest

from crownhead.tools.cli import main
from support.commands import crownhead

PROJECT = Path(__file__).resolve().parents[1]
PAGES = [PROJECT / "README.md", *sorted((PROJECT / "docs").glob("*.md"))]
COMMAND_LINE = re.compile(r"^(?:\$ )?crownhead (.+)|`crownhead ([^`]+)`", re.MULTILINE)
TRANSCRIPT = re.compile(r"^\$ crownhead (.+)\n((?:(?!\$ |```).*\n)*)", re.MULTILINE)


def unknown_words(line):
    """The commands and flags in a line that the program does not have."""
    command, words = main, line.split()
    while isinstance(command, click.Group) and words and words[0][0].islower():
        name = words.pop(0)
        if not (command := command.get_command(None, name)):
            return [name]
    flags = {"--help", *(flag for option in command.params for flag in option.opts + option.secondary_opts)}
    return [flag for flag in re.findall(r"(?<![\w-])--[a-z-]+", " ".join(words)) if flag not in flags]


def test_every_command_and_flag_in_an_example_exists():
    text = "\n".join(page.read_text("utf-8") for page in PAGES).replace("\\\n", "")
    lines = [block or inline for block, inline in COMMAND_LINE.findall(text)]
    assert len(lines) > 30 and unknown_words("tb build --piece 5") == ["--piece"]
    assert {line: unknown for line in lines if (unknown := unknown_words(line))} == {}


@pytest.mark.parametrize(
    ("page", "commands"),
    [
        ("analysis", ("analyse",)),
        ("proofs", ("solve", "check-proof")),
        ("tablebases", ("tb probe",)),
        pytest.param("giveaway", ("tb probe", "solve", "check-proof"), marks=pytest.mark.slow),
    ],
)
def test_an_example_prints_what_its_page_shows(page, commands, tables, tmp_path):
    transcripts = TRANSCRIPT.findall((PROJECT / "docs" / f"{page}.md").read_text("utf-8"))
    chosen = [(line, shown) for line, shown in transcripts if line.startswith(commands)]
    assert len(chosen) == len(commands)
    for line, shown in chosen:
        printed = crownhead(*shlex.split(line), cwd=tmp_path).stdout
        assert doctest.OutputChecker().check_output(f"{shown}...", printed, doctest.ELLIPSIS), printed
