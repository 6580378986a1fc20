"""Asking the tables about positions."""

import warnings
from collections.abc import Callable, Collection
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ..engine.arguments import require, require_callback
from ..engine.batch.board_batch import BoardBatch
from ..engine.board import Board, board_at, position_of
from ..engine.endgame.resolve import DAMAGED, RESOLVE_MOVES, UNKNOWN
from ..engine.endgame.tables import CompiledProbe
from ..engine.notation.bitboards import checked_positions
from ..engine.notation.fen import format_fen, parse_fen
from ..engine.rules.legal import after, legal_moves
from ..engine.rules.move import Move
from ..engine.rules.outcome import Result, Value, value_before
from ..engine.rules.position import Position
from ..engine.rules.variant import Variant, require_variant, variant_keyword
from .batch_values import BatchValues
from .errors import DamagedTableError, MissingTableError
from .folder import DATA_FILE, Folder, default_folder, folder_path, variant_folder
from .format.cell_values import passing_plies
from .format.table import Table, damage
from .indexing.materials import MAX_TABLE_PIECES, Material, material_of, reachable
from .migration import open_snapshot
from .probing.directory import SEARCH_SLOTS, Directory, Probe
from .probing.games import BatchProbe
from .probing.values import decode_value, read_value

_SLOW_DISTANCE_PIECES = 8


@dataclass(frozen=True, slots=True)
class TableStats:
    """One table's counts, for the side to move. A table without distances knows no longest win."""

    material: Material
    positions: int
    wins: int
    losses: int
    draws: int
    longest_win_plies: int | None
    example: str | None
    has_distances: bool
    wdl_bytes: int
    distance_bytes: int


def issue_warning(message: str) -> None:
    warnings.warn(message, RuntimeWarning, stacklevel=2)


