from collections import Counter

import pytest

from crownhead.engine import Board
from crownhead.engine.board import position_of
from crownhead.engine.book.choice import Chooser
from crownhead.engine.book.file import read_contents
from crownhead.engine.book.keys import footprint, key_of
from crownhead.engine.book.reader import promise_of
from crownhead.engine.openings import Opening
from crownhead.tools.book import build_book
from crownhead.tools.book.graph import Graph
from crownhead.tools.book.roots import opening_roots
from crownhead.tools.book.searching import MOST_PRESSURE
from support.books import assert_whole, played, write_book

# Two level first moves. Four plies down, each leaves White one sound move and one that loses.
TWINS = {"": ("12-16", -50)}
for line in ("11-15 24-20 8-11", "9-14 24-20 5-9"):
    first, reply, _ = line.split()
    TWINS |= {
        first: ("21-17", -60),
        f"{first} {reply}": ("12-16", -50),
        line: ("28-24", 0),
        f"{line} 27-24": ("12-16", 60),
    }
TRAPS = {"11-15": "11-15 24-20 8-11 27-24", "9-14": "9-14 24-20 5-9 27-24"}


def promises(book):
    return {move: promise_of(book, Board(), Board().parse_move(move)) for move in TRAPS}


def test_a_trap_that_tempts_a_search_promises_half_a_win_and_one_that_does_not_far_less(tmp_path):
    found = promises(write_book(tmp_path / "book", TWINS, tempting=[TRAPS["9-14"]]))
    assert found["9-14"] == pytest.approx(0.5, abs=0.03) and 0 < found["11-15"] < 0.05


@pytest.mark.parametrize("move", TRAPS)
def test_among_equal_moves_the_engine_heads_for_the_tempting_trap(tmp_path, move):
    book = write_book(tmp_path / "book", TWINS, tempting=[TRAPS[move]])
    picks = Counter(str(Chooser(book, seed, 2).choose(Board(), 0, 20).move.move) for seed in range(50))
    assert picks == {move: 50}


def test_no_trap_is_worth_a_move_that_is_worse(tmp_path):
    leaves = TWINS | {"9-14 24-20 5-9": ("28-24", 10)}
    book = write_book(tmp_path / "book", leaves, tempting=[TRAPS["9-14"]])
    assert {str(Chooser(book, seed, 2).choose(Board(), 0, 20).move.move) for seed in range(50)} == {"11-15"}


def test_a_promise_counts_on_no_poor_move_of_the_books_own(tmp_path):
    leaves = TWINS | {"9-14 24-20": ("12-16", 0), "9-14 24-20 5-9": ("28-24", 10)}
    assert promises(write_book(tmp_path / "book", leaves, tempting=[TRAPS["9-14"]]))["9-14"] < 0.05


@pytest.mark.parametrize(("move", "other"), [("11-15", "9-14"), ("9-14", "11-15")])
def test_among_level_lines_the_engine_leaves_the_opponent_the_one_that_is_hard_to_hold(tmp_path, move, other):
    leaves = {"": ("12-16", -50), move: ("24-20", 0, -20), other: ("24-20", 0, 20)}
    book = write_book(tmp_path / "book", leaves)
    assert promises(book) == {move: 0.06, other: -0.06}
    assert {str(Chooser(book, seed, 2).choose(Board(), 0, 20).move.move) for seed in range(50)} == {move}


def test_a_build_notes_that_a_deep_advantage_is_missed_at_a_glance(tmp_path):
    path, shot = tmp_path / "book", "B:W13,18,21,23,31,32:B1,2,6,10,11,14"  # 6-9 wins
    build_book(path, positions=1, openings=[Opening(fen=shot)], nodes=100_000, threads=1)
    entry = read_contents(path).find(key_of(position_of(Board(shot))))
    assert entry.leaf_score > MOST_PRESSURE and entry.pressure == -MOST_PRESSURE


def test_a_build_tries_each_trap_once_and_keeps_the_answer_as_it_grows(tmp_path):
    path, key = tmp_path / "book", key_of(position_of(played("9-14 24-20 5-9")))
    write_book(path, TWINS)
    assert len(Graph(read_contents(path), {}).untried_traps) == 2

    build_book(path, positions=len(TWINS) + 1, openings=[Opening()], nodes=300, threads=1)
    board, tried = played("9-14 24-20 5-9"), read_contents(path).find(key)
    assert tried.tempting in {footprint(move, board.turn) for move in board.legal_moves}

    build_book(path, positions=60, openings=[Opening(("9-14", "24-20", "5-9"))], nodes=400, threads=1)
    grown = read_contents(path).find(key)
    assert grown.tempting == tried.tempting and grown.leaf != tried.leaf
    assert_whole(path)


@pytest.mark.parametrize(("move", "other"), [("11-15", "9-14"), ("9-14", "11-15")])
def test_the_book_grows_first_behind_a_trap_that_tempts(tmp_path, move, other):
    write_book(tmp_path / "book", TWINS, tempting=[TRAPS[move]])
    graph = Graph(read_contents(tmp_path / "book"), opening_roots([Opening()]))
    chances = dict(zip(graph.entries["key"].tolist(), graph.chances, strict=True))
    sprung, idle = (chances[key_of(position_of(played(TRAPS[first])))] for first in (move, other))
    assert sprung > 100 * idle > 0
