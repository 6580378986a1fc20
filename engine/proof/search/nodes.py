"""The graph that all claims and all threads share: an open-addressed table of whole positions.

No edges are stored: a node's children are found by playing its moves. A node is three words:

    armies   the mover's pieces, and over them the opponent's, as 32 squares each
    facts    bits 0-31 the kings   32 the side   33 set   34-37 what Black and what White have secured
             38-45 the mover's move   46-57 the height   58 whether a work folder has these facts
    costs    10 bits for each task: 0 until it is explored, else a logarithm over a bit for "a thread is here"

Facts only grow, and the move that first secured a result stays. So no thread can bend a win into a circle.
Work folders store nodes as they are, and a move is its place in the generator's list.
"""

import math
from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import intrinsic
from numpy.typing import NDArray

from ...notation.bitboards import add_ghosts, drop_ghosts
from ...runtime.intrinsics import load_shared, pointer, prefetch, shift_right, store_shared
from ...runtime.jit import inline, kernel

Nodes: TypeAlias = NDArray[np.int64]
WORDS = 3
NODE_BYTES = 8 * WORDS
FACTS, COSTS = 8, 16

# What a side has secured, if anything
DRAW, WIN = 1, 2
# A cost forecasts the work that is left to prove a claim. Only these two are facts.
PROVED, REFUTED = 0.0, math.inf
# Forecasts stay between these, so that no rounding turns one into a fact.
LEAST_LOG, GREATEST_LOG = -8.0, 55.0
LEAST_COST, GREATEST_COST = math.exp(LEAST_LOG), math.exp(GREATEST_LOG)

SIDE_SHIFT, SECURED_SHIFT, MOVE_SHIFT, HEIGHT_SHIFT = 32, 34, 38, 46
KEY, SECURED, SAVED = (1 << SECURED_SHIFT) - 1, 15 << SECURED_SHIFT, 1 << 58
GREATEST_HEIGHT = (1 << 12) - 1
_SET, _SQUARES = 1 << 33, (1 << 32) - 1
TASKS, COST_BITS, BUSY = 6, 10, 1
_COST_MASK, _STEPS_A_LOG = (1 << COST_BITS) - 1, 8
_MIX_1, _MIX_2 = 0x2545F4914F6CDD1D, 0x5851F42D4C957F2D


def _declare_swap(typing_context: Any, address: Any, old: Any, new: Any) -> Any:
    """Replace a word unless another thread has changed it, and say whether that was done."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        word = builder.inttoptr(values[0], ir.IntType(64).as_pointer())
        return builder.extract_value(builder.cmpxchg(word, values[1], values[2], "seq_cst"), 1)

    return types.boolean(types.int64, types.int64, types.int64), generate


_swap: Callable[[int, int, int], bool] = intrinsic(_declare_swap)


@inline
def key_of(own: int, other: int, kings: int, side: int) -> tuple[int, int]:
    return drop_ghosts(own) | drop_ghosts(other) << 32, drop_ghosts(kings) | side << SIDE_SHIFT | _SET


@inline
def position_of_key(armies: int, rest: int) -> tuple[int, int, int, int]:
    own, other = add_ghosts(armies & _SQUARES), add_ghosts(armies >> 32 & _SQUARES)
    return own, other, add_ghosts(rest & _SQUARES), rest >> SIDE_SHIFT & 1


@inline
def scatter(armies: int, rest: int) -> int:
    """A hash of 32 bits."""
    mixed = armies * _MIX_1
    mixed = (mixed ^ shift_right(mixed, 32) ^ rest) * _MIX_2
    return shift_right((mixed ^ shift_right(mixed, 29)) * _MIX_1, 32)


@inline
def address_of(nodes: Nodes) -> int:
    return int(np.int64(nodes.ctypes.data))


@inline
def home(table: int, slots: int, armies: int, rest: int) -> int:
    """Where the search for a position begins. That node is on its way to the cache on return."""
    return prefetch(table + shift_right(scatter(armies, rest) * slots, 32) * NODE_BYTES)


@inline
def find(table: int, slots: int, armies: int, rest: int, add: bool) -> int:
    """The address of a position's node. If it has none, this makes one or else returns 0."""
    node = home(table, slots, armies, rest)
    while True:
        found = load_shared(node)
        if found == 0:
            if not add:
                return 0
            if _swap(node, 0, armies):
                store_shared(node + FACTS, rest)
                return node
            continue
        if found == armies:
            facts = load_shared(node + FACTS)
            if facts & KEY == rest:
                return node
            if facts == 0:  # another thread is half way through making it
                continue
        node = node + NODE_BYTES if node + NODE_BYTES < table + slots * NODE_BYTES else table


