"""One thread's share of the search, as Python drives it."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...endgame.tables import EndgameTables
from ...evaluation.evaluate import install_network
from ...evaluation.network import shipped_network
from ...rules.position import Position
from ...rules.variant import Variant
from ...runtime.jit import Record, aligned_zeros, precompile
from .coverage import table_gaps
from .estimate import ANSWER_BYTES
from .forecast import NET, NETS, Forecaster, study
from .graph import Graph
from .nodes import NODE_BYTES, PROVED, REFUTED, Nodes
from .state import CHILD, FRAME, MEMBER, SIGHT, STATE
from .styles import Task
from .sweep import CRAMPED, LEAST_REACH, SETTLED, SWEPT, advance, root_cost

_FIRST_FRAMES, _FIRST_CHILDREN, _FIRST_MEMBERS = 1 << 8, 1 << 12, 1 << 14
_GROWTH = 4
_LESSONS = 1 << 13
_ANSWERS = 1 << 18
# A turn looks at about so many positions, which takes some milliseconds, and makes no more nodes than that.
TURN_WORK, TURN_ROOM = 1 << 14, 1 << 12


class Turn(NamedTuple):
    """What came of one. `is_true` is None until the claim is proved or refuted."""

    is_true: bool | None
    work: int
    added: int
    is_swept: bool


class Lane:
    """What one thread at a time needs, whichever task it is working on."""

    def __init__(self, tables: EndgameTables | None, variant: Variant, forecaster: Forecaster) -> None:
        self.variant, self.forecaster = variant, forecaster
        # The gaps come first, so that the lane's probe takes over the caches of the one that finds them.
        self.table_pieces, self.table_gaps = 0 if tables is None else tables.pieces, table_gaps(tables)
        self.probe = None if tables is None else tables.open_probe()
        self.answers = np.zeros(_ANSWERS * ANSWER_BYTES, np.uint8)
        self.lessons = np.zeros(_LESSONS, SIGHT)
        # Weights that another thread is changing are slow to read, so each turn works from a copy.
        self.nets = aligned_zeros(NETS, NET)
        self._sweepers: dict[Task, Sweeper] = {}

    def sweeper(self, task: Task) -> "Sweeper":
        if task not in self._sweepers:
            self._sweepers[task] = Sweeper(self, task)
        return self._sweepers[task]


class Sweeper:
    """Sweeps for one task. One that is paused goes on, unless its root is another or the nodes have moved."""

    def __init__(self, lane: Lane, task: Task) -> None:
        self._lessons, self._nets, self._forecaster = lane.lessons, lane.nets, lane.forecaster
        self._addressed = lane.probe, lane.answers
        self._states = aligned_zeros(1, STATE)
        self.state: Record = self._states[0]
        state = self.state
        for name, value in task.style._asdict().items():
            state[name] = value
        state["claimant"], state["must_win"], state["no_move_sign"] = *task.claim, lane.variant.no_move_sign
        state["is_closing"], state["task"] = task.is_closing, task.number
        self._weights = install_network(state["evaluator"], shipped_network(lane.variant))
        state["nets"] = lane.nets.ctypes.data
        state["answers"], state["last_answer"] = lane.answers.ctypes.data, _ANSWERS - 1
        state["table_pieces"], state["table_gaps"] = lane.table_pieces, lane.table_gaps
        if lane.probe is not None:
            state["probe_function"], state["probe_context"] = lane.probe.function, lane.probe.context
        self._root: Position | None = None
        self._layout = 0
        self._frames, self._children = np.empty(_FIRST_FRAMES, FRAME), np.empty(_FIRST_CHILDREN, CHILD)
        self._make_members(_FIRST_MEMBERS)

    def load_kernels(self) -> None:
        precompile(advance, self._states, self._frames, self._children, self._lessons, 0, 0)
        precompile(root_cost, self._states)
        precompile(study, self._forecaster.nets, self._lessons, np.zeros(1, np.int64), 0.0)

    def is_true(self, graph: Graph, root: Position) -> bool | None:
        """What is known of the claim without a search."""
        self._aim_at(graph, root)
        return _truth(root_cost(self._states))

    def take_turn(self, graph: Graph, root: Position, one_sweep: bool = False) -> Turn:
        self._aim_at(graph, root)
        self._nets.view(np.float32)[:] = self._forecaster.nets.view(np.float32)
        state = self.state
        first_work, state["added"], state["lesson_count"] = int(state["work"]), 0, 0
        last_work, last_visit = first_work + TURN_WORK, int(state["visits"]) + TURN_ROOM
        outcome = None
        while outcome != SETTLED and state["work"] < last_work and state["visits"] < last_visit:
            outcome = advance(
                self._states, self._frames, self._children, self._lessons, last_work, last_visit
            )
            if outcome == CRAMPED:
                self._make_room()
            elif outcome == SWEPT and one_sweep:
                break
        self._forecaster.learn(self._lessons[: state["lesson_count"]])
        is_true = _truth(state["cost"]) if outcome == SETTLED else None
        return Turn(is_true, int(state["work"]) - first_work, int(state["added"]), outcome == SWEPT)

    def members(self, graph: Graph) -> tuple[Nodes, NDArray[np.uint16]]:
        """The nodes that the sweep has passed and not proved, in its order, and the depth of each."""
        members = self._members[: self.state["member_count"] * (graph.layout == self._layout)]
        return graph.nodes[(members["node"] - graph.nodes.ctypes.data) // NODE_BYTES], members["depth"]

    def _aim_at(self, graph: Graph, root: Position) -> None:
        state = self.state
        if root != self._root:
            self._root, state["root"] = root, root
            state["depth"] = state["loose_ends"] = state["grain"] = 0
            state["reach"], state["first_explored"] = LEAST_REACH, state["explored"]
        if graph.layout != self._layout:
            self._layout, state["graph"], state["slots"] = (
                graph.layout,
                graph.nodes.ctypes.data,
                len(graph.nodes),
            )
            self._make_members(len(self._members))

    def _make_room(self) -> None:
        if self.state["member_count"] == len(self._members):
            self._make_members(_GROWTH * len(self._members))
        elif self.state["depth"] == len(self._frames):
            self._frames = np.resize(self._frames, _GROWTH * len(self._frames))
        else:
            self._children = np.resize(self._children, _GROWTH * len(self._children))

    def _make_members(self, count: int) -> None:
        """The sweep starts afresh."""
        state = self.state
        self._members, self._chains = np.empty(count, MEMBER), np.zeros(count, np.int32)
        state["members"], state["chains"] = self._members.ctypes.data, self._chains.ctypes.data
        state["last_chain"], state["member_count"], state["depth"] = count - 1, 0, 0


def _truth(cost: float) -> bool | None:
    return None if PROVED < cost < REFUTED else bool(cost == PROVED)
