"""One search thread's state, as Python sets it up and reads it."""

import ctypes
from collections.abc import Sequence
from itertools import chain

import numpy as np

from ..board import Board, codes_of, ply_limit_of, repeatable_positions
from ..endgame.tables import CompiledProbe, EndgameTables
from ..evaluation.evaluate import install_network
from ..evaluation.network import Network
from ..rules.legal import decode_move
from ..rules.move import Move
from ..runtime.jit import Record, aligned_zeros
from .history import CAPTURE_SLOT
from .margins import Margins
from .root import begin_search, search_rank
from .state import GAME_KEYS, NO_LIMIT, STATE
from .transposition import TranspositionTable


class StopFlag:
    """A word that compiled searches watch."""

    def __init__(self) -> None:
        self._word = ctypes.c_int64()
        self.address = ctypes.addressof(self._word)

    def set(self) -> None:
        self._word.value = 1

    def is_set(self) -> bool:
        return bool(self._word.value)


NEVER_SET = StopFlag()
# NumPy takes ten times as long to reach a field as a memoryview takes to reach a word.
_WORD = {name: field[1] // 8 for name, field in (STATE.fields or {}).items()}


class Searcher:
    """Owns a `STATE` record, and keeps alive everything whose address is in it."""

    def __init__(self, network: Network) -> None:
        self._states = aligned_zeros(1, STATE)
        self.state: Record = self._states[0]
        self._words = self._states.view(np.int64).data
        self._best_line = self.state["lines"][0]
        self.state["selective"] = True
        self.state["node_limit"] = NO_LIMIT
        self.state["played"] = CAPTURE_SLOT
        install_network(self.state["evaluator"], network)
        self.use_margins(Margins())
        self._probe: CompiledProbe | None = None
        self._tables: EndgameTables | None = None
        self.use_stop_flag(NEVER_SET)

    def use_margins(self, margins: Margins) -> None:
        self.state["margins"] = tuple(margins)

    def be_selective(self, selective: bool) -> None:
        self._words[_WORD["selective"]] = selective

    def use_stop_flag(self, flag: StopFlag) -> None:
        self._stop_flag = flag
        self._words[_WORD["stop_address"]] = flag.address

    def limit_nodes(self, nodes: int | None) -> None:
        self._words[_WORD["node_limit"]] = NO_LIMIT if nodes is None else min(nodes, NO_LIMIT)

    def use_hash(self, table: TranspositionTable) -> None:
        self._hash = table
        self._words[_WORD["hash_address"]] = table.address
        self._words[_WORD["hash_buckets"]] = table.buckets
        self._words[_WORD["hash_age"]] = table.age

    def use_tables(self, tables: EndgameTables | None, most_pieces: int) -> None:
        if tables is not self._tables:
            self._tables, self._probe = tables, None if tables is None else tables.open_probe()
        self._words[_WORD["table_pieces"]] = 0 if tables is None else min(tables.pieces, most_pieces)
        if self._probe is not None:
            self._words[_WORD["probe_function"]] = self._probe.function
            self._words[_WORD["probe_context"]] = self._probe.context

    def forget(self) -> None:
        """Drop what earlier searches taught, so that the next one repeats exactly."""
        for name in ("reply_history", "neighbourhood_history", "killers"):
            self.state[name] = 0

    def set_root(self, board: Board, moves: Sequence[Move]) -> None:
        rules = board.draw_rules
        positions = np.fromiter(chain(*repeatable_positions(board)[-GAME_KEYS - 1 :]), np.int64)
        begin_search(
            self._states,
            positions,
            np.array(codes_of(board, moves), np.int64),
            board.quiet_plies,
            ply_limit_of(board) or NO_LIMIT,
            rules.man_moves_are_progress,
            rules.repetition_draws,
        )

    def search(self, depth: int, rank: int = 0) -> tuple[int, tuple[Move, ...]]:
        """The score and line of the move at `rank`. The line is empty if a stop came too early to tell."""
        score, length = search_rank(self._states, depth, rank)
        return score, tuple(map(decode_move, self._best_line[:length].tolist()))

    @property
    def aborted(self) -> bool:
        return bool(self._words[_WORD["aborted"]])

    @property
    def counts(self) -> tuple[int, int, int]:
        """The nodes, the table hits and the deepest ply of the present search."""
        return (
            self._words[_WORD["nodes"]],
            self._words[_WORD["table_hits"]],
            self._words[_WORD["deepest_ply"]],
        )

    @property
    def best_move_effort(self) -> float:
        """The share of all nodes that went into the best move."""
        return float(self.state["root_efforts"][0] / max(self.state["nodes"], 1))
