"""The positions met so far, in an open-addressed table that holds each whole, so two are never confused.

No edges are stored: a node's children are found by playing its moves.
"""

from typing import Any, TypeAlias

from numpy.typing import NDArray

from ..rules.squares import ALL_SQUARES, BOARD_BITS
from ..runtime.intrinsics import prefetch, shift_right
from ..runtime.jit import Record, inline, kernel
from .state import NODE, PROVED

Nodes: TypeAlias = NDArray[Any]

# The kings' bits are split between the spare bits of the two keys.
_LOW_KINGS = 24
_SIDE_SHIFT = 60
_IN_USE = 1 << 61
_NODE_BYTES = NODE.itemsize
_MIX_1, _MIX_2 = 0x2545F4914F6CDD1D, 0x5851F42D4C957F2D


@inline
def keys_of(own: int, other: int, kings: int, side: int) -> tuple[int, int]:
    low, high = kings & (1 << _LOW_KINGS) - 1, kings >> _LOW_KINGS
    return own | low << BOARD_BITS, other | high << BOARD_BITS | side << _SIDE_SHIFT | _IN_USE


@inline
def side_at(node: Record) -> int:
    return int(node.other_key >> _SIDE_SHIFT & 1)


@inline
def position_at(node: Record) -> tuple[int, int, int, int]:
    kings = node.own_key >> BOARD_BITS | (node.other_key >> BOARD_BITS) << _LOW_KINGS
    return node.own_key & ALL_SQUARES, node.other_key & ALL_SQUARES, kings & ALL_SQUARES, side_at(node)


@inline
def home_slot(nodes: Nodes, own_key: int, other_key: int) -> int:
    """Where the search for a position begins. The slot is on its way to the cache on return."""
    mixed = own_key * _MIX_1
    mixed = (mixed ^ shift_right(mixed, 32) ^ other_key) * _MIX_2
    mixed = (mixed ^ shift_right(mixed, 29)) * _MIX_1
    slot = shift_right(mixed, 33) * len(nodes) >> 31
    prefetch(nodes.ctypes.data + slot * _NODE_BYTES)
    return slot


@inline
def find_from(nodes: Nodes, slot: int, own_key: int, other_key: int) -> int:
    """The slot that holds a position, or else the empty one where it belongs."""
    while nodes[slot].other_key and (nodes[slot].other_key != other_key or nodes[slot].own_key != own_key):
        slot = slot + 1 if slot + 1 < len(nodes) else 0
    return slot


@kernel
def find(nodes: Nodes, own: int, other: int, kings: int, side: int) -> int:
    own_key, other_key = keys_of(own, other, kings, side)
    return find_from(nodes, home_slot(nodes, own_key, other_key), own_key, other_key)


@kernel
def rehash(old: Nodes, new: Nodes, explored_only: bool) -> int:
    """Move the nodes, or those that are expanded or proved, and count them. `new` may be `old`."""
    gap, kept = 0, 0
    while old[gap].other_key:
        gap += 1
    # Starting from a gap, every node is met after the slots that it could move back into.
    for step in range(len(old)):
        node = old[gap + step - (len(old) if gap + step >= len(old) else 0)]
        own_key, other_key, node.other_key = node.own_key, node.other_key, 0
        if other_key and (not explored_only or node.expanded or node.cost == PROVED):
            slot = find_from(new, home_slot(new, own_key, other_key), own_key, other_key)
            new[slot] = node
            new[slot].other_key = other_key
            kept += 1
    return kept
