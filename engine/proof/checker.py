"""Checking a proof with the rules and the tables alone. Nothing here is shared with the search.

Each row is checked by itself: its move must be legal, and every reply must lead to another row or to a known
result. So the opponent can never get out of the rows, which shows a draw. For a win, the rows must also have
no circle.
"""

import tempfile
from collections.abc import Callable, Iterator
from typing import NamedTuple, NoReturn

import numpy as np
from numba import boolean, from_dtype, int64
from numpy.typing import NDArray

from ..arguments import require, require_callback
from ..board import board_at
from ..endgame.tables import PROBE_UNKNOWN, EndgameTables, require_tables
from ..notation.bitboards import add_ghosts, drop_ghosts
from ..notation.fen import format_fen, parse_fen
from ..rules.game_end import is_reversible
from ..rules.movegen import MAX_MOVES, can_capture, can_step, generate_moves, play
from ..rules.position import Position
from ..rules.squares import BLACK_CROWNS, MAX_PIECES, WHITE_CROWNS
from ..runtime.intrinsics import call_address, popcount
from ..runtime.jit import Record, inline, kernel, subroutine, typed_kernel
from ..runtime.workers import Workers, open_workers, results_in_order
from .proof import Proof, ProofError, Strategy

Rows = NDArray[np.uint32]

_CHECK = np.dtype(
    [
        ("claimant", np.int64),
        ("must_win", np.int64),
        ("no_move_sign", np.int64),
        ("probe_function", np.int64),
        ("probe_context", np.int64),
        ("table_pieces", np.int64),
        ("position", np.int64, 4),  # the one that is being checked
        ("moves", np.int64, (2 * MAX_PIECES + 2) * MAX_MOVES),
    ]
)
_HOLDS, _UNANSWERED, _ILLEGAL, _IMPOSSIBLE, _CIRCLE = range(5)
_ROWS_A_UNIT = 1 << 14


class _Case(NamedTuple):
    proof: Proof
    strategy: Strategy
    tables: EndgameTables | None


def check_proof(
    proof: Proof,
    tables: EndgameTables | None,
    *,
    report: Callable[[int], None] | None = None,
    threads: int | None = None,
) -> None:
    """Raise `ProofError` unless every claim holds. `report` is told how many moves have been checked."""
    require("proof", proof, Proof)
    require_tables(tables, proof.variant)
    require_callback("report", report)
    checked = 0
    with open_workers(threads) as workers:
        for strategy in proof._strategies:
            case = _Case(proof, strategy, tables)
            _check_root(case)
            for count in _each_unit(workers, _check_unit, case):
                checked += count
                if report:
                    report(checked)
            if strategy.claim.must_win and len(strategy.rows):
                _check_for_circles(workers, case)


def _each_unit(workers: Workers, function: Callable[..., int], case: _Case, *more: object) -> Iterator[int]:
    count = len(case.strategy.rows)
    futures = (
        workers.submit(function, case, start, min(start + _ROWS_A_UNIT, count), *more)
        for start in range(0, count, _ROWS_A_UNIT)
    )
    return results_in_order(futures, 2 * workers.count)


def _prepare(case: _Case) -> tuple[Record, Rows, object]:
    """A record for one thread, the rows, and what must live as long as the record is in use."""
    check, rows, probe = np.zeros(1, _CHECK)[0], case.strategy.rows.view(), None
    rows.flags.writeable = False  # as in a mapped file, so that one kernel serves for both
    check["claimant"], check["must_win"] = case.strategy.claim
    check["no_move_sign"] = case.proof.variant.no_move_sign
    if case.tables is not None:
        probe = case.tables.open_probe()
        check["probe_function"], check["probe_context"] = probe.function, probe.context
        check["table_pieces"] = min(case.tables.pieces, case.proof.table_pieces)
    return check, rows, probe


def _check_root(case: _Case) -> None:
    check, rows, _probe = _prepare(case)
    if not _is_covered(check, rows, *parse_fen(case.proof.fen)):
        _fail(case, check, _UNANSWERED)


