"""How the engine plays with tables."""

import random
import re
import shlex
import subprocess
from contextlib import suppress
from functools import cache
from itertools import product

import pytest

from crownhead.engine import BatchEngine, Board, BoardBatch, Engine, IllegalMoveError, Limits, Move, Result
from crownhead.engine.proof import solve
from crownhead.protocol.client import EngineClient, EngineSpec
from crownhead.tablebase import Tablebase, verify_tables
from support.commands import CROWNHEAD, PATIENCE
from support.endings import FIRST_POSITION, endings, spoil_record
from support.positions import random_fen

QUICK = Limits(depth=4)


@cache
def engine_with(tables):
    return Engine(tables=tables, hash_mb=4)


def best_move(tables, board):
    return engine_with(tables).search(board, QUICK).best_move


def play_out(board, choose, tables):
    """The side to move plays `choose` against the longest defence, which stalls wherever it has a choice."""
    winner = board.turn
    while board.outcome() is None:
        if board.turn is winner:
            board.push(choose(board))
        else:
            moves = tables.probe_moves(board)
            longest = [move for move, value in moves if value == moves[0][1]]
            board.push(max(longest, key=lambda move: board.piece_at(move.from_square).king))
    return board.outcome().winner is winner


def wins_examples_through_the_protocol(tables, pieces):
    with EngineClient(
        EngineSpec(command=(CROWNHEAD,), options={"TablebasePath": str(tables.folder)})
    ) as client:
        for material, ending in endings(pieces).items():
            board = Board(ending.example)
            assert play_out(board, lambda board: client.play(board, QUICK, timeout=PATIENCE).move, tables)
            assert len(board.move_stack) == ending.longest_win_plies, material


def test_the_longest_win_of_every_material_takes_exactly_its_plies(tables):
    wins_examples_through_the_protocol(tables, 4)


@pytest.mark.slow
def test_so_does_that_of_every_five_piece_material(five_piece_tables):
    wins_examples_through_the_protocol(five_piece_tables, 5)


def test_the_score_is_the_exact_distance(tables):
    lines = engine_with(tables).search(Board(FIRST_POSITION), QUICK, multipv=6).lines
    assert [line.score.mate for line in lines] == [31, 33, 33, 35, -1, -1]


@pytest.mark.parametrize("rules", ["acf", "none"])
@pytest.mark.parametrize("fen", [FIRST_POSITION, "W:WK26,K27:B21,K25", "B:W29,30:B2,15", "B:WK1,29:BK12,17"])
def test_wins_are_converted_without_distances(tables, wdl_tables, fen, rules):
    assert play_out(Board(fen, draw_rules=rules), lambda board: best_move(wdl_tables, board), tables)


def test_a_draw_is_held_against_any_moves(tables, wdl_tables):
    generator = random.Random(1)
    for own_tables in (tables, wdl_tables):
        board = Board("B:WK19,K23:B12,K28")
        while board.outcome() is None:
            board.push(best_move(own_tables, board))
            assert tables.probe(board).result is Result.DRAW
            if board.outcome() is None:
                board.push(
                    generator.choice([m for m, v in tables.probe_moves(board) if v.result is Result.DRAW])
                )


def shuffled(fen, plies):
    """The position with that many plies on the counter, after a king of each side has gone to and fro."""
    for first, second in product(range(4), repeat=2):
        board = Board(fen, draw_rules="forty-move")
        with suppress(IllegalMoveError, IndexError):
            steps = [board.push(board.legal_moves[choice]).path for choice in (first, second)]
            cycle = [Move(path) for path in (steps[0][::-1], steps[1][::-1], *steps)]
            for ply in range(plies - 2):
                board.push(cycle[ply % 4])
            if board.quiet_plies == plies:
                return board
    return None


def keeps_the_win(board, move, winner, tables):
    """Whether every defence after `move` lets the winner restart the counter in a won position."""
    board.push(move)
    if outcome := board.outcome():
        kept = outcome.winner is winner
    elif tables.probe(board).result is not (Result.WIN if board.turn is winner else Result.LOSS):
        kept = False
    else:
        replies = (keeps_the_win(board, reply, winner, tables) for reply in board.legal_moves)
        kept = board.quiet_plies == 0 or (any(replies) if board.turn is winner else all(replies))
    board.pop()
    return kept


def test_near_the_limit_the_winner_beats_the_counter_and_the_loser_runs_it_out(tables, wdl_tables):
    generator, rescued = random.Random(2), 0
    for _ in range(400):
        black, white, man = generator.sample(range(5, 29), 3)
        board = shuffled(f"{generator.choice('BW')}:WK{white}:B{man},K{black}", 76)
        if board is None or (result := tables.probe(board).result) is Result.DRAW:
            continue
        winner = board.turn if result is Result.WIN else board.turn.opponent
        kept = [move for move in board.legal_moves if keeps_the_win(board, move, winner, tables)]
        good = kept if result is Result.WIN else [move for move in board.legal_moves if move not in kept]
        if good:
            assert best_move(tables, board) in good, board
            assert best_move(wdl_tables, board) in good, board
            rescued += tables.probe_moves(board)[0][0] not in good
    assert rescued