class Tablebase:
    """The tables of one variant that a folder held when this was opened. Threads may share it.

    Every value is for the side to move, and ignores move counters and repetition. `warn` is told if a search
    meets a damaged block, or if old tables must first be converted. By default it issues a `RuntimeWarning`.
    """

    def __init__(
        self,
        folder: Folder | None = None,
        *,
        variant: Variant | str = Variant.ENGLISH,
        warn: Callable[[str], None] = issue_warning,
    ) -> None:
        require_callback("warn", warn)
        self._folder, self._variant, self._warn = folder_path(folder), Variant(variant), warn
        snapshot = open_snapshot(
            variant_folder(self._folder, self._variant), self._variant, warn, probing=True
        )
        if snapshot.faults:
            raise snapshot.damage(snapshot.faults[0])
        if not snapshot.exists:
            raise self._none_here()
        self._use(snapshot.whole_tables())

    @property
    def folder(self) -> Path:
        return self._folder

    @property
    def variant(self) -> Variant:
        return self._variant

    @property
    def pieces(self) -> int:
        """The most pieces in any table."""
        return self._directory.pieces

    @property
    def materials(self) -> Collection[Material]:
        """Those that have a table."""
        return self._tables.keys()

    def probe(self, board: Board | str) -> Value:
        """The value of a board or a FEN. Raises `MissingTableError` if no table covers it."""
        return self._value(self._position(board))

    def lookup(self, board: Board | str) -> Value | None:
        """As `probe`, but None if no table covers it."""
        try:
            return self.probe(board)
        except MissingTableError:
            return None

    def probe_moves(self, board: Board | str) -> list[tuple[Move, Value]]:
        """Each legal move with its value to the player who makes it, the move itself counted. Best first."""
        position = self._position(board)
        self._value(position)
        moves = [
            (move, value_before(self._value(after(position, code))))
            for move, code in legal_moves(position).items()
        ]
        return sorted(moves, key=lambda pair: _preference(pair[1]))

    def line(self, board: Board | str) -> list[Move]:
        """A perfect game: to its end, or in a draw until a position comes round again."""
        board = board_at(self._position(board), variant=self._variant)
        value = self.probe(board)
        if value.plies is None and value.result is not Result.DRAW:
            material = material_of(position_of(board))
            command = self._command(f"--material {material}")
            raise MissingTableError(f"the table {material} has no distances: build with `{command}`")
        seen = set()
        while board.legal_moves and position_of(board) not in seen:
            seen.add(position_of(board))
            board.push(self.probe_moves(board)[0][0])
        return list(board.move_stack)

    def probe_batch(
        self, black: ArrayLike, white: ArrayLike, kings: ArrayLike, turn: ArrayLike
    ) -> NDArray[np.int8]:
        """1 for a win, 0 for a draw and -1 for a loss.

        In `black`, `white` and `kings`, bit n - 1 is square n. `turn` is 0 for Black and 1 for White.
        """
        from .probing import batch  # only those who use it wait for it to compile

        answer = batch.probe_all(Probe(self._directory), checked_positions(black, white, kings, turn))
        if isinstance(answer, Position):
            self._value(answer)  # raises the error that says why
            raise DamagedTableError(f"the block that holds {format_fen(answer)} fails its checksum")
        return answer

    def lookup_batch(self, batch: BoardBatch) -> BatchValues:
        """The value of each game, with its distance. A game that no table covers is only marked so."""
        return BatchProbe(self._directory, self._damage, batch).positions()

    def lookup_actions(self, batch: BoardBatch) -> BatchValues:
        """As `probe_moves`, with a column for each action. An illegal action is not covered."""
        return BatchProbe(self._directory, self._damage, batch).actions()

    def stats(self) -> list[TableStats]:
        return [_stats(table, self._variant) for table in self._tables.values()]

    def progress_bounds(self, board: Board) -> tuple[int, int] | None:
        """What the verdict needs to prove a win that has no distance. See `EndgameTables`."""
        material, tables, known = material_of(position_of(board)), self._tables, self._progress_bounds
        if material not in known and material in tables and reachable(material) <= tables.keys():
            later = max(tables[each].stats.progress_plies for each in reachable(material))
            known[material] = tables[material].stats.progress_plies, later
        return known.get(material)

    def open_probe(self) -> CompiledProbe:
        """The search's way in."""
        return Probe(self._directory, SEARCH_SLOTS)

    def report_damage(self) -> None:
        """Warn of a damaged block that a search has had to pass over, once for each table."""
        if table := self._directory.damaged_table:
            once = object()
            if self._reported.setdefault(table.material, once) is once:  # whichever thread comes first
                self._warn(f"{self._damage(table)}; until then, searches do without that block")

    def close(self) -> None:
        """Let go of the file. Afterwards no position is covered."""
        self._use([])

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def __getstate__(self) -> tuple[Path, Variant, list[Table]]:
        """A pickle holds the tables themselves, so it opens where the folder is not."""
        return self._folder, self._variant, list(self._tables.values())

    def __setstate__(self, state: tuple[Path, Variant, list[Table]]) -> None:
        self._folder, self._variant, tables = state
        self._warn = issue_warning
        self._use(tables)

    def __repr__(self) -> str:
        return f"Tablebase({str(self._folder)!r}{variant_keyword(self._variant)})"

    def _use(self, tables: list[Table]) -> None:
        self._tables = {table.material: table for table in tables}
        self._directory = Directory(tables, self._variant)
        self._progress_bounds: dict[Material, tuple[int, int]] = {}
        self._reported: dict[Material, object] = {}

    def _position(self, board: Board | str) -> Position:
        if isinstance(board, Board):
            require_variant("the tables", self._variant, board.variant)
            return position_of(board)
        require("board", board, str, "a Board or a FEN")
        return parse_fen(board)

    def _value(self, position: Position) -> Value:
        probe = Probe(
            self._directory
        )  # which must outlive the call, even if another thread closes the tables
        value = read_value(probe.context, np.empty(RESOLVE_MOVES, np.int64), *position)
        if value == DAMAGED:
            raise self._damage(probe.directory.damaged_table)
        if value == UNKNOWN:
            raise self._missing(material_of(position))
        return decode_value(value)

    def _damage(self, table: Table | None) -> DamagedTableError:
        assert table is not None
        command = self._command(f"--material {table.material}", wdl_only=table.distances is None)
        return damage(table.material, "a block fails its checksum", command)

    def _none_here(self) -> MissingTableError:
        others = [each for each in Variant if (variant_folder(self._folder, each) / DATA_FILE).exists()]
        only = f" for {self._variant.full_name}, only for {others[0].full_name}" if others else ""
        command = self._command("--pieces 4")
        return MissingTableError(f"there are no tables in {self._folder}{only}: build with `{command}`")

    def _missing(self, material: Material) -> MissingTableError:
        if material in self._tables:  # a repair has left out one that it leads to
            material = min(reachable(material) - self._tables.keys())
        pieces, side = material.pieces, material.larger_side
        if pieces > MAX_TABLE_PIECES:
            remedy = f"it has {pieces} pieces, and `crownhead tb build` goes up to {MAX_TABLE_PIECES}"
        else:
            # Distances would take far longer for many pieces, or where the smaller tables lack theirs.
            wdl_only = pieces >= _SLOW_DISTANCE_PIECES or any(
                self._tables[each].distances is None for each in reachable(material) & self._tables.keys()
            )
            like_it = f"--pieces {pieces}" + f" --per-side {side}" * (side < pieces - 1)
            remedy = (
                f"build it with `{self._command(f'--material {material}', wdl_only)}`, "
                f"or every ending like it with `{self._command(like_it, wdl_only)}`"
            )
        return MissingTableError(f"no table covers {material}: {remedy}")

    def _command(self, options: str, wdl_only: bool = False) -> str:
        folder = str(self._folder)
        quoted = f'"{folder}"' if " " in folder else folder
        where = "" if self._folder == default_folder() else f" --dir {quoted}"
        variant = "" if self._variant is Variant.ENGLISH else f" --variant {self._variant}"
        return f"crownhead tb build {options}{' --wdl-only' * wdl_only}{variant}{where}"


def _preference(value: Value) -> tuple[int, float]:
    plies = float("inf") if value.plies is None else value.plies
    return -value.result.sign, plies if value.result is Result.WIN else -plies


def _stats(table: Table, variant: Variant) -> TableStats:
    wins, losses, draws, longest, example, _ = table.stats
    wdl_bytes, *distance_bytes = (layer.size for layer in table.layers)
    return TableStats(
        table.material,
        wins + losses + draws,
        wins,
        losses,
        draws,
        longest - passing_plies(variant.no_move_sign) if longest else None,
        example and format_fen(example),
        table.distances is not None,
        wdl_bytes,
        sum(distance_bytes),
    )
