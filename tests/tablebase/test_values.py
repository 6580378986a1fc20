"""What the tables say."""

import ctypes
import re

import numpy as np
import pytest
from hypothesis import given, settings

from crownhead.engine import Board, Engine, FenError, Limits, Result, Value
from crownhead.engine.board import position_of
from crownhead.engine.endgame.tables import PROBE_UNKNOWN
from crownhead.engine.proof import check_proof, solve
from crownhead.tablebase import Material, MissingTableError, Tablebase, build_tables, verify_tables
from crownhead.tablebase.benchmark import random_positions
from crownhead.tablebase.indexing.materials import materials_up_to
from support import slow_rules
from support.endings import FIRST_POSITION, endings
from support.strategies import positions

NUMBERS = {Result.WIN: 1, Result.DRAW: 0, Result.LOSS: -1}


def assert_known_counts(tables, pieces):
    known, stats = endings(pieces), tables.stats()
    counts = {s.material: (s.positions, s.wins, s.losses, s.draws, s.longest_win_plies) for s in stats}
    assert counts == {material: ending[:5] for material, ending in known.items()}
    for each in filter(lambda each: each.example, stats):
        for fen in (each.example, known[each.material].example):
            assert tables.probe(fen) == Value(Result.WIN, each.longest_win_plies)


def fen_of(black, white, kings, turn):
    def listed(squares):
        return ",".join("K" * (kings >> n & 1) + str(n + 1) for n in range(32) if squares >> n & 1)

    return f"{'BW'[turn]}:W{listed(white)}:B{listed(black)}"


def test_results_alone_have_the_known_counts(wdl_tables):
    counts = {s.material: (s.positions, s.wins, s.losses, s.draws) for s in wdl_tables.stats()}
    assert counts == {material: ending[:4] for material, ending in endings(4).items()}


def test_counts_and_longest_wins_are_the_known_ones(tables):
    assert_known_counts(tables, 4)


@pytest.mark.slow
def test_five_pieces_have_the_known_counts_and_are_small(five_piece_tables):
    assert_known_counts(five_piece_tables, 5)
    assert (five_piece_tables.folder / "data.mdb").stat().st_size < 25e6
    assert verify_tables(five_piece_tables.folder, deep=True) == []


def test_the_number_of_positions_is_right_to_six_pieces():
    assert all(material.positions == ending.positions for material, ending in endings(6).items())


@pytest.mark.parametrize(
    ("fen", "value"),
    [
        (FIRST_POSITION, Value(Result.WIN, 61)),
        ("B:WK19,K23:B12,K28", Value(Result.DRAW)),
        ("W:WK26,K27:B21,K25", Value(Result.WIN, 11)),
        ("B:W5:B", Value(Result.LOSS, 0)),
        ("W:W5:B", Value(Result.WIN, 1)),
        ("W:W5:B1", Value(Result.LOSS, 0)),
        ("W:W5:B1,20-27", Value(Result.LOSS, 0)),
    ],
)
def test_classic_and_finished_positions(tables, fen, value):
    assert tables.probe(fen) == value


@settings(max_examples=300)
@given(positions(max_pieces=4))
def test_a_value_is_the_best_of_its_successors(tables, position):
    replies = [tables.probe(slow_rules.fen(after)) for after in slow_rules.successors(position).values()]
    lost = [reply.plies for reply in replies if reply.result is Result.LOSS]
    if lost:
        expected = Value(Result.WIN, min(lost) + 1)
    elif Value(Result.DRAW) in replies:
        expected = Value(Result.DRAW)
    else:
        expected = Value(Result.LOSS, max((reply.plies + 1 for reply in replies), default=0))
    board = Board(slow_rules.fen(position))
    assert tables.probe(board) == tables.probe(board.flipped()) == expected


def test_moves_come_best_first_and_count_themselves(tables):
    moves = [(str(move), value.result, value.plies) for move, value in tables.probe_moves(FIRST_POSITION)]
    assert moves[0] == ("23-27", "win", 61)
    assert [move[1:] for move in moves[1:]] == [
        ("win", 65),
        ("win", 65),
        ("win", 69),
        ("loss", 2),
        ("loss", 2),
    ]


def test_a_line_ends_the_game_in_the_stated_plies(tables):
    board = Board(FIRST_POSITION)
    for move in tables.line(board):
        board.push(move)
    assert len(board.move_stack) == 61
    assert str(board.outcome().winner) == "White"


def test_a_drawn_line_stays_drawn_until_it_repeats(tables):
    board = Board("B:WK19,K23:B12,K28")
    fens = [board.fen()]
    for move in tables.line(board):
        board.push(move)
        fens.append(board.fen())
    assert {tables.probe(fen).result for fen in fens} == {Result.DRAW}
    assert len(set(fens)) == len(fens) - 1


def test_tables_without_distances_give_results_but_no_line(wdl_tables):
    assert wdl_tables.probe(FIRST_POSITION) == Value(Result.WIN)
    assert {each.longest_win_plies for each in wdl_tables.stats()} == {None}
    with pytest.raises(MissingTableError, match=r"no distances.*--material KKvKM"):
        wdl_tables.line(FIRST_POSITION)


