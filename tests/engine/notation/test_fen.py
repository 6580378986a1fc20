import pytest
from hypothesis import given, strategies as st

from crownhead.engine import Board, FenError
from support import slow_rules
from support.strategies import positions

CLEAN = "B:W18,K27:B1,2,3,K10"


@given(positions())
def test_fen_round_trips(position):
    assert Board(slow_rules.fen(position)).fen() == slow_rules.fen(position)


@pytest.mark.parametrize(
    "typed",
    [
        "b:w18,k27:b1,2,3,k10",
        " B : W 18, K 27 : B 1, 2, 3, K10 ",
        "B:W18 K27:B1 2 3 K10",
        "B:W18,K27:B1-3,K10",
        "B:W18,K27:B1 - 3,K10-10",
        "B:BK10,3,2,1:WK27,18",
        "B:W18,K27:B01,02,03,K10.",
        "B:W18,K27,:B1,2,3,K10,:",
        "B:W18,K27:B1,2,3,K10:H0:F1",
        '[FEN "B:W18,K27:B1,2,3,K10"]',
        '[fen "B:W18,K27:B1,2,3,K10."]\r\n',
        '"B:W18,K27:B1,2,3,K10"',
        "\ufeffB:W18,K27:B1\u20133,\u00a0K10",
    ],
)
def test_a_fen_reads_as_people_type_it(typed):
    assert Board(typed).fen() == CLEAN


def test_a_side_may_be_empty():
    assert Board("W:W:B5").fen() == "W:W:B5"


def test_a_range_of_kings():
    assert Board("W:WK1-3:BK5-K6").fen() == "W:WK1,K2,K3:BK5,K6"


@pytest.mark.parametrize(
    ("fen", "cause"),
    [
        ("B:W33:B1", "no square 33"),
        ("B:W0:B1", "no square 0"),
        ("B:W18:B1-999999999", "no square 999999999"),
        ("B:W18:B18", "square 18 is used twice"),
        ("B:W18,18:B1", "square 18 is used twice"),
        ("B:W8,8:B1", "square 8 is used twice"),
        ("B:WK32,K32:B1", "square 32 is used twice"),
        ("B:W32:B1,2,3,4,5,6,7,8,9,10,11,12,13", "Black has 13 pieces"),
        ("B:W3:B1", "White's man on 3 stands on its crowning row"),
        ("B:W18:B30", "Black's man on 30 stands on its crowning row"),
        ("B:W32:B1-13", "Black has 13 pieces"),
        ("B:W18:B5-1", "runs backwards"),
        ("B:W18", "Black's pieces are missing"),
        ("B:W18:W19:B1", "White's pieces are listed twice"),
        ("B:W18:X1", "must start with B or W"),
        ("B:W18:B1,two", "'TWO' is not a square"),
        ("B:W\u0661\u0668:B1", "is not a square"),
        ("W18:B1", "side to move"),
        ("", "side to move"),
        ("B:W18:B1" + " " * 1000, "longer than 1000"),
    ],
)
def test_a_bad_fen_is_refused_with_its_cause(fen, cause):
    with pytest.raises(FenError, match=cause):
        Board(fen)


@given(st.text('BWKbwk:,-. 0123456789[]"FEN\n\0', max_size=40))
def test_any_text_is_a_position_or_a_one_line_error(text):
    try:
        fen = Board(text).fen()
    except FenError as error:
        assert "\n" not in str(error)
    else:
        assert Board(fen).fen() == fen
