import math

from hypothesis import given, strategies as st

from crownhead.engine import Limits
from crownhead.engine.search.control.timing import Budget


@given(st.floats(-1, 1e5), st.floats(0, 1e3), st.none() | st.integers(1, 500), st.floats(0, 10))
def test_no_move_may_use_up_the_clock(clock, increment, moves_to_go, overhead):
    budget = Budget.of(Limits(clock=clock, increment=increment, moves_to_go=moves_to_go), overhead)
    assert 0 <= budget.share <= budget.deadline <= max(clock - overhead, 0)


def test_a_long_game_of_hard_moves_never_runs_out_of_time():
    clock = 1.0
    for _ in range(500):
        clock -= Budget.of(Limits(clock=clock, increment=0.01), overhead=0.03).deadline + 0.005
        assert clock > 0
        clock += 0.01


def test_an_increment_or_a_near_control_buys_more_time():
    plain, increment, control = (
        Budget.of(Limits(clock=60, **extra), 0.03).share
        for extra in ({}, {"increment": 1}, {"moves_to_go": 5})
    )
    assert plain < increment < control


def test_a_fixed_time_is_used_in_full_and_caps_a_clock():
    assert Budget.of(Limits(time=2), 0.03) == Budget(share=math.inf, deadline=2)
    assert Budget.of(Limits(time=2, clock=1000), 0.03).deadline == 2


def test_an_easy_move_is_played_sooner_than_a_doubtful_or_a_worsening_one():
    budget = Budget(share=1, deadline=4)
    assert budget.is_spent(0.5, best_move_effort=0.95, score_drop=0)
    assert not budget.is_spent(0.5, best_move_effort=0.3, score_drop=0)
    assert not budget.is_spent(0.5, best_move_effort=0.95, score_drop=30)
