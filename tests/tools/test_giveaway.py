"""Matches, suites, ratings, collections and sheets keep the two variants apart."""

import io
import json
from dataclasses import replace
from pathlib import Path

import pytest
from click.testing import CliRunner

from crownhead.engine import Board, CrownheadError, Variant
from crownhead.engine.pdn import parse_games, read_games
from crownhead.tablebase import build_tables
from crownhead.tools.cli import main
from crownhead.tools.match import Adjudication, Match, Player, run_match
from crownhead.tools.ratings import Crosstable
from crownhead.tools.study import Collection, Query, format_sheet
from crownhead.tools.suite import read_suite
from support.opponents import mock

MATCH = Match(players=[Player.parse("random")] * 2, games=4, variant="giveaway")
ENGLISH = '[Black "Ann"] [White "Bob"] 1. 11-15 22-18 1-0\n'
GIVEAWAY = '[Black "Ann"] [White "Bob"] [Variant "Suicide"] 1. 11-15 23-19 0-1\n'
# In giveaway only 15-18 wins, and in English it loses at once.
LAST_PIECE = "B:W22,29:B15"


@pytest.fixture(autouse=True)
def in_a_new_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def saved(name, text):
    Path(name).write_text(text, "utf-8")
    return name


def printed(*words):
    finished = CliRunner().invoke(main, [*words, "--json"], catch_exceptions=False)
    assert finished.exit_code == 0, finished.output
    return [json.loads(line) for line in finished.stdout.splitlines()]


def test_a_match_is_won_by_the_side_with_no_move_and_resumes_only_as_giveaway():
    printed(
        *[
            "match",
            "--engine",
            "random",
            "--engine",
            "random",
            "--games",
            "2",
            "--variant",
            "giveaway",
            "--pdn",
            "games.pdn",
        ]
    )
    with pytest.raises(CrownheadError, match="had other rules"):
        run_match(replace(MATCH, variant="english"), pdn="games.pdn", if_exists="resume")
    assert run_match(MATCH, pdn="games.pdn", if_exists="resume").games == 4
    games = [game for game in read_games("games.pdn") if game.result != "1/2-1/2"]
    assert games and all(game.tags["Variant"] == "Giveaway" for game in games)
    assert [game.result for game in games] == [("1-0", "0-1")[game.end().turn] for game in games]


def test_a_match_refuses_what_is_of_the_other_variant(three_piece_folder):
    with pytest.raises(CrownheadError, match="giveaway, not english"):
        run_match(replace(MATCH, variant="english", openings=saved("openings.pdn", GIVEAWAY)))
    with pytest.raises(CrownheadError, match="giveaway"):
        run_match(replace(MATCH, adjudication=Adjudication(tablebase=three_piece_folder)))
    with pytest.raises(CrownheadError, match="no option to play giveaway"):
        run_match(replace(MATCH, players=[Player.parse(mock("depth=1")), Player.parse("random")]))


def test_the_giveaway_tables_adjudicate(folder):
    build_tables(folder, pieces=3, variant="giveaway")
    match = replace(MATCH, games=1, openings=saved("list.txt", LAST_PIECE))
    run_match(replace(match, adjudication=Adjudication(tablebase=folder)), pdn="games.pdn")
    (game,) = read_games("games.pdn")
    assert (game.result, game.tags["Termination"]) == ("1-0", "adjudication by tablebase")


@pytest.mark.slow
def test_a_hosted_function_gets_giveaway_boards_from_random_openings():
    saved(
        "bot.py",
        "def choose(board):\n    assert board.variant == 'giveaway'\n    return board.legal_moves[0]",
    )
    players = [Player.parse("function=bot.py:choose"), Player.parse("random")]
    run_match(replace(MATCH, players=players, games=2, openings="random"), pdn="games.pdn")
    assert [game.tags["Termination"] for game in read_games("games.pdn")] == ["normal"] * 2


def test_a_suites_problems_have_the_variant_of_their_game_or_their_list():
    games = f'[FEN "{LAST_PIECE}"] 1. 15-19 *\n[Variant "Giveaway"] [FEN "{LAST_PIECE}"] 1. 15-18 *'
    assert [problem.variant for problem in read_suite(io.StringIO(games))] == list(Variant)
    (listed,) = read_suite(io.StringIO(f"{LAST_PIECE} 15-18"), variant="giveaway")
    assert listed.board().variant is Variant.GIVEAWAY


@pytest.mark.slow
def test_a_suite_may_mix_the_variants_and_leave_the_answers_to_the_tables():
    games = f'[Variant "Giveaway"] [FEN "{LAST_PIECE}"] *\n[FEN "W:WK26,K27:B21,K25"] *'
    giveaway, _, totals = printed("suite", saved("suite.pdn", games), "--depth", "6")
    assert (giveaway["answers"], totals["solved"], totals["positions"]) == (["15-18"], 2, 2)


@pytest.mark.parametrize(("variant", "points", "other"), [(None, 0, "English"), ("english", 1, "giveaway")])
def test_ratings_are_of_one_variant(variant, points, other):
    table = Crosstable(parse_games(GIVEAWAY + ENGLISH), variant=variant)
    assert (table.games, table.pairings["Ann", "Bob"].points) == (1, points)
    assert [other in reason for reason in table.left_out] == [True]


def test_a_position_is_looked_for_in_one_variant():
    games = Collection(io.BytesIO((ENGLISH + GIVEAWAY).encode()))
    assert [(game.variant, bool(game.opening)) for game in games.find()] == [
        ("english", True),
        ("giveaway", False),
    ]
    assert [game.number for game in games.find(Query(position=Board(variant="giveaway")))] == [2]
    assert [game.number for game in games.find(Query(opening="Old Faithful"))] == [1]
    english, giveaway = games.explore(), games.explore(Query(variant="giveaway"))
    assert (english.games, english.black_wins, giveaway.games, giveaway.white_wins) == (1, 1, 1, 1)


def test_a_file_of_giveaway_alone_needs_no_flag():
    (explored,) = printed("games", "explore", saved("games.pdn", GIVEAWAY), "--moves", "11-15")
    assert [each["move"] for each in explored["moves"]] == ["23-19"]
    assert printed("games", "find", "games.pdn", "--variant", "english") == []


def test_a_sheet_says_which_diagrams_are_of_giveaway():
    assert "Giveaway, Ann" in format_sheet(parse_games(GIVEAWAY))
    assert "Giveaway" not in format_sheet(parse_games(ENGLISH))


@pytest.mark.slow
def test_a_sheet_takes_a_solution_from_the_giveaway_tables():
    page = CliRunner().invoke(main, ["sheet", LAST_PIECE, "--variant", "giveaway"]).stdout
    assert "Black to play and win" in page and "1. 15-18" in page
