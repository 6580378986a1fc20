import pytest

from crownhead.engine.proof.search.coverage import table_gaps
from crownhead.tablebase import Tablebase, build_tables


@pytest.mark.parametrize(
    ("armies", "gap"),
    [((2, 2), [0, 0]), ((3, 1), [0, 0]), ((3, 2), [1, 0]), ((2, 3), [0, 1]), ((3, 3), [1, 1])],
)
def test_the_claimant_gives_up_no_more_than_its_lead(armies, gap, tables):
    assert table_gaps(tables)[armies].tolist() == gap


def test_lopsided_endings_that_the_tables_leave_out_are_a_piece_further_off(tmp_path):
    build_tables(tmp_path, pieces=3, per_side=1)
    with Tablebase(tmp_path) as tables:
        assert table_gaps(tables)[2, 1].tolist() == [1, 0]


def test_without_tables_one_side_must_lose_everything():
    assert table_gaps(None)[3, 2].tolist() == [0, 2]
