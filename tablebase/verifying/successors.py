"""The verifier's units of work: prove positions from their successors, by forward moves alone.

It shares the index, the decoders and the rules with the builder, and none of the retrograde analysis.

With distances, it is enough that each value follows from its successors, since a distance that falls with
every ply must reach a finished game. Without them, false wins and losses could hold each other up in a circle
of king moves, so each must also be traced to a move that cannot be undone.
"""

from typing import NamedTuple

import numpy as np
from numba import int64

from ...engine.rules.bitboard import flip
from ...engine.rules.movegen import can_capture, generate_moves, origin, play
from ...engine.rules.position import Position
from ...engine.rules.squares import ALL_SQUARES, BLACK_CROWNS, BOARD_BITS, WHITE_CROWNS
from ...engine.runtime.intrinsics import pointer, popcount
from ...engine.runtime.jit import Int64Array, inline, kernel, typed_kernel
from ...engine.runtime.rng import random_below
from ..format.cell_values import DRAWN
from ..format.stats import Stats
from ..indexing.cohorts import armies_of
from ..indexing.knots import Knot
from ..indexing.materials import Material
from ..indexing.slices import Slice
from .cells import AS_STORED, DONE, LACKS_DISTANCE, PAUSED, PLIES, CellSource, find_cell, plies_with_no_move

# What `plies_of` is asked for: the stored result, that with its distance, or what the moves imply.
RESULT, DISTANCE, _IMPLIED = range(3)
# What a sweep does with each position.
_CHECK_RESULTS, _CHECK_DISTANCES, _TRACE = range(3)
_TRACED = 1 << 12
_CELLS_BETWEEN_PAUSES = 1 << 20
_NEXT, _WINS, _LOSSES, _DRAWS, _LONGEST, _FAILED, _OWN, _OTHER, _KINGS, _REPORT_WORDS = range(10)


class Finding(NamedTuple):
    """A slice's counts, how many of its values fail, and the first that does."""

    stats: Stats
    failed: int
    first_failure: Position


def prove_sample(material: Material, count: int, seed: int, source: CellSource) -> Finding:
    """Check that each of so many stored values, drawn at random, follows from its successors."""
    report, task = np.zeros(_REPORT_WORDS, np.int64), _CHECK_DISTANCES if source.distances else _CHECK_RESULTS
    source.run(_sample, np.array(material), count, np.array([seed, seed]), task, report)
    return _finding(report, source.distances)


def prove_knot(knot: Knot, source: CellSource) -> dict[Slice, Finding]:
    distances = source.distances

    def sweep(task: int) -> dict[Slice, Finding]:
        findings = {}
        for each in knot.all_slices:
            report = np.zeros(_REPORT_WORDS, np.int64)
            source.run(_sweep, *armies_of(each.mover), *armies_of(each.other), task, report)
            findings[each] = _finding(report, distances)
        return findings

    findings = sweep(_CHECK_DISTANCES if distances else _CHECK_RESULTS)
    if distances or any(finding.failed for finding in findings.values()):
        return findings
    before = None
    while True:
        traced = sweep(_TRACE)
        left = sum(finding.failed for finding in traced.values())
        if left in (0, before):
            return {each: traced[each]._replace(stats=findings[each].stats) for each in findings}
        before = left


def _finding(report: Int64Array, distances: bool) -> Finding:
    wins, losses, draws, longest, failed, own, other, kings = report[_WINS:].tolist()
    return Finding(Stats(wins, losses, draws, longest * distances), failed, Position(own, other, kings, 0))


@inline
def _is_win(plies: int) -> bool:
    return plies & 1 == 1 and plies != DRAWN


@typed_kernel(int64(int64, int64, int64, int64, int64, int64, int64))
def plies_of(source: int, moves: int, own: int, other: int, kings: int, side: int, asked: int) -> int:
    """A position's plies, or what `find_cell` asks for. What the tables leave out is kept once found."""
    if own == 0:
        return plies_with_no_move(source)
    cell, address = find_cell(source, own, other, kings, side)
    if cell < 0:
        return cell
    if not cell & AS_STORED:
        return cell & PLIES
    captures = can_capture(own, other, kings, side)
    if not (captures or asked == _IMPLIED or (asked == DISTANCE and cell & LACKS_DISTANCE)):
        return cell & PLIES
    # Only a loser's distance depends on how long the opponent's wins take.
    about_replies = DISTANCE if captures or cell & 1 == 0 else RESULT
    quickest_win, slowest_loss, drawn = DRAWN, 0, False
    count = generate_moves(own, other, kings, side, pointer(moves, np.int64), 0)
    for number in range(count):
        next_own, next_other, next_kings = play(own, other, kings, pointer(moves, np.int64)[number])
        reply = plies_of(source, moves + 8 * count, next_own, next_other, next_kings, 1 - side, about_replies)
        if reply < 0:
            return reply
        drawn |= reply == DRAWN
        quickest_win = min(quickest_win, DRAWN if reply & 1 else reply + 1)
        slowest_loss = max(slowest_loss, reply + 1)
    plies = quickest_win if drawn or quickest_win != DRAWN else slowest_loss
    plies = plies if count else plies_with_no_move(source)
    if address and (captures or cell & LACKS_DISTANCE):
        pointer(address, np.int16)[0] = plies
    return plies


