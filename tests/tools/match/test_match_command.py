import json

import pytest
from click.testing import CliRunner

from crownhead.tools.cli import main
from support.opponents import mock

RANDOMS = ["--engine", "random", "--engine", "random"]


def match(*arguments):
    return CliRunner().invoke(main, ["match", *map(str, arguments)], catch_exceptions=False)


@pytest.mark.parametrize(
    ("arguments", "expected", "words"),
    [
        ([*RANDOMS, "--games", 0], {"games": 0, "elo": None, "elo_error": None}, "unknown until a pair"),
        ([*RANDOMS, "--games", 4, "--max-plies", 5], {"draws": 4, "elo": 0}, "+0.0 +/-"),
        (
            ["--engine", "random", "--engine", mock("depth=1", fault="illegal"), "--games", 2],
            {"wins": 2, "losses": 0, "pentanomial": [0, 0, 0, 0, 1], "elo_high": None},
            "Mock 2 (illegal move: 2)",
        ),
    ],
)
def test_results_with_nothing_to_go_on_are_sensible(arguments, expected, words):
    result = json.loads(match(*arguments, "--sprt", "elo0=0 elo1=5", "--json").stdout)
    assert {key: result[key] for key in expected} == expected
    assert result["sprt"]["accepted"] is None
    assert words in match(*arguments).stdout


def test_each_forfeit_names_the_engine_at_fault():
    said = match("--engine", "random", "--engine", mock("depth=1", fault="illegal"), "--games", 2).stderr
    assert "Game 1: Mock forfeits: White" in said
    assert "Game 2: Mock forfeits: Black" in said


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        (["--engine", "random"], 2, "at least two engines"),
        (["--engine", "random", "--engine", "cmd=x"], 2, "x needs a limit"),
        (["--engine", "random", "--engine", "cmd=x depth=deep"], 2, "whole number"),
        (["--engine", "random", "--engine", "cmd=x proto=checkerboard", "--depth", 3], 2, "only by time"),
        ([*RANDOMS, "--tc", "1", "--movetime", 1], 2, "not both"),
        ([*RANDOMS, "--movetime", "nan"], 2, "must be above 0"),
        ([*RANDOMS, "--sprt", "elo0=5 elo1=0"], 2, "elo0 below elo1"),
        ([*RANDOMS, "--sprt", "elo0=5"], 2, "--sprt takes elo0=N elo1=N"),
        ([*RANDOMS, "--engine", "random", "--sprt", "0 5"], 2, "exactly two"),
        ([*RANDOMS, "--resign", "score=lots"], 2, "--resign takes"),
        ([*RANDOMS, "--resume"], 2, "needs --pdn"),
        ([*RANDOMS, "--openings", "four-move"], 1, "neither a file nor one of"),
        ([*RANDOMS, "--pdn", "same", "--log", "same"], 1, "named for two outputs"),
        (["--engine", "random", "--engine", mock("depth=1", fault="crash", at="ugi")], 1, "has fallen over"),
    ],
)
def test_bad_arguments_name_the_cause(arguments, status, message):
    finished = match(*arguments)
    assert (finished.exit_code, finished.stdout) == (status, "")
    assert message in finished.stderr


def test_the_sprt_takes_normalized_bounds():
    sprt = "elo0=0 elo1=150 model=Normalized"
    result = json.loads(match(*RANDOMS, "--sprt", sprt, "--json").stdout)
    assert result["sprt"]["model"] == "normalized" and result["sprt"]["accepted"] and result["nelo_error"] > 0