def played(fen, moves):
    board = Board(fen)
    for move in moves.split():
        board.push(move)
    return board


def test_the_winner_steers_round_a_third_repetition(tables):
    board = played("B:WK16,K18:BK32", "32-28 18-15 28-32 15-18 32-28 18-15 28-32")
    assert str(tables.probe_moves(board)[0][0]) == "15-18"
    assert str(best_move(tables, board)) != "15-18"
    assert play_out(board, lambda board: best_move(tables, board), tables)


def test_the_loser_takes_a_third_repetition(tables):
    board = played("W:WK16,K18:BK28", "18-15 28-32 15-18 32-28 18-15 28-32 15-18")
    analysis = engine_with(tables).search(board, QUICK)
    assert (str(analysis.best_move), analysis.score.cp) == ("32-28", 0)


def test_damaged_tables_mean_a_warning_and_play_without_them(folder):
    spoil_record(folder, b"R", "KvKK")
    paths = [folder, folder / "absent"]
    script = "".join(
        f"setoption name TablebasePath value {path}\nposition fen B:WK14:BK1,K2\ngo depth 3\n"
        for path in paths
    )
    output = subprocess.run(
        [CROWNHEAD], input=script, capture_output=True, text=True, timeout=PATIENCE
    ).stdout
    assert output.count("playing without tables") == output.count("bestmove ") == 2
    assert "KvKK is damaged" in output
    assert "bestmove none" not in output


# Only the search reaches three-piece tables from here.
BEYOND_THE_TABLES = "B:WK18,K27:BK1,K9"


def test_a_search_that_meets_a_damaged_block_warns_once_and_names_the_repair(folder):
    spoil_record(folder, b"R", "KvKK")
    script = f"setoption name TablebasePath value {folder}\n"
    script += f"position fen {BEYOND_THE_TABLES}\ngo depth 6\n" * 2
    output = subprocess.check_output([CROWNHEAD], input=script, text=True, timeout=PATIENCE)
    (warning,) = (line for line in output.splitlines() if line.startswith("info string warning"))
    assert output.count("bestmove ") == 2
    assert "playing without tables" not in output
    repair = shlex.split(re.search("KvKK is damaged .* `crownhead (.*)`", warning)[1], posix=False)
    subprocess.run([CROWNHEAD, *repair], check=True, capture_output=True)
    assert verify_tables(folder) == []


@pytest.mark.parametrize(
    "work",
    [
        lambda board, tables: Engine(tables=tables).search(board, Limits(depth=6)),
        lambda board, tables: solve(board, tables, nodes=2000),
    ],
)
def test_a_script_is_warned_of_a_damaged_block(folder, work):
    spoil_record(folder, b"R", "KvKK")
    with pytest.warns(RuntimeWarning, match="KvKK is damaged.*tb build --material KvKK") as warned:
        work(Board(BEYOND_THE_TABLES), Tablebase(folder))
    assert len(warned) == 1


def test_among_table_draws_it_takes_the_one_that_a_player_without_the_table_likes_best(tables):
    generator, chosen = random.Random(3), []
    smaller = Engine(tables=tables, table_pieces=3, hash_mb=1)
    while len(chosen) < 30:
        board = Board(random_fen(generator, 4))
        draws = [move for move, value in tables.probe_moves(board) if value.result is Result.DRAW]
        if tables.probe(board).result is Result.DRAW and len(draws) > 1:
            smaller.new_game()
            engine_with(tables).new_game()
            analysis = engine_with(tables).search(board, QUICK)
            assert (analysis.lines[0].result, analysis.score.cp) == (Result.DRAW, 0)
            scores = {
                line.moves[0]: line.score.cp
                for line in smaller.search(board, QUICK, multipv=16, moves=draws).lines
            }
            chosen.append((scores[analysis.best_move], scores[draws[0]], max(scores.values())))
    taken, first, best = map(sum, zip(*chosen, strict=True))
    assert best - taken < (best - first) / 4


def test_a_table_draw_in_the_search_scores_a_little_for_the_side_that_looks_better(tables):
    generator, engine, scores = random.Random(4), BatchEngine(tables=tables, threads=1), []
    while len(scores) < 20:  # a batch has no choice at the root by the tables, so it shows the search's score
        board = Board(random_fen(generator, 3))
        is_ahead = sum(piece.color is board.turn for piece in board.pieces().values()) == 2
        if is_ahead and tables.probe(board).result is Result.DRAW:
            scores += engine.search(BoardBatch.from_fens([board.fen()]), Limits(depth=1)).scores.tolist()
    assert 0 <= min(scores) < max(scores) <= 8