def _check_unit(case: _Case, start: int, end: int) -> int:
    check, rows, _probe = _prepare(case)
    if fault := _check_rows(check, rows, start, end):
        _fail(case, check, fault)
    return end - start


def _check_for_circles(workers: Workers, case: _Case) -> None:
    """Mark the rows that lead only to marked ones, until no more can be. Any that are left go round."""
    with tempfile.TemporaryFile() as file:
        marks = np.asarray(np.memmap(file, np.bool_, "w+", shape=len(case.strategy.rows)))
        marked, new = 0, 1
        while new and marked < len(marks):
            new = sum(_each_unit(workers, _mark_unit, case, marks))
            marked += new
        if marked < len(marks):
            check, rows, _probe = _prepare(case)
            check["position"] = *map(add_ghosts, rows[marks.argmin(), :3].tolist()), check["claimant"]
            _fail(case, check, _CIRCLE)


def _mark_unit(case: _Case, start: int, end: int, marks: NDArray[np.bool_]) -> int:
    check, rows, _probe = _prepare(case)
    return _mark_rows(check, rows, start, end, marks)


def _fail(case: _Case, check: Record, fault: int) -> NoReturn:
    start = f"the proof that {case.strategy.claim}"
    if fault == _IMPOSSIBLE:
        raise ProofError(f"{start} is damaged: it lists a position that is impossible")
    position = Position(*check["position"].tolist())
    fen = format_fen(position)
    raise ProofError(f"{start} fails at {fen}: {_explain(case, fault, position)}", fen)


def _explain(case: _Case, fault: int, position: Position) -> str:
    if fault == _CIRCLE:
        return "the play from here can go round in a circle, and a win cannot"
    if fault == _ILLEGAL:
        return "the move that it gives is not legal"
    proof, claim, tables = case.proof, case.strategy.claim, case.tables
    board = board_at(position, variant=proof.variant)
    if not board.legal_moves:
        return f"{board.turn} has no move"
    value = None if tables is None else tables.lookup(board)
    if value and (value.result if board.turn is claim.color else value.result.opposite).sign < claim.must_win:
        return f"the tables give a {value.result} for {board.turn}"
    reason = f"it gives no move for {claim.color}"
    if (0 if tables is None else tables.pieces) < proof.table_pieces:
        reason += f", and it rests on tables of {proof.table_pieces} pieces, which are not here"
    elif value is None and position.piece_count <= proof.table_pieces:
        reason += ", and the table that it may rest on is not here"
    return reason


@inline
def _known_result(check: Record, own: int, other: int, kings: int, side: int) -> int:
    """What the rules or the tables say of a position in which the mover has no capture."""
    if not can_step(own, other, kings, side):
        return int(check.no_move_sign)
    if other == 0 or popcount(own | other) > check.table_pieces:
        return PROBE_UNKNOWN
    return call_address(check.probe_function, check.probe_context, own, other, kings, side)


@typed_kernel(boolean(from_dtype(_CHECK), *[int64] * 5))
def _is_evident(check: Record, own: int, other: int, kings: int, side: int, start: int) -> bool:
    """Whether captures alone lead to known results that bear out the claim."""
    claimant_moves = side == check.claimant
    if not can_capture(own, other, kings, side):
        result = _known_result(check, own, other, kings, side)
        return bool(result != PROBE_UNKNOWN and (result if claimant_moves else -result) >= check.must_win)
    end = generate_moves(own, other, kings, side, check.moves, start)
    for index in range(start, end):
        next_own, next_other, next_kings = play(own, other, kings, check.moves[index])
        if _is_evident(check, next_own, next_other, next_kings, side ^ 1, end) == claimant_moves:
            return bool(claimant_moves)
    return not claimant_moves


@subroutine
def _is_answered(check: Record, rows: Rows, own: int, other: int, kings: int, start: int) -> bool:
    """Whether a position with the claimant to move has a row, or needs none."""
    _note(check, own, other, kings, check.claimant)
    return _find_row(rows, own, other, kings) >= 0 or _is_evident(
        check, own, other, kings, check.claimant, start
    )


