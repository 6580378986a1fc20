import pytest

from crownhead.engine import Board, SettingError
from crownhead.engine.playouts import playouts
from support.commands import crownhead, crownhead_json


def test_a_thousand_games_have_the_published_shape():
    # Each tolerance is three deviations of the difference between two samples of 1,000 games, plus rounding.
    shape = playouts(1000)
    assert shape.median_length == pytest.approx(54, abs=6)
    assert shape.length_90th_percentile == pytest.approx(120, abs=14)
    assert shape.capture_share == pytest.approx(0.241, abs=0.015)
    assert shape.forced_share == pytest.approx(0.205, abs=0.012)
    assert shape.forced_share_of_captures == pytest.approx(0.80, abs=0.017)
    assert shape.branching == pytest.approx(5.2, abs=0.13)
    assert shape.multiple_jumps == pytest.approx(2100, abs=210)
    assert 4 <= shape.longest_jump <= 9
    assert shape.black_wins + shape.white_wins + shape.draws == 1000


def test_a_seed_fixes_the_games():
    assert playouts(50, seed=7) == playouts(50, seed=7) != playouts(50, seed=8)


def test_a_forced_game_is_counted_exactly():
    shape = playouts(3, board=Board("B:W6,14,22:B1"))
    assert (shape.black_wins, shape.plies, shape.median_length, shape.longest_game) == (3, 3, 1, 1)
    assert (shape.capture_share, shape.forced_share, shape.branching) == (1, 1, 1)
    assert (shape.multiple_jumps, shape.longest_jump) == (3, 3)


def test_kings_that_never_meet_draw_after_eighty_plies():
    shape = playouts(200, board=Board("B:WK32:BK1"))
    assert shape.draws > 0
    assert shape.longest_game == 80


def test_a_finished_game_has_no_turns():
    shape = playouts(2, board=Board("B:W18:B"))
    assert (shape.white_wins, shape.plies, shape.branching, shape.longest_jump) == (2, 0, 0, 0)


def test_no_games_is_refused():
    with pytest.raises(SettingError, match="games must be"):
        playouts(0)


def test_the_command_reports_what_the_library_does():
    (fields,) = crownhead_json("playouts", "--games", 20, "--seed", 3)
    assert fields["plies"] == playouts(20, seed=3).plies
    assert "moves a turn" in crownhead("playouts", "--games", 20).stdout
