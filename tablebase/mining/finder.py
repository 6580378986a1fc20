"""Finding positions in a table: all that fit, or a sample of them."""

import threading
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import islice, takewhile
from typing import cast

import numpy as np

from ...engine.arguments import refuse, require, require_callback, whole_number
from ...engine.errors import SettingError
from ...engine.notation.fen import format_fen
from ...engine.rules.legal import decode_move
from ...engine.rules.move import Move
from ...engine.rules.movegen import MAX_MOVES
from ...engine.rules.outcome import Result
from ...engine.rules.pieces import Color, color_of
from ...engine.rules.position import Position
from ...engine.rules.squares import mask_of
from ...engine.rules.variant import Variant
from ...engine.runtime.jit import Int64Array
from ...engine.runtime.workers import open_workers, results_in_order, usable_cores
from ..building.workspace import Workspace
from ..errors import MissingTableError
from ..format.cell_values import DRAWN, passing_plies
from ..format.results import DRAW, LOSS, WIN
from ..indexing.materials import LARGE_TABLE_PIECES, Material, reachable
from ..probing.directory import Probe
from ..reader import Tablebase
from ..verifying.cells import CellSource
from . import filters
from .candidates import DRAWS_AT_ONCE, every_position, random_positions
from .filters import keep_matches, probe_moves, result_of

MAX_SAMPLE = 1_000_000
_RESULTS = {LOSS: Result.LOSS, DRAW: Result.DRAW, WIN: Result.WIN}
_HELD_PAGES = 1024  # half a gigabyte, for each thread
_MOST_THREADS, _BATCHES_AHEAD = 4, 8
# Drawing at random gives way to a scan after one draw for so many positions, which is a fraction of its time.
_CELLS_A_DRAW = 32

_Progress = Callable[[int, int], None] | None


@dataclass(frozen=True, slots=True)
class FoundPosition:
    """`keys` are the moves that keep the result, best first. In a lost position every move does."""

    fen: str
    result: Result
    plies: int | None
    keys: tuple[Move, ...]


def find_positions(
    tables: Tablebase,
    material: Material | str,
    *,
    result: Result | str | None = None,
    min_plies: int | None = None,
    max_plies: int | None = None,
    only_move: bool = False,
    zugzwang: bool = False,
    no_captures: bool = False,
    min_moves: int = 0,
    turn: Color = Color.BLACK,
    limit: int | None = None,
    seed: int | None = None,
    progress: _Progress = None,
) -> Iterator[FoundPosition]:
    """The positions of a material, the mover's pieces first, that have all the properties asked for.

    With `only_move`, just one move keeps the win or the draw. In a `zugzwang`, either side would rather the
    other were to move. A `seed` makes the `limit` a random sample, and not the first so many. `progress` is
    told the positions that have been scanned, and those in the table.
    """
    require("tables", tables, Tablebase)
    require("material", material, Material | str, "a Material or a name such as KKMvKM")
    require_callback("progress", progress)
    material = Material.parse(str(material))
    turn, limit, seed = color_of("turn", turn), _count("limit", limit), _count("seed", seed)
    criteria = criteria_for(
        result, min_plies, max_plies, only_move, zugzwang, no_captures, min_moves, tables.variant
    )
    miner = Miner(tables, material, criteria, progress)
    found: Iterable[list[int]]
    if not criteria[filters.RESULTS]:
        found = []
    elif seed is None or limit is None:
        found = islice((each for batch in miner.scan() for each in batch.tolist()), limit)
    elif limit <= MAX_SAMPLE:
        found = miner.sample(limit, seed)
    else:
        raise SettingError(f"a sample has at most {MAX_SAMPLE:,} positions")
    positions = (Position(own, other, kings, Color.BLACK.value) for own, other, kings in found)
    return (miner.describe(each.flipped() if turn is Color.WHITE else each) for each in positions)


def criteria_for(
    result: Result | str | None = None,
    min_plies: int | None = None,
    max_plies: int | None = None,
    only_move: bool = False,
    zugzwang: bool = False,
    no_captures: bool = False,
    min_moves: int = 0,
    variant: Variant = Variant.ENGLISH,
) -> Int64Array:
    if result is not None and result not in list(Result):
        refuse("result", result, "win, draw or loss")
    least, most = _count("min_plies", min_plies), _count("max_plies", max_plies)
    criteria = np.zeros(filters.CRITERIA_WORDS, np.int64)
    criteria[filters.USES_DISTANCES] = uses_distances = least is not None or most is not None
    ruled_out = {LOSS: only_move, DRAW: uses_distances, WIN: zugzwang}
    criteria[filters.RESULTS] = sum(
        1 << n for n in _RESULTS if result in (None, _RESULTS[n]) and not ruled_out[n]
    )
    passing = passing_plies(variant.no_move_sign)
    criteria[filters.LEAST_PLIES] = min((least or 0) + passing, DRAWN)
    criteria[filters.MOST_PLIES] = DRAWN if most is None else min(most + passing, DRAWN)
    criteria[filters.LEAST_MOVES] = min(_count("min_moves", min_moves) or 0, MAX_MOVES)
    criteria[[filters.ONLY_MOVE, filters.ZUGZWANG, filters.NO_CAPTURES]] = only_move, zugzwang, no_captures
    return criteria


