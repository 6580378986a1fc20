import copy
import pickle
import random

import numpy as np
import pytest
from hypothesis import given, settings, strategies as st

from crownhead.engine import (
    AmbiguousMoveError,
    Board,
    BoardBatch,
    Color,
    DrawRules,
    FenError,
    IllegalMoveError,
    SettingError,
    Termination,
    actions_to_move,
    move_to_actions,
)
from support import slow_rules
from support.positions import random_fen
from support.strategies import positions

FORK = "B:W6,14,15:B1"  # 1x10x17 or 1x10x19
NINE_PIECES = "B:W6,7,8,14,15,16,22,23,24:BK1"
RESULTS = {Color.BLACK: 1, Color.WHITE: -1, None: 0}


def legal(batch):
    return [np.flatnonzero(row).tolist() for row in batch.legal_mask()]


def next_actions(board, hops):
    """What the board's own moves allow, after these hops."""
    jumps = [move_to_actions(board, move) for move in board.legal_moves if not board.outcome()]
    return sorted({actions[len(hops)] for actions in jumps if actions[: len(hops)] == hops})


def random_games(fens, rules, seed, steps):
    """The actions of each game, as a column, and the outcomes."""
    batch, generator, script = BoardBatch.from_fens(fens, draw_rules=rules), np.random.default_rng(seed), []
    for _ in range(steps):
        script.append(batch.random_actions(generator))
        batch.step(script[-1])
    return np.array(script), batch.outcomes()


def play_side_by_side(fens, rules, script, variant="english"):
    """Every fact is compared after every action. Returns how the games ended."""
    batch = BoardBatch.from_fens(fens, draw_rules=rules, variant=variant)
    boards, hops = [Board(fen, draw_rules=rules, variant=variant) for fen in fens], [[] for _ in fens]
    for actions in script:
        outcomes = [board.outcome() for board in boards]
        assert batch.outcomes() == outcomes
        assert batch.done.tolist() == [outcome is not None for outcome in outcomes]
        assert batch.results.tolist() == [RESULTS[outcome and outcome.winner] for outcome in outcomes]
        assert batch.jumping.tolist() == list(map(bool, hops))
        assert legal(batch) == list(map(next_actions, boards, hops))
        rows = zip(
            batch.fens(), batch.quiet_plies, batch.black, batch.white, batch.kings, batch.turn, strict=True
        )
        for board, under_way, row in zip(boards, hops, rows, strict=True):
            assert under_way or row == (board.fen(), board.quiet_plies, *board.bitboards)
        if batch.done.all():
            break
        batch.step(actions)
        for row in np.flatnonzero(actions >= 0):
            hops[row].append(actions[row])
            if batch.turn[row] != boards[row].turn:
                boards[row].push(actions_to_move(boards[row], hops[row]))
                hops[row] = []
    return {outcome.termination for outcome in batch.outcomes() if outcome}


@settings(max_examples=40)
@given(st.lists(positions(), min_size=1, max_size=2), st.sampled_from(DrawRules), st.integers(0, 1000))
def test_a_batch_plays_as_boards_do(starts, rules, seed):
    fens = list(map(slow_rules.fen, starts))
    play_side_by_side(fens, rules, random_games(fens, rules, seed, steps=150)[0])


@pytest.mark.parametrize("rules", DrawRules)
def test_a_batch_ends_its_games_as_boards_do_in_every_way_that_the_rules_have(rules):
    generator = random.Random(1)
    fens = [random_fen(generator, pieces) for pieces in (2, 3, 4, 6) * 3]
    fens += ["B:WK30,K31,K32:BK1,K2,K3", "B:WK32,28:BK1,5", "W:W9,14,K6,K10:BK5", "W:W5:B", "B:W9,14:B5"] * 3
    fens += ["B:WK28,K32:BK1,K5"] * 3000  # few random games last out the count
    script, outcomes = random_games(fens, rules, seed=1, steps=200)
    rows = [*range(27), *{outcome: row for row, outcome in enumerate(outcomes)}.values()]
    expected = {Termination.NO_PIECES, Termination.BLOCKED}
    expected |= {Termination.REPETITION} if rules.repetition_draws else set()
    expected |= {Termination.MOVE_LIMIT} if rules.ply_limit else set()
    assert play_side_by_side([fens[row] for row in rows], rules, script[:, rows]) == expected


def test_a_block_on_the_ply_that_would_have_drawn_wins():
    board = Board("B:W9,14,K6,K10,K32:BK5", draw_rules="forty-move")
    batch = BoardBatch.from_fens([board.fen()], draw_rules="forty-move")
    for move in ["5-1", "32-27", "1-5", "27-32"] * 19 + ["5-1", "32-27", "1-5", "6-1"]:
        batch.step(move_to_actions(board, move))
        board.push(move)
    assert (batch.quiet_plies[0], batch.results[0]) == (80, -1)


def test_version_1_of_the_numbering():
    assert (BoardBatch.ACTIONS_VERSION, BoardBatch.ACTIONS) == (1, 128)
    king = Board("B:W32:BK14")
    assert [move_to_actions(king, f"14-{to}") for to in (9, 10, 17, 18)] == [[52], [53], [54], [55]]
    assert move_to_actions(king.flipped(), "19-24") == [52]
    assert move_to_actions(Board("B:W6,14,22:B1"), "1x26") == [3, 38, 67]


@pytest.mark.parametrize("fen", [NINE_PIECES, "W:WK10:B14,15,22,23", "B:W6,7,14,15:B2", "B:W26,27:B22"])
def test_every_jump_has_actions_of_its_own_which_play_it(fen):
    for move in Board(fen).legal_moves:
        board, batch = Board(fen), BoardBatch.from_fens([fen])
        actions = move_to_actions(board, move)
        for action in actions:
            assert batch.turn[0] == board.turn
            batch.step([action])
        assert board.push(actions_to_move(board, actions)) == move
        assert batch.fens() == [board.fen()]


