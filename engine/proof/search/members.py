"""The members of a sweep's strategy: a stack in the order of the sweep, in which a node can be looked up."""

from typing import Any

import numpy as np

from ...runtime.intrinsics import pointer, record_at
from ...runtime.jit import Record, inline, subroutine
from .state import MEMBER, NONE

_MEMBER_BYTES = MEMBER.itemsize


@inline
def member_at(state: Record, place: int) -> Record:
    return record_at(state.members + place * _MEMBER_BYTES, MEMBER)


@inline
def _chain(state: Record, node: int) -> Any:
    """One more than the place of the last member with this node's hash."""
    return pointer(state.chains + 4 * (node >> 3 & state.last_chain), np.int32)


@inline
def place_of(state: Record, node: int) -> int:
    place = _chain(state, node)[0] - 1
    while place != NONE and member_at(state, place).node != node:
        place = member_at(state, place).next - 1
    return int(place)


@inline
def add_member(state: Record, node: int) -> int:
    """At the end of the line, and give its place."""
    place: int = state.member_count
    member, chain = member_at(state, place), _chain(state, node)
    member.node, member.next, member.depth, member.is_on_line = node, chain[0], state.depth, True
    chain[0] = state.member_count = place + 1
    return place


@subroutine
def drop_members(state: Record, first: int) -> None:
    while state.member_count > first:
        state.member_count -= 1
        member = member_at(state, state.member_count)
        _chain(state, member.node)[0] = member.next
