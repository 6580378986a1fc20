"""Looking up batches of games."""

import numpy as np
import pytest

from crownhead.engine import Board, BoardBatch, Result, Value, move_to_actions
from crownhead.engine.board import position_of
from crownhead.engine.rules.outcome import value_before
from crownhead.tablebase import Tablebase, build_tables
from crownhead.tablebase.benchmark import random_positions
from crownhead.tablebase.indexing.materials import material_of
from support.positions import FIRST_POSITION, FIRST_POSITION_DRAWN

NUMBERS = {Result.WIN: 1, Result.DRAW: 0, Result.LOSS: -1}


def numbers(value):
    return (
        (0, -1, False)
        if value is None
        else (NUMBERS[value.result], -1 if value.plies is None else value.plies, True)
    )


def listed(values):
    return list(zip(values.results.tolist(), values.plies.tolist(), values.covered.tolist(), strict=True))


@pytest.fixture(scope="module")
def tables_with_some_distances(tmp_path_factory):
    folder = tmp_path_factory.mktemp("partly")
    build_tables(folder, pieces=3)
    build_tables(folder, materials=["KMvKM"], wdl_only=True)
    return Tablebase(folder)


@pytest.fixture(params=["tables", "wdl_tables", "tables_with_some_distances"])
def any_tables(request):
    return request.getfixturevalue(request.param)


def test_a_batch_has_the_values_of_its_boards(any_tables, tables):
    generator = np.random.default_rng(0)
    batch = BoardBatch.from_bitboards(*np.hstack([random_positions(400, n, generator) for n in (3, 4, 5)]))
    boards = list(map(Board, batch.fens()))
    values = list(map(any_tables.lookup, boards))
    assert listed(any_tables.lookup_batch(batch)) == list(map(numbers, values))
    assert None in values
    with_distances = {each.material for each in any_tables.stats() if each.has_distances}
    for board, value in zip(boards, values, strict=True):
        if value is not None and board.legal_moves:
            whole = tables.probe(board)
            assert value == (
                whole if material_of(position_of(board)) in with_distances else Value(whole.result)
            )


def test_rows_outside_the_tables_are_marked_and_finished_games_are_known(tables):
    fens = [FIRST_POSITION, Board().fen(), FIRST_POSITION_DRAWN, "W:W5:B1,20-27", "W:W5:B"]
    assert listed(tables.lookup_batch(BoardBatch.from_fens(fens))) == [
        (1, 61, True),
        (0, -1, False),
        (0, -1, True),
        (-1, 0, True),
        (1, 1, True),
    ]
    assert tables.lookup_actions(BoardBatch(0)).best().shape == (0, 128)
    assert not tables.lookup_actions(BoardBatch(1)).best().any()


def test_an_action_is_worth_the_best_move_that_it_begins(tables):
    batch = BoardBatch.from_bitboards(*random_positions(500, 4, np.random.default_rng(1)))
    values = tables.lookup_actions(batch)
    assert (values.covered == batch.legal_mask()).all()
    for row, (board, best) in enumerate(zip(map(Board, batch.fens()), values.best(), strict=True)):
        expected = {move_to_actions(board, move)[0]: value for move, value in tables.probe_moves(board)[::-1]}
        for action, value in expected.items():
            assert (values.results[row, action], values.plies[row, action], True) == numbers(value)
            assert best[action] == (value == tables.probe(board))


def test_in_the_middle_of_a_jump_only_its_own_endings_count(tables):
    # After 1x10 the man on 18 could take the king, were it free to.
    board = Board("B:W6,14,K23:B1,18")
    batch = BoardBatch.from_fens([board.fen()])
    batch.step([3])
    board.push("1x10x17")
    reply = tables.probe(board)
    assert tables.probe(batch.fens()[0]) != value_before(reply)
    assert listed(tables.lookup_batch(batch)) == [numbers(value_before(reply))]
    assert np.flatnonzero(tables.lookup_actions(batch).covered).tolist() == [38]
