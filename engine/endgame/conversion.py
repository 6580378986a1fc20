"""How soon a won ending can be forced to make progress, as the draw rules count progress.

The tables know nothing of counters or repetition. So this lays out the positions that the game can reach
before the next progress, without the winner letting the win go, and solves that graph backwards. A graph that
is cut short proves less, but nothing false.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import count
from typing import NamedTuple

import numpy as np
from numba import int32, int64
from numpy.typing import NDArray

from ..rules.draws import DrawRules
from ..rules.game_end import is_quiet
from ..rules.movegen import MAX_MOVES, generate_moves, play
from ..rules.position import Position
from ..runtime.intrinsics import pointer, shift_right
from ..runtime.jit import Int64Array, inline, kernel, typed_kernel
from .resolve import RESOLVE_MOVES, resolve
from .tables import DISK_PIECES, PROBE_LOSS, PROBE_UNKNOWN, EndgameTables

MAX_NODES = 1 << 19
_MAX_EDGES = 6 * MAX_NODES
_HASH_BITS = 20
_SCATTER = 0x2545F4914F6CDD1D
_NEVER = 1 << 20
# The graph grows by so many nodes between looks at the clock, or by one where each may wait for the disk.
_GROWTH = 8
# It is first solved at so many nodes, and then after twice as many more each time.
_FIRST_NODES = 64

# A node's words. It is proved once NEEDS of its successors are. LAST_EDGE starts the chain of edges into it.
_OWN, _OTHER, _KINGS, _SIDE, _DEPTH, _NEEDS, _LAST_EDGE, _NODE_WORDS = range(8)
# In place of a depth: a position that draws the game, and one that progress leads to.
_AVOIDED, _EXIT = _NEVER, _NEVER + 1
_PARENT, _EARLIER_EDGE = range(2)
# What solving finds for a node: its plies to progress, and the successor that proved it.
_PLIES, _PROVED_BY = range(2)
# The graph's words. Nodes and edges count from 1, so that 0 can mean none.
_PROBE, _CONTEXT, _MOVES, _WINNER, _NO_MOVE_SIGN, _PLIES_LEFT, _MAN_RESETS = range(7)
_NODES, _EDGES, _EXPANDED, _UNREAD = range(7, 11)

_Int32Array = NDArray[np.int32]


class Progress(NamedTuple):
    """The plies in which progress or the end is proved to come in time, or else whether it cannot."""

    plies: int | None
    is_impossible: bool


class Conversion:
    """The graph from some `starts`. The game is drawn in `plies_left`, or in an `avoided` position."""

    def __init__(
        self,
        tables: EndgameTables,
        starts: Sequence[Position],
        avoided: Iterable[Position],
        winner: int,
        rules: DrawRules,
        plies_left: float,
    ) -> None:
        self._probe, self._moves = tables.open_probe(), np.empty(MAX_MOVES + RESOLVE_MOVES, np.int64)
        addresses = self._probe.function, self._probe.context, self._moves.ctypes.data
        terms = tables.variant.no_move_sign, min(plies_left, _NEVER - 1), rules.man_moves_are_progress
        self._graph = np.array([*addresses, winner, *terms, 1, 1, 1, 0], np.int64)
        self._growth = 1 if any(each.piece_count >= DISK_PIECES for each in starts) else _GROWTH
        self._nodes = np.empty((MAX_NODES, _NODE_WORDS), np.int64)
        self._edges = np.empty((_MAX_EDGES, 2), np.int32)
        self._index = np.zeros(1 << _HASH_BITS, np.int32)
        for position in avoided:
            _node_of(self._graph, self._nodes, self._index, *position, _AVOIDED)
        self._starts = [_node_of(self._graph, self._nodes, self._index, *position, 0) for position in starts]

    @property
    def complete(self) -> bool:
        return bool(self._graph[_EXPANDED] == self._graph[_NODES])

    @property
    def depth(self) -> int:
        """The plies from the starts to which the graph has every position."""
        return int(self._nodes[self._graph[_EXPANDED] : self._graph[_NODES], _DEPTH].min(initial=_NEVER))

    def grow(self, can_afford: Callable[[int], bool]) -> Iterator[list[Progress]]:
        """What is known of each start, as the graph doubles. `can_afford` is told of the nodes added."""
        for doubling in count():
            is_growing = all(
                _expand(self._graph, self._nodes, self._edges, self._index, self._growth)
                and can_afford(self._growth)
                for _ in range(0, _FIRST_NODES << doubling, self._growth)
            )
            at_worst, at_best = self._plies(hopeful=False), self._plies(hopeful=True)
            yield [
                # A move that the tables could not judge might have been the way.
                Progress(plies, least is None and not self._graph[_UNREAD])
                for plies, least in zip(at_worst, at_best, strict=True)
            ]
            if not is_growing:
                return

    def exits(self) -> list[Position]:
        """Every position that the quickest way to progress can lead to, whatever the defence."""
        found, order = self._solve(hopeful=False)
        is_reached = np.zeros(len(found), np.bool_)
        is_reached[self._starts] = True
        _mark_reached(self._nodes, self._edges, found, order, self._graph[_WINNER], is_reached)
        nodes = self._nodes[: len(found)][is_reached]
        return [Position(*words) for words in nodes[nodes[:, _DEPTH] == _EXIT, :_DEPTH].tolist()]

    def main_line(self) -> list[Position]:
        """The positions after the first start, which must be proved, against the longest defence."""
        found, line = self._solve(hopeful=False)[0], self._starts[:1]
        while found[line[-1], _PLIES]:
            line.append(found[line[-1], _PROVED_BY])
        return [Position(*words) for words in self._nodes[line[1:], :_DEPTH].tolist()]

    def _plies(self, *, hopeful: bool) -> list[int | None]:
        plies = self._solve(hopeful=hopeful)[0][self._starts, _PLIES].tolist()
        return [each if each <= self._graph[_PLIES_LEFT] else None for each in plies]

    def _solve(self, *, hopeful: bool) -> tuple[_Int32Array, _Int32Array]:
        """What is found for each node, and the order of the proofs. Hope wins all that is not expanded."""
        nodes = self._nodes[: self._graph[_NODES]]
        needs = nodes[:, _NEEDS].astype(np.int32)
        if hopeful:
            unexpanded = slice(self._graph[_EXPANDED], None)
            needs[unexpanded] *= nodes[unexpanded, _DEPTH] == _AVOIDED
        found, order = np.full((len(nodes), 2), _NEVER, np.int32), np.empty(len(nodes), np.int32)
        return found, order[: _prove(nodes, self._edges, needs, order, found)]


@typed_kernel(int64(int64[::1], int64[:, ::1], int32[::1], int64, int64, int64, int64, int64))
def _node_of(
    graph: Int64Array,
    nodes: Int64Array,
    index: _Int32Array,
    own: int,
    other: int,
    kings: int,
    side: int,
    depth: int,
) -> int:
    slot = shift_right(((own * _SCATTER + other) * _SCATTER + kings) * _SCATTER, 64 - _HASH_BITS)
    while index[slot]:
        node = nodes[index[slot]]
        if node[_OWN] == own and node[_OTHER] == other and node[_KINGS] == kings and node[_SIDE] == side:
            return int(index[slot])
        slot = slot + 1 & len(index) - 1
    index[slot] = graph[_NODES]
    graph[_NODES] += 1
    node = nodes[index[slot]]
    node[_OWN], node[_OTHER], node[_KINGS], node[_SIDE] = own, other, kings, side
    node[_DEPTH], node[_NEEDS], node[_LAST_EDGE] = depth, 0 if depth == _EXIT else _NEVER, 0
    return int(index[slot])


@inline
def _link(graph: Int64Array, nodes: Int64Array, edges: _Int32Array, parent: int, child: int) -> None:
    edges[graph[_EDGES], _PARENT], edges[graph[_EDGES], _EARLIER_EDGE] = parent, nodes[child, _LAST_EDGE]
    nodes[child, _LAST_EDGE] = graph[_EDGES]
    graph[_EDGES] += 1


@inline
def _expand_node(
    graph: Int64Array, nodes: Int64Array, edges: _Int32Array, index: _Int32Array, number: int
) -> None:
    node, moves = nodes[number], pointer(graph[_MOVES], np.int64)
    own, other, kings, side = node[_OWN], node[_OTHER], node[_KINGS], node[_SIDE]
    winning, scratch = side == graph[_WINNER], graph[_MOVES] + 8 * MAX_MOVES
    probe, context, no_move_sign = graph[_PROBE], graph[_CONTEXT], graph[_NO_MOVE_SIGN]
    move_count, quiet = generate_moves(own, other, kings, side, moves, 0), 0
    node[_NEEDS] = min(move_count, 1) if winning else move_count
    for place in range(move_count if node[_DEPTH] < graph[_PLIES_LEFT] else 0):
        move = moves[place]
        next_own, next_other, next_kings = play(own, other, kings, move)
        if winning:
            reply = resolve(probe, context, scratch, no_move_sign, next_own, next_other, next_kings, 1 - side)
            graph[_UNREAD] += reply == PROBE_UNKNOWN
            if reply != PROBE_LOSS:
                continue
        if is_quiet(move, kings, graph[_MAN_RESETS]):
            moves[quiet] = move
            quiet += 1
            continue
        child = _node_of(graph, nodes, index, next_own, next_other, next_kings, 1 - side, _EXIT)
        _link(graph, nodes, edges, number, child)
        if winning and nodes[child, _DEPTH] == _EXIT:  # no other move could be quicker
            return
    for place in range(quiet):
        next_own, next_other, next_kings = play(own, other, kings, moves[place])
        child = _node_of(graph, nodes, index, next_own, next_other, next_kings, 1 - side, node[_DEPTH] + 1)
        _link(graph, nodes, edges, number, child)


@typed_kernel(int64(int64[::1], int64[:, ::1], int32[:, ::1], int32[::1], int64))
def _expand(graph: Int64Array, nodes: Int64Array, edges: _Int32Array, index: _Int32Array, most: int) -> int:
    """Expand so many more nodes, and say whether any can follow."""
    while most:
        full = graph[_NODES] + MAX_MOVES > MAX_NODES or graph[_EDGES] + MAX_MOVES > _MAX_EDGES
        if full or graph[_EXPANDED] == graph[_NODES]:
            return False
        if nodes[graph[_EXPANDED], _DEPTH] < _AVOIDED:
            _expand_node(graph, nodes, edges, index, graph[_EXPANDED])
            most -= 1
        graph[_EXPANDED] += 1
    return True


@typed_kernel(int64(int64[:, ::1], int32[:, ::1], int32[::1], int32[::1], int32[:, ::1]))
def _prove(
    nodes: Int64Array, edges: _Int32Array, needs: _Int32Array, queue: _Int32Array, found: _Int32Array
) -> int:
    """Prove nodes in the order of their distance, and return how many there are."""
    head = tail = 0
    for node in range(1, len(nodes)):
        if needs[node] == 0:
            found[node, _PLIES], queue[tail] = 0, node
            tail += 1
    while head < tail:
        edge = nodes[queue[head], _LAST_EDGE]
        while edge:
            parent = edges[edge, _PARENT]
            needs[parent] -= 1
            if needs[parent] == 0:
                found[parent, _PLIES], found[parent, _PROVED_BY] = found[queue[head], _PLIES] + 1, queue[head]
                queue[tail] = parent
                tail += 1
            edge = edges[edge, _EARLIER_EDGE]
        head += 1
    return tail


@kernel
def _mark_reached(
    nodes: Int64Array,
    edges: _Int32Array,
    found: _Int32Array,
    order: _Int32Array,
    winner: int,
    is_reached: NDArray[np.bool_],
) -> None:
    """A node was proved after the successors that it rests on, so one pass backwards finds them all."""
    for node in order[::-1]:
        edge = nodes[node, _LAST_EDGE]
        while edge:
            parent = edges[edge, _PARENT]
            is_played = nodes[parent, _SIDE] != winner or found[parent, _PROVED_BY] == node
            is_reached[node] |= is_reached[parent] and is_played
            edge = edges[edge, _EARLIER_EDGE]