@inline
def secured(facts: Any, color: int) -> Any:
    return facts >> SECURED_SHIFT + 2 * color & 3


@inline
def move_in(facts: int) -> int:
    return facts >> MOVE_SHIFT & 0xFF


@inline
def height_in(facts: Any) -> Any:
    """The plies that the proof takes from here to the tables. Where it has circles, that is only a guide."""
    return facts >> HEIGHT_SHIFT & GREATEST_HEIGHT


@inline
def secure(node: int, color: int, result: int, move: int, height: int) -> None:
    """Record that a side gets at least `result`, by `move` if it is that side's turn."""
    while True:
        old = load_shared(node + FACTS)
        if secured(old, color) >= result:
            return
        new = old & ~SAVED ^ (secured(old, color) ^ result) << SECURED_SHIFT + 2 * color
        if old >> SIDE_SHIFT & 1 == color:
            new ^= (move_in(old) ^ move) << MOVE_SHIFT
        new += max(min(height, GREATEST_HEIGHT) - height_in(old), 0) << HEIGHT_SHIFT
        if _swap(node + FACTS, old, new):
            return


@inline
def packed_cost(costs: Any, task: int) -> Any:
    return costs >> COST_BITS * task & _COST_MASK


@inline
def log_cost(packed: Any) -> Any:
    return (packed >> 1) / _STEPS_A_LOG + LEAST_LOG


@inline
def set_cost(node: int, task: int, cost: float, busy: int) -> None:
    steps = (math.log(min(max(cost, LEAST_COST), GREATEST_COST)) - LEAST_LOG) * _STEPS_A_LOG
    _set_packed_cost(node, task, max(int(steps + 0.5), 1) << 1 | busy)


@inline
def _set_packed_cost(node: int, task: int, packed: int) -> None:
    while True:
        old = load_shared(node + COSTS)
        if _swap(node + COSTS, old, old ^ (packed_cost(old, task) ^ packed) << COST_BITS * task):
            return


@kernel
def find_slot(nodes: Nodes, own: int, other: int, kings: int, side: int) -> int:
    """Or -1."""
    armies, rest = key_of(own, other, kings, side)
    node = find(address_of(nodes), len(nodes), armies, rest, False)
    return (node - address_of(nodes)) // NODE_BYTES if node else -1


@kernel
def merge(nodes: Nodes, others: Nodes, mark: int) -> int:
    """Add what is new in `others`, and count the new nodes. Facts that it gives get `mark`."""
    added = 0
    for index in range(len(others)):
        armies, facts, costs = others[index, 0], others[index, 1], others[index, 2]
        if armies:
            added += find(address_of(nodes), len(nodes), armies, facts & KEY, False) == 0
            node = find(address_of(nodes), len(nodes), armies, facts & KEY, True)
            for color in range(2):
                secure(node, color, secured(facts, color), move_in(facts), height_in(facts))
            if mark | facts & SAVED:  # this alone could undo what another thread is writing
                store_shared(node + FACTS, load_shared(node + FACTS) | SAVED)
            for task in range(TASKS):
                if packed_cost(costs, task):
                    _set_packed_cost(node, task, packed_cost(costs, task) & ~BUSY)
    return added


@kernel
def close_gaps(nodes: Nodes, gap: int) -> None:
    """Put every node where `find` looks, after some were emptied. The slot `gap` was empty before that."""
    # Starting from a gap, every node is met after the slots that it could move back into.
    for step in range(len(nodes)):
        slot = gap + step - (len(nodes) if gap + step >= len(nodes) else 0)
        armies, facts, costs = nodes[slot, 0], nodes[slot, 1], nodes[slot, 2]
        if armies:
            nodes[slot, 0] = nodes[slot, 1] = nodes[slot, 2] = 0
            words = pointer(find(address_of(nodes), len(nodes), armies, facts & KEY, True), np.int64)
            words[1], words[2] = facts, costs
