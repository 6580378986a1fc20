"""The tables of giveaway, which share a folder with the English ones."""

import pickle
import shutil
from itertools import product

import numpy as np
import pytest
from click.testing import CliRunner
from hypothesis import given

from crownhead.engine import Board, BoardBatch, Engine, Limits, Result, Value, Variant, VariantError, verdict
from crownhead.tablebase import (
    MissingTableError,
    Tablebase,
    build_tables,
    find_positions,
    open_tables,
    random_endings,
    score_agent,
    verify_tables,
)
from crownhead.tools.cli import main
from support import slow_rules
from support.endings import endings, plant_values, records
from support.strategies import positions

LONG_WIN, BLOCKED = "B:WK23:B3,K32", "W:W5:B1"


def giveaway(fen, **options):
    return Board(fen, variant="giveaway", **options)


def assert_known_counts(tables, pieces):
    known = endings(pieces, "giveaway")
    stats = {
        s.material: (s.positions, s.wins, s.losses, s.draws, s.longest_win_plies) for s in tables.stats()
    }
    assert stats == {material: ending[:5] for material, ending in known.items()}
    for ending in known.values():
        assert tables.probe(ending.example) == Value(Result.WIN, ending.longest_win_plies)


@pytest.fixture(scope="module")
def results_only(tmp_path_factory):
    folder = tmp_path_factory.mktemp("giveaway-results")
    build_tables(folder, pieces=3, wdl_only=True, variant="giveaway")
    return Tablebase(folder, variant="giveaway")


def test_counts_and_longest_wins_are_the_known_ones(giveaway_tables):
    assert_known_counts(giveaway_tables, 4)


@pytest.mark.slow
def test_five_pieces_have_the_known_counts_and_pass_their_proof(tmp_path):
    build_tables(tmp_path, pieces=5, variant="giveaway")
    assert_known_counts(Tablebase(tmp_path, variant="giveaway"), 5)
    assert verify_tables(tmp_path, deep=True, variant="giveaway") == []


def test_results_alone_have_the_known_counts_and_pass_their_proof(results_only):
    counts = {s.material: (s.positions, s.wins, s.losses, s.draws) for s in results_only.stats()}
    assert counts == {material: ending[:4] for material, ending in endings(3, "giveaway").items()}
    assert verify_tables(results_only.folder, deep=True, variant="giveaway") == []


@given(positions(max_pieces=4))
def test_a_value_is_the_best_of_its_successors(giveaway_tables, position):
    replies = [
        giveaway_tables.probe(slow_rules.fen(each)) for each in slow_rules.successors(position).values()
    ]
    lost = [reply.plies for reply in replies if reply.result is Result.LOSS]
    if lost or not replies:
        expected = Value(Result.WIN, min(lost, default=-1) + 1)
    elif Value(Result.DRAW) in replies:
        expected = Value(Result.DRAW)
    else:
        expected = Value(Result.LOSS, max(reply.plies for reply in replies) + 1)
    board = giveaway(slow_rules.fen(position))
    assert giveaway_tables.probe(board) == giveaway_tables.probe(board.flipped()) == expected
    assert giveaway_tables.probe_batch(*board.bitboards) == expected.result.sign


@pytest.mark.parametrize("fen", [BLOCKED, "B:W5:B", "W:W5:B1,20-27"])
def test_a_finished_game_is_won_in_no_plies(giveaway_tables, fen):
    assert giveaway_tables.probe(fen) == verdict(giveaway(fen), None) == Value(Result.WIN, 0)


def test_the_verifier_holds_a_distance_to_the_rules_of_giveaway(tmp_path):
    build_tables(tmp_path, pieces=2, variant="giveaway")
    assert verify_tables(tmp_path, deep=True, variant="giveaway") == []
    assert Tablebase(tmp_path, variant="giveaway").probe("B:WK1:BK32").result is Result.LOSS
    plant_values(tmp_path / "giveaway", {"B:WK1:BK32": 40}, Variant.GIVEAWAY)
    assert "KvK has wrong values" in "".join(verify_tables(tmp_path, deep=True, variant="giveaway"))


@pytest.mark.parametrize("has_distances", [True, False])
def test_the_engine_wins_a_long_ending_against_perfect_defence(giveaway_tables, results_only, has_distances):
    engine, board = (
        Engine(hash_mb=1, tables=giveaway_tables if has_distances else results_only),
        giveaway(LONG_WIN),
    )
    winner = board.turn
    while not board.outcome():
        if board.turn is winner:
            board.push(engine.search(board, Limits(depth=6)).best_move)
        else:
            board.push(giveaway_tables.probe_moves(board)[0][0])
    assert board.outcome().winner is winner
    assert len(board.move_stack) == 58 or not has_distances


