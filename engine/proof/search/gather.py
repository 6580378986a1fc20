"""Gathering from the graph the moves that make good a proved claim."""

import tempfile
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from ...notation.bitboards import drop_ghosts
from ...rules.legal import decode_move
from ...rules.move import Move
from ...rules.movegen import MAX_MOVES, generate_moves, play
from ...rules.position import Position
from ...runtime.jit import Int64Array, inline, kernel, precompile
from ..proof import Claim, Strategy, sort_rows
from .nodes import DRAW, NODE_BYTES, Nodes, address_of, find, home, key_of, move_in, position_of_key, secured


def gather(nodes: Nodes, root: Position, claim: Claim, *, on_disk: bool = False) -> Strategy:
    """`nodes` must have every fact that the claim rests on."""
    zeros = zeros_on_disk if on_disk else np.zeros
    slots, seen = zeros(len(nodes), np.uint32), zeros(len(nodes) // 8 + 1, np.uint8)
    moves = np.empty(MAX_MOVES, np.int64)
    count, listed = _list_slots(nodes, slots, seen, moves, *root, int(claim.color), DRAW + claim.must_win)
    rows = zeros((listed, 4), np.uint32)
    _write_rows(nodes, slots[:count], moves, int(claim.color), rows)
    sort_rows(rows)
    return Strategy(claim, rows)


def move_of(position: Position, facts: int) -> Move:
    """The one that secures what the mover has."""
    return decode_move(_nth_move(np.empty(MAX_MOVES, np.int64), *position, move_in(facts)))


def load_gathering(nodes: Nodes) -> None:
    slots, moves = np.zeros(1, np.uint32), np.zeros(1, np.int64)
    precompile(_list_slots, nodes, slots, np.zeros(1, np.uint8), moves, *[0] * 6)
    precompile(_nth_move, moves, *[0] * 5)
    precompile(_write_rows, nodes, slots, moves, 0, np.zeros((1, 4), np.uint32))


def zeros_on_disk(shape: Any, dtype: DTypeLike) -> NDArray[Any]:
    """In a temporary file, which goes when they do."""
    if not np.prod(shape):
        return np.zeros(shape, dtype)
    with tempfile.TemporaryFile() as file:
        return np.asarray(np.memmap(file, dtype, "w+", shape=shape))


@inline
def _add(
    nodes: Nodes, slots: Any, seen: Any, count: int, key: tuple[int, int], claim: tuple[int, int]
) -> int:
    """A position that has no such fact is one that captures and the tables settle."""
    node = find(address_of(nodes), len(nodes), key[0], key[1], False)
    slot = (node - address_of(nodes)) // NODE_BYTES
    if node == 0 or secured(nodes[slot, 1], claim[0]) < claim[1] or seen[slot >> 3] >> (slot & 7) & 1:
        return count
    seen[slot >> 3] |= 1 << (slot & 7)
    slots[count] = slot
    return count + 1


@inline
def _key_after(own: int, other: int, kings: int, side: int, move: int) -> tuple[int, int]:
    own, other, kings = play(own, other, kings, move)
    return key_of(own, other, kings, side ^ 1)


@kernel
def _list_slots(
    nodes: Nodes,
    slots: NDArray[np.uint32],
    seen: NDArray[np.uint8],
    moves: Int64Array,
    own: int,
    other: int,
    kings: int,
    side: int,
    claimant: int,
    result: int,
) -> tuple[int, int]:
    """Count the nodes that the strategy reaches, and those of them in which the claimant moves."""
    done = listed = 0
    count = _add(nodes, slots, seen, 0, key_of(own, other, kings, side), (claimant, result))
    while done < count:
        armies, facts = nodes[slots[done], 0], nodes[slots[done], 1]
        own, other, kings, side = position_of_key(armies, facts)
        start, end = 0, generate_moves(own, other, kings, side, moves, 0)
        if side == claimant:
            start, end, listed = move_in(facts), move_in(facts) + 1, listed + 1
        for index in range(start, end):
            armies, rest = _key_after(own, other, kings, side, moves[index])
            home(address_of(nodes), len(nodes), armies, rest)
        for index in range(start, end):
            key = _key_after(own, other, kings, side, moves[index])
            count = _add(nodes, slots, seen, count, key, (claimant, result))
        done += 1
    return count, listed


@kernel
def _nth_move(moves: Int64Array, own: int, other: int, kings: int, side: int, place: int) -> int:
    generate_moves(own, other, kings, side, moves, 0)
    return int(moves[place])


@kernel
def _write_rows(
    nodes: Nodes, slots: NDArray[np.uint32], moves: Int64Array, claimant: int, rows: NDArray[np.uint32]
) -> None:
    count = 0
    for slot in slots:
        own, other, kings, side = position_of_key(nodes[slot, 0], nodes[slot, 1])
        if side == claimant:
            move = _nth_move(moves, own, other, kings, side, move_in(nodes[slot, 1]))
            next_own, next_other, _ = play(own, other, kings, move)
            row = rows[count]
            row[0], row[1], row[2] = drop_ghosts(own), drop_ghosts(other), drop_ghosts(kings)
            row[3] = drop_ghosts((own | other) ^ (next_own | next_other))
            count += 1
