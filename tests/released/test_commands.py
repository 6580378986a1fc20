"""The commands take the flags in surface/commands.txt, and print the fields in surface/json.txt."""

import re
from pathlib import Path

import click
import pytest
from click.testing import CliRunner

from crownhead.tools.cli import main
from support.released import json_fields, run_json, sections

COMMANDS, PRINTED = sections("commands.txt"), sections("json.txt")
PARAMETER = re.compile(r"(?P<name>\S+)(?: <(?P<values>.+)>)?(?P<repeats> \.\.\.)?(?P<required> required)?")


@pytest.mark.parametrize("line", COMMANDS)
def test_a_command_takes_what_it_took(line):
    command = main
    for word in line.split()[1:]:
        command = command.get_command(None, word)
    parameters = command.get_params(click.Context(command, **main.context_settings))
    arguments = (each for each in parameters if isinstance(each, click.Argument))
    flags = {flag: each for each in parameters for flag in each.opts + each.secondary_opts}
    were_required = []
    for old in map(PARAMETER.fullmatch, COMMANDS[line]):
        now = flags[old["name"]] if old["name"].startswith("-") else next(arguments)
        assert getattr(now, "is_flag", False) == (old["values"] is None), old[0]
        assert now.multiple or now.nargs == -1 or not old["repeats"], old[0]
        if old["values"] not in (None, "text"):
            for value in old["values"].split("|"):
                now.type.convert(value, now, None)  # raises if it is refused
        were_required += [now] if old["required"] else []
    assert [each.name for each in parameters if each.required and each not in were_required] == []


@pytest.mark.parametrize("line", PRINTED)
def test_a_command_prints_the_fields_that_it_printed(line, stored):
    stored("tablebase-1", "tablebase-2", "book-1", "match-1", "network-1", "proof-1", "training-1")
    Path("problems.pdn").write_text('[FEN "W:WK26,K27:BK25"] *\n[FEN "W:WK14,K15:BK1"] *', encoding="utf-8")
    Path("bad.pdn").write_text("1. 11-12 *", encoding="utf-8")
    status, *fields = PRINTED[line]
    printed = run_json(line, int(status.removeprefix("exit ")))
    assert set(fields) - set().union(*map(json_fields, printed)) == set()


def test_a_match_says_in_a_plain_line_that_it_converts_old_tables(stored):
    line = f"match --engine random --engine random --games 2 --tablebase {stored('tablebase-1').name}"
    finished = CliRunner().invoke(main, line.split(), catch_exceptions=False)
    assert finished.exit_code == 0 and finished.stderr.lower().startswith("converting")
