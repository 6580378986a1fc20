"""The values of a batch of games, and of their actions."""

from collections.abc import Callable
from functools import partial
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from ...engine.arguments import require
from ...engine.batch.actions import ACTIONS
from ...engine.batch.board_batch import BoardBatch, games_of, threads_of
from ...engine.batch.games import Games
from ...engine.batch.views import successors
from ...engine.endgame.resolve import DAMAGED, MATE, RESOLVE_MOVES, UNKNOWN, has_distance, value_of_move
from ...engine.rules.position import Position
from ...engine.rules.variant import require_variant
from ...engine.runtime.jit import Int64Array, kernel
from ...engine.runtime.workers.rows import share_rows
from ..batch_values import BatchValues
from ..errors import DamagedTableError
from ..format.table import Table
from .directory import Directory, Probe
from .values import read_value

Values: TypeAlias = NDArray[np.int16]

_ILLEGAL = -MATE - 1
_PROBES_A_THREAD = 512


class BatchProbe:
    """`damage` makes the error for a table that cannot be read."""

    def __init__(
        self, directory: Directory, damage: Callable[[Table | None], DamagedTableError], batch: BoardBatch
    ) -> None:
        require("batch", batch, BoardBatch)
        require_variant("the tables", directory.variant, batch.variant)
        self._directory, self._damage = directory, damage
        self._games, self._threads = games_of(batch), threads_of(batch)

    def positions(self) -> BatchValues:
        games, jumping = self._games, np.flatnonzero(self._games["jumper"])
        values = self._read(np.column_stack([games[name] for name in Position._fields]))
        values[jumping] = self._read_actions(games[jumping]).max(axis=1)
        return _decoded(values)

    def actions(self) -> BatchValues:
        return _decoded(self._read_actions(self._games))

    def _read_actions(self, games: Games) -> Values:
        moves, values = successors(games), np.full((len(games), ACTIONS), _ILLEGAL, np.int16)
        _keep_best(moves, self._read(np.ascontiguousarray(moves[:, 2:])), values)
        return values

    def _read(self, positions: Int64Array) -> Values:
        values = np.empty(len(positions), np.int16)
        read = partial(_read_rows, self._directory)
        share_rows(read, positions, values, threads=self._threads, least_rows=_PROBES_A_THREAD)
        if (values == DAMAGED).any():
            raise self._damage(self._directory.damaged_table)
        return values


def _decoded(values: Values) -> BatchValues:
    covered = (values != _ILLEGAL) & (values != UNKNOWN)
    plies = np.where(has_distance(values), MATE - abs(values), -1)  # type: ignore[arg-type]
    return BatchValues((np.sign(values) * covered).astype(np.int8), plies, covered)


def _read_rows(directory: Directory, positions: Int64Array, values: Values) -> None:
    probe = Probe(directory)
    _read_values(probe.context, np.empty(RESOLVE_MOVES, np.int64), positions, values)


@kernel
def _read_values(context: int, moves: Int64Array, positions: Int64Array, values: Values) -> None:
    for row in range(len(values)):
        own, other, kings, side = positions[row]
        values[row] = read_value(context, moves, own, other, kings, side)


@kernel
def _keep_best(moves: Int64Array, replies: Values, values: Values) -> None:
    """Several jumps may begin with one action."""
    for index in range(len(moves)):
        row, action = moves[index, 0], moves[index, 1]
        values[row, action] = max(values[row, action], value_of_move(replies[index]))
