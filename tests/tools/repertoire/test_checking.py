import pytest

from crownhead.engine import Analysis, Color, Engine, Limits, Line, Result, Score, SettingError
from crownhead.engine.book import Book
from crownhead.engine.pdn import Game, parse_games
from crownhead.tools.repertoire import check_repertoire, export_repertoire
from crownhead.tools.repertoire.memory import FILE_NAME
from support.books import played
from support.cases import case
from support.positions import FIRST_POSITION_DRAWN

QUICK = Limits(nodes=3000)
# White's third move gives a man for nothing, in both orders.
GIFT = "1. 11-15 23-19 2. 8-11 22-17 3. 4-8 19-16 4. 12x19 * 1. 11-15 22-17 2. 8-11 23-19 3. 4-8 19-16 *"


@pytest.fixture
def check(tables, tmp_path):
    def checked(games, limits=QUICK, tables=tables, **options):
        games = parse_games(games) if isinstance(games, str) else games
        return check_repertoire(games, tables, limits, **{"cache": tmp_path, "threads": 1, **options})

    return checked


@pytest.fixture
def searches(monkeypatch):
    """Those that are made from now on, as the position, the moves and the nodes of each."""
    made, search = [], Engine.search

    def noting(engine, board, limits, **options):
        if limits.nodes:
            made.append((board.fen(), tuple(options["moves"]), limits.nodes))
        return search(engine, board, limits, **options)

    monkeypatch.setattr(Engine, "search", noting)
    return made


def text(moves):
    return " ".join(map(str, moves))


def test_the_bad_variations_of_a_gambit_are_found_and_the_gambit_is_not(check):
    found = check([case("repertoire.pdn")], side=Color.BLACK, book=Book())
    assert [(str(fault), str(fault.better), fault.proved) for fault in found.faults] == [
        ("1. 10-14 22-18 2. 12-16 24-20 3. 8-12", "16-19", False),
        ("1. 10-14 22-18 2. 12-16 24-20 3. 16-19 23x16 4. 14x23 26x19 5. 6-10", "8-12", False),
    ]


def test_only_the_chosen_side_is_checked_and_a_tag_can_choose_it(check):
    assert [(fault.game, len(fault.moves)) for fault in check(GIFT).faults] == [(1, 6)]
    assert not check(GIFT, side=Color.BLACK).faults
    tagged = f'[Repertoire "black"] {GIFT}'
    assert [fault.game for fault in check(tagged).faults] == [2]
    assert [fault.game for fault in check(tagged, side=Color.WHITE).faults] == [1]


def test_a_loss_is_blamed_on_its_cause_and_not_on_the_moves_after_it(check):
    line = "1. 11-15 23-19 2. 8-11 22-17 3. 4-8 19-16 4. 12x19 24-20 5. 9-13 25-22 *"
    assert [len(fault.moves) for fault in check(line, side=Color.WHITE).faults] == [6]


def test_a_line_shows_a_loss_that_a_search_of_its_first_move_cannot_see(check, monkeypatch):
    def counting_pieces(engine, board, limits, moves=None):
        lead = sum(1 if piece.color is board.turn else -1 for piece in board.pieces().values())
        return Analysis((Line(Score(100 * lead, board.turn), tuple(moves or ())[:1]),))

    monkeypatch.setattr(Engine, "search", counting_pieces)
    start = "1. 11-15 23-19 2. 8-11 22-17 3. 4-8 19-16"
    assert not check(f"{start} *").faults
    assert [len(fault.moves) for fault in check(f"{start} 4. 12x19 *").faults] == [6]


def test_the_tables_prove_a_loss_and_a_thrown_win(check, tables):
    slip = next(
        move for move, value in tables.probe_moves(FIRST_POSITION_DRAWN) if value.result is Result.LOSS
    )
    lost, thrown = check(f'[FEN "{FIRST_POSITION_DRAWN}"] {slip} * [FEN "W:WK26,K27:B21,K25"] 26-30 *').faults
    assert (lost.proved, lost.review.result, thrown.proved, thrown.review.result) == (
        True,
        "loss",
        True,
        "draw",
    )
    assert dict(tables.probe_moves(FIRST_POSITION_DRAWN))[lost.better].result is Result.DRAW


def test_the_solver_proves_a_loss_beyond_the_tables(check):
    (fault,) = check('[FEN "B:W11,K20:B9,17,K27"] 1. 27-24 *').faults
    assert (fault.proved, fault.review.result) == (True, "loss")


def test_a_win_that_is_lost_to_repetition_is_a_fault(check):
    *_, last = check([case("repeats-a-won-ending.pdn")]).faults
    assert (last.proved, last.review.best_result, last.review.result) == (True, "win", "draw")


def test_sound_replies_without_an_answer_are_listed_the_earliest_first(check):
    lines = "1. 11-15 23-19 (1... 22-17 2. 8-11 25-22 3. 9-13) (1... 22-18) 2. 8-11 22-17 3. 4-8 *"
    found = check(lines, side=Color.BLACK, book=Book())
    gaps = {text(gap.moves): text(gap.replies).split() for gap in found.gaps}
    assert next(iter(gaps)) == "11-15" and not found.more_gaps
    assert {"22-18", "23-18"} <= set(gaps["11-15"]) and {"23-19", "22-17"}.isdisjoint(gaps["11-15"])
    assert "23-19" not in gaps["11-15 22-17 8-11"]  # it transposes
    assert "19-16" not in gaps.get("11-15 23-19 8-11", [])  # it loses
    assert set(gaps) <= {"11-15", "11-15 22-17 8-11", "11-15 23-19 8-11"}  # the others end their lines
    first = check(lines, side=Color.BLACK, book=Book(), gaps=1)
    assert (first.gaps, first.more_gaps) == (found.gaps[:1], True)


def test_a_transposition_is_searched_once_and_an_edit_searches_only_what_is_new(check, searches):
    found = check(GIFT)
    assert found.positions == 10 and len(searches) == len(set(searches))
    searches.clear()
    assert (check(GIFT), searches) == (found, [])
    check(f"{GIFT} 1. 11-15 23-19 2. 9-14 *")
    assert len({fen for fen, _, _ in searches}) == 2


def test_a_cancelled_check_keeps_its_searches(check, searches):
    def progress(done, total):
        if done == 5:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        check(GIFT, progress=progress)
    assert check(GIFT).faults and len(searches) == len(set(searches))


def test_the_answers_are_the_same_on_two_threads_and_with_a_cache_that_cannot_be_used(check, tmp_path):
    found = check(GIFT, side=Color.WHITE)
    (tmp_path / FILE_NAME).write_bytes(b"damaged" * 1000)
    assert check(GIFT, side=Color.WHITE, threads=2) == found
    (tmp_path / "plain").touch()
    assert check(GIFT, side=Color.WHITE, cache=tmp_path / "plain" / "folder") == found


def test_games_without_moves_have_nothing_to_check_and_bad_arguments_are_named(check):
    assert check([Game()]).positions == 0
    for options in ({"side": "red"}, {"gaps": -1}, {"limits": Limits()}, {"book": "my.book"}):
        with pytest.raises((SettingError, TypeError), match=f"{next(iter(options))}|limit"):
            check(GIFT, **options)


def test_the_moves_that_lead_to_an_exported_position_need_no_other_replies(check):
    game = export_repertoire(played("11-15 23-19"), Color.WHITE, Book(), plies=2)
    assert all(len(gap.moves) >= 2 for gap in check([game], book=Book()).gaps)
    del game.tags["LeadIn"]
    assert check([game], book=Book(), gaps=1).gaps[0].moves == ()
