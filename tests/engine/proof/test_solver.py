import random
import subprocess
import sys
import threading

import pytest

from crownhead.engine import Board, Color, Result, SettingError, VariantError
from crownhead.engine.proof import Claim, Proof, Solver, check_proof, solve
from crownhead.tablebase import Tablebase, build_tables
from support.positions import FIRST_POSITION, FIRST_POSITION_DRAWN, PAYNE, random_fen

ORDER = [Result.LOSS, Result.DRAW, Result.WIN]
THREE_KINGS = "B:WK22,K23:BK1,K14,K15"
MIDDLE_GAME = "B:W21,22,23,25,26,27,30,32:B1,3,6,7,8,10,11,12"


def play(fen, moves):
    board = Board(fen, draw_rules="none")
    for move in moves:
        board.push(move)
    return board


@pytest.mark.parametrize(
    ("fen", "result"), [(PAYNE, "win"), (FIRST_POSITION, "win"), (FIRST_POSITION_DRAWN, "draw")]
)
def test_classic_endings_are_proved_with_no_tables_at_all(fen, result, tables):
    solution = solve(Board(fen), None, nodes=5_000_000)
    assert solution.result == result
    check_proof(solution.proof, None)
    end = play(fen, solution.line)
    assert tables.probe(end).result == (
        solution.result if end.turn is Board(fen).turn else solution.result.opposite
    )
    assert bool(end.legal_moves) == (result == "draw")


def test_no_bound_contradicts_tables_that_the_solver_was_not_given(tables):
    generator, proved = random.Random(1), set()
    for _ in range(40):
        board = Board(random_fen(generator, generator.choice([3, 4])))
        solution, truth = solve(board, None, nodes=100_000), tables.probe(board).result
        assert ORDER.index(solution.at_least) <= ORDER.index(truth) <= ORDER.index(solution.at_most), board
        if solution.proof:
            check_proof(solution.proof, None)
        if solution.best_move:
            kept = tables.probe(play(board.fen(), solution.line[:1])).result.opposite
            assert ORDER.index(kept) >= ORDER.index(solution.at_least), board
        proved.add(solution.result)
    assert proved >= set(Result)


def test_a_win_beyond_the_tables_is_played_out_to_the_end(tables):
    fen = THREE_KINGS
    solution = solve(Board(fen), tables, nodes=20_000_000)
    assert solution.result is Result.WIN
    assert play(fen, solution.line).outcome().winner is Color.BLACK
    check_proof(solution.proof, tables)


@pytest.mark.parametrize("fen", ["W:W28,K16,K17,K32:B3,8,18,K20", "B:WK7,22,28,31:B16,K23,26,K29"])
def test_a_win_that_starts_with_a_sacrifice_is_found_quickly(fen, tables):
    solution = solve(Board(fen), tables, nodes=200_000)
    assert solution.result is Result.WIN
    check_proof(solution.proof, tables)


def test_the_book_draw_of_three_against_two(tables):
    solution = solve(Board("B:WK22,K23:B13,K14,K15"), tables, nodes=20_000_000)
    assert solution.result is Result.DRAW
    check_proof(solution.proof, tables)


@pytest.mark.parametrize("fen", [FIRST_POSITION, FIRST_POSITION_DRAWN])
def test_a_position_in_the_tables_needs_no_search(fen, tables):
    solution = solve(Board(fen), tables, time=0)
    assert solution.result is tables.probe(fen).result
    assert solution.proof.size == 0
    assert tables.probe(play(fen, [solution.best_move])).result.opposite is solution.result


@pytest.mark.parametrize(("fen", "result"), [("B:W18:B", "loss"), ("B:W8,11:B4", "loss"), ("B:W:B4", "win")])
def test_finished_games(fen, result, tables):
    solution = solve(Board(fen), tables)
    assert solution.result == result
    assert len(solution.line) == (result == "win")
    check_proof(solution.proof, tables)


def test_the_way_to_a_position_does_not_count():
    board = Board("W:WK26,K27:B21,K29")
    fresh = solve(board, None, nodes=2_000_000)
    for move in ["27-32", "29-25", "32-27", "25-29"] * 2:
        board.push(move)
    assert board.outcome().winner is None
    again = solve(board, None, nodes=2_000_000)
    assert (again.result, again.line) == (fresh.result, fresh.line)
    assert fresh.result is Result.WIN


def test_an_evaluation_is_never_passed_off_as_a_proof(tables):
    solution = solve(Board("B:W21-28:B1-12"), tables, nodes=50_000)
    assert solution.opinion.score.cp > 100
    assert (solution.result, solution.at_least, solution.at_most) == (None, Result.LOSS, Result.WIN)
    assert (solution.proof, solution.best_move) == (None, None)


def test_half_a_draw_is_reported_as_a_bound_and_the_next_call_goes_on():
    solver, board = Solver(None), Board(FIRST_POSITION_DRAWN)
    while (solution := solver.solve(board, nodes=1)).proof is None:
        assert solution.nodes
    assert (solution.at_least, solution.at_most) in [(Result.DRAW, Result.WIN), (Result.LOSS, Result.DRAW)]
    check_proof(solution.proof, None)


