"""Asking another program's database about positions, as if it were Crownhead's own tables."""

import os
import threading
from collections.abc import Callable, Collection
from pathlib import Path
from typing import NoReturn, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ...engine.arguments import require_callback
from ...engine.batch.board_batch import BoardBatch
from ...engine.board import Board
from ...engine.endgame.tables import PROBE_DRAW, PROBE_LOSS, PROBE_UNKNOWN, PROBE_WIN, CompiledProbe
from ...engine.errors import SettingError, quote
from ...engine.notation.bitboards import checked_position, checked_positions
from ...engine.notation.fen import format_fen
from ...engine.rules.legal import legal_moves
from ...engine.rules.move import Move
from ...engine.rules.outcome import Result, Value
from ...engine.rules.position import Position
from ...engine.rules.variant import Variant
from ...engine.runtime.memory import available_memory, require_memory
from ..errors import DamagedTableError, MissingTableError, TablebaseError
from ..folder import Folder, named_folder
from ..indexing.materials import BOARD_SQUARES, Material, material_of, materials_up_to
from ..reader import Tablebase, issue_warning
from .checking import database_bytes, is_checked, start_check
from .driver import Driver, identify
from .probing import Coverage, EgdbProbe

CACHE_VARIABLE = "CROWNHEAD_EGDB_CACHE_MB"
# The driver decodes a block after it has let go of its lock, so the cache must be far too large for other
# threads to replace in that time. And it reads as much as fits before it answers anything.
_LEAST_CACHE_MB, _USUAL_CACHE_MB = 128, 1024
# It takes the room for its index out of the cache: 10 bytes for a block of 4,096, and a little more.
_BYTES_AN_INDEX_BYTE = 256
_RESULTS = {PROBE_WIN: Result.WIN, PROBE_DRAW: Result.DRAW, PROBE_LOSS: Result.LOSS}


class Egdb(Tablebase):
    """A database of Kingsrow's, Cake's or Chinook's. It has results, but no distances and no counts.

    Its folder is never written to. `warn` is told if the files must first be checked, and if a read fails.
    """

    def __init__(self, folder: Folder | None = None, *, warn: Callable[[str], None] = issue_warning) -> None:
        require_callback("warn", warn)
        self._folder, self._variant, self._warn = named_folder(folder), Variant.ENGLISH, warn
        self._database = database = identify(self._folder)
        cache_mb = _cache_mb(database_bytes(self._folder))
        if not is_checked(self._folder):
            warn(f"checking the files of {database}, which happens once")
            if fault := start_check(self._folder, urgent=True).wait():
                raise TablebaseError(f"{database} cannot be used: {fault}")
        driver = Driver(database, cache_mb)
        possible = materials_up_to(database.pieces, database.per_side)
        self._coverage = Coverage(driver, {each for each in possible if driver.stores(*_example(each))})
        self._first_report = threading.Lock()

    @property
    def pieces(self) -> int:
        return self._coverage.pieces

    @property
    def materials(self) -> Collection[Material]:
        return self._coverage.materials

    def line(self, board: Board | str) -> list[Move]:
        if (value := self.probe(board)).plies is None and value.result is not Result.DRAW:
            self._refuse("the perfect line of a win")
        return super().line(board)

    def probe_batch(
        self, black: ArrayLike, white: ArrayLike, kings: ArrayLike, turn: ArrayLike
    ) -> NDArray[np.int8]:
        positions = checked_positions(black, white, kings, turn)
        flat = positions.reshape(4, -1)
        results = EgdbProbe(self._coverage).results(flat)
        if (unknown := results == PROBE_UNKNOWN).any():
            raise self._unknown(checked_position(*flat[:, unknown.argmax()].tolist()))
        return results.reshape(positions.shape[1:])

    def lookup_batch(self, batch: BoardBatch) -> NoReturn:
        self._refuse("looking up a batch of games")

    def lookup_actions(self, batch: BoardBatch) -> NoReturn:
        self._refuse("looking up a batch of games")

    def stats(self) -> NoReturn:
        self._refuse("listing tables or finding positions in them")

    def progress_bounds(self, board: Board) -> None:
        """These databases have none."""

    def open_probe(self) -> CompiledProbe:
        return EgdbProbe(self._coverage)

    def report_damage(self) -> None:
        if (failure := self._failure()) and self._first_report.acquire(blocking=False):
            self._warn(f"{failure}; searches do without it from now on")

    def close(self) -> None:
        """The driver lets go of the files once no search is using them."""
        self._coverage = Coverage(None, ())

    def __reduce__(self) -> tuple[type[Self], tuple[Path]]:
        """A pickle holds only the folder's name."""
        return type(self), (self._folder.absolute(),)

    def __repr__(self) -> str:
        return f"Egdb({str(self._folder)!r})"

    def _value(self, position: Position) -> Value:
        if not legal_moves(position):
            return self.variant.no_move_value
        if (result := EgdbProbe(self._coverage).result(position)) == PROBE_UNKNOWN:
            raise self._unknown(position)
        return Value(_RESULTS[result])

    def _unknown(self, position: Position) -> TablebaseError:
        if (material := material_of(position)) not in self.materials:
            return MissingTableError(f"{self._database} does not cover {material}")
        return self._failure() or MissingTableError(
            f"{self._database} does not store {format_fen(position)}, and a short search did not settle it"
        )

    def _failure(self) -> DamagedTableError | None:
        if (driver := self._coverage.driver) and driver.messages:
            return DamagedTableError(f"{self._database} could not be read ({driver.messages[0]})")
        return None

    def _refuse(self, task: str) -> NoReturn:
        raise MissingTableError(
            f"{self._database} gives only results: {task} needs the tables that `crownhead tb build` makes"
        )


def _example(material: Material) -> tuple[int, int, int]:
    """`black, white, kings` of a position with each side at home, and the men behind the kings."""
    bits = [1 << bit for bit in range(BOARD_SQUARES)]
    black, white = bits[: sum(material[:2])], bits[::-1][: sum(material[2:])]
    return sum(black), sum(white), sum(black[material.mover_men :] + white[material.other_men :])


def _cache_mb(size: int) -> int:
    """For files of so many bytes. A little more than their size holds them whole."""
    wanted = max(_LEAST_CACHE_MB, min(_USUAL_CACHE_MB, available_memory() // 4 >> 20))
    if text := os.environ.get(CACHE_VARIABLE, "").strip():
        if not (text.isdecimal() and len(text) < 10 and int(text) >= _LEAST_CACHE_MB):
            raise SettingError(
                f"{CACHE_VARIABLE} must be a whole number from {_LEAST_CACHE_MB} up, not {quote(text)}"
            )
        wanted = int(text)
    cache_mb = min(wanted, (size + size // 8 >> 20) + _LEAST_CACHE_MB) + (size // _BYTES_AN_INDEX_BYTE >> 20)
    require_memory(f"the database's cache of {cache_mb} MB", min(cache_mb << 20, 2 * size))
    return cache_mb
