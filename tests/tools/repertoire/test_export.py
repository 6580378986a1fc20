import pytest

from crownhead.engine import Board, Color, SettingError
from crownhead.engine.book import Book
from crownhead.engine.pdn import format_game, parse_games
from crownhead.tools.repertoire import export_repertoire
from support.books import played, write_book

LEAVES = {
    "": ("12-16", -10),
    "11-15": ("21-17", -5),
    "11-15 23-19": ("9-14", 1),
    "11-15 22-17": ("8-11", 2),
    "11-15 24-19": ("15x24", 150),
}


def lines_of(line, board):
    """The board at the end of each."""
    for node in line:
        for variation in node.variations:
            yield from lines_of(variation, board.copy())
        board.push(node.move)
    yield board


def test_it_has_one_move_for_the_side_and_each_sound_reply_that_the_book_answers(tmp_path):
    game = export_repertoire(Board(), Color.BLACK, write_book(tmp_path / "book", LEAVES))
    assert game.tags["Repertoire"] == "Black"
    assert (
        format_game(game).split("\n\n")[1] == "1. 11-15 23-19 (1... 22-17 2. 8-11 {+0.02}) 2. 9-14 {+0.01} *"
    )


@pytest.mark.parametrize(("side", "plies", "longest"), [(Color.WHITE, 6, 6), (Color.BLACK, 6, 7)])
def test_every_line_ends_with_the_sides_move(side, plies, longest):
    (game,) = parse_games(format_game(export_repertoire(played("11-15 23-19"), side, Book(), plies=plies)))
    ends = list(lines_of(game.moves, Board()))
    assert {end.turn for end in ends} == {side.opponent}
    assert max(len(end.move_stack) for end in ends) == 2 + longest


def test_a_line_stops_where_it_transposes(tmp_path):
    leaves = LEAVES | {
        "11-15 23-19": ("9-14", -9),
        "11-15 22-17": ("9-14", -9),
        "11-15 23-19 8-11": ("24-20", -50),
        "11-15 22-17 8-11": ("24-20", -50),
        "11-15 23-19 8-11 22-17": ("4-8", 0),
    }
    game = export_repertoire(Board(), Color.BLACK, write_book(tmp_path / "book", leaves))
    first, second = (" ".join(map(str, end.move_stack)) for end in lines_of(game.moves, Board()))
    assert {first, second} == {"11-15 23-19 8-11 22-17 4-8", "11-15 22-17 8-11 23-19 4-8"}
    assert " ".join(format_game(game).split()).count("This transposes to 1. 11-15 2") == 1


def test_a_position_that_the_book_lacks_is_refused_with_the_cure(tmp_path):
    with pytest.raises(SettingError, match="book build"):
        export_repertoire(Board("W:WK19,K23:B12,K28"), Color.WHITE, Book())
    with pytest.raises(SettingError, match="answers no reply"):
        export_repertoire(played("11-15 23-19"), Color.WHITE, write_book(tmp_path / "book", LEAVES))
