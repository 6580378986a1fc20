"""Checking a proof with the rules and the tables alone. Nothing here is shared with the search."""

from collections.abc import Callable

import numpy as np
from numba import boolean, from_dtype, int64
from numpy.typing import NDArray

from ..arguments import require, require_callback
from ..board import board_at
from ..endgame.tables import PROBE_UNKNOWN, EndgameTables, require_tables
from ..notation.bitboards import drop_ghosts
from ..notation.fen import format_fen, parse_fen
from ..rules.movegen import MAX_MOVES, can_capture, can_step, generate_moves, play
from ..rules.outcome import Result
from ..rules.position import Position
from ..rules.squares import MAX_PIECES
from ..rules.variant import Variant
from ..runtime.intrinsics import call_address, popcount
from ..runtime.jit import Int64Array, Record, inline, kernel, typed_kernel
from .proof import Claim, Proof, ProofError, Strategy

_NO_MOVE_SIGN = Variant.ENGLISH.no_move_sign
_CHECK = np.dtype(
    [
        ("claimant", np.int64),
        ("must_win", np.int64),
        ("probe_function", np.int64),
        ("probe_context", np.int64),
        ("table_pieces", np.int64),
        ("height", np.int64),  # of the stack of positions still to be checked
        ("checked", np.int64),
        ("moves", np.int64, (2 * MAX_PIECES + 2) * MAX_MOVES),
    ]
)
# What `_walk` returns. After a fault, its position is on top of the stack.
_HOLDS, _UNFINISHED, _UNANSWERED, _ILLEGAL, _CIRCLE = range(5)
# The marks of a row
_UNSEEN, _ON_LINE, _DONE = range(3)
# On the stack in place of a side: all that follows from the row with this number has been checked.
_END_OF_ROW = 2
_STEPS_BETWEEN_REPORTS = 200_000


def check_proof(
    proof: Proof, tables: EndgameTables | None, *, report: Callable[[int], None] | None = None
) -> None:
    """Raise `ProofError` unless every claim holds. `report` is told how many moves have been checked."""
    require("proof", proof, Proof)
    require_tables(tables)
    require_callback("report", report)
    check = np.zeros(1, _CHECK)[0]
    probe = None if tables is None else tables.open_probe()
    if tables is not None and probe is not None:
        check["probe_function"], check["probe_context"] = probe.function, probe.context
        check["table_pieces"] = min(tables.pieces, proof.table_pieces)
    for strategy in proof._strategies:
        fault, position = _follow(check, parse_fen(proof.fen), strategy, report)
        if fault != _HOLDS:
            fen, reason = format_fen(position), _explain(fault, position, strategy.claim, proof, tables)
            raise ProofError(f"the proof that {strategy.claim} fails at {fen}: {reason}", fen)


def _follow(
    check: Record, root: Position, strategy: Strategy, report: Callable[[int], None] | None
) -> tuple[int, Position]:
    """Walk one strategy, and give the outcome and the last position."""
    armies = strategy.rows[:, 0].astype(np.int64) << 32 | strategy.rows[:, 1]
    order = armies.argsort()
    armies, rows = armies[order], strategy.rows[order].astype(np.uint32, copy=False)
    marks = np.full(len(rows), _UNSEEN, np.uint8)
    stack = np.empty((4 * MAX_MOVES, 4), np.int64)
    stack[0], check["height"] = root, 1
    check["claimant"], check["must_win"] = strategy.claim
    while (outcome := _walk(check, armies, rows, marks, stack)) == _UNFINISHED:
        if 2 * check["height"] > len(stack):
            stack = np.concatenate([stack, np.empty_like(stack)])
        if report:
            report(int(check["checked"]))
    return outcome, Position(*stack[check["height"] - 1].tolist())


def _explain(fault: int, position: Position, claim: Claim, proof: Proof, tables: EndgameTables | None) -> str:
    if fault == _CIRCLE:
        return "the play comes back to this position, and a win cannot go round in a circle"
    if fault == _ILLEGAL:
        return "the move that it gives is not legal"
    board = board_at(position)
    if not board.legal_moves:
        return f"{board.turn} has no move"
    value = None if tables is None else tables.lookup(board)
    enough = (Result.WIN,) if claim.must_win else (Result.WIN, Result.DRAW)
    if (
        value is not None
        and (value.result if board.turn is claim.color else value.result.opposite) not in enough
    ):
        return f"the tables give a {value.result} for {board.turn}"
    reason = f"it gives no move for {claim.color}"
    if (0 if tables is None else tables.pieces) < proof.table_pieces:
        reason += f", and it rests on tables of {proof.table_pieces} pieces, which are not here"
    return reason