def test_the_first_hops_name_a_jump_only_if_one_fits():
    assert str(actions_to_move(Board("B:W6,14,22:B1"), [3])) == "1x10x17x26"
    with pytest.raises(AmbiguousMoveError, match="1x10x17 or 1x10x19"):
        actions_to_move(Board(FORK), [3])
    for actions in ([], [2], [3, 38, 67]):
        with pytest.raises(IllegalMoveError, match="no legal move"):
            actions_to_move(Board(FORK), actions)


@given(positions())
def test_the_planes_and_the_actions_are_from_the_movers_side(position):
    board = Board(slow_rules.fen(position))
    batch = BoardBatch.from_fens([board.fen(), board.flipped().fen()])
    expected = np.zeros((5, 8, 8), np.int8)
    for square, piece in (board.flipped() if board.turn else board).pieces().items():
        expected[2 * piece.color + piece.king, *slow_rules.PLACES[square]] = 1
    assert (batch.observations() == expected).all()
    assert legal(batch)[0] == legal(batch)[1]


def test_the_last_plane_marks_the_piece_that_must_jump_again():
    batch = BoardBatch.from_fens([FORK, Board(FORK).flipped().fen()])
    batch.step([3, 3])
    assert np.argwhere(batch.observations()[:, 4]).tolist() == [[0, 2, 3], [1, 2, 3]]
    assert batch.fens()[0] == "B:W14,15:B10"


@pytest.mark.parametrize("action", [0, -1, 128, 128 + 34, -128 + 34, 1 << 40])
def test_an_illegal_action_names_its_row_and_changes_nothing(action):
    batch = BoardBatch(3)
    with pytest.raises(
        IllegalMoveError, match=rf"illegal action {action} in row 2: B:W21.* allows \[34, 35, "
    ):
        batch.step([34, 34, action])
    assert batch.fens() == [Board().fen()] * 3


@pytest.mark.parametrize("actions", [34, [34], [[34, 34]], [34.0, 34.0], [True, True], [[34], 34], None])
def test_actions_of_the_wrong_shape_or_type_are_refused(actions):
    with pytest.raises(SettingError, match="actions must be"):
        BoardBatch(2).step(actions)


def test_a_finished_game_waits_for_its_reset_and_then_starts_from_its_own_position():
    fens = ["B:W18:B14", Board().fen()]
    batch = BoardBatch.from_fens(fens)
    batch.step([55, 34])
    batch.step([999, 34])
    assert (batch.results.tolist(), batch.random_actions()[0]) == ([1, 0], -1)
    going_on = batch.fens()[1]
    batch.reset([])
    batch.reset(batch.done)
    assert (batch.fens(), batch.done.any()) == ([fens[0], going_on], False)
    batch.reset([1])
    assert batch.fens() == fens
    for which in ([2], [True], [0.5], "all"):
        with pytest.raises(SettingError, match="mask of 2 games"):
            batch.reset(which)


@pytest.mark.parametrize(
    "clone", [lambda b: b.copy([0]), copy.copy, copy.deepcopy, lambda b: pickle.loads(pickle.dumps(b))]
)
def test_a_copy_has_the_history_and_a_life_of_its_own(clone):
    batch = BoardBatch.from_fens(["B:WK32:BK1"])
    for action in [3, 3, 20, 20, 3, 3, 20]:
        batch.step([action])
    twin = clone(batch)
    twin.step([20])
    assert (twin.outcomes()[0].termination, batch.outcomes()) == (Termination.REPETITION, [None])


def test_random_actions_are_even_and_the_games_do_not_depend_on_the_threads():
    alone, shared = BoardBatch(14_000, threads=1), BoardBatch(14_000, threads=3)
    _, counts = np.unique(alone.random_actions(0), return_counts=True)
    assert len(counts) == 7 and abs(counts - 2000).max() < 200
    for seed in range(60):
        for batch in (alone, shared):
            batch.step(batch.random_actions(seed))
    assert alone.done.any() and (alone.done == shared.done).all()
    assert (alone.observations() == shared.observations()).all()
    assert (alone.legal_mask() == shared.legal_mask()).all()


def test_arrays_make_a_batch_and_impossible_positions_are_named():
    assert BoardBatch.from_bitboards(1, [16, 32], 1, [0, 1]).fens() == ["B:W5:BK1", "W:W6:BK1"]
    with pytest.raises(FenError, match=r"position 1 .* at most 12"):
        BoardBatch.from_bitboards([1, 0x1FFF], 1 << 31, 0, 0)
    with pytest.raises(FenError, match=r"position 1 .* no square 33"):
        BoardBatch.from_fens([FORK, "B:W33:B1"])


def test_a_batch_may_be_empty_but_not_absurd():
    for batch in BoardBatch(0), BoardBatch.from_fens([]), BoardBatch.from_bitboards([], [], [], []):
        batch.step([])
        assert (batch.fens(), batch.legal_mask().shape) == ([], (0, 128))
    for count in (-1, 10**12):
        with pytest.raises(SettingError, match="the number of games"):
            BoardBatch(count)


def test_a_batch_of_giveaway_has_the_winners_that_its_boards_have():
    fens = ["B:W9,14:B5", *(random_fen(random.Random(seed), 4) for seed in range(12))]
    script, _ = random_games(fens, "acf", 1, 60)
    ends = play_side_by_side(fens, "acf", script, "giveaway")
    assert ends >= {Termination.BLOCKED, Termination.NO_PIECES}
