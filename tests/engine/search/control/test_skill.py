import math

import pytest

from crownhead.engine import Board, Color, Engine, Limits
from crownhead.engine.search.control.skill import LEVELS
from crownhead.engine.settings import FULL_SKILL

NO_HURRY = Limits(time=100)


@pytest.fixture(scope="module")
def engine():
    return Engine(hash_mb=1)


def test_each_level_sees_further_or_judges_better_than_the_last():
    depths, errors = zip(*LEVELS, strict=True)
    assert len(set(LEVELS)) == FULL_SKILL
    assert list(depths) == sorted(depths) and list(errors) == sorted(errors, reverse=True)


@pytest.mark.parametrize("skill", [0, 5, 13])
def test_a_level_looks_as_far_as_its_attention_allows(engine, skill):
    depths = {engine.search(Board(), NO_HURRY, skill=skill).depth for _ in range(150)}
    assert depths == {math.floor(LEVELS[skill].depth), math.ceil(LEVELS[skill].depth)}


def test_the_lowest_level_varies(engine):
    assert len({engine.search(Board(), NO_HURRY, skill=0).best_move for _ in range(40)}) > 2


@pytest.mark.parametrize("skill", [3, 5, 12])
@pytest.mark.parametrize("fen", ["B:WK32:BK1,K2", "W:WK1:BK29,K30"])
def test_from_level_three_two_kings_finish_off_one(engine, skill, fen):
    board = Board(fen)
    while not (outcome := board.outcome()):
        level = skill if board.turn is Color.BLACK else FULL_SKILL
        board.push(engine.search(board, Limits(depth=30), skill=level).best_move)
    assert outcome.winner is Color.BLACK
