import random

import pytest

from crownhead.engine import Board
from crownhead.engine.board import board_after, position_of
from crownhead.engine.proof.search.offers import count_offers
from crownhead.engine.runtime.jit import kernel
from support.positions import random_fen


@kernel
def counted(own, other, kings, side):
    return count_offers(own, other, kings, side)


def must_capture(board):
    return any(move.captures for move in board.legal_moves)


def test_every_step_that_forces_a_capture_is_counted():
    generator, counts = random.Random(1), set()
    for _ in range(1500):
        board = Board(random_fen(generator, generator.randint(4, 12)))
        black, white, kings, turn = board.bitboards
        if not must_capture(board) and not must_capture(
            Board.from_bitboards(black, white, kings, turn.opponent)
        ):
            offers = sum(must_capture(board_after(board, move)) for move in board.legal_moves)
            assert counted(*position_of(board))[0] == offers, board.fen()
            counts.add(offers)
    assert counts >= {0, 1, 2, 3}


@pytest.mark.parametrize(
    ("fen", "offers", "exchanges"),
    [
        ("B:W22,32:B1,15", 1, 0),  # 15-18 22x15, and nothing takes back
        ("B:W22,32:B8,11,15", 1, 1),  # 11x18 does
        ("B:W22,32:B11,15", 1, 0),  # but here White jumps on
        ("W:W18,22,25:B1,11", 1, 1),
    ],
)
def test_an_exchange_is_a_capture_that_is_taken_back(fen, offers, exchanges):
    assert counted(*position_of(Board(fen))) == (offers, exchanges)
