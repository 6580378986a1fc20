"""A game that the tables end has the result that perfect players would have reached."""

import random
from collections import Counter

import pytest

from crownhead.engine import Board, DrawRules, Result, SettingError
from crownhead.engine.pdn import read_games
from crownhead.tablebase import Tablebase, build_tables
from crownhead.tools.match import Adjudication, Match, Player, ScoreRule, TimeControl, run_match
from support.cases import CASES
from support.opponents import mock
from support.perfect_players import PerfectPlayers, long_ending


def played(tmp_path, openings, specs=("random", "random"), **settings):
    players, pdn = [Player.parse(spec) for spec in specs], tmp_path / "games.pdn"
    match = Match(players=players, games=2, openings=openings, time_control=TimeControl(depth=1), **settings)
    run_match(match, pdn=pdn)
    return list(read_games(pdn))


@pytest.mark.parametrize("rules", DrawRules)
def test_adjudication_agrees_with_games_played_out_by_perfect_players(tables, wdl_tables, rules):
    generator, seen = random.Random(f"verdicts {rules}"), Counter()
    while seen.total() < 60:
        board = long_ending(generator, rules, 3, (rules.ply_limit or 90) - generator.randint(1, 12))
        if board is None:
            continue
        winner = PerfectPlayers(board, tables).play_out()
        assert Adjudication().adjudicate(board, [], tables).winner is winner, board.move_stack
        without_distances = Adjudication().adjudicate(board, [], wdl_tables)
        assert without_distances is None or without_distances.winner is winner
        seen[tables.probe(board).result is not Result.DRAW, winner is not None] += 1
    assert seen[True, True] >= 3
    assert (seen[True, False] >= 3) == (rules is not DrawRules.NONE)


def test_a_table_win_that_the_count_cuts_short_is_scored_as_a_draw(tables, tmp_path):
    rules = Adjudication(tablebase=tables.folder)
    games = played(tmp_path, CASES / "count-nearly-out.pdn", adjudication=rules)
    assert [(game.result, game.tags["Termination"]) for game in games] == 2 * [
        ("1/2-1/2", "adjudication by tablebase")
    ]


@pytest.mark.slow
def test_so_is_one_that_cannot_make_progress_in_forty_moves_or_else_it_goes_on(tmp_path):
    board = Board("B:WK1,K4,29:BK2,K17,K24")
    build_tables(tmp_path, materials=["KKKvKKM"])
    tables = Tablebase(tmp_path)
    assert tables.probe(board).result is Result.WIN
    ruling = Adjudication().adjudicate(board, [], tables)
    assert ruling is None or ruling.winner is None
    board.draw_rules = DrawRules.NONE
    assert Adjudication().adjudicate(board, [], tables).winner is board.turn


def test_an_opening_that_is_over_under_the_rules_is_refused_by_its_number(tmp_path):
    openings = tmp_path / "openings.pdn"
    openings.write_text('[Event "Sound"] 1. 11-15 *\n\n' + (CASES / "repeats-a-won-ending.pdn").read_text())
    with pytest.raises(SettingError, match=r"game 2: this opening is already over .*repetition"):
        played(tmp_path, openings)
    games = played(tmp_path, openings, draw_rules=DrawRules.FORTY_MOVE)
    assert [game.tags["DrawRules"] for game in games] == ["forty-move"] * 2


@pytest.mark.parametrize(("first_move", "plies"), [(1, 10), (4, 4), (40, 3)])
def test_a_draw_by_score_waits_for_the_games_own_move_number(tmp_path, first_move, plies):
    (openings := tmp_path / "openings.pdn").write_text(f'[FEN "B:W29,30:B3,4"] {first_move}. 4-8 *')
    rules = Adjudication(draw=ScoreRule(10, moves=1, after=5))
    game, _ = played(tmp_path, openings, [mock(score="cp 0")] * 2, adjudication=rules)
    assert (len(game.moves), game.move_number(1)) == (plies, f"{first_move}.")


@pytest.mark.parametrize(
    ("control", "tag"),
    [
        (TimeControl(depth=2), "-"),
        (TimeControl.parse("1:00+2", depth=9), "60+2"),
        (TimeControl.parse("40/2:00"), "40/120"),
        (TimeControl.parse("300"), "300"),
        (TimeControl.parse("10+0.1"), "?"),
        (TimeControl.parse("40/60+1"), "?"),
        (TimeControl(movetime=1), "?"),
    ],
)
def test_pdns_own_tag_holds_only_what_its_grammar_can(control, tag):
    assert control.pdn_tag == tag
