"""Quick games that end in the tables, and the result that each of their positions can expect.

A value is the mover's chance of a win less that of a loss.
"""

import numpy as np

from ....engine.endgame.tables import PROBE_DRAW, PROBE_UNKNOWN
from ....engine.notation.fen import STARTING_FEN, parse_fen
from ....engine.rules.game_end import is_reversible
from ....engine.rules.movegen import can_capture
from ....engine.runtime.intrinsics import popcount
from ....engine.runtime.jit import Int64Array, Record, inline, kernel, subroutine
from ....engine.runtime.rng import random_below
from ..gradient.losses import Curve, expected_result
from ..placements import without_a_piece
from ..playing import advance, list_moves, table_result, think_to_depth
from ..samples import write_position

# `chosen` is the search's value of the move that was played. The error in it, once the game shows that, is
# added to `value` in the share `trust`.
LESSON = np.dtype(
    [
        *((name, np.int64) for name in ("own", "other", "kings", "side")),
        *((name, np.float64) for name in ("value", "chosen", "trust")),
    ]
)

# A win is worth less for each king's move on the way to it, so one that never comes fades to a draw.
KING_MOVE_DISCOUNT = 0.993
# What followed a best move is trusted so far, and what followed one that gave up `STRAYED` not at all.
TD_LAMBDA, STRAYED = 0.8, 0.2
# A game opens with up to so many random plies. Then it may lose a piece of each side, again and again.
RANDOM_PLIES, REMOVAL_PERCENT, MOST_REMOVALS = 12, 30, 4
# Of the openings that lose material, so many in a hundred are played.
UNEVEN_PERCENT = 15
# So many moves in a hundred try a random one. Half of those accept a loss of twice `LEAST_TOLERANCE`.
EXPLORE_PERCENT, LEAST_TOLERANCE = 20, 0.1
# The hard cases lie between a plain win and a dead draw. A game that leaves them ends after so many plies on
# average, unless it is one of those that are played out.
PLAIN_WIN, PLAIN_WIN_PLIES, DEAD_DRAW, DEAD_DRAW_PLIES, PLAYED_OUT_PERCENT = 0.95, 5, 0.004, 16, 15
# Any game ends once a side is so many pieces ahead, or the kings have shuffled so long.
LOPSIDED, SHUFFLING_PLIES = 3, 30

_START = parse_fen(STARTING_FEN)


@kernel
def play_quick_games(state: Record, depth: int, curve: Curve, random: Int64Array, lessons: Record) -> None:
    """Fill `lessons`, with a search of `depth` plies for each."""
    count = 0
    while count < len(lessons):
        while not _open(state, random):
            pass
        first = count
        count, result = _play(state, depth, curve, random, lessons, count)
        _learn_backwards(lessons[first:count], result, state.side)


@subroutine
def _open(state: Record, random: Int64Array) -> bool:
    """Set up an opening, and say whether to play it."""
    state.own, state.other, state.kings, state.side = _START
    plies = random_below(random, RANDOM_PLIES + 1)
    while list_moves(state, random) and (plies > 0 or _must_capture(state)):
        advance(state, state.root_moves[0])
        plies -= 1
    for _ in range(MOST_REMOVALS):
        if random_below(random, 100) >= REMOVAL_PERCENT:
            break
        state.own, state.other = without_a_piece(state.own, random), without_a_piece(state.other, random)
    state.kings &= state.own | state.other
    state.quiet_plies[0] = state.reversible_plies[0] = 0
    return _lead(state) == 0 or random_below(random, 100) < UNEVEN_PERCENT


@subroutine
def _play(
    state: Record, depth: int, curve: Curve, random: Int64Array, lessons: Record, count: int
) -> tuple[int, int]:
    """Returns the new count of lessons, and the result for the side that is left to move, if it is known."""
    is_played_out = random_below(random, 100) < PLAYED_OUT_PERCENT
    while count < len(lessons):
        result = table_result(state) if list_moves(state, random) else state.no_move_sign
        if result != PROBE_UNKNOWN:
            return count, result
        if _must_capture(state):
            if state.root_count > 1:
                think_to_depth(state, depth)
            advance(state, state.root_moves[0])
            continue
        if _lead(state) >= LOPSIDED or state.reversible_plies[0] >= SHUFFLING_PLIES:
            break
        lesson, count = lessons[count], count + 1
        if advance(state, _choose(state, depth, curve, random, lesson)):
            return count, PROBE_DRAW
        size = abs(lesson.value)
        plies = PLAIN_WIN_PLIES if size >= PLAIN_WIN else DEAD_DRAW_PLIES if size <= DEAD_DRAW else 0
        if plies and not is_played_out and random_below(random, plies) == 0:
            break
    return count, PROBE_UNKNOWN


@inline
def _choose(state: Record, depth: int, curve: Curve, random: Int64Array, lesson: Record) -> int:
    """The move to play, which is sometimes not the best."""
    best = chosen = expected_result(think_to_depth(state, depth), curve)
    move: int = state.root_moves[0]
    if state.root_count > 1 and random_below(random, 100) < EXPLORE_PERCENT:
        state.root_moves[0] = state.root_moves[1 + random_below(random, state.root_count - 1)]
        state.root_count = 1
        value = min(expected_result(think_to_depth(state, depth), curve), best)
        if best - value <= LEAST_TOLERANCE * 100 / (1 + random_below(random, 100)):
            move, chosen = state.root_moves[0], value
    discount = KING_MOVE_DISCOUNT if is_reversible(move, state.kings) else 1.0
    write_position(lesson, state)
    lesson.side, lesson.value, lesson.chosen = state.side, discount * best, chosen
    lesson.trust = discount * TD_LAMBDA * max(0.0, 1 - (best - chosen) / STRAYED)
    return move


@inline
def _learn_backwards(game: Record, result: int, side: int) -> None:
    """TD(lambda). Only the surprise is passed back, so exploring does not spoil what came before."""
    later, is_known = float(result), result != PROBE_UNKNOWN
    for lesson in game[::-1]:
        surprise = (later if lesson.side == side else -later) - lesson.chosen
        lesson.value = max(-1.0, min(lesson.value + is_known * lesson.trust * surprise, 1.0))
        later, side, is_known = lesson.value, lesson.side, True


@inline
def _lead(state: Record) -> int:
    """The pieces by which either side is ahead, in a variant where that tells who is winning."""
    return int(abs(popcount(state.own) - popcount(state.other)) * state.evaluator.counts_material)


@inline
def _must_capture(state: Record) -> bool:
    return can_capture(state.own, state.other, state.kings, state.side)
