"""The moves between a book's positions. None is stored: playing every move finds every transposition."""

from typing import NamedTuple

import numpy as np

from ...engine.rules.bitboard import flip
from ...engine.rules.movegen import MAX_MOVES, generate_moves, play
from ...engine.runtime.jit import Int64Array, inline, kernel

NO_ROW = -1
_UNSEEN = -1


class Links(NamedTuple):
    """A position is known by its row. Its children are `children[starts[row] : starts[row + 1]]`."""

    starts: Int64Array
    children: Int64Array
    legal_moves: Int64Array
    # 1 where the leaf has come into the book by another way, so that the best of the rest is unknown
    gaps: Int64Array
    # The child that a plain search moves to, where that is known
    tempting: Int64Array


def link(positions: Int64Array, leaves: Int64Array, tempting_moves: Int64Array) -> Links:
    """`positions` has a sorted row of `own, other, kings` for each, and the others a move's footprint."""
    count, room, moves = len(positions), 2 * len(positions), np.empty(MAX_MOVES, np.int64)
    while True:
        links = Links(*(np.zeros(size, np.int64) for size in (count + 1, room, count, count, count)))
        found = _link(positions, leaves, tempting_moves, moves, links)
        if found <= room:
            return links._replace(children=links.children[:found])
        room = found


def children_first(links: Links, roots: Int64Array) -> Int64Array:
    """All rows in depth-first order, each after its children unless a move leads back to it."""
    count = len(links.gaps)
    order, path, next_links = np.empty(count, np.int64), np.empty(count, np.int64), np.full(count, _UNSEEN)
    _walk(links, np.concatenate([roots, np.arange(count)]), path, next_links, order)
    return order


@kernel
def _link(
    positions: Int64Array, leaves: Int64Array, tempting_moves: Int64Array, moves: Int64Array, links: Links
) -> int:
    """The number of links, which may be more than there was room for."""
    starts, children, legal_moves, gaps, tempting = links
    found = 0
    for row in range(len(positions)):
        own, other, kings = positions[row, 0], positions[row, 1], positions[row, 2]
        legal_moves[row] = generate_moves(own, other, kings, 0, moves, 0)
        tempting[row] = NO_ROW
        for index in range(legal_moves[row]):
            next_own, next_other, next_kings = play(own, other, kings, moves[index])
            child = _find(positions, flip(next_own), flip(next_other), flip(next_kings))
            if child != NO_ROW:
                if found < len(children):
                    children[found] = child
                found += 1
                footprint = (own | other) ^ (next_own | next_other)
                gaps[row] |= footprint == leaves[row]
                if footprint == tempting_moves[row]:
                    tempting[row] = child
        starts[row + 1] = found
    return found


@inline
def _find(positions: Int64Array, own: int, other: int, kings: int) -> int:
    low, high = 0, len(positions)
    while low < high:
        middle = (low + high) // 2
        lead = positions[middle, 0] - own or positions[middle, 1] - other or positions[middle, 2] - kings
        if lead == 0:
            return middle
        low, high = (middle + 1, high) if lead < 0 else (low, middle)
    return NO_ROW


@kernel
def _walk(
    links: Links, roots: Int64Array, path: Int64Array, next_links: Int64Array, order: Int64Array
) -> None:
    starts, children, done = links.starts, links.children, 0
    for root in roots:
        if next_links[root] != _UNSEEN:
            continue
        path[0], next_links[root], depth = root, starts[root], 0
        while depth >= 0:
            row = path[depth]
            if next_links[row] == starts[row + 1]:
                order[done] = row
                done += 1
                depth -= 1
                continue
            child = children[next_links[row]]
            next_links[row] += 1
            if next_links[child] == _UNSEEN:
                depth += 1
                path[depth], next_links[child] = child, starts[child]
