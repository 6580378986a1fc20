import json

import pytest
from click.testing import CliRunner

from crownhead.engine.pdn import format_game, parse_games, read_games
from crownhead.tools.cli import main


@pytest.mark.parametrize(
    ("name", "count", "errors"),
    [
        ("OCA_2.0", 43, {}),
        ("raven_german_open_2004", 1, {}),
        ("tricks_traps_shots", 91, {}),
        ("beginner", 58, {10: "crowning row"}),
        ("tinsley", 724, {541: "illegal move 32-28"}),
    ],
)
def test_real_files_read_and_are_written_back_the_same(shared, name, count, errors):
    games = list(read_games(shared / "pdn" / f"{name}.pdn"))
    assert len(games) == count
    assert [game.error.game for game in games if game.error] == list(errors)
    assert all(words in games[number - 1].error.message for number, words in errors.items())
    for game in games:
        if "FEN" in game.tags and not game.error:
            game.tags["FEN"] = game.start().fen()
    assert parse_games("".join(map(format_game, games))) == games


@pytest.mark.parametrize(("name", "plies"), [("OCA_2.0", 2280), ("raven_german_open_2004", 44)])
def test_check_counts_the_plies(shared, name, plies):
    finished = CliRunner().invoke(main, ["pdn", "check", str(shared / "pdn" / f"{name}.pdn"), "--json"])
    assert (finished.exit_code, json.loads(finished.stdout)["plies"]) == (0, plies)


def test_check_reports_a_bad_game_and_fails():
    finished = CliRunner().invoke(
        main, ["pdn", "check", "-", "--json"], input="11-15 *\n\n9-13\n9-14 *\n12-16 *"
    )
    message = "illegal move 9-14: White is to move and has no piece on 9"
    errors = [{"game": 2, "line": 4, "message": message}]
    assert json.loads(finished.stdout) == {"games": 3, "plies": 3, "bad_games": 1, "errors": errors}
    assert finished.exit_code == 1