def test_a_win_that_the_count_cuts_short_is_a_draw(giveaway_tables, results_only):
    board = giveaway("B:WK17:BK1", draw_rules="forty-move")
    assert verdict(board, giveaway_tables) == Value(Result.WIN, 10)
    assert verdict(board, results_only) == Value(Result.WIN)
    for move in ["1-5", "17-21", "5-1", "21-17"] * 18:
        board.push(move)
    assert verdict(board, giveaway_tables) == verdict(board, results_only) == Value(Result.DRAW)


@pytest.mark.parametrize(("least", "most"), [(0, 0), (1, 2), (5, 8)])
def test_a_scan_finds_what_probing_every_position_does(giveaway_tables, least, most):
    fens = (f"B:WK{king}:B{man}" for man, king in product(range(1, 29), range(1, 33)) if man != king)
    values = {fen: giveaway_tables.probe(fen) for fen in fens}
    expected = {fen: value for fen, value in values.items() if least <= value.plies <= most}
    found = find_positions(giveaway_tables, "MvK", min_plies=least, max_plies=most)
    assert {each.fen: Value(each.result, each.plies) for each in found} == expected != {}


def test_an_agent_that_follows_the_tables_wins_every_won_ending(giveaway_tables):
    def perfect(batch):
        return giveaway_tables.lookup_actions(batch).best().argmax(axis=1)

    assert score_agent(perfect, giveaway_tables, "KKvK", games=30).won == 1
    values = giveaway_tables.lookup_batch(random_endings("KvK", 50, 0, variant="giveaway"))
    assert np.array_equal(values.plies % 2 == 0, values.results == 1)


def test_each_set_leaves_the_other_in_its_folder_alone(folder, three_piece_folder):
    with pytest.raises(MissingTableError, match=r"only for English draughts: .* --variant giveaway --dir"):
        Tablebase(folder, variant="giveaway")
    build_tables(folder, pieces=2, variant="giveaway")
    assert records(folder) == records(three_piece_folder)
    assert Tablebase(folder).probe(BLOCKED) == Value(Result.LOSS, 0)
    assert (
        pickle.loads(pickle.dumps(open_tables(folder, variant="giveaway"))).probe(BLOCKED).result
        is Result.WIN
    )


def test_tables_are_refused_for_the_other_variant(tables, giveaway_tables):
    for use in (
        lambda: tables.probe(giveaway(BLOCKED)),
        lambda: giveaway_tables.lookup(Board(BLOCKED)),
        lambda: giveaway_tables.lookup_batch(BoardBatch(1)),
        lambda: verdict(giveaway(BLOCKED), tables),
        lambda: Engine(tables=tables, variant="giveaway"),
        lambda: Engine(hash_mb=1, tables=giveaway_tables).search(Board(), Limits(depth=1)),
    ):
        with pytest.raises(VariantError, match="the tables cannot be used for"):
            use()


def test_a_file_in_the_other_variants_place_is_neither_read_nor_replaced(folder):
    (folder / "giveaway").mkdir()
    shutil.copy(folder / "data.mdb", folder / "giveaway")
    for use in (Tablebase, verify_tables, lambda *given, **named: build_tables(*given, pieces=2, **named)):
        with pytest.raises(VariantError, match="only for English draughts"):
            use(folder, variant="giveaway")
    assert records(folder / "giveaway") == records(folder)


def test_another_programs_database_is_english(tmp_path):
    (tmp_path / "db2.cpr").touch()
    with pytest.raises(VariantError, match="only for English draughts"):
        open_tables(tmp_path, variant="giveaway")


@pytest.mark.parametrize(
    ("words", "shown"),
    [
        ("build --pieces 2", "built already"),
        ("verify --sample 10", "the sample is proved"),
        ("stats", "480"),
        (f"probe {LONG_WIN}", "win in 58 plies"),
        (f"line {LONG_WIN} --pdn", '[Variant "Giveaway"]'),
        ("find --material KvK --min-plies 10 --result win --limit 1", "in 10 plies"),
    ],
)
def test_the_commands_take_the_variant(giveaway_tables, words, shown):
    run = CliRunner().invoke(main, ["tb", *words.split(), "--variant", "giveaway"])
    assert run.exit_code == 0 and shown in run.stdout, run.output
