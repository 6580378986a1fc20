"""Many games in progress."""

import threading
from collections.abc import Callable, Iterable
from functools import partial
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ..arguments import refuse, require_list, whole_number
from ..errors import FenError, IllegalMoveError, SettingError
from ..notation.bitboards import TOO_MANY_PIECES, add_ghosts, checked_positions, drop_ghosts, refuse_positions
from ..notation.fen import STARTING_FEN, format_fen, parse_fen
from ..rules.draws import DrawRules
from ..rules.game_end import TERMINATIONS, compiled_rules, is_decided
from ..rules.outcome import Outcome
from ..rules.pieces import Color
from ..rules.position import Position
from ..rules.squares import MAX_PIECES
from ..rules.variant import Variant
from ..runtime.jit import Int64Array
from ..runtime.memory import allocating
from ..runtime.workers import usable_cores
from ..runtime.workers.rows import share_rows
from ..settings import THREADS, Setting
from . import games, views
from .actions import ACTIONS, ACTIONS_VERSION
from .games import GAME, HISTORY, Games

GAMES = Setting("the number of games", 1, 0, 1 << 24)
# Fewer rows take less time than waking a thread does.
_ROWS_A_THREAD = 4096
_POSITION = list(Position._fields)


class BoardBatch:
    """Games that are stepped together, each by one action a call. Threads take turns at it.

    Each array that it gives is new, and has a row for each game. `threads` is one a core by default.
    """

    ACTIONS = ACTIONS
    ACTIONS_VERSION = ACTIONS_VERSION

    def __init__(
        self,
        n: int,
        *,
        draw_rules: DrawRules | str = DrawRules.ACF,
        variant: Variant | str = Variant.ENGLISH,
        threads: int | None = None,
    ) -> None:
        starts = np.broadcast_to(parse_fen(STARTING_FEN), (GAMES.check(n), 4))
        self._set_up(starts, draw_rules, variant, threads)

    @classmethod
    def from_fens(
        cls,
        fens: Iterable[str],
        *,
        draw_rules: DrawRules | str = DrawRules.ACF,
        variant: Variant | str = Variant.ENGLISH,
        threads: int | None = None,
    ) -> Self:
        """A game from each position."""
        require_list("fens", fens, "FENs")
        positions: list[Position] = []
        try:
            positions += map(parse_fen, fens)
        except FenError as error:
            raise FenError(f"position {len(positions)} of the batch: {error}") from None
        starts = np.array(positions, np.int64).reshape(-1, 4)
        return object.__new__(cls)._set_up(starts, draw_rules, variant, threads)

    @classmethod
    def from_bitboards(
        cls,
        black: ArrayLike,
        white: ArrayLike,
        kings: ArrayLike,
        turn: ArrayLike,
        *,
        draw_rules: DrawRules | str = DrawRules.ACF,
        variant: Variant | str = Variant.ENGLISH,
        threads: int | None = None,
    ) -> Self:
        """A game from each position in arrays that broadcast together, as in `Board.from_bitboards`."""
        blacks, whites, crowned, turns = checked_positions(black, white, kings, turn).reshape(4, -1)
        refuse_positions(np.bitwise_count([blacks, whites]).max(axis=0) > MAX_PIECES, TOO_MANY_PIECES)
        own, other = np.where(turns, [whites, blacks], [blacks, whites])
        positions = np.column_stack([add_ghosts(own), add_ghosts(other), add_ghosts(crowned), turns])
        return object.__new__(cls)._set_up(positions, draw_rules, variant, threads)

    def _set_up(
        self, positions: Int64Array, draw_rules: DrawRules | str, variant: Variant | str, threads: int | None
    ) -> Self:
        self._draw_rules, self._variant = DrawRules(draw_rules), Variant(variant)
        self._threads = checked_threads(threads)
        self._lock, count = threading.RLock(), GAMES.check(len(positions))
        with allocating(f"a batch of {count} games", count * (2 * GAME.itemsize + 8 * HISTORY)):
            self._starts = np.zeros(count, GAME)
            for name, column in zip(_POSITION, positions.T, strict=True):
                self._starts[name] = column
            games.begin_games(self._starts)
            self._games, self._history = self._starts.copy(), np.zeros((count, HISTORY), np.int64)
        return self

    def __len__(self) -> int:
        return len(self._games)

    @property
    def draw_rules(self) -> DrawRules:
        return self._draw_rules

    @property
    def variant(self) -> Variant:
        return self._variant

    @property
    def black(self) -> Int64Array:
        return drop_ghosts(np.where(self._games["side"], self._games["other"], self._games["own"]))

    @property
    def white(self) -> Int64Array:
        return drop_ghosts(np.where(self._games["side"], self._games["own"], self._games["other"]))

    @property
    def kings(self) -> Int64Array:
        return drop_ghosts(self._games["kings"])

    @property
    def turn(self) -> Int64Array:
        """0 for Black and 1 for White. It stays the same between the hops of a jump."""
        return self._games["side"].copy()

    @property
    def jumping(self) -> NDArray[np.bool_]:
        """Whether the mover is in the middle of a jump, and must go on with the same piece."""
        return self._games["jumper"].astype(bool)

    @property
    def quiet_plies(self) -> Int64Array:
        return self._games["quiet_plies"].copy()

    @property
    def done(self) -> NDArray[np.bool_]:
        return self._games["ending"].astype(bool)

    @property
    def results(self) -> NDArray[np.int8]:
        """1 where Black has won, -1 where White has, and 0 for a draw or a game that goes on."""
        for_black = self._variant.no_move_sign * (1 - 2 * self._games["side"])
        return np.where(is_decided(self._games["ending"]), for_black, 0).astype(np.int8)

    def outcomes(self) -> list[Outcome | None]:
        """How each game has ended, as `Board.outcome` says it."""
        winners = (None, Color.BLACK, Color.WHITE)
        terminations = (TERMINATIONS[ending] for ending in self._games["ending"].tolist())
        return [
            self._variant.outcome(winners[result], termination) if termination else None
            for result, termination in zip(self.results.tolist(), terminations, strict=True)
        ]

    def fens(self) -> list[str]:
        """The pieces as they stand, even in the middle of a jump."""
        return [format_fen(Position(*position)) for position in self._games[_POSITION].tolist()]

    def legal_mask(self) -> NDArray[np.bool_]:
        """A column for each action. A finished game has no legal action."""
        mask = np.zeros((len(self), ACTIONS), np.bool_)
        self._run(views.mark_legal, mask)
        return mask

    def observations(self) -> NDArray[np.int8]:
        """Five planes of 8 by 8 for each game, with the mover's home row first.

        They mark the mover's men and kings, the opponent's men and kings, and a piece that is `jumping`.
        """
        planes = np.zeros((len(self), views.PLANES, views.CELLS), np.int8)
        self._run(views.mark_pieces, planes)
        return planes.reshape(len(self), views.PLANES, 8, 8)

    def random_actions(self, seed: np.random.Generator | int | None = None) -> Int64Array:
        """One of each game's legal actions, all equally likely, or -1 for a finished game."""
        actions = np.empty(len(self), np.int64)
        self._run(views.choose_actions, random_generator(seed).random(len(self)), actions)
        return actions

    def step(self, actions: ArrayLike) -> None:
        """Play an action in each game. Finished games ignore theirs. If any is illegal, none is played."""
        given = _array("actions", actions)
        if given.shape != (len(self),) or (given.size and given.dtype.kind not in "iu"):
            refuse("actions", actions, f"{len(self)} whole numbers, one for each game")
        chosen, rules = given.astype(np.int64), compiled_rules(self._draw_rules)
        with self._lock:
            if (row := games.first_illegal(self._games, chosen)) >= 0:
                game = self.copy(row)
                raise IllegalMoveError(
                    f"illegal action {given[row]} in row {row}: "
                    f"{game.fens()[0]} allows {np.flatnonzero(game.legal_mask()).tolist()}"
                )
            self._run(partial(games.step_games, rules=rules), self._history, chosen)

    def reset(self, which: ArrayLike | slice) -> None:
        """Start some games again, each from its own first position. `reset(batch.done)` is the usual call."""
        with self._lock:
            rows = self._rows(which)
            self._games[rows] = self._starts[rows]

    def copy(self, which: ArrayLike | slice = slice(None)) -> Self:
        """An independent batch of all the games or of some, with their histories. Rows may repeat."""
        twin = object.__new__(type(self))
        twin.__setstate__(self._state(self._rows(which)))
        return twin

    __copy__ = copy

    def __getstate__(self) -> dict[str, Any]:
        return self._state(np.arange(len(self)))

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, _lock=threading.RLock())

    def __repr__(self) -> str:
        return f"<BoardBatch of {len(self)} games, {self.done.sum()} done>"

    def _state(self, rows: NDArray[np.intp]) -> dict[str, Any]:
        with self._lock:
            arrays = {name: vars(self)[name].take(rows, axis=0) for name in ("_starts", "_games", "_history")}
        return {name: value for name, value in vars(self).items() if name != "_lock"} | arrays

    def _rows(self, which: ArrayLike | slice) -> NDArray[np.intp]:
        index = which if isinstance(which, slice) else _array("which", which)
        try:
            is_empty = not isinstance(index, slice) and index.size == 0
            return np.arange(len(self))[slice(0) if is_empty else index].ravel()
        except IndexError:
            raise SettingError(
                f"which must be a mask of {len(self)} games, or numbers of their rows"
            ) from None

    def _run(self, work: Callable[..., None], *arrays: NDArray[Any]) -> None:
        with self._lock:
            share_rows(work, self._games, *arrays, threads=self._threads, least_rows=_ROWS_A_THREAD)


def checked_threads(threads: int | None) -> int:
    return usable_cores() if threads is None else THREADS.check(threads)


def random_generator(seed: np.random.Generator | int | None) -> np.random.Generator:
    if seed is not None and not isinstance(seed, np.random.Generator):
        seed = whole_number("seed", seed) % (1 << 64)
    return np.random.default_rng(seed)


def _array(name: str, value: ArrayLike) -> NDArray[Any]:
    try:
        return np.asarray(value)
    except ValueError:
        refuse(name, value, "an array")


def games_of(batch: BoardBatch) -> Games:
    """A copy of the compiled form, which no other thread can step."""
    with batch._lock:
        return batch._games.copy()


def history_of(batch: BoardBatch) -> Int64Array:
    return batch._history


def threads_of(batch: BoardBatch) -> int:
    return batch._threads