@pytest.mark.parametrize("pieces", [2, 3, 4])
def test_every_way_of_probing_agrees(tables, wdl_tables, pieces):
    batch = random_positions(500, pieces, np.random.default_rng(pieces))
    boards = [Board(fen_of(*position)) for position in batch.T.tolist()]
    expected = [NUMBERS[tables.probe(board).result] for board in boards]
    assert tables.probe_batch(*batch).tolist() == wdl_tables.probe_batch(*batch).tolist() == expected
    assert [NUMBERS[wdl_tables.probe(board).result] for board in boards] == expected
    probe = tables.open_probe()
    function = ctypes.CFUNCTYPE(*[ctypes.c_int64] * 6)(probe.function)
    for board, number in zip(boards, expected, strict=True):
        if not any(move.captures for move in board.legal_moves):
            assert function(probe.context, *position_of(board)) == number
    assert function(probe.context, *position_of(Board())) == PROBE_UNKNOWN


def test_a_batch_keeps_its_shape_and_knows_finished_games(tables):
    black = np.array([[1 << 11 | 1 << 27], [0]], np.uint32)
    white = 1 << 18 | 1 << 22
    results = tables.probe_batch(black, white, white | black & 1 << 27, [0, 1])
    assert results.tolist() == [[0, 1], [-1, 1]]
    assert tables.probe_batch([], [], [], []).shape == (0,)


@pytest.mark.parametrize(
    ("batch", "message"),
    [
        (([1, 16], [16, 16], 0, 0), "position 1 .* each colour"),
        ((1 << 30, 16, 0, 0), "crowning row"),
        ((1, 16, 2, 0), "king's square"),
        ((1, 1 << 32, 0, 0), "set of squares"),
        ((-1, 16, 0, 0), "set of squares"),
        ((1, 16, 0, 2), "turn"),
        ((1.0, 16, 0, 0), "integers"),
        (([1, 2], [16, 32, 64], 0, 0), "shape"),
    ],
)
def test_an_impossible_batch_is_refused(tables, batch, message):
    with pytest.raises(FenError, match=message):
        tables.probe_batch(*batch)


def test_an_uncovered_position_names_its_material_and_the_command(tables):
    fen = "B:WK22,K23:B13,K14,K15"
    assert tables.lookup(fen) is None
    with pytest.raises(
        KeyError, match=r"^no table covers KKMvKK: .*build --material KKMvKK.*build --pieces 5"
    ):
        tables.probe(fen)
    with pytest.raises(MissingTableError, match="MMMvMM"):
        tables.probe_batch([1, 7 << 12], [16, 1 << 17 | 1 << 30], 0, 0)  # even with a capture to make
    with pytest.raises(MissingTableError, match="24 pieces"):
        tables.probe(Board())


def test_a_chosen_material_brings_what_it_depends_on_and_no_more(tmp_path):
    build_tables(tmp_path, materials=["mk v k"])
    with Tablebase(tmp_path) as chosen:
        names = {str(each.material) for each in chosen.stats()}
    assert names == {"KvK", "KvM", "MvK", "KKvK", "KvKK", "KMvK", "KvKM"}
    assert chosen.lookup("B:WK1:BK30") is None
    assert Material.parse("MKvK") == Material(1, 1, 0, 1)


@pytest.mark.parametrize(
    ("fen", "options"),
    [
        ("B:W21,22,23:B1,2,3,4", ["--material MMMMvMMM", "--pieces 7 --per-side 4"]),
        (
            "B:W21,22,23,K24:B1,2,3,4",
            ["--material MMMMvKMMM --wdl-only", "--pieces 8 --per-side 4 --wdl-only"],
        ),
        ("B:W21:B1,2,3,4", ["--material MMMMvM", "--pieces 5"]),
    ],
)
def test_the_hint_for_a_missing_table_names_the_cheapest_commands(tables, wdl_tables, fen, options):
    with pytest.raises(MissingTableError) as raised:
        tables.probe(fen)
    assert re.findall(r"`crownhead tb build (.*?)`", str(raised.value)) == options
    with pytest.raises(MissingTableError, match=r"--material \w+ --wdl-only --dir"):
        wdl_tables.probe(fen)


def test_a_set_without_lopsided_tables_serves_the_engine_and_the_solver(tmp_path):
    assert build_tables(tmp_path, pieces=4, per_side=2).tables == 25
    even, left_out = Tablebase(tmp_path), "B:WK29:BK14,K15,K10"
    assert even.probe(FIRST_POSITION) == Value(Result.WIN, 61)
    assert even.lookup(left_out) is None
    assert Engine(tables=even).search(Board(left_out), Limits(depth=12)).score.mate > 0
    solution = solve(Board(left_out), even, nodes=1_000_000)
    assert solution.result is Result.WIN
    check_proof(solution.proof, even)


def test_four_a_side_leaves_the_published_numbers_of_positions():
    totals = [sum(each.positions for each in materials_up_to(pieces, 4)) for pieces in (7, 8)]
    assert totals == [21_159_204_224, 132_537_738_625]
