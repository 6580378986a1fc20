"""Random games, and their shape."""

import random
from dataclasses import dataclass

import numpy as np

from .arguments import require, whole_number
from .board import Board, position_of
from .errors import SettingError
from .rules.draws import DrawRules
from .rules.game_end import GOING_ON, is_quiet, termination
from .rules.movegen import MAX_MOVES, captured, generate_moves, play
from .rules.pieces import Color
from .rules.squares import MAX_PIECES
from .rules.variant import Variant, require_variant
from .runtime.intrinsics import popcount
from .runtime.jit import Int64Array, Record, inline, kernel
from .runtime.rng import random_below

_QUIET_LIMIT = DrawRules.FORTY_MOVE.ply_limit or 0
# A piece restarts the count at most eight times: by seven steps as a man, and by being taken.
_LONGEST_GAME = _QUIET_LIMIT * (2 * MAX_PIECES * 8 + 1)
_DRAWN = 2  # after the two colours
_GAMES_A_CALL = 20_000  # Ctrl-C is heard only between calls

_TALLY = np.dtype(
    [
        ("random", np.int64, 1),
        ("ends", np.int64, 3),  # by the side that has no move
        ("lengths", np.int64, _LONGEST_GAME + 1),
        ("turns_by_pieces_taken", np.int64, MAX_PIECES + 1),
        ("choices", np.int64),
        ("forced", np.int64),
        ("forced_captures", np.int64),
        ("moves", np.int64, MAX_MOVES),
    ]
)


@dataclass(frozen=True, slots=True)
class Playouts:
    """Lengths are in plies. A forced turn has one legal move, and `branching` is the moves a turn."""

    games: int
    black_wins: int
    white_wins: int
    draws: int
    plies: int
    median_length: int
    length_90th_percentile: int
    longest_game: int
    capture_share: float
    forced_share: float
    forced_share_of_captures: float
    branching: float
    multiple_jumps: int
    longest_jump: int


def playouts(
    games: int, *, seed: int = 0, board: Board | None = None, variant: Variant | str | None = None
) -> Playouts:
    """Play games in which every legal move is equally likely, from the start or the position on `board`.

    They are drawn by the `forty-move` rule. A seed gives the same games on every machine. `variant` is the
    board's, or else English.
    """
    require("board", board, Board | None, "a Board or None")
    board = board or Board(variant=variant or Variant.ENGLISH)
    require_variant("the board", board.variant, Variant(variant or board.variant))
    games = whole_number("games", games)
    if games < 1:
        raise SettingError(f"games must be a number from 1 up, not {games}")
    tally = np.zeros(1, _TALLY)[0]
    tally["random"] = random.Random(str(seed)).getrandbits(63)
    for played in range(0, games, _GAMES_A_CALL):
        _play_games(tally, *position_of(board), min(_GAMES_A_CALL, games - played))
    taken, finished_by = tally["turns_by_pieces_taken"], tally["lengths"].cumsum()
    plies, captures = int(taken.sum()), int(taken[1:].sum())
    wins = {board.variant.winner_with_no_move(turn): int(tally["ends"][turn]) for turn in Color}
    return Playouts(
        games=games,
        black_wins=wins[Color.BLACK],
        white_wins=wins[Color.WHITE],
        draws=int(tally["ends"][_DRAWN]),
        plies=plies,
        median_length=int(finished_by.searchsorted(games / 2)),
        length_90th_percentile=int(finished_by.searchsorted(games * 9 / 10)),
        longest_game=int(finished_by.searchsorted(games)),
        capture_share=captures / max(plies, 1),
        forced_share=int(tally["forced"]) / max(plies, 1),
        forced_share_of_captures=int(tally["forced_captures"]) / max(captures, 1),
        branching=int(tally["choices"]) / max(plies, 1),
        multiple_jumps=int(taken[2:].sum()),
        longest_jump=int(np.flatnonzero(taken).max(initial=0)),
    )


@kernel
def _play_games(tally: Record, own: int, other: int, kings: int, side: int, games: int) -> None:
    for _ in range(games):
        _play_game(tally, tally.moves, own, other, kings, side)


@inline
def _play_game(tally: Record, moves: Int64Array, own: int, other: int, kings: int, side: int) -> None:
    length = quiet = 0
    count = generate_moves(own, other, kings, side, moves, 0)
    while termination(count > 0, own, 1, quiet, _QUIET_LIMIT) == GOING_ON:
        move = moves[random_below(tally.random, count)]
        taken = popcount(captured(move))
        tally.turns_by_pieces_taken[taken] += 1
        tally.choices += count
        tally.forced += count == 1
        tally.forced_captures += count == 1 and taken > 0
        quiet = quiet + 1 if is_quiet(move, kings, True) else 0
        own, other, kings = play(own, other, kings, move)
        side ^= 1
        length += 1
        count = generate_moves(own, other, kings, side, moves, 0)
    tally.ends[_DRAWN if count else side] += 1
    tally.lengths[length] += 1