@inline
def _known_result(check: Record, own: int, other: int, kings: int, side: int) -> int:
    """What the rules or the tables say of a position in which the mover has no capture."""
    if not can_step(own, other, kings, side):
        return _NO_MOVE_SIGN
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


@kernel
def _walk(
    check: Record, armies: Int64Array, rows: NDArray[np.uint32], marks: NDArray[np.uint8], stack: Int64Array
) -> int:
    """Check the positions on the stack, and all that the listed moves and the replies lead to."""
    for _ in range(_STEPS_BETWEEN_REPORTS):
        if check.height == 0:
            return _HOLDS
        if check.height + MAX_MOVES > len(stack):
            break
        top = stack[check.height - 1]
        if top[3] == _END_OF_ROW:
            marks[top[0]] = _DONE
            check.height -= 1
            continue
        if top[3] == check.claimant:
            outcome = _check_move(check, armies, rows, marks, stack)
        else:
            outcome = _check_replies(check, stack)
        if outcome != _HOLDS:
            return outcome
    return _UNFINISHED


@inline
def _check_move(
    check: Record, armies: Int64Array, rows: NDArray[np.uint32], marks: NDArray[np.uint8], stack: Int64Array
) -> int:
    top = stack[check.height - 1]
    own, other, kings, side = top[0], top[1], top[2], top[3]
    row = _find_row(armies, rows, own, other, kings)
    if row < 0:
        if not _is_evident(check, own, other, kings, side, 0):
            return _UNANSWERED
    elif marks[row] == _UNSEEN:
        move = _listed_move(check, own, other, kings, side, rows[row, 3])
        if move == 0:
            return _ILLEGAL
        marks[row], top[0], top[3] = _ON_LINE, row, _END_OF_ROW
        check.checked += 1
        _push_after(check, stack, own, other, kings, side, move)
        return _HOLDS
    elif marks[row] == _ON_LINE and check.must_win:
        return _CIRCLE
    check.height -= 1
    return _HOLDS


@inline
def _check_replies(check: Record, stack: Int64Array) -> int:
    top = stack[check.height - 1]
    own, other, kings, side = top[0], top[1], top[2], top[3]
    if _is_evident(check, own, other, kings, side, 0):
        check.height -= 1
    elif (
        can_capture(own, other, kings, side) or _known_result(check, own, other, kings, side) == PROBE_UNKNOWN
    ):
        check.height -= 1
        for index in range(generate_moves(own, other, kings, side, check.moves, 0)):
            _push_after(check, stack, own, other, kings, side, check.moves[index])
    else:
        return _UNANSWERED
    return _HOLDS


@inline
def _push_after(
    check: Record, stack: Int64Array, own: int, other: int, kings: int, side: int, move: int
) -> None:
    top = stack[check.height]
    top[0], top[1], top[2] = play(own, other, kings, move)
    top[3] = side ^ 1
    check.height += 1


@inline
def _find_row(armies: Int64Array, rows: NDArray[np.uint32], own: int, other: int, kings: int) -> int:
    wanted, row, end = drop_ghosts(own) << 32 | drop_ghosts(other), 0, len(armies)
    while row < end:
        middle = (row + end) // 2
        if armies[middle] < wanted:
            row = middle + 1
        else:
            end = middle
    while row < len(armies) and armies[row] == wanted:
        if rows[row, 2] == drop_ghosts(kings):
            return row
        row += 1
    return -1


@inline
def _listed_move(check: Record, own: int, other: int, kings: int, side: int, changed: int) -> int:
    """The legal move that empties or fills just these squares, or 0."""
    for index in range(generate_moves(own, other, kings, side, check.moves, 0)):
        next_own, next_other, _ = play(own, other, kings, check.moves[index])
        if drop_ghosts((own | other) ^ (next_own | next_other)) == changed:
            return int(check.moves[index])
    return 0
