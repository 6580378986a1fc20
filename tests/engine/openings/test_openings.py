import csv
import zlib
from collections import Counter
from itertools import islice

import pytest

from crownhead.engine import Board, CrownheadError, Engine, Limits
from crownhead.engine.openings import DECKS, Opening, deck, random_openings, read_openings


def test_the_decks_have_their_sizes_and_no_position_twice():
    sizes = [len({opening.board().fen() for opening in deck(name)}) for name in DECKS]
    assert sizes == [len(deck(name)) for name in DECKS] == [1, 43, 49, 156, 144, 174, 2400, 2500, 200]


def test_an_eleven_man_ballot_brings_up_the_man_behind_one_that_was_removed():
    without_nine = [
        each for each in deck("eleven-man-2500") if each.fen.endswith(":B1,2,3,4,5,6,7,8,10,11,12")
    ]
    first_moves = {opening.moves[0] for opening in without_nine}
    assert first_moves == {"5-9", "6-9", "10-14", "10-15", "11-15", "11-16", "12-16"}
    assert len(without_nine) == 7 * 50


def captures_gain(board):
    """The men that the mover wins once the forced captures are over."""
    gains = []
    for move in board.legal_moves:
        if move.captures:
            board.push(move)
            gains.append(len(move.captures) - captures_gain(board))
            board.pop()
    return max(gains, default=0)


def test_the_eleven_man_deck_bars_every_start_that_loses_a_man_at_once_and_nine_more():
    played = set(deck("eleven-man"))
    kinds = Counter((each in played, captures_gain(each.board())) for each in deck("eleven-man-2500"))
    assert kinds == {(True, 0): 2400, (False, 1): 91, (False, 0): 9}


def test_the_eleven_man_deck_has_the_positions_of_checkerboards():
    """The digest is of the sorted positions in its file 11_man_english.pdn."""
    fens = " ".join(sorted(opening.board().fen() for opening in deck("eleven-man")))
    assert zlib.crc32(fens.encode()) == 0x01937950


def test_the_two_move_deck_bars_six_openings():
    barred = {" ".join(opening.moves) for opening in set(deck("two-move-49")) - set(deck("two-move"))}
    assert barred == {"9-14 21-17", "9-14 23-18", "10-14 21-17", "10-14 23-18", "11-16 23-19", "12-16 23-19"}


@pytest.mark.parametrize(
    ("name", "classes"),
    [
        ("three-move-144", "standard"),
        ("three-move", "standard added"),
        ("three-move-174", "standard added barred"),
    ],
)
def test_the_three_move_decks_are_the_federation_s(shared, name, classes):
    rows = csv.DictReader((shared / "reference" / "three_move.tsv").read_text().splitlines(), delimiter="\t")
    expected = [(int(row["acf"]), row["moves"]) for row in rows if row["class"] in classes.split()]
    assert [(opening.number, " ".join(opening.moves)) for opening in deck(name)] == expected


def test_random_openings_are_seeded_different_and_level():
    openings = list(islice(random_openings(seed=1), 30))
    assert (
        openings[:5] == list(islice(random_openings(seed=1), 5)) != list(islice(random_openings(seed=2), 5))
    )
    assert len({opening.board().fen() for opening in openings}) == 30
    assert {len(opening.moves) for opening in openings} == {8}

    def lopsided(openings):
        engine = Engine(hash_mb=1)
        return sum(
            abs(engine.search(opening.board(), Limits(depth=8)).score.cp) > 100 for opening in openings
        )

    assert lopsided(openings) <= 3 < lopsided(islice(random_openings(seed=1, max_score=30_000), 100))


def test_random_openings_run_out_rather_than_repeat():
    assert len(list(random_openings(plies=1, max_score=30_000))) == 7


@pytest.mark.parametrize(
    "content",
    [
        b"W:W21:B1\nB:WK5:B9,10",
        "# Endings\r\n\r\nw:w21:b1.\r\nB:B9-10:WK5  # hard\r\n".encode("utf-16"),
        b'[FEN "W:W21:B1"]\n[FEN "B:WK5:B9,10"]\n',
    ],
)
def test_a_file_of_positions(tmp_path, content):
    (path := tmp_path / "openings").write_bytes(content)
    assert read_openings(path) == [Opening(fen="W:W21:B1"), Opening(fen="B:WK5:B9,10")]


@pytest.mark.parametrize(
    "content",
    [
        'fen\n"W:W21:B1"\n"B:WK5:B9,10"\n',
        'sep=,\nMy endings,,\n,,\nName,FEN,Plies\nProblem #4,W:W21:B1,3\nOther,"B:WK5:B9,10",7\n',
        "name\tfen\tplies\nOne\tW:W21:B1\t3\nTwo\tB:WK5:B9,10\t7\n",
        "W:W21:B1;;\nTwo;B:WK5:B9,10;7\n",
        "W:W21:B1\nB:WK5:B9\t10\n",
    ],
)
def test_a_spreadsheet_of_positions(tmp_path, content):
    (path := tmp_path / "openings").write_text(content, encoding="utf-8-sig")
    assert read_openings(path) == [Opening(fen="W:W21:B1"), Opening(fen="B:WK5:B9,10")]


@pytest.mark.parametrize(
    "form",
    [
        "{} {} {}\n{} {} {}\n",
        "Our openings\n\n{}, {}, {}  # not 9-14\n\n{}; {}; {}",
        "1. {} {} {}\n2. {} {} {}\n",
        "1. {} {} 2. {}\n1. {} {} 2. {}\n",
        "{} {} {}*\n{} {} {}*\n",
        "{} {}\n{} *\n{}\n{} {} *",
        '"{}"\t"{}"\t"{}"\n"{}"\t"{}"\t"{}"',
        "name,moves,games\nOld Fourteenth,{} {} {},12\nEdinburgh,{} {} {},3\n",
    ],
)
def test_an_opening_a_line(tmp_path, form):
    first, second = ("11-15", "23-19", "8-11"), ("9-13", "22-18", "10-15")
    (path := tmp_path / "openings").write_text(form.format(*first, *second))
    assert read_openings(path) == [Opening(first), Opening(second)]
    assert read_openings(path, plies=2) == [Opening(first[:2]), Opening(second[:2])]


def test_games_can_be_cut_short(tmp_path):
    (path := tmp_path / "openings").write_text("1. 11-15 22-18 2. 15-22 1-32 *\n1. 9-13 *")
    assert read_openings(path, plies=3) == [Opening(("11-15", "22-18", "15x22")), Opening(("9-13",))]
    assert Opening(("9-13",)).board().root().fen() == Board().fen()


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "from 1 to"),
        pytest.param('[FEN "B:WK32:BK1"]' + "1-5 32-28 5-1 28-32 " * 101, "limit of 400 plies", id="endless"),
        ("W:W21:B1\n\nW:W33:B1", "line 3: bad FEN"),
        ("B:W18:B", "line 1: the game is already over"),
        ("11-15 23-19\n8-11 22-17\n", "line 2: illegal move 8-11.*each line must be an opening by itself"),
        ("W:W21:B1\nW;W21;B1", "line 2: bad FEN"),
        ("W:W21:B1,2\t21-17", "line 1 has moves beside its FEN"),
        ("1. 11-15 *\n1. 11-18 *", "game 2, line 2: illegal move"),
    ],
)
def test_a_bad_file_is_refused_with_its_place(tmp_path, content, message):
    (path := tmp_path / "openings").write_text(content)
    with pytest.raises(CrownheadError, match=message):
        read_openings(path)