def test_what_is_proved_serves_for_later_positions(tables):
    solver, board = Solver(tables), Board(THREE_KINGS)
    assert solver.known(board) == (Result.LOSS, Result.WIN, None)
    solution = solver.solve(board, play_out=False)
    assert solver.known(board) == (Result.WIN, Result.WIN, solution.best_move)
    for move in solution.line:
        board.push(move)
        later = solver.solve(board, play_out=False)
        assert (later.nodes, later.result) == (0, "win" if board.turn is Color.BLACK else "loss")
        assert solver.known(board).result is later.result
    check_proof(later.proof, tables)


def test_a_proof_answers_every_try_until_the_tables_take_over(tables):
    proof, generator = solve(Board(THREE_KINGS), tables, play_out=False).proof, random.Random(1)
    claim = Claim(Color.BLACK, True)
    assert proof.claims == (claim,)
    for _ in range(10):
        board = Board(THREE_KINGS, draw_rules="none")
        while not (answer := proof.answer(board, claim, tables)).value:
            assert (answer.move is None) == (board.turn is Color.WHITE)
            board.push(answer.move or generator.choice(board.legal_moves))
        assert answer.value.result == ("win" if board.turn is Color.BLACK else "loss")
    assert proof.answer(Board(), claim, tables) == (None, None)
    with pytest.raises(SettingError, match="does not claim that White holds the draw"):
        proof.answer(Board(), claim.denial, tables)


def test_threads_that_share_the_graph_give_sound_proofs(tables):
    for fen in (FIRST_POSITION, FIRST_POSITION_DRAWN):
        solution = solve(Board(fen), None, threads=4)
        assert solution.result is tables.probe(fen).result
        check_proof(solution.proof, None, threads=4)


def test_with_nodes_alone_a_run_repeats():
    first, second = (solve(Board(FIRST_POSITION), None, nodes=200_000) for _ in range(2))
    assert (first.nodes, first.line, first.missing_table) == (second.nodes, second.line, second.missing_table)


def test_another_thread_can_stop_it():
    stop = threading.Event()
    threading.Timer(0.05, stop.set).start()
    solution = solve(Board(MIDDLE_GAME), None, stop=stop)
    assert (solution.result, solution.out_of_memory) == (None, False)


@pytest.mark.parametrize("place", ["report", "turn"])
def test_a_failure_stops_every_thread_and_the_solver_goes_on(place, monkeypatch):
    failures = [RuntimeError(place)]

    def fail_once(*_):
        if failures:
            raise failures.pop()

    if place == "turn":
        monkeypatch.setattr("crownhead.engine.proof.search.forecast.Forecaster.learn", fail_once)
    with Solver(None, threads=3) as solver:
        with pytest.raises(RuntimeError, match=place):
            solver.solve(Board(MIDDLE_GAME), report=fail_once if place == "report" else None)
        check_proof(solver.solve(Board(PAYNE)).proof, None)


def test_it_names_the_table_in_which_kings_wander(tables):
    assert solve(Board("B:WK26,K27,K32:BK1,K6,K7"), tables, nodes=50_000).missing_table == "KKKvKKK"
    assert solve(Board(), tables, nodes=20_000).missing_table is None


def test_giveaway_is_proved_by_its_own_rules(tmp_path):
    build_tables(tmp_path, pieces=3, variant="giveaway")
    judge, generator, proved = Tablebase(tmp_path, variant="giveaway"), random.Random(1), set()
    for _ in range(12):
        board = Board(random_fen(generator, generator.choice([2, 3])), variant="giveaway")
        solution, truth = solve(board, None, nodes=50_000), judge.probe(board).result
        assert solution.at_least.sign <= truth.sign <= solution.at_most.sign, board
        if solution.proof:
            solution.proof.save(tmp_path / "proof")
            check_proof(proof := Proof.load(tmp_path / "proof"), None)
        proved.add(solution.result)
    assert proved >= {Result.WIN, Result.LOSS}
    for mismatch in (
        lambda: solve(Board(), judge),
        lambda: Solver(None).known(board),
        lambda: proof.answer(Board(), proof.claims[0], None),
        lambda: check_proof(solve(Board(PAYNE), None).proof, judge),
    ):
        with pytest.raises(VariantError):
            mismatch()


@pytest.mark.slow
def test_it_gives_up_at_the_memory_limit():
    solution = solve(Board(MIDDLE_GAME), None, memory_mb=32)
    assert (solution.result, solution.out_of_memory) == (None, True)


@pytest.mark.parametrize(
    "limits",
    [
        {"time": -1},
        {"time": float("nan")},
        {"nodes": 0},
        {"memory_mb": 1},
        {"threads": 0},
        {"stop": True},
        {"work": 1},
    ],
)
def test_impossible_limits_are_refused(limits):
    with pytest.raises(SettingError):
        solve(Board(), None, **limits)


def test_nothing_is_compiled_or_loaded_once_the_clock_runs():
    script = f"""
from numba.core.event import install_recorder
from crownhead.engine import Board
from crownhead.engine.proof import Solver

solver = Solver(None)
with install_recorder("numba:compiler_lock") as compiling:
    print(solver.solve(Board("{FIRST_POSITION}")).result, len(compiling.buffer))
"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True).split() == ["win", "0"]
