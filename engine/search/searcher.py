"""One search thread's state, as Python sets it up and reads it."""

import ctypes
from collections.abc import Iterator, Sequence
from itertools import chain

import numpy as np

from ..analysis import Line
from ..board import Board, codes_of, ply_limit_of, repeatable_positions
from ..endgame.tables import CompiledProbe, EndgameTables, require_tables
from ..evaluation.evaluate import install_network
from ..evaluation.network import Network
from ..rules.game_end import NO_LIMIT, compiled_rules
from ..rules.legal import decode_move
from ..rules.move import Move
from ..rules.movegen import MAX_MOVES
from ..rules.pieces import Color
from ..runtime.clock import CLOCK, TICKS_A_SECOND
from ..runtime.jit import Record, aligned_zeros
from ..score import INFINITY, Score
from .deepening import deepen_from_python
from .history import CAPTURE_SLOT
from .margins import SHIPPED_MARGINS, Margins
from .root import begin_search, forget
from .state import FIRST_MOVE, GAME_KEYS, LENGTH, LINE_WORDS, SCORE, STATE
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


# NumPy takes ten times as long to reach a field as a memoryview takes to reach a word.
_WORD = {name: field[1] // 8 for name, field in (STATE.fields or {}).items()}
# Slow probes may take so long before their ration begins, so that a brief search has all its answers.
_ADVANCE_TICKS = TICKS_A_SECOND // 500


class Searcher:
    """Owns a `STATE` record, and keeps alive everything whose address is in it."""

    def __init__(self, network: Network) -> None:
        self._states = aligned_zeros(1, STATE)
        self.state: Record = self._states[0]
        self._words = self._states.view(np.int64).data
        self._lines, self._turn = 1, Color.BLACK
        self.state["selective"] = True
        self.state["table_clock"] = CLOCK
        self.state["played"] = CAPTURE_SLOT
        self.use_network(network)
        self._probe: CompiledProbe | None = None
        self._tables: EndgameTables | None = None
        self.use_stop_flag(StopFlag())

    def use_network(self, network: Network) -> None:
        """It plays the network's variant, with the margins for that."""
        self.network, self._weights = network, install_network(self.state["evaluator"], network)
        self.state["no_move_sign"], self.state["evaluations"] = network.variant.no_move_sign, 0
        self.use_margins(SHIPPED_MARGINS[network.variant])

    def use_margins(self, margins: Margins) -> None:
        self.state["margins"] = tuple(margins)

    def be_selective(self, selective: bool) -> None:
        self._words[_WORD["selective"]] = selective

    def use_stop_flag(self, flag: StopFlag) -> None:
        self._stop_flag = flag
        self._words[_WORD["stop_address"]] = flag.address

    def use_hash(self, table: TranspositionTable) -> None:
        self._hash = table
        self._words[_WORD["hash_address"]] = table.address
        self._words[_WORD["hash_buckets"]] = table.buckets
        self._words[_WORD["hash_age"]] = table.age

    def use_tables(self, tables: EndgameTables | None, most_pieces: int, *, rationed: bool = False) -> None:
        """A search whose slow probes are `rationed` depends on the clock, and so does not repeat."""
        if tables is not self._tables:
            require_tables(tables, self.network.variant)
            self._tables, self._probe = tables, None if tables is None else tables.open_probe()
        self._words[_WORD["table_pieces"]] = 0 if tables is None else min(tables.pieces, most_pieces)
        if self._probe is not None:
            self._words[_WORD["probe_function"]] = self._probe.function
            self._words[_WORD["probe_context"]] = self._probe.context
            first = self._probe.quick_function if rationed else self._probe.function
            self._words[_WORD["first_probe_function"]] = first
            self._words[_WORD["ration_start"]] = self._words[_WORD["ration_pause"]] = 0
            self._words[_WORD["slow_probe_ticks"]] = -_ADVANCE_TICKS

    def forget(self) -> None:
        forget(self.state)

    def set_root(self, board: Board, moves: Sequence[Move], lines: int = 1) -> None:
        """Make ready to search for the best `lines` among `moves`."""
        self._lines, self._turn = min(lines, len(moves)), board.turn
        positions = np.fromiter(chain(*repeatable_positions(board)[-GAME_KEYS - 1 :]), np.int64)
        codes = np.array(codes_of(board, moves), np.int64)
        rules = compiled_rules(board.draw_rules, ply_limit_of(board))
        begin_search(self._states, positions, codes, board.quiet_plies, *rules)

    def deepen(self, last_depth: int, nodes: int | None = None, soft_nodes: int = NO_LIMIT) -> None:
        """Go on to `last_depth`, or until `nodes` in all. No depth is begun after `soft_nodes`."""
        hard_nodes = NO_LIMIT if nodes is None else min(nodes, NO_LIMIT)
        deepen_from_python(self._states, last_depth, self._lines, soft_nodes, hard_nodes, INFINITY)

    def depths(self, last_depth: int, nodes: int | None = None, soft_nodes: int = NO_LIMIT) -> Iterator[int]:
        """`deepen`, with a pause after each depth that it finishes."""
        for depth in range(self.depth + 1, last_depth + 1):
            self.deepen(depth, nodes, soft_nodes)
            if self.depth < depth:
                return
            yield depth

    def best_lines(self) -> list[Line]:
        lines, words = [], self._words
        for rank in range(self._lines):
            found = _WORD["found"] + ((self.depth & 1) * MAX_MOVES + rank) * LINE_WORDS
            codes = words[found + FIRST_MOVE : found + FIRST_MOVE + words[found + LENGTH]]
            lines.append(Line(Score(words[found + SCORE], self._turn), tuple(map(decode_move, codes))))
        return sorted(lines, key=lambda line: -line.score.cp)

    @property
    def depth(self) -> int:
        return self._words[_WORD["depth"]]

    @property
    def line_depth(self) -> int:
        """The depth that gave the best line, which may not have been finished."""
        return self._words[_WORD["line_depth"]]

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
