"""Giveaway, from the board to the engine."""

import pickle

import pytest

from crownhead.engine import (
    BatchEngine,
    Board,
    BoardBatch,
    Color,
    Engine,
    Limits,
    Outcome,
    Result,
    Score,
    SettingError,
    Termination,
    Variant,
    VariantError,
)
from crownhead.engine.book import Book
from crownhead.engine.evaluation.network import SHIPPED
from crownhead.engine.playouts import playouts

# In giveaway Black wins in 10 plies, and in English draughts it is drawn.
TWO_KINGS = "B:WK17:BK1"


def giveaway(*fen):
    return Board(*fen, variant="giveaway")


@pytest.fixture(scope="module")
def engine():
    return Engine(hash_mb=1)


def test_a_side_with_no_move_has_won():
    assert giveaway("B:W9,14:B5").outcome() == Outcome(Color.BLACK, Termination.BLOCKED)
    assert str(giveaway("W:W:B5").outcome()) == "White wins with no pieces left"


def test_a_board_keeps_its_variant():
    board = Board.from_bitboards(*Board(TWO_KINGS).bitboards, variant=" GiveAway")
    assert repr(pickle.loads(pickle.dumps(board))) == "Board('B:WK17:BK1', variant='giveaway')"


@pytest.mark.parametrize("name", ["frisian", None, 1])
def test_an_unknown_variant_is_refused_with_the_choices(name):
    with pytest.raises(SettingError, match="choose from english, giveaway"):
        Board(variant=name)


def test_random_games_have_the_other_winner():
    english, lost = playouts(200), playouts(200, variant="giveaway")
    assert (lost.black_wins, lost.white_wins) == (english.white_wins, english.black_wins)
    assert lost == playouts(200, board=giveaway()) != english
    with pytest.raises(VariantError):
        playouts(1, board=Board(), variant="giveaway")


def test_one_engine_plays_each_board_by_its_own_rules_and_carries_nothing_over(engine):
    limits = Limits(depth=16)
    english, lost, again = (
        engine.search(Board(TWO_KINGS, variant=each), limits) for each in ("english", "giveaway", "english")
    )
    assert (lost.score.plies, lost.lines[0].result) == (10, Result.WIN)
    assert not english.score.is_decisive
    assert (again.lines, again.nodes) == (english.lines, english.nodes)


def test_a_finished_game_is_won_for_the_mover(engine):
    analysis = engine.search(giveaway("B:W18:B"), Limits(depth=3))
    assert (analysis.score, analysis.best_move) == (Score.ending_in(0, Color.BLACK, won=True), None)


def test_a_search_for_mate_sees_the_losers_last_step(engine):
    # After 24-28, each of White's steps leaves Black blocked.
    assert engine.search(giveaway("B:W27,31,32:B24"), Limits(mate=1)).score.mate == 1
    assert engine.search(giveaway(TWO_KINGS), Limits(mate=5)).score.mate == 5


def test_a_batch_engine_follows_its_batch():
    engine, limits = BatchEngine(threads=1), Limits(depth=16)
    for variant, plies in ("english", None), ("giveaway", 10):
        found = engine.search(BoardBatch.from_fens([TWO_KINGS, "B:W18:B"], variant=variant), limits)
        assert Score(int(found.scores[0]), Color.BLACK).plies == plies
        assert (found.scores[1] > 0) == (variant == "giveaway")


@pytest.mark.parametrize("kind", [Engine, BatchEngine])
def test_a_network_is_refused_for_the_other_variant(kind):
    with pytest.raises(VariantError, match="network cannot be used for giveaway checkers, only for English"):
        kind(network=SHIPPED[Variant.ENGLISH], variant="giveaway")
    engine = kind(network=SHIPPED[Variant.GIVEAWAY])
    with pytest.raises(VariantError, match="network cannot be used for English draughts"):
        engine.search(Board() if kind is Engine else BoardBatch(1), Limits(depth=1))


def test_the_book_stays_out_of_a_game_of_giveaway():
    book = Book()
    engine = Engine(hash_mb=1, book=book)
    assert engine.search(Board(), Limits(time=0.001)).from_book
    assert not engine.search(giveaway(), Limits(time=0.001)).from_book
    assert giveaway() not in book
    with pytest.raises(VariantError, match="the book cannot be used for giveaway"):
        book.moves(giveaway())


def test_the_chances_of_giveaway_add_up_and_make_more_of_a_small_lead():
    for pieces in (2, 12, 24):
        assert all(min(Score(cp, Color.BLACK).chances(pieces, "giveaway")) >= 0 for cp in range(-200, 201))
        lead = Score(15, Color.BLACK)
        assert lead.chances(pieces, "giveaway").win > lead.chances(pieces).win