@kernel
def _is_covered(check: Record, rows: Rows, own: int, other: int, kings: int, side: int) -> bool:
    """Whether the claim holds here, if it holds in all the rows."""
    if side == check.claimant:
        return _is_answered(check, rows, own, other, kings, 0)
    _note(check, own, other, kings, side)
    if not can_capture(own, other, kings, side):
        result = _known_result(check, own, other, kings, side)
        if result != PROBE_UNKNOWN:
            return bool(-result >= check.must_win)
    end = generate_moves(own, other, kings, side, check.moves, 0)
    for index in range(end):
        next_own, next_other, next_kings = play(own, other, kings, check.moves[index])
        if not _is_answered(check, rows, next_own, next_other, next_kings, end):
            return False
    return True


@kernel
def _check_rows(check: Record, rows: Rows, start: int, end: int) -> int:
    for row in range(start, end):
        own, other, kings = _position_in(rows, row)
        if not _is_possible(own, other, kings, check.claimant):
            return _IMPOSSIBLE
        _note(check, own, other, kings, check.claimant)
        move = _listed_move(check, own, other, kings, rows[row, 3])
        if move == 0:
            return _ILLEGAL
        own, other, kings = play(own, other, kings, move)
        if not _is_covered(check, rows, own, other, kings, check.claimant ^ 1):
            return _UNANSWERED
    return _HOLDS


@kernel
def _mark_rows(check: Record, rows: Rows, start: int, end: int, marks: NDArray[np.bool_]) -> int:
    """Count the new marks. Only kings' steps can be part of a circle, so no other move is followed."""
    count = 0
    for row in range(start, end):
        if marks[row]:
            continue
        own, other, kings = _position_in(rows, row)
        move, may_mark = _listed_move(check, own, other, kings, rows[row, 3]), True
        if is_reversible(move, kings):
            own, other, kings = play(own, other, kings, move)
            for index in range(generate_moves(own, other, kings, check.claimant ^ 1, check.moves, 0)):
                if is_reversible(check.moves[index], kings):
                    next_own, next_other, next_kings = play(own, other, kings, check.moves[index])
                    later = _find_row(rows, next_own, next_other, next_kings)
                    may_mark &= later < 0 or marks[later]
        marks[row] = may_mark
        count += may_mark
    return count


@inline
def _note(check: Record, own: int, other: int, kings: int, side: int) -> None:
    check.position[0], check.position[1], check.position[2], check.position[3] = own, other, kings, side


@inline
def _position_in(rows: Rows, row: int) -> tuple[int, int, int]:
    return add_ghosts(int64(rows[row, 0])), add_ghosts(int64(rows[row, 1])), add_ghosts(int64(rows[row, 2]))


@inline
def _is_possible(own: int, other: int, kings: int, side: int) -> bool:
    black, white = (other, own) if side else (own, other)
    uncrowned = (black & BLACK_CROWNS | white & WHITE_CROWNS) & ~kings
    too_many = max(popcount(own), popcount(other)) > MAX_PIECES
    return not (own & other or kings & ~(own | other) or uncrowned or too_many)


@subroutine
def _find_row(rows: Rows, own: int, other: int, kings: int) -> int:
    wanted, row, end = (drop_ghosts(own), drop_ghosts(other), drop_ghosts(kings)), 0, len(rows)
    while row < end:
        middle = (row + end) // 2
        found = int64(rows[middle, 0]), int64(rows[middle, 1]), int64(rows[middle, 2])
        if found == wanted:
            return middle
        row, end = (middle + 1, end) if found < wanted else (row, middle)
    return -1


@subroutine
def _listed_move(check: Record, own: int, other: int, kings: int, changed: int) -> int:
    """The claimant's legal move that empties or fills just these squares, or 0."""
    for index in range(generate_moves(own, other, kings, check.claimant, check.moves, 0)):
        next_own, next_other, _ = play(own, other, kings, check.moves[index])
        if drop_ghosts((own | other) ^ (next_own | next_other)) == changed:
            return int(check.moves[index])
    return 0
