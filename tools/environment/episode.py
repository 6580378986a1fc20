"""What both environments share: one game at a time, played by actions."""

import copy
from collections.abc import Iterable, Mapping
from typing import Any, Self

import numpy as np
from gymnasium.spaces import Box
from numpy.typing import NDArray

from ...engine.arguments import require_list
from ...engine.batch.actions import actions_to_move, move_to_actions
from ...engine.batch.board_batch import BoardBatch
from ...engine.batch.views import PLANES
from ...engine.board import Board
from ...engine.errors import SettingError, quote
from ...engine.notation.fen import STARTING_FEN
from ...engine.rules.draws import DrawRules
from ...engine.rules.move import Move
from ...engine.rules.pieces import Color
from ...engine.rules.variant import Variant
from .picture import picture

RENDERING: dict[str, Any] = {"render_modes": ["ansi", "human", "rgb_array"], "render_fps": 2}
Planes = NDArray[np.int8]


def observation_box() -> Box:
    return Box(0, 1, (PLANES, 8, 8), np.int8)


class EpisodicEnv:
    """The base of both environments."""

    _episodes: "Episodes"

    @property
    def board(self) -> Board:
        """A copy of the game so far, without any jump that is under way."""
        return self._episodes.board.copy()

    def render(self) -> Any:
        return self._episodes.render()

    def __copy__(self) -> Self:
        """A shallow copy would play its moves in the original's game."""
        return copy.deepcopy(self)


class Episodes:
    """`board` has the whole moves of the present game. It lags behind the planes in the middle of a jump."""

    def __init__(
        self,
        fens: Iterable[str] | None,
        variant: Variant | str,
        draw_rules: DrawRules | str,
        render_mode: str | None,
    ) -> None:
        if render_mode is not None and render_mode not in RENDERING["render_modes"]:
            raise SettingError(
                f"unknown render mode {quote(str(render_mode))}: choose ansi, human or rgb_array"
            )
        if fens is not None:
            require_list("fens", fens, "FENs")
        self._variant = Variant(variant)
        self._fens = [STARTING_FEN] if fens is None else [*map(self._unfinished, fens)]
        if not self._fens:
            raise SettingError("the list of starting positions is empty")
        self._draw_rules, self._render_mode = DrawRules(draw_rules), render_mode
        self._begin(self._fens[0])

    def reset(self, generator: np.random.Generator, options: Mapping[str, Any] | None) -> None:
        if options and "fen" in options:
            self._begin(self._unfinished(options["fen"]))
        else:
            self._begin(self._fens[generator.integers(len(self._fens))])

    def _unfinished(self, fen: str) -> str:
        if outcome := Board(fen, variant=self._variant).outcome():
            raise SettingError(f"a game cannot start from {quote(fen)}: {outcome}")
        return fen

    def _begin(self, fen: str) -> None:
        self.board = Board(fen, draw_rules=self._draw_rules, variant=self._variant)
        self._batch = BoardBatch.from_bitboards(
            *self.board.bitboards, draw_rules=self._draw_rules, variant=self._variant, threads=1
        )
        self._hops: list[int] = []

    def act(self, action: Any) -> None:
        self._batch.step([action])
        self._hops.append(int(action))  # the caller may use an array again
        if not self._batch.jumping[0]:
            self.board.push(actions_to_move(self.board, self._hops))
            self._hops = []

    def play(self, move: Move) -> None:
        for action in move_to_actions(self.board, move):
            self.act(action)

    def mask(self, color: Color) -> NDArray[np.int8]:
        return np.asarray(self._batch.legal_mask()[0] & (color is self.board.turn), np.int8)

    def observe(self, color: Color) -> Planes:
        """The planes as that side sees them, whether it is to move or not."""
        planes: Planes = self._batch.observations()[0]
        return planes if color is self.board.turn else planes[[2, 3, 0, 1, 4], ::-1, ::-1].copy()

    def reward(self, color: Color) -> float:
        for_black = int(self._batch.results[0])
        return float(for_black if color is Color.BLACK else -for_black)

    def render(self) -> str | NDArray[np.uint8] | None:
        if self._render_mode is None:
            return None
        board = Board(self._batch.fens()[0])
        if self._render_mode == "rgb_array":
            return picture(board)
        text = f"{board}\n{self.board.outcome() or f'{board.turn} to move'}"
        if self._render_mode == "ansi":
            return text
        print(text, end="\n\n")
        return None
