import hashlib
import json
import random

import pytest

from crownhead.engine import Board, SettingError
from crownhead.engine.book import Book, BookError, open_book
from crownhead.engine.book.file import SHIPPED
from crownhead.engine.openings import deck
from crownhead.protocol.compliance.subject import OUT_OF_BOOK
from support.books import played, scores, write_book

HEADER_BYTES = 44
LEAVES = {
    "": ("9-14", 1),
    "11-15": ("22-18", -30),
    "11-15 23-19": ("8-11", 7),
    "11-15 24-20": ("8-11", 12),
    "12-16": ("24-20", 20),
}


@pytest.fixture
def path(tmp_path):
    write_book(tmp_path / "small.book", LEAVES, nodes=1024)
    return tmp_path / "small.book"


def test_moves_come_best_first_with_their_lines_and_efforts(path):
    book = Book(path)
    assert (len(book), scores(book, Board())) == (5, [("11-15", 7), ("9-14", 1), ("12-16", -20)])
    best, leaf, poor = book.moves(Board())
    assert [*map(str, best.line)] == ["11-15", "23-19", "8-11"]
    assert (leaf.nodes, poor.nodes, best.nodes) == (1024, 2048, pytest.approx(4096, rel=0.1))
    assert book.moves(played("11-15"))[0].score.color is played("11-15").turn
    assert (played("9-14") in book, book.moves(played("9-14"))) == (False, [])


def test_replies_that_may_be_good_count_as_good(path):
    assert [move.good_replies for move in Book(path).moves(Board())] == [2, None, 7]


def test_a_forced_reply_is_no_choice(tmp_path):
    leaves = {
        "11-15": ("23-19", 0),
        "11-15 22-18": None,
        "11-15 22-18 15x22": ("26x17", -40),
        "11-15 22-18 15x22 25x18": ("12-16", -20),
        "11-15 22-18 15x22 25x18 9-14": ("18x9", 3),
        "11-15 22-18 15x22 25x18 8-11": ("29-25", 0),
    }
    book = write_book(tmp_path / "book", leaves)
    (exchange,) = [move for move in book.moves(played("11-15")) if str(move.move) == "22-18"]
    assert (len(exchange.line), exchange.good_replies) == (5, 2)


def test_a_position_is_found_with_its_colours_reversed(path):
    assert scores(Book(path), Board().flipped()) == [("22-18", 7), ("24-19", 1), ("21-17", -20)]


def test_every_cut_and_every_changed_byte_is_noticed(path):
    whole, generator = path.read_bytes(), random.Random(1)
    for place in range(len(whole)):
        changed = whole[:place] + bytes([whole[place] ^ generator.randrange(1, 256)]) + whole[place + 1 :]
        for damaged in (whole[:place], changed):
            path.write_bytes(damaged)
            with pytest.raises(BookError, match=r"small\.book (is damaged|is not a|has book format)"):
                Book(path)


@pytest.mark.parametrize(
    ("facts", "cause"),
    [
        ({"rules": "suicide"}, "for the rules 'suicide'"),
        ({"positions": 6}, "is damaged"),
        ({"positions": 10**12}, "is damaged"),
        ({"valuers": []}, "is damaged"),
        ({"valuers": [{"engine": "x"}]}, "is damaged"),
    ],
)
def test_a_right_checksum_does_not_excuse_wrong_contents(path, facts, cause):
    whole = path.read_bytes()
    text, _, packed = whole[HEADER_BYTES:].partition(b"\n")
    body = json.dumps(json.loads(text) | facts).encode() + b"\n" + packed
    path.write_bytes(whole[:12] + hashlib.sha256(body).digest() + body)
    with pytest.raises(BookError, match=cause):
        Book(path)


def test_a_caller_that_can_do_without_is_told_once(tmp_path):
    messages = []
    assert open_book(tmp_path / "absent", warn=messages.append) is None
    (message,) = messages
    assert message.startswith("cannot read the book") and message.endswith("going on without a book")


def test_wrong_arguments_are_named(path):
    with pytest.raises(SettingError, match="book must be a path"):
        Book(3)
    with pytest.raises(SettingError, match="board must be a Board"):
        Book(path).moves(OUT_OF_BOOK)


def test_the_shipped_book_is_small_and_has_every_ballot():
    book = Book()
    assert SHIPPED.stat().st_size < 5_000_000
    assert all(book.moves(opening.board()) for opening in deck("three-move-174") + deck("go-as-you-please"))
    assert Board(OUT_OF_BOOK) not in book


def test_the_shipped_book_holds_where_a_short_search_sees_only_losses():
    best = Book().moves(Board("B:W18,21,22,23,24,26,28,29,30,31,32:B1,2,3,4,6,8,9,12,13,14,16"))[0]
    assert str(best.move) == "2-7" and best.score.cp > -50
