from itertools import pairwise

import pytest

from crownhead.engine import Board, Chances, Color, Engine, Limits, Score
from crownhead.engine.score import DECISIVE, TABLE_WIN
from support.commands import crownhead, crownhead_json
from support.positions import FIRST_POSITION, FIRST_POSITION_DRAWN


@pytest.mark.parametrize("pieces", [2, 12, 24])
def test_chances_add_up_rise_with_the_score_and_are_the_same_from_both_sides(pieces):
    scores = [Score(cp, Color.BLACK) for cp in (-TABLE_WIN, *range(-300, 301), TABLE_WIN)]
    for score in scores:
        assert (
            sum(score.chances(pieces)) == 1000
            and min(score.chances(pieces)) >= 0
            and max(score.chances(pieces)) < 1000
        )
        assert score.pov(Color.WHITE).chances(pieces) == score.chances(pieces)[::-1]
    assert all(low.chances(pieces).win <= high.chances(pieces).win for low, high in pairwise(scores))


def test_only_a_proved_result_is_certain(tables):
    engine = Engine(tables=tables, hash_mb=1)
    won, drawn = (
        engine.search(Board(fen), Limits(depth=1)) for fen in (FIRST_POSITION, FIRST_POSITION_DRAWN)
    )
    assert (won.lines[0].chances(4), drawn.lines[0].chances(4)) == (Chances(1000, 0, 0), Chances(0, 1000, 0))


def test_a_table_win_with_no_way_to_progress_in_sight_is_a_likely_win(wdl_tables):
    score = Engine(tables=wdl_tables, hash_mb=1).search(Board("B:WK32:BK1,K2"), Limits(time=0)).score
    assert (score.cp >= DECISIVE, str(score)) == (True, "likely win")


def test_the_engine_and_analyse_show_them(tables):
    script = "go depth 1\nsetoption name UCI_ShowWDL value true\ngo depth 1\n"
    without, shown = (
        line.split() for line in crownhead(input=script).stdout.splitlines() if " score " in line
    )
    at = shown.index("wdl")
    assert "wdl" not in without
    assert tuple(map(int, shown[at + 1 : at + 4])) == Score(int(shown[at - 1]), Color.BLACK).chances(24)
    (fields,) = crownhead_json("analyse", "11-15", "--depth", 3)
    assert all(tuple(line["wdl"]) == Score(line["cp"], Color.WHITE).chances(24) for line in fields["lines"])
