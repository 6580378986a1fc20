"""The search for one claim, as Python drives it: its memory, and the strategy that it finds."""

import numpy as np
from numpy.typing import NDArray

from ..endgame.tables import EndgameTables
from ..evaluation.evaluate import install_network
from ..evaluation.network import shipped_network
from ..notation.bitboards import drop_ghosts
from ..rules.legal import decode_move, load_rules, successors
from ..rules.move import Move
from ..rules.movegen import generate_moves, play
from ..rules.position import Position
from ..runtime.jit import Record, aligned_zeros, kernel, precompile
from ..runtime.memory import free_address_space
from .estimate import estimate
from .graph import Nodes, find, position_at, rehash
from .proof import Claim, Strategy
from .state import FRAME, NODE, PROVED, STATE
from .styles import Style
from .sweep import FULL, SETTLED, Slots, advance

FIRST_SLOTS = 1 << 14
MOST_SLOTS = (1 << 31) - 1
_SMALL_SLOTS = 1 << 21
_LEAST_GROWTH = 1.25
# The stacks of a sweep grow with the graph. These are the slots for each entry of theirs.
_SLOTS_A_FRAME, _SLOTS_A_CHILD, _SLOTS_A_PENDING = 16, 2, 4
_SLOT_BYTES = NODE.itemsize + FRAME.itemsize // _SLOTS_A_FRAME + 4 // _SLOTS_A_CHILD + 4 // _SLOTS_A_PENDING
_LISTED = -1  # in place of a sweep's number


class Prover:
    """`proved` is None until the claim is proved or refuted."""

    def __init__(self, root: Position, claim: Claim, style: Style, tables: EndgameTables | None) -> None:
        self._root, self.claim = root, claim
        self.proved: bool | None = None
        self.is_out_of_memory = False
        self._state: Record = aligned_zeros(1, STATE)[0]
        self._state["root"] = root
        self._state["claimant"], self._state["must_win"] = claim
        for name, weight in style._asdict().items():
            self._state[name] = weight
        self._weights = install_network(self._state["evaluator"], shipped_network())
        if tables is not None:
            self._probe = tables.open_probe()
            self._state["probe_function"] = self._probe.function
            self._state["probe_context"] = self._probe.context
            self._state["table_pieces"] = tables.pieces
        self._nodes = aligned_zeros(FIRST_SLOTS, NODE)
        self._last_purge = 0
        self._make_stacks()

    @property
    def work(self) -> int:
        """The positions looked at so far."""
        return int(self._state["work"])

    @property
    def memory(self) -> int:
        return len(self._nodes) * _SLOT_BYTES

    def load_kernels(self) -> None:
        """Compile everything that any prover may come to need."""
        state, nodes, slots = self._state, self._nodes, self._stacks[1]
        load_rules()
        precompile(advance, state, nodes, *self._stacks, 0)
        precompile(find, nodes, *self._root)
        precompile(rehash, nodes, nodes, False)
        precompile(_chosen_move, state, nodes[0])
        precompile(_gather, state, nodes, slots)
        precompile(_write_rows, state, nodes, slots, np.empty((1, 4), np.uint32))

    def search(self, work: int, spare_bytes: int) -> None:
        """Look at about `work` more positions, with up to `spare_bytes` more memory."""
        outcome = advance(self._state, self._nodes, *self._stacks, self.work + work)
        if outcome == SETTLED:
            self.proved = bool(self._nodes[find(self._nodes, *self._root)]["cost"] == PROVED)
        elif outcome == FULL:
            self._make_room(spare_bytes)

    def strategy(self) -> Strategy:
        """The moves that make good a proved claim."""
        del self._stacks
        queue = np.empty(self._state["stored"], np.int32)
        queue[0] = find(self._nodes, *self._root)
        needed = queue[: _gather(self._state, self._nodes, queue)]
        rows = np.empty((len(needed), 4), np.uint32)
        return Strategy(self.claim, rows[: _write_rows(self._state, self._nodes, needed, rows)].copy())

    def release(self) -> None:
        """Give back the graph's memory. Of the methods only `capture` still works."""
        self._nodes = aligned_zeros(1, NODE)
        self._make_stacks()

    def move(self, position: Position) -> Move | None:
        """In a proved position, the claimant's move or the opponent's longest resistance, if there is one."""
        node = self._nodes[find(self._nodes, *position)]
        if not (node["other_key"] and node["expanded"]):
            return self.capture(position)
        return decode_move(_chosen_move(self._state, node))

    def capture(self, position: Position) -> Move | None:
        """A capture after which captures alone prove the claim."""
        for move, later in successors(position).items():
            if move.captures and estimate(self._state, *later, 0) == PROVED:
                return move
        return None

    def _make_stacks(self) -> None:
        slots = len(self._nodes)
        self._stacks = (
            np.empty(slots // _SLOTS_A_FRAME, FRAME),
            np.empty(slots // _SLOTS_A_CHILD, np.int32),
            np.empty(slots // _SLOTS_A_PENDING, np.int32),
        )

    def _make_room(self, spare_bytes: int) -> None:
        """Move to a larger table, or else forget what can be worked out again. The sweep starts afresh."""
        state, old = self._state, self._nodes
        state["depth"] = state["pending_count"] = 0
        growth = 4 if len(old) < _SMALL_SLOTS else 2
        spare_bytes = min(spare_bytes, free_address_space())
        slots = min(growth * len(old), spare_bytes // _SLOT_BYTES, MOST_SLOTS)
        if slots > _LEAST_GROWTH * len(old):
            self._nodes = aligned_zeros(slots, NODE)
            state["stored"] = rehash(old, self._nodes, False)
            self._make_stacks()
            return
        state["stored"] = rehash(old, old, True)
        # If no sweep has got to its end since the last purge, the next will not either.
        self.is_out_of_memory = bool(2 * state["stored"] > len(old) or state["sweep"] <= self._last_purge + 1)
        self._last_purge = int(state["sweep"])


@kernel
def _chosen_move(state: Record, node: Record) -> int:
    own, other, kings, side = position_at(node)
    generate_moves(own, other, kings, side, state.moves, 0)
    return int(state.moves[node.choice])


@kernel
def _gather(state: Record, nodes: Nodes, queue: Slots) -> int:
    """List the nodes that the strategy reaches from `queue[0]`, short of those that captures alone prove."""
    done, count = 0, int(nodes[queue[0]].expanded)
    nodes[queue[0]].sweep = _LISTED
    while done < count:
        node = nodes[queue[done]]
        done += 1
        own, other, kings, side = position_at(node)
        for index in range(generate_moves(own, other, kings, side, state.moves, 0)):
            if side != state.claimant or index == node.choice:
                next_own, next_other, next_kings = play(own, other, kings, state.moves[index])
                slot = find(nodes, next_own, next_other, next_kings, side ^ 1)
                if nodes[slot].expanded and nodes[slot].sweep != _LISTED:
                    nodes[slot].sweep, queue[count] = _LISTED, slot
                    count += 1
    return count


@kernel
def _write_rows(state: Record, nodes: Nodes, slots: Slots, rows: NDArray[np.uint32]) -> int:
    count = 0
    for index in range(len(slots)):
        node = nodes[slots[index]]
        own, other, kings, side = position_at(node)
        if side == state.claimant:
            next_own, next_other, _ = play(own, other, kings, _chosen_move(state, node))
            row = rows[count]
            row[0], row[1], row[2] = drop_ghosts(own), drop_ghosts(other), drop_ghosts(kings)
            row[3] = drop_ghosts((own | other) ^ (next_own | next_other))
            count += 1
    return count
