"""A game keeps the numbers that its file prints."""

import pytest

from crownhead.engine import SettingError
from crownhead.engine.pdn import format_game, parse_games
from crownhead.tools.analysis import read_position

FEN = '[FEN "W:WK19,K23:BK1"]\n'
BEFORE_BLACKS_FIRST = "B:WK15,K23:BK1"
# The last of these keeps a game off the reader's quick path.
ENDINGS = ["*", "", "(2 remarks) *"]


def game_of(text):
    [game] = parse_games(text)
    assert game.error is None
    return game


@pytest.mark.parametrize("ending", ENDINGS)
@pytest.mark.parametrize(
    ("printed", "written", "blacks_first"),
    [
        ("1. 19-15 1-5 2. 15-10", "1. 19-15 1-5 2. 15-10", "1..."),
        ("19-15 1-5 15-10", "1. 19-15 1-5 2. 15-10", "1..."),
        ("1. 19-15 {x} 1... 1-5 2. 15-10", "1. 19-15 {x} 1-5 2. 15-10", "1..."),
        ("1. 19-15 2. 1-5 15-10", "1... 19-15 2. 1-5 15-10", 2),
        ("1... 19-15 2. 1-5 15-10", "1... 19-15 2. 1-5 15-10", 2),
        ("1. ... 19-15 2. 1-5 15-10", "1... 19-15 2. 1-5 15-10", 2),
        ("... 19-15 2. 1-5 15-10", "1... 19-15 2. 1-5 15-10", 2),
        ("19-15 1. 1-5 15-10", "0... 19-15 1. 1-5 15-10", 1),
        ("0. 19-15 1. 1-5 15-10", "0... 19-15 1. 1-5 15-10", 1),
        ("40... 19-15 41. 1-5 15-10", "40... 19-15 41. 1-5 15-10", 41),
        ("40\u2026 19-15 1-5 15-10", "40... 19-15 41. 1-5 15-10", 41),
        ("40 19-15 41 1-5 15-10", "40... 19-15 41. 1-5 15-10", 41),
        ("{Move 3.} 40.19-15 1-5 41.15-10", "{Move 3.} 40. 19-15 1-5 41. 15-10", "40..."),
        ("40... 19-15 (40... 23-18 41. 1-5) 41. 1-5", "40... 19-15 (40... 23-18 41. 1-5) 41. 1-5", 41),
    ],
)
def test_numbers_are_read_used_and_written_back(printed, written, blacks_first, ending):
    game = game_of(f"{FEN}{printed} {ending}")
    assert read_position(game, move=blacks_first).fen() == BEFORE_BLACKS_FIRST
    assert format_game(game).startswith(f"{FEN}\n{written} ")
    assert game_of(format_game(game)) == game


def test_a_game_has_no_move_before_its_first_number():
    game = game_of(f"{FEN}40... 19-15 41. 1-5 *")
    assert read_position(game, move=40).fen() == read_position(game, move="40...").fen() == game.start().fen()
    with pytest.raises(SettingError, match=r"no move 2, as the game begins at move 40\.\.\."):
        read_position(game, move=2)
    with pytest.raises(SettingError, match=r"no move 43, as the game ends with 41\. 1-5"):
        read_position(game, move=43)


def test_a_lone_number_before_a_game_from_the_start_counts_the_games():
    assert game_of("17. 11-15 23-19 8-11 *").first_ply == 0


@pytest.mark.parametrize("ending", ENDINGS)
@pytest.mark.parametrize(
    ("printed", "move"),
    [
        ("1. 11-15 2. 23-19 3. 8-11 4. 22-17", 3),
        ("1. 11-15 23-19 3. 8-11 22-17 4. 4-8", 3),
        ("1. 11-15 23-19 3. 8-11 22-17 3. 4-8", 2),
    ],
)
def test_a_number_out_of_step_still_finds_its_move(printed, move, ending):
    game = game_of(f'[Event "x"]\n{printed} {ending}')
    assert [*map(str, read_position(game, move=move).move_stack)] == ["11-15", "23-19"]


def test_numbers_may_go_on_from_a_setup_among_the_moves():
    game = game_of('1. 11-15 23-19 /FEN "W:WK19,K23:BK1"/ 40... 19-15 41. 1-5 *')
    assert read_position(game, move=41).fen() == BEFORE_BLACKS_FIRST


def test_a_remark_is_told_from_play_by_numbers_that_begin_with_a_reply():
    game = game_of(f"{FEN}40... 19-15 41. 1-5 15-10 Black could try 5-9 23-18 here 42. 5-1 23-18 *")
    assert [str(node.move) for node in game.moves] == ["19-15", "1-5", "15-10", "5-1", "23-18"]


@pytest.mark.parametrize(("moves", "first_ply"), [("", 79), ("19-15 1-5 *", 79), ("7. 19-15 1-5 *", 12)])
def test_a_fen_gives_its_move_number_where_the_game_prints_none(moves, first_ply):
    assert game_of(f'[FEN "W:WK19,K23:BK1:H0:F40"]\n{moves}').first_ply == first_ply
