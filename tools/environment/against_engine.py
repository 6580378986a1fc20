"""The Gymnasium environment, in which the engine plays the other side."""

import threading
from collections.abc import Iterable
from typing import Any

import gymnasium
import numpy as np
from gymnasium.spaces import Discrete
from numpy.typing import NDArray

from ...engine.batch.actions import ACTIONS
from ...engine.board import Board
from ...engine.engine import Engine, seed_mistakes
from ...engine.errors import IllegalMoveError
from ...engine.limits import Limits
from ...engine.rules.draws import DrawRules
from ...engine.rules.move import Move
from ...engine.rules.pieces import Color, color_of
from ...engine.rules.variant import Variant
from ...engine.settings import SKILL
from .episode import RENDERING, Episodes, EpisodicEnv, Planes, observation_box

Info = dict[str, Any]

# Only full strength goes this deep. A limit of time would keep a seed from repeating a game.
_LIMITS = Limits(depth=24)


class _Opponents(threading.local):
    """Each thread's engines. They keep nothing from move to move, so an environment is only plain data."""

    def __init__(self) -> None:
        self._engines: dict[int, Engine] = {}

    def choose_move(self, board: Board, skill: int, seed: int) -> Move:
        hash_mb = 1 << skill // 5
        if hash_mb not in self._engines:
            self._engines[hash_mb] = Engine(hash_mb=hash_mb)
        engine = self._engines[hash_mb]
        engine.new_game()
        seed_mistakes(engine, seed)
        return engine.search(board, _LIMITS, skill=skill).lines[0].moves[0]


_OPPONENTS = _Opponents()


class EngineEnv(EpisodicEnv, gymnasium.Env[Any, Any]):
    """An agent plays `color`, or with None a colour that the seed chooses for each game, against a `skill`.

    The reward comes at the end: 1 for a win and -1 for a loss. An illegal action loses the game.
    """

    metadata = RENDERING

    def __init__(
        self,
        *,
        skill: int = 1,
        color: Color | None = Color.BLACK,
        fens: Iterable[str] | None = None,
        variant: Variant | str = Variant.ENGLISH,
        draw_rules: DrawRules | str = DrawRules.ACF,
        render_mode: str | None = None,
    ) -> None:
        self._skill = SKILL.check(skill)
        self._colors = list(Color) if color is None else [color_of("color", color)]
        self._episodes, self.render_mode = Episodes(fens, variant, draw_rules, render_mode), render_mode
        self._is_playing = False
        self.metadata = dict(RENDERING)  # a vector environment writes in it
        self.action_space, self.observation_space = Discrete(ACTIONS), observation_box()

    def action_masks(self) -> NDArray[np.bool_]:
        """The legal actions, under the name that Stable-Baselines3's maskable agents look for."""
        return self._mask().astype(bool)

    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[Planes, Info]:
        super().reset(seed=seed)
        self._episodes.reset(self.np_random, options)
        self._color, self._is_playing = self._colors[self.np_random.integers(len(self._colors))], True
        self._game_seed = int(self.np_random.integers(1 << 62))
        self._reply()
        return self._episodes.observe(self._color), self._info()

    def step(self, action: int) -> tuple[Planes, float, bool, bool, Info]:
        if not self._is_playing:
            raise gymnasium.error.ResetNeeded("there is no game in progress: call reset")
        try:
            # The engine's first move may have ended the game, and then this step only says so.
            if not self._episodes.board.outcome():
                self._episodes.act(action)
        except IllegalMoveError as error:
            reward, self._is_playing, info = -1.0, False, {"illegal_action": str(error)}
        else:
            self._reply()
            reward, info = self._episodes.reward(self._color), {}
            self._is_playing = not self._episodes.board.outcome()
        return self._episodes.observe(self._color), reward, not self._is_playing, False, self._info() | info

    def _mask(self) -> NDArray[np.int8]:
        """It is empty just when there is no step to take, as an agent cannot choose from nothing."""
        if self._is_playing and not self._episodes.board.outcome():
            return self._episodes.mask(self._color)
        return np.full(ACTIONS, self._is_playing, np.int8)

    def _info(self) -> Info:
        return {"action_mask": self._mask(), "color": self._color}

    def _reply(self) -> None:
        board = self._episodes.board
        if board.turn is not self._color and not board.outcome():
            seed = self._game_seed + len(board.move_stack)
            self._episodes.play(_OPPONENTS.choose_move(board, self._skill, seed))
        if self.render_mode == "human":
            self.render()
