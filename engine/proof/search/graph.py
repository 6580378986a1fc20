"""The graph as Python keeps it: it grows as it is needed, and then forgets what is least missed."""

from collections import Counter
from collections.abc import Iterable, Iterator
from functools import reduce

import numpy as np
from numpy.typing import NDArray

from ...rules.position import Position
from ...runtime.jit import precompile
from ...runtime.memory import free_address_space
from .coverage import Army, material_name
from .nodes import (
    COST_BITS,
    NODE_BYTES,
    SAVED,
    SECURED,
    TASKS,
    WORDS,
    Nodes,
    close_gaps,
    find_slot,
    height_in,
    key_of,
    merge,
    packed_cost,
    position_of_key,
)

FULLEST = 0.8
_FIRST_SLOTS, _MOST_SLOTS = 1 << 15, 1 << 32
_GROWTH = 4
# Forgetting leaves no more of the table in use than this, and leaves so much for open nodes.
_KEPT, _LEAST_OPEN = 0.6, 0.05
# It is no use if the facts have not grown by so much of the table since the last time.
_LEAST_GAIN = 0.005
# NumPy works on so many slots at a time, so that its own arrays stay small.
PART_SLOTS = 1 << 18
_SAMPLE_SLOTS, _MATERIAL_SLOTS = 1 << 16, 1 << 10
# The search is chasing kings if both sides have one in this share of the open nodes.
_CHASING = 0.5
# A material is common there if it has this share of the commonest one's nodes.
_COMMON = 0.2
_LEAST_PACKED_COST = 2


