"""A win is shown to its end, with distances or without."""

import pytest

from crownhead.engine import Board, Limits
from crownhead.engine.endgame.winning_line import winning_line
from crownhead.engine.proof import solve
from crownhead.tools.analysis import analyse
from crownhead.tools.study import check_problem
from support.endings import FIRST_POSITION

PAYNE = "W:WK26,K27:B21,K25"


def winner_after(fen, moves):
    board = Board(fen, draw_rules="none")
    for move in moves:
        board.push(move)
    return board.outcome() and str(board.outcome().winner)


def test_with_distances_it_is_perfect_play_and_a_draw_has_none(tables):
    assert len(list(winning_line(Board(FIRST_POSITION), tables))) == 61
    assert not list(winning_line(Board("B:WK19,K23:B12,K28"), tables))


@pytest.mark.parametrize("fen", [PAYNE, FIRST_POSITION, "B:WK19,K27:B12,K28"])
def test_without_them_it_still_reaches_the_end(wdl_tables, fen):
    assert winner_after(fen, winning_line(Board(fen), wdl_tables)) == "White"


@pytest.mark.parametrize(
    "line_of",
    [
        lambda tables: solve(Board(PAYNE), tables).line,
        lambda tables: check_problem(PAYNE, tables).solution,
        lambda tables: analyse(Board(PAYNE), tables, Limits(depth=4)).lines[0].moves,
    ],
    ids=["solve", "check_problem", "analyse"],
)
def test_the_tools_show_more_than_the_key_move(wdl_tables, line_of):
    assert winner_after(PAYNE, line_of(wdl_tables)) == "White"
