"""The compiled tests that a position must pass. They read values as the verifier does."""

import numpy as np
from numba import int64

from ...engine.rules.bitboard import flip
from ...engine.rules.movegen import can_capture, generate_moves, play
from ...engine.runtime.intrinsics import pointer
from ...engine.runtime.jit import Int64Array, inline, kernel
from ..format.cell_values import DRAWN
from ..format.results import DRAW, LOSS, WIN
from ..verifying.cells import DONE, plies_with_no_move
from ..verifying.successors import DISTANCE, RESULT, plies_of

# The words of the criteria. RESULTS has a bit for each result that will do.
RESULTS, USES_DISTANCES, LEAST_PLIES, MOST_PLIES, ONLY_MOVE, ZUGZWANG, NO_CAPTURES, LEAST_MOVES = range(8)
NEXT, KEPT, CRITERIA_WORDS = range(8, 11)
# A test answers one of these, or else a negative number that asks for a page.
_FAILS, _PASSES = 0, 1


@kernel
def keep_matches(source: int, moves: int, criteria: Int64Array, candidates: Int64Array) -> int:
    """Gather at the front the candidates that pass, carrying on from where the last call stopped.

    A candidate is a column: the mover's pieces and kings, then the other side's, each seen from its own end.
    One that is kept has `own, other, kings` instead, with Black to move.
    """
    for index in range(criteria[NEXT], candidates.shape[1]):
        own, other = candidates[0, index], flip(candidates[2, index])
        if own & other:
            continue
        kings = candidates[1, index] | flip(candidates[3, index])
        answer = _test(source, moves, criteria, own, other, kings)
        if answer < 0:
            criteria[NEXT] = index
            return answer
        if answer == _PASSES:
            kept = criteria[KEPT]
            candidates[0, kept], candidates[1, kept], candidates[2, kept] = own, other, kings
            criteria[KEPT] += 1
    return DONE


@kernel
def probe_moves(
    source: int, moves: int, own: int, other: int, kings: int, side: int, probed: Int64Array
) -> int:
    """Fill a row with each move and the plies that it leaves the opponent. A row of zeros ends them."""
    count = generate_moves(own, other, kings, side, pointer(moves, np.int64), 0)
    for number in range(count):
        move = pointer(moves, np.int64)[number]
        next_own, next_other, next_kings = play(own, other, kings, move)
        reply = plies_of(
            source, moves + 8 * count, next_own, next_other, next_kings, 1 - side, int64(DISTANCE)
        )
        if reply < 0:
            return reply
        probed[number, 0], probed[number, 1] = move, reply
    probed[count, 0] = 0
    return DONE


@inline
def result_of(plies: int) -> int:
    return DRAW if plies == DRAWN else WIN if plies & 1 else LOSS


@inline
def _test(source: int, moves: int, criteria: Int64Array, own: int, other: int, kings: int) -> int:
    """The cheapest tests come first."""
    if criteria[NO_CAPTURES] and (can_capture(own, other, kings, 0) or can_capture(other, own, kings, 1)):
        return _FAILS
    plies = plies_of(source, moves, own, other, kings, 0, int64(RESULT))
    if plies < 0:
        return plies
    result = result_of(plies)
    if not criteria[RESULTS] >> result & 1:
        return _FAILS
    if criteria[ZUGZWANG]:
        # If one side would rather pass, so would the other.
        passed = plies_of(source, moves, other, own, kings, 1, int64(RESULT))
        if passed < 0:
            return passed
        if result >= WIN - result_of(passed):
            return _FAILS
    if (
        criteria[USES_DISTANCES]
        and result == LOSS
        and not criteria[LEAST_PLIES] <= plies <= criteria[MOST_PLIES]
    ):
        return _FAILS
    if criteria[ONLY_MOVE] or criteria[LEAST_MOVES] or (criteria[USES_DISTANCES] and result == WIN):
        return _test_moves(source, moves, criteria, own, other, kings, result)
    return _PASSES


@inline
def _test_moves(
    source: int, moves: int, criteria: Int64Array, own: int, other: int, kings: int, result: int
) -> int:
    count = generate_moves(own, other, kings, 0, pointer(moves, np.int64), 0)
    if count < criteria[LEAST_MOVES]:
        return _FAILS
    if count == 0:  # a win with no move has no replies to give its distance
        plies = plies_with_no_move(source)
        return int(not criteria[ONLY_MOVE] and criteria[LEAST_PLIES] <= plies <= criteria[MOST_PLIES])
    uses_distances = criteria[USES_DISTANCES] and result == WIN
    keys, quickest = 0, DRAWN
    for number in range(count if uses_distances or criteria[ONLY_MOVE] else 0):
        if number == count - 1 and not (keys or uses_distances):
            break  # some move keeps the result, so it is this one
        next_own, next_other, next_kings = play(own, other, kings, pointer(moves, np.int64)[number])
        reply = plies_of(source, moves + 8 * count, next_own, next_other, next_kings, 1, int64(RESULT))
        if reply < 0:
            return reply
        if result_of(reply) == WIN - result:
            keys, quickest = keys + 1, min(quickest, reply + 1)
            if (criteria[ONLY_MOVE] and keys > 1) or (uses_distances and quickest < criteria[LEAST_PLIES]):
                return _FAILS
    return _FAILS if uses_distances and quickest > criteria[MOST_PLIES] else _PASSES
