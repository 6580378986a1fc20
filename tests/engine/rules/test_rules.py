from itertools import product

import pytest
from hypothesis import given

from crownhead.engine import Board, Color
from crownhead.engine.benchmarks.perft import perft
from crownhead.engine.rules.movegen import MAX_MOVES
from support import slow_rules
from support.strategies import positions, variants

# OEIS A133046
LEAVES = [1, 7, 49, 302, 1469, 7361, 36768, 179740, 845931, 3963680, 18391564, 85242128, 388623673]

AWKWARD = {
    "forced capture": ("B:W18,30:B1,14", "14x23"),
    "the shorter capture is legal too": ("B:W6,14,16:B1,12", "12x19 1x10x17"),
    "a chain must be finished": ("B:W6,14,22:B1", "1x10x17x26"),
    "crowning ends the move": ("B:W26,27:B22", "22x31"),
    "a king goes on through the far row": ("B:W26,27:BK22", "22x31x24"),
    "a man never captures backwards": ("B:W10,32:B14", "14-17 14-18"),
    "a man may capture a king": ("B:WK18:B14", "14x23"),
    "two paths share their ends": ("B:W6,7,14,15:B2", "2x11x18 2x9x18"),
    "a king circles both ways": ("W:WK10:B14,15,22,23", "10x17x26x19x10 10x19x26x17x10"),
    "nine pieces in one move": (
        "B:W6,7,8,14,15,16,22,23,24:BK1",
        "1x10x17x26x19x10x3x12x19x28 1x10x17x26x19x12x3x10x19x28 1x10x17x26x19x28 "
        "1x10x19x12x3x10x17x26x19x28 1x10x19x26x17x10x3x12x19x28 1x10x19x28 "
        "1x10x3x12x19x10x17x26x19x28 1x10x3x12x19x26x17x10x19x28 1x10x3x12x19x28",
    ),
    "blocked and to move": ("B:W9,14:B5", ""),
    "the blocked side is not to move": ("W:W9,14:B5", "14-10 9-6"),
    "no pieces left": ("B:W18:B", ""),
    "a king captures its way out of the corner": ("W:WK29:BK25", "29x22"),
}


@pytest.mark.parametrize(("depth", "leaves"), list(enumerate(LEAVES)))
def test_perft_matches_the_published_counts(depth, leaves):
    assert perft(Board(), depth) == leaves


@pytest.mark.parametrize(("fen", "moves"), AWKWARD.values(), ids=AWKWARD)
def test_awkward_positions(fen, moves):
    assert sorted(map(str, Board(fen).legal_moves)) == sorted(moves.split())


@given(positions(), variants)
def test_moves_and_their_results_equal_those_of_the_slow_rules(position, variant):
    board = Board(slow_rules.fen(position), variant=variant)
    results = {}
    for move in board.legal_moves:
        board.push(move)
        results[str(move)] = board.fen()
        board.pop()
    assert results == {text: slow_rules.fen(after) for text, after in slow_rules.successors(position).items()}


@given(positions(), variants)
def test_perft_counts_what_the_slow_rules_count(position, variant):
    def leaves(position, depth):
        return sum(leaves(p, depth - 1) for p in slow_rules.successors(position).values()) if depth else 1

    assert perft(Board(slow_rules.fen(position), variant=variant), 3) == leaves(position, 3)


@given(positions(), variants)
def test_captures_are_forced(position, variant):
    must_capture = any("x" in text for text in slow_rules.successors(position))
    assert all(
        bool(move.captures) == must_capture
        for move in Board(slow_rules.fen(position), variant=variant).legal_moves
    )


@given(positions(), variants)
def test_a_chain_ends_only_at_a_crowning_or_with_nothing_left_to_take(position, variant):
    turn, pieces = position
    for move in Board(slow_rules.fen(position), variant=variant).legal_moves:
        piece = pieces[move.from_square]
        crowning_row = slow_rules.CROWNING_ROW.get(piece)
        assert all(slow_rules.PLACES[square][0] != crowning_row for square in move.path[:-1])
        assert all(pieces[square].upper() != turn for square in move.captures)
        if move.captures:
            rest = {s: p for s, p in pieces.items() if s not in (move.from_square, *move.captures)}
            assert list(slow_rules.chains(rest, [move.to_square], piece)) == []


@given(positions(), variants)
def test_pop_undoes_push(position, variant):
    board = Board(slow_rules.fen(position), variant=variant)
    before = (board.fen(), board.legal_moves, board.quiet_plies, board.move_stack)
    for move in board.legal_moves:
        board.push(move)
        assert board.pop() == move
        assert (board.fen(), board.legal_moves, board.quiet_plies, board.move_stack) == before


@given(positions(), variants)
def test_the_flipped_board_has_the_flipped_moves(position, variant):
    board = Board(slow_rules.fen(position), variant=variant)
    turned = {tuple(33 - square for square in move.path) for move in board.legal_moves}
    assert {move.path for move in board.flipped().legal_moves} == turned
    assert board.flipped().flipped().fen() == board.fen()
    assert board.flipped().variant == board.root().variant == board.copy().variant == variant


@given(positions(max_pieces=5), variants)
def test_a_game_ends_when_the_mover_has_no_move_and_the_variant_names_the_winner(position, variant):
    board = Board(slow_rules.fen(position), draw_rules="none", variant=variant)
    for _ in range(40):
        if not (replies := slow_rules.successors(position)):
            is_black = (position[0] == "B") == (variant == "giveaway")
            assert board.outcome().winner is (Color.BLACK if is_black else Color.WHITE)
            break
        assert board.outcome() is None
        position = replies[str(board.push(min(replies)))]


def test_no_position_overflows_the_move_list():
    # Jumps keep a piece on one of four lattices, each of eight squares and nine victims, all of one shape.
    lattice, victims = [1, 3, 10, 12, 17, 19, 26, 28], [6, 7, 8, 14, 15, 16, 22, 23, 24]
    most = 0
    for present in product([False, True], repeat=len(victims)):
        pieces = {square: "w" for square, here in zip(victims, present, strict=True) if here}
        # Another piece can only block paths, so each king alone gives an upper bound.
        most = max(most, *(len(list(slow_rules.chains(pieces, [square], "B"))) for square in lattice))
    assert 12 * most <= MAX_MOVES
