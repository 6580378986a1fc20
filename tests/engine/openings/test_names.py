import pytest

from crownhead.engine import Board, SettingError
from crownhead.engine.board import position_of
from crownhead.engine.openings import Opening, OpeningName, deck, opening_name
from crownhead.engine.openings.names import TRADITIONAL_NAMES, opening_positions
from crownhead.engine.pdn import parse_games, read_games


def after(moves):
    return Opening(tuple(moves.split())).board()


@pytest.mark.parametrize(
    ("moves", "text", "ply"),
    [
        ("11-15 23-19 8-11 22-17 4-8 17-13", "ACF 126, Old Fourteenth", 5),
        ("11-15 22-17 8-11 23-19 4-8", "ACF 116, Old Fourteenth", 5),
        ("11-15 22-18 15x22 25x18", "ACF 120, Single Corner", 3),
        ("10-14 22-18 12-16", "ACF 68, White Doctor", 3),
        ("12-16 22-18 10-14", "ACF 68, White Doctor", 3),
        ("10-15", "Kelso", 1),
        ("9-13 24-20 11-16", "ACF 34, Twilight Zone", 3),
        ("10-14 22-17 9-13", "ACF 60, Black Hole", 3),
        ("11-16 23-19 16x23", "ACF 153, Black Widow", 3),
    ],
)
def test_an_opening_is_known_by_any_move_order(moves, text, ply):
    found = opening_name(after(moves))
    assert (str(found), found.ply) == (text, ply)
    assert opening_name(parse_games(moves)[0]) == found


def test_every_ballot_and_every_name_has_a_position_of_its_own():
    assert [opening_name(each.board()).number for each in deck("three-move-174")] == list(range(1, 175))
    assert {line: opening_name(after(line)).name for line in TRADITIONAL_NAMES} == TRADITIONAL_NAMES


def test_a_game_may_be_set_up_at_its_ballot():
    assert opening_name(Board(after("10-15 21-17 7-10").fen())) == OpeningName(86, "Octopus", 0)


@pytest.mark.parametrize("text", ['[FEN "B:W18:B1"] 1. 1-5 *', '[FEN "nonsense"] *', '[Event "Unplayed"] *'])
def test_some_games_have_no_opening(text):
    assert opening_name(parse_games(text)[0]) is None


@pytest.mark.parametrize("name", ["Old Fourteenth", "the old 14th", "old-fourteenth"])
def test_a_name_may_be_typed_loosely(name):
    assert opening_positions(name) == [position_of(after("11-15 23-19 8-11 22-17 4-8"))]


def test_a_ballot_is_found_by_its_number():
    assert opening_positions("ACF #68") == opening_positions(68) == opening_positions("White Doctor")


@pytest.mark.parametrize(
    ("name", "advice"), [("glasgo", "did you mean Glasgow"), (175, "1 to 174"), ("", "Alma")]
)
def test_an_unknown_opening_gets_advice(name, advice):
    with pytest.raises(SettingError, match=advice):
        opening_positions(name)


def test_real_games_have_the_openings_that_their_titles_name(shared):
    checked = set()
    for game in read_games(shared / "pdn" / "tricks_traps_shots.pdn"):
        for name in set(TRADITIONAL_NAMES.values()):
            if name in game.tags["Event"]:
                assert opening_name(game).name == name
                checked.add(name)
    assert len(checked) == 7