@inline
def _check(source: int, moves: int, own: int, other: int, kings: int, task: int) -> tuple[int, bool]:
    """The plies that a position's moves imply, as in `plies_of`, and whether what is stored agrees."""
    cell, _ = find_cell(source, own, other, kings, 0)
    if cell < 0:
        return cell, False
    plies = plies_of(source, moves, own, other, kings, 0, int64(_IMPLIED))
    if can_capture(own, other, kings, 0):
        return plies, True
    # Of the positions that are stored, only wins are rewritten.
    if _is_win(cell & PLIES) or not cell & AS_STORED:
        return plies, _is_win(plies)
    if task == _CHECK_RESULTS and cell & PLIES != DRAWN:
        return plies, plies & 1 == 0
    return plies, plies == cell & PLIES


@inline
def _trace(source: int, moves: int, own: int, other: int, kings: int) -> tuple[int, bool]:
    """Mark a win with one traced losing reply, or a loss with all its replies traced. Say if it is done."""
    cell, address = find_cell(source, own, other, kings, 0)
    if cell & _TRACED or cell & PLIES == DRAWN or can_capture(own, other, kings, 0):
        return DRAWN, True
    won = _is_win(cell & PLIES)
    count = generate_moves(own, other, kings, 0, pointer(moves, np.int64), 0)
    traced = not won or count == 0
    for number in range(count):
        move = pointer(moves, np.int64)[number]
        next_own, next_other, next_kings = play(own, other, kings, move)
        sure = (
            not kings >> origin(move) & 1
            or can_capture(next_own, next_other, next_kings, 1)
            or find_cell(source, next_own, next_other, next_kings, 1)[0] & _TRACED != 0
        )
        if won and sure:
            reply = plies_of(source, moves + 8 * count, next_own, next_other, next_kings, 1, int64(RESULT))
            if reply < 0:
                return reply, False
            traced = reply & 1 == 0
        elif not won:
            traced = sure
        if traced == won:
            break
    pointer(address, np.int16)[0] |= _TRACED * traced
    return DRAWN, traced


@kernel
def _sweep(
    source: int,
    moves: int,
    movers: Int64Array,
    mover_kings: Int64Array,
    others: Int64Array,
    other_kings: Int64Array,
    task: int,
    report: Int64Array,
) -> int:
    """Visit every position of a slice, carrying on from where `report` says that the last call stopped."""
    start = report[_NEXT]
    for row in range(start // len(movers), len(others)):
        other, their_kings = flip(others[row]), flip(other_kings[row])
        for column in range(max(start - row * len(movers), 0), len(movers)):
            own, kings = movers[column], mover_kings[column] | their_kings
            if own & other:
                continue
            if task == _TRACE:
                plies, sound = _trace(source, moves, own, other, kings)
            else:
                plies, sound = _check(source, moves, own, other, kings, task)
            if plies < 0:
                report[_NEXT] = row * len(movers) + column
                return plies
            _record(report, plies, sound, own, other, kings)
        if (row + 1) * len(movers) - start > _CELLS_BETWEEN_PAUSES:
            report[_NEXT] = (row + 1) * len(movers)
            return PAUSED
    return DONE


@kernel
def _sample(
    source: int, moves: int, material: Int64Array, count: int, rng: Int64Array, task: int, report: Int64Array
) -> int:
    """`rng[1]` keeps the state from before a position was drawn, so that the next call draws it again."""
    rng[0] = rng[1]
    while report[_NEXT] < count:
        men, own_kings = _scatter(rng, material[0], BLACK_CROWNS), _scatter(rng, material[1], 0)
        far_men, far_kings = _scatter(rng, material[2], WHITE_CROWNS), _scatter(rng, material[3], 0)
        own, other, kings = men | own_kings, far_men | far_kings, own_kings | far_kings
        if popcount(own | other) == material.sum() and not can_capture(own, other, kings, 0):
            plies, sound = _check(source, moves, own, other, kings, task)
            if plies < 0:
                return plies
            _record(report, plies, sound, own, other, kings)
            report[_NEXT] += 1
        rng[1] = rng[0]
    return DONE


@inline
def _scatter(rng: Int64Array, pieces: int, barred: int) -> int:
    squares = 0
    while popcount(squares) < pieces:
        squares |= 1 << random_below(rng, BOARD_BITS) & ALL_SQUARES & ~barred
    return squares


@inline
def _record(report: Int64Array, plies: int, sound: bool, own: int, other: int, kings: int) -> None:
    report[_DRAWS if plies == DRAWN else _WINS if plies & 1 else _LOSSES] += 1
    report[_LONGEST] = max(report[_LONGEST], plies * _is_win(plies))
    if not sound:
        if report[_FAILED] == 0:
            report[_OWN], report[_OTHER], report[_KINGS] = own, other, kings
        report[_FAILED] += 1