class Miner:
    """It finds positions as rows of `own, other, kings`, with Black to move."""

    def __init__(
        self, tables: Tablebase, material: Material, criteria: Int64Array, progress: _Progress
    ) -> None:
        self._material, self._criteria, self._progress = material, criteria, progress
        distances = {each.material: each.has_distances for each in tables.stats()}
        self._directory = cast(Probe, tables.open_probe()).directory
        for each in [material, *sorted(reachable(material))]:
            if each not in distances:
                tables.probe(format_fen(_position_with(each)))  # raises an error that says how to build it
        self._has_distances = all(distances[each] for each in reachable(material))
        if criteria[filters.USES_DISTANCES] and not self._has_distances:
            raise MissingTableError(
                f"the table {material} has no distances: build it again with `crownhead tb build`, "
                "without --wdl-only"
            )
        self._describing = self._source(self._has_distances, remembers=False)
        self._probed = np.empty((MAX_MOVES + 1, 2), np.int64)

    def scan(self) -> Iterator[Int64Array]:
        """The captures of a large table reach more pages than could be held, so it is read in place."""
        remembers, sources = self._material.pieces < LARGE_TABLE_PIECES, threading.local()

        def work(batch: Int64Array, share: float) -> tuple[Int64Array, float]:
            if not hasattr(sources, "own"):
                sources.own = self._source(self._criteria[filters.USES_DISTANCES], remembers)
            return self._matches(sources.own, batch), share

        done, total = 0.0, self._material.positions
        with open_workers(min(usable_cores(), _MOST_THREADS)) as workers:
            units = (workers.submit(work, *each) for each in every_position(self._material))
            for found, share in results_in_order(units, _BATCHES_AHEAD):
                yield found
                done += share
                if self._progress:
                    self._progress(round(done * total), total)

    def sample(self, count: int, seed: int) -> Iterator[list[int]]:
        """Draw until enough fit. If few do, scan all and keep those with the lowest random keys."""
        rng, source = (
            np.random.PCG64(seed),
            self._source(self._criteria[filters.USES_DISTANCES], remembers=False),
        )
        drawn: dict[tuple[int, ...], None] = {}
        for _ in range(0, self._material.positions // _CELLS_A_DRAW, DRAWS_AT_ONCE):
            fitting = self._matches(source, random_positions(self._material, rng))
            drawn.update(dict.fromkeys(map(tuple, fitting.tolist())))
            if len(drawn) >= count:
                yield from map(list, islice(drawn, count))
                return
            if self._progress:
                self._progress(0, self._material.positions)
        kept, keys = np.empty((0, 3), np.int64), np.empty(0, np.uint64)
        for batch in filter(len, self.scan()):
            kept, keys = np.concatenate([kept, batch]), np.concatenate([keys, rng.random_raw(len(batch))])
            lowest = np.argsort(keys, kind="stable")[:count]
            kept, keys = kept[lowest], keys[lowest]
        yield from kept.tolist()

    def describe(self, position: Position) -> FoundPosition:
        self._describing.run(probe_moves, *position, self._probed)
        sign = self._directory.variant.no_move_sign
        probed = [
            (WIN - result_of(reply), reply + 1 - passing_plies(sign), decode_move(code))
            for code, reply in takewhile(lambda row: row[0], map(np.ndarray.tolist, self._probed))
        ]
        result = max((outcome for outcome, _, _ in probed), default=DRAW + sign)
        keys = [(plies * self._has_distances, move) for outcome, plies, move in probed if outcome == result]
        keys.sort(key=lambda key: (key[0] if result == WIN else -key[0], key[1].path))
        plies = 0 if not keys else keys[0][0] if self._has_distances and result != DRAW else None
        return FoundPosition(format_fen(position), _RESULTS[result], plies, tuple(move for _, move in keys))

    def _source(self, distances: object, remembers: bool) -> CellSource:
        return CellSource(self._directory, Workspace(0), bool(distances), _HELD_PAGES, remembers=remembers)

    def _matches(self, source: CellSource, candidates: Int64Array) -> Int64Array:
        criteria = self._criteria.copy()
        source.run(keep_matches, criteria, candidates)
        return candidates[:3, : criteria[filters.KEPT]].T


def _count(name: str, value: object) -> int | None:
    number = None if value is None else whole_number(name, value)
    if number is not None and number < 0:
        raise SettingError(f"{name} must be 0 or more, not {number}")
    return number


def _position_with(material: Material) -> Position:
    """Each side has its men on its back rows, and its kings in front of them."""
    near, far = range(1, 1 + sum(material[:2])), range(32, 32 - sum(material[2:]), -1)
    kings = [*near[material.mover_men :], *far[material.other_men :]]
    return Position(mask_of(near), mask_of(far), mask_of(kings), 0)
