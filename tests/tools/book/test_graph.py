import random
from functools import cache

import numpy as np
import pytest

from crownhead.engine import Board
from crownhead.engine.board import position_of
from crownhead.engine.book.file import read_contents
from crownhead.engine.book.keys import key_of
from crownhead.tools.book.graph import Graph
from crownhead.tools.book.links import Links, children_first
from crownhead.tools.book.minimax import back_up_scores
from support.books import played, scores, write_book

KINGS = "B:W21,K29,K32:BK1,K4,12"


def test_a_score_is_backed_up_through_every_move_order(tmp_path):
    leaves = dict.fromkeys(("9-14", "11-15"), ("21-17", -50))
    leaves |= {"9-14 24-20": ("5-9", 0), "11-15 24-20": ("8-11", 0), "9-14 24-20 11-15": ("22-18", -17)}
    book = write_book(tmp_path / "book", leaves | {"": ("12-16", -5)})
    assert scores(book, Board()) == [("9-14", 17), ("11-15", 17), ("12-16", -5)]


@pytest.mark.parametrize(
    ("black", "white", "value"), [(-40, -40, 0), (25, -40, 25), (-40, 10, -10), (60, -40, 40)]
)
def test_going_round_is_a_draw_that_either_side_may_refuse(tmp_path, black, white, value):
    circle = ["", "1-5", "1-5 32-28", "1-5 32-28 5-1"]
    leaves = dict(zip(circle, [("12-16", black), ("21-17", white)] * 2, strict=True))
    assert dict(scores(write_book(tmp_path / "book", leaves, KINGS), Board(KINGS)))["1-5"] == value


def test_a_win_grows_a_ply_longer_with_each_move(tmp_path):
    book = write_book(tmp_path / "book", {"": None, "15x22": None}, "B:W18:B15")
    assert book.moves(Board("B:W18:B15"))[0].score.plies == 1


@pytest.mark.parametrize("seed", range(20))
def test_any_graph_has_the_scores_of_a_game_that_is_drawn_if_it_lasts_too_long(seed):
    generator, count = random.Random(seed), 12
    children = [generator.sample(range(count), generator.randrange(3)) for _ in range(count)]
    leaves = [generator.randrange(-50, 15) for _ in range(count)]

    @cache
    def value(row, plies):
        return max([leaves[row], *(-value(child, plies - 1) for child in children[row])]) if plies else 0

    starts, unused = np.cumsum([0, *map(len, children)]), np.zeros(count, np.int64)
    links = Links(starts, np.array([row for rows in children for row in rows], np.int64), *[unused] * 3)
    found = back_up_scores(links, children_first(links, np.arange(1)), np.array(leaves))
    assert found.tolist() == [value(row, 4 * count) for row in range(count)]


def leaf_chances(path, leaves):
    write_book(path, leaves)
    graph = Graph(read_contents(path), {key_of(position_of(Board())): 1})
    by_key = {graph.key_at(row): chance for row, chance in enumerate(graph.chances)}
    return {moves: by_key[key_of(position_of(played(moves)))] for moves in leaves}


def test_a_line_drops_out_as_its_errors_grow(tmp_path):
    replies = {"11-15": ("23-19", 0), "9-14": ("22-18", 5), "9-13": ("22-18", 25)}
    chances = leaf_chances(tmp_path / "book", replies | {"": ("12-16", -80)})
    assert chances["11-15"] > 3 * chances["9-14"] > 15 * chances["9-13"] > 100 * chances[""] > 0
    assert sum(chances.values()) == pytest.approx(2, rel=0.05)  # the book takes each side


def test_errors_by_both_sides_count_for_more_than_the_same_errors_by_one(tmp_path):
    leaves = {
        "": ("12-16", 10),
        "11-15": ("22-18", 0),
        "11-15 23-19": ("8-11", 10),
        "11-15 24-20": ("9-14", -10),
    }
    leaves["11-15 24-20 8-11"] = ("28-24", 0)
    chances = leaf_chances(tmp_path / "book", leaves)
    assert chances["11-15 24-20"] > 2 * chances["11-15 23-19"]