class Graph:
    """Nodes move whenever `layout` changes. During a turn it may only be read, or given unsaved nodes.

    It `is_whole` until it lacks a fact that was saved.
    """

    def __init__(self, memory: int) -> None:
        # The table before the last is still there while that is filled.
        self._most_slots = min(memory * _GROWTH // (_GROWTH + 1) // NODE_BYTES, _MOST_SLOTS)
        self.nodes: Nodes = np.zeros((0, WORDS), np.int64)
        self.count = self.layout = 0
        self.clear()

    @property
    def room(self) -> int:
        """For more nodes."""
        return int(FULLEST * len(self.nodes)) - self.count

    @property
    def capacity(self) -> int:
        """The nodes that it can be given, and still have room to search."""
        return int(_KEPT * self._most_slots)

    def load_kernels(self) -> None:
        precompile(merge, self.nodes, self.nodes, 0)
        precompile(close_gaps, self.nodes, 0)
        precompile(find_slot, self.nodes, 0, 0, 0, 0)

    def clear(self) -> None:
        slots = self._most_slots
        while slots >= _GROWTH * _FIRST_SLOTS:
            slots //= _GROWTH
        self.nodes, self.count, self.layout = np.zeros((slots, WORDS), np.int64), 0, self.layout + 1
        self.is_whole, self._facts_kept = True, 0

    def facts(self, position: Position) -> int:
        slot = find_slot(self.nodes, *position)
        return 0 if slot < 0 else int(self.nodes[slot, 1])

    def add(self, nodes: Nodes, *, is_saved: bool = False) -> None:
        """There must be room."""
        assert len(nodes) <= self.room
        self.count += merge(self.nodes, nodes, SAVED * is_saved)

    def grow(self, room: int) -> bool:
        """Make so much room without forgetting anything, if the memory allows."""
        while self.room < room:
            slots = min(_GROWTH * len(self.nodes), self._most_slots, free_address_space() // NODE_BYTES)
            if slots < 1.25 * len(self.nodes):
                return False
            old, self.nodes = self.nodes, np.zeros((slots, WORDS), np.int64)
            self.count, self.layout = merge(self.nodes, old, 0), self.layout + 1
        return True

    def forget(self) -> bool:
        """Drop the cheapest open nodes, and the lowest facts that are saved. False if that would not help."""
        sample = self.nodes[:_SAMPLE_SLOTS]
        facts, heights = np.count_nonzero(has_facts(sample)), height_in(sample[_is_saved(sample), 1])
        left = _KEPT * len(sample) - (facts - len(heights))
        if left < _LEAST_OPEN * len(sample) or facts < self._facts_kept + _LEAST_GAIN * len(sample):
            return False
        # Each kind gets half of what is left, and whatever the other does not need.
        costs = dearest_costs(sample[is_open(sample)])
        least_cost = _bar(costs, max(left / 2, left - len(heights)))
        least_height = _bar(heights, max(left / 2, left - len(costs)))
        gap = next(slot for slot, node in enumerate(self.nodes) if not node[0])
        self.is_whole &= least_height == 0
        self.layout += 1
        try:
            for part in self._parts():
                is_low = _is_saved(part) & (height_in(part[:, 1]) < least_height)
                dropped = is_low | is_open(part) & (dearest_costs(part) < least_cost)
                part[dropped] = 0
                self.count -= int(np.count_nonzero(dropped))
        finally:
            close_gaps(self.nodes, gap)
        self._facts_kept = int(np.count_nonzero(has_facts(sample)))
        return True

    def unsaved(self) -> Iterator[Nodes]:
        """The nodes with new facts, a part at a time."""
        return (part[has_facts(part) & ~_is_saved(part)] for part in self._parts())

    def mark_saved(self) -> None:
        for part in self._parts():
            part[:, 1] |= SAVED * has_facts(part)

    def dearest_open(self, count: int) -> Nodes:
        """About so many at most."""
        sample = self.nodes[:_SAMPLE_SLOTS]
        least = _bar(dearest_costs(sample[is_open(sample)]), count * len(sample) / len(self.nodes))
        return np.concatenate(
            [part[is_open(part) & (dearest_costs(part) >= least)] for part in self._parts()]
        )

    def chased_material(self) -> str | None:
        """The name of a common material in the open nodes, if most of them have kings on both sides.

        It is one with the most pieces, since its table comes with all that it can turn into.
        """
        sample, names = self.nodes[:_SAMPLE_SLOTS], Counter[str]()
        keys = sample[is_open(sample), :2][:_MATERIAL_SLOTS].tolist()
        for own, other, kings, _ in (position_of_key(*key) for key in keys):
            if own & kings and other & kings:
                armies = (Army(army.bit_count(), (army & kings).bit_count()) for army in (own, other))
                names[material_name(*armies)] += 1
        if names.total() <= _CHASING * len(keys):
            return None
        most = max(names.values())
        return max((name for name, count in names.most_common() if count >= _COMMON * most), key=len)

    def _parts(self) -> Iterator[Nodes]:
        return (self.nodes[start : start + PART_SLOTS] for start in range(0, len(self.nodes), PART_SLOTS))


def cheap_nodes(positions: Iterable[Position], tasks: list[int]) -> Nodes:
    """Each position must have a move."""
    costs = sum(_LEAST_PACKED_COST << COST_BITS * task for task in tasks)
    nodes = np.array([(*key_of(*position), costs) for position in positions], np.uint64)
    return nodes.reshape(-1, WORDS).view(np.int64)


def _is_saved(nodes: Nodes) -> NDArray[np.bool_]:
    return (nodes[:, 1] & SAVED).astype(np.bool_)


def has_facts(nodes: Nodes) -> NDArray[np.bool_]:
    return (nodes[:, 1] & SECURED).astype(np.bool_)


def is_open(nodes: Nodes) -> NDArray[np.bool_]:
    return nodes[:, 0].astype(np.bool_) & ~has_facts(nodes)


def dearest_costs(nodes: Nodes) -> Nodes:
    """Of each node's tasks, as they are packed."""
    return np.asarray(reduce(np.maximum, (packed_cost(nodes[:, 2], task) for task in range(TASKS))))


def _bar(values: NDArray[np.integer], count: float) -> int:
    """The least value that no more than `count` of the values reach."""
    return 0 if len(values) <= count else int(np.sort(values)[-int(count) - 1]) + 1
