from itertools import islice

import pytest

from crownhead.engine import Board, Color, Engine, Limits, Line, Result, Score
from crownhead.engine.pdn import Game, parse_games, read_games
from crownhead.tools.analysis import annotate, annotate_game
from crownhead.tools.analysis.analyst import Analyst
from crownhead.tools.analysis.fields import review_json
from crownhead.tools.analysis.notes import summary_text
from crownhead.tools.analysis.review import LOST
from support.positions import FIRST_POSITION_DRAWN

QUICK = Limits(nodes=5000)
# White's third move gives a man for nothing.
GIFT = "1. 11-15 23-19 2. 8-11 22-17 3. 4-8 19-16 4. 12x19"


def reviewed(text, tables, limits=QUICK):
    return annotate_game(parse_games(text)[0], tables, limits)


def slip_and_perfect_play(tables):
    """The slip that loses the most slowly, so that no short search could see why."""
    board = Board(FIRST_POSITION_DRAWN, draw_rules="none")
    slip = next(move for move, value in tables.probe_moves(board) if value.result is Result.LOSS)
    board.push(slip)
    for move in tables.line(board):
        board.push(move)
    return Game.from_board(board), slip


def test_the_losing_move_is_named_with_one_that_draws(tables):
    annotated = reviewed(f"{GIFT} 1-0", tables)
    losing = review_json(annotated)["losing_move"]
    better = losing.pop("better")
    assert losing == {"ply": 6, "move": "19-16", "proved": False, "missed": False}
    assert f"19-16 loses; {better} draws (the engine's opinion)" in annotated.game.moves[5].comment
    assert summary_text(annotated).startswith("Losing move: 3... 19-16 loses")


def test_within_the_tables_it_is_proved(tables):
    game, slip = slip_and_perfect_play(tables)
    annotated = annotate_game(game, tables, QUICK)
    losing = annotated.losing_move
    assert (losing.ply, losing.move, losing.proved) == (1, slip, True)
    assert dict(tables.probe_moves(FIRST_POSITION_DRAWN))[losing.better].result is Result.DRAW
    assert [bool(review.judgement) for review in annotated.reviews[1:]] == [False] * (len(game.moves) - 1)


def test_hindsight_knows_a_loss_that_a_search_of_the_move_cannot_see(tables):
    game, slip = slip_and_perfect_play(tables)
    limits = Limits(nodes=1000)
    assert not Engine().search(game.start(), limits, moves=[slip]).score.is_decisive
    assert annotate_game(game, None, limits).reviews[-10].result is Result.LOSS


def test_a_sound_draw_and_a_loss_on_time_have_none(tables):
    for result in ("1/2-1/2", "0-1"):
        annotated = reviewed(f"1. 11-15 23-19 2. 8-11 22-17 3. 4-8 17-13 {result}", tables)
        assert annotated.losing_move is None
        assert not any(review.judgement for review in annotated.reviews)


def test_a_book_draw_with_a_man_down_has_none(tables):
    assert reviewed('[FEN "B:WK22,K23:B13,K14,K15"] 1. 14-17 23-26 1/2-1/2', tables).losing_move is None


def test_the_same_deficit_loses_on_a_full_board_and_not_on_an_emptier_one():
    analyst = Analyst(Engine(), None, QUICK, list)
    full, emptier = Board(), Board("B:W28-32:B1-5")
    cp = next(cp for cp in range(0, -200, -1) if Score(cp, Color.BLACK).chances(24).loss >= LOST)
    results = [
        analyst.opinion_of(board, Line(Score(cp, Color.BLACK), board.legal_moves[:1])).result
        for board in (full, emptier)
    ]
    assert results == [Result.LOSS, Result.DRAW]


def test_a_drawn_game_names_a_win_that_was_missed(tables):
    annotated = reviewed(f"{GIFT} 1/2-1/2", tables)
    assert (annotated.losing_move.ply, annotated.losing_move.missed) == (6, True)
    assert summary_text(annotated).endswith("The win was missed.")


def test_a_review_reports_each_ply_and_can_be_cancelled(tables):
    (game,), plies = parse_games(GIFT), []

    def progress(done, total):
        if done == 3:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        annotate_game(game, tables, QUICK, progress=progress, report=lambda ply, _: plies.append(ply))
    assert plies[:3] == [7, 6, 5] and len(plies) < 7


@pytest.mark.slow
@pytest.mark.parametrize(("number", "ply", "move"), [(3, 18, "32-27"), (684, 20, "25-21")])
def test_losses_to_tinsley_that_show_only_much_later(tables, shared, number, ply, move):
    (annotated,) = annotate(islice(read_games(shared / "pdn" / "tinsley.pdn"), number - 1, number), tables)
    assert (annotated.losing_move.ply, str(annotated.losing_move.move)) == (ply, move)
