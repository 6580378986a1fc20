import pytest

from crownhead.engine import Board, Color, Limits, Result
from crownhead.engine.book import Book
from crownhead.engine.pdn import format_game, parse_games
from crownhead.tools.repertoire import find_traps
from support.books import played

QUICK = Limits(nodes=3000)
# Drawn, though a glance does not show how
ENDING = "B:WK19,K23:B12,K28"
GIFT = "11-15 23-19 8-11 22-17 4-8"
GAMES = f"{GIFT} 19-16 * {GIFT} 19-16 * {GIFT} 17-13 * 9-13 22-18 *"


@pytest.fixture
def traps(tables, tmp_path):
    def found(board, **options):
        return list(find_traps(board, tables, QUICK, **{"cache": tmp_path, "threads": 1, **options}))

    return found


def test_the_natural_move_loses_and_the_right_one_draws_by_the_tables(traps, tables):
    found = traps(Board(ENDING), count=2, positions=300, depth=1)
    assert len(found) == 2
    for trap in found:
        values = dict(tables.probe_moves(trap.board))
        assert (values[trap.tempting].result, values[trap.right].result) == (Result.LOSS, Result.DRAW)
    again = traps(Board(ENDING), count=2, positions=300, depth=1, threads=2)
    assert [(each.moves, each.tempting) for each in again] == [(each.moves, each.tempting) for each in found]


def test_a_move_that_people_played_is_natural(traps):
    (trap,) = traps(Board(), played_in=parse_games(GAMES), book=Book())
    assert (trap.moves, str(trap.tempting), trap.games) == (played(GIFT).move_stack, "19-16", 2)
    assert not traps(Board(), played_in=parse_games(GAMES), book=Book(), side=Color.WHITE)
    assert not traps(Board(), played_in=parse_games(GAMES), book=Book(), plies=4)

    (game,) = parse_games(format_game(trap.game()))
    slip = game.moves[5]
    assert (game.tags["Repertoire"], slip.nags, slip.variations[0][0].move) == ("Black", [2], trap.right)


def test_a_cook_is_in_no_line_of_the_files_by_any_order_of_moves(traps):
    def cooks(known):
        found = traps(Board(), played_in=parse_games(GAMES), unplayed_in=parse_games(known), book=Book())
        return [trap.cook for trap in found]

    assert cooks("1. 9-13 (1. 11-15 22-17 2. 8-11 23-19 3. 4-8) *") == []
    assert cooks("1. 11-15 22-17 2. 8-11 23-19 3. 9-13 *") == [5]
    assert cooks("1. 11-15 22-18 *") == [2]


def test_a_position_that_is_decided_has_none(traps):
    assert not traps(played(f"{GIFT} 19-16"))
