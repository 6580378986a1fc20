"""Another program's database gives the results that our own tables give, or none."""

import ctypes
import gc
import pickle
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from crownhead.engine import Board, BoardBatch, Engine, Limits, Result, Value
from crownhead.engine.endgame.tables import PROBE_DRAW, PROBE_SLOW, PROBE_UNKNOWN, PROBE_WIN
from crownhead.engine.notation.fen import parse_fen
from crownhead.engine.proof import check_proof, solve
from crownhead.engine.score import MAX_EVALUATION
from crownhead.tablebase import DamagedTableError, Egdb, Material, MissingTableError, find_positions
from support.egdb import COVERED
from support.positions import FIRST_POSITION, every_position

TWO_KINGS_WIN = "B:WK32:BK1,K2"
# It has five pieces, and is won by an exchange that leaves two kings against one.
EXCHANGE = "W:WK10,K17,K21:BK1,K18"


def test_every_position_has_its_true_result_though_threats_and_one_side_to_move_are_not_stored(egdb, tables):
    positions = [every_position(material) for material in COVERED]
    assert [each.shape[1] for each in positions] == [2 * material.positions for material in COVERED]
    with ThreadPoolExecutor(2) as threads:
        for each, found in zip(
            positions, threads.map(lambda p: egdb.probe_batch(*p), positions), strict=True
        ):
            assert np.array_equal(found, tables.probe_batch(*each))


def test_a_position_and_its_moves_have_the_values_of_tables_without_distances(egdb, wdl_tables):
    for fen in (TWO_KINGS_WIN, "W:WK32:BK1,K2", "B:WK6,K14:BK1,K30", "W:W5:B1", "B:W6:B1", "W:WK1:BK32"):
        assert egdb.probe(fen) == wdl_tables.probe(fen)
        assert egdb.probe_moves(fen) == wdl_tables.probe_moves(fen)
    assert egdb.line("W:WK1:BK32") == wdl_tables.line("W:WK1:BK32")


def test_what_an_incomplete_set_lacks_is_not_covered(egdb):
    assert (egdb.pieces, set(egdb.materials)) == (4, set(COVERED))
    for fen in (FIRST_POSITION, EXCHANGE, "B:WK32:BK1,K2,K3,K4,K5,K6,K7", Board().fen()):
        assert egdb.lookup(fen) is None
    with pytest.raises(MissingTableError, match=r"Cake's 4-piece database in .* does not cover KKvKM"):
        egdb.probe_batch(*every_position(Material.parse("KKvKM"))[:, :9])


def test_the_search_the_solver_and_the_checker_use_it(egdb, wdl_tables):
    board = Board(EXCHANGE)
    found = Engine(hash_mb=1, threads=2, tables=egdb).search(board, Limits(depth=8))
    assert found.table_hits and found.score.cp > MAX_EVALUATION
    solution = solve(board, egdb)
    assert solution.result is Result.WIN
    check_proof(solution.proof, egdb)
    check_proof(solution.proof, wdl_tables)


@pytest.mark.parametrize(
    ("fen", "quick", "full"),
    [
        (TWO_KINGS_WIN, PROBE_WIN, PROBE_WIN),
        ("B:WK29,K32:BK1,K4", PROBE_SLOW, PROBE_DRAW),
        (FIRST_POSITION, PROBE_UNKNOWN, PROBE_UNKNOWN),
    ],
)
def test_a_quick_probe_does_not_go_to_the_disk(egdb, fen, quick, full):
    probe, function_at = egdb.open_probe(), ctypes.CFUNCTYPE(*[ctypes.c_int64] * 6)
    assert function_at(probe.quick_function)(probe.context, *parse_fen(fen)) == quick
    assert function_at(probe.function)(probe.context, *parse_fen(fen)) == full


def test_after_a_failed_read_nothing_is_believed(database, driver):
    warnings, reads_fail = [], ctypes.c_int.in_dll(ctypes.CDLL(driver), "reads_fail")
    egdb = Egdb(database, warn=warnings.append)
    warnings.clear()
    try:
        for reads_fail.value in (True, False):
            with pytest.raises(DamagedTableError, match=r"could not be read \(the disk is gone\)"):
                egdb.probe("W:WK1:BK32")
            assert Engine(hash_mb=1, tables=egdb).search(Board(EXCHANGE), Limits(depth=4)).best_move
    finally:
        reads_fail.value = False
    assert len(warnings) == 1 and "the disk is gone" in warnings[0]


def test_the_driver_is_closed_once_no_probe_is_left(database, driver):
    handles = ctypes.c_int.in_dll(ctypes.CDLL(driver), "open_handles")
    with Egdb(database, warn=print) as egdb:
        probe = egdb.open_probe()
        gc.collect()
        count = handles.value
    assert (egdb.pieces, egdb.lookup(TWO_KINGS_WIN), handles.value) == (0, None, count)
    del probe
    assert handles.value == count - 1


def test_a_pickle_opens_the_folder_again(egdb):
    assert pickle.loads(pickle.dumps(egdb)).probe(TWO_KINGS_WIN) == Value(Result.WIN)


@pytest.mark.parametrize(
    "task",
    [
        lambda egdb: egdb.line(TWO_KINGS_WIN),
        lambda egdb: egdb.stats(),
        lambda egdb: egdb.lookup_batch(BoardBatch(1)),
        lambda egdb: egdb.lookup_actions(BoardBatch(1)),
        lambda egdb: find_positions(egdb, "KKvK"),
    ],
)
def test_what_needs_our_own_tables_says_so(egdb, task):
    with pytest.raises(MissingTableError, match=r"gives only results: .* `crownhead tb build` makes"):
        task(egdb)
