"""Wins that have no distance, and are proved by the tables' bounds on the plies to progress."""

from itertools import cycle, islice

import pytest

from crownhead.engine import Board, DrawRules, Result, Value
from crownhead.engine.board import set_host_ply_limit
from crownhead.engine.endgame.verdict import Arbiter
from crownhead.tablebase import random_endings
from support.endings import FIRST_POSITION


def without_searching(tables, board):
    return Arbiter(tables, probes=0).verdict(board)


@pytest.mark.parametrize("material", ["KKvKM", "KMvKK", "MMvMM", "KMMvK"])
def test_every_win_of_four_pieces_is_proved_at_once(wdl_tables, material):
    boards = [Board(fen) for fen in random_endings(material, 50, seed=1).fens()]
    results = [wdl_tables.probe(board).result for board in boards]
    assert [without_searching(wdl_tables, board).result for board in boards] == results
    assert set(results) != {Result.DRAW}


def test_they_prove_nothing_under_a_shorter_count(wdl_tables):
    now, later = wdl_tables.progress_bounds(Board(FIRST_POSITION))
    assert now == later < 80
    just_enough, too_little = Board(FIRST_POSITION), Board(FIRST_POSITION)
    set_host_ply_limit(just_enough, now)
    set_host_ply_limit(too_little, now - 1)
    assert without_searching(wdl_tables, just_enough) == Value(Result.WIN)
    assert without_searching(wdl_tables, too_little) is None


def test_they_prove_nothing_once_too_much_of_the_count_has_gone(wdl_tables):
    board = Board("B:WK19,K23:BK1", draw_rules=DrawRules.FORTY_MOVE)
    now, _ = wdl_tables.progress_bounds(board)
    for move in islice(cycle(["1-5", "23-26", "5-1", "26-23"]), 80 - now + 1):
        assert without_searching(wdl_tables, board) is not None
        board.push(move)
    assert without_searching(wdl_tables, board) is None


def test_they_prove_nothing_where_a_mans_move_is_no_progress(wdl_tables):
    assert without_searching(wdl_tables, Board(FIRST_POSITION, draw_rules=DrawRules.FIFTY_MOVE)) is None


def test_they_prove_nothing_where_a_position_could_come_a_third_time(wdl_tables):
    board = Board("B:WK19,K23:BK1")
    for move in ["1-5", "23-26", "5-1", "26-23", "1-5"]:
        assert without_searching(wdl_tables, board) is not None
        board.push(move)
    assert without_searching(wdl_tables, board) is None


def test_a_later_ending_counts_as_much_as_this_one(wdl_tables):
    now, later = wdl_tables.progress_bounds(Board("B:W21,22:B9,10"))
    assert now < later == wdl_tables.progress_bounds(Board(FIRST_POSITION))[0]
