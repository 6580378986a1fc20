"""The PettingZoo environment, in which agents play both sides."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from gymnasium.spaces import Box, Dict, Discrete
from numpy.typing import NDArray
from pettingzoo import AECEnv
from pettingzoo.utils import wrappers

from ...engine.batch.actions import ACTIONS, ACTIONS_VERSION
from ...engine.batch.board_batch import random_generator
from ...engine.rules.draws import DrawRules
from ...engine.rules.pieces import Color
from ...engine.rules.variant import Variant
from .episode import RENDERING, Episodes, EpisodicEnv, observation_box

_COLORS = {"player_0": Color.BLACK, "player_1": Color.WHITE}


def env(**settings: Any) -> AECEnv:
    """`raw_env` in the wrappers of PettingZoo's own board games, where an illegal action loses the game."""
    game = wrappers.TerminateIllegalWrapper(raw_env(**settings), illegal_reward=-1)
    return wrappers.OrderEnforcingWrapper(wrappers.AssertOutOfBoundsWrapper(game))


class raw_env(EpisodicEnv, AECEnv):  # type: ignore[misc]
    """`player_0` is Black. An agent acts again for each further hop of a jump.

    Each game starts from one of `fens`, chosen by the seed, or from the `fen` in the options of `reset`.
    """

    metadata = RENDERING | {"name": f"crownhead_v{ACTIONS_VERSION}", "is_parallelizable": False}

    def __init__(
        self,
        *,
        fens: Iterable[str] | None = None,
        variant: Variant | str = Variant.ENGLISH,
        draw_rules: DrawRules | str = DrawRules.ACF,
        render_mode: str | None = None,
    ) -> None:
        super().__init__()
        self._episodes, self._generator = (
            Episodes(fens, variant, draw_rules, render_mode),
            random_generator(None),
        )
        self.render_mode, self.possible_agents = render_mode, list(_COLORS)
        self.terminations = dict.fromkeys(_COLORS, False)
        self.action_spaces = {agent: Discrete(ACTIONS) for agent in _COLORS}
        self.observation_spaces = {
            agent: Dict(observation=observation_box(), action_mask=Box(0, 1, (ACTIONS,), np.int8))
            for agent in _COLORS
        }

    def action_space(self, agent: str) -> Discrete:
        return self.action_spaces[agent]

    def observation_space(self, agent: str) -> Dict:
        return self.observation_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        if seed is not None:
            self._generator = random_generator(seed)
        self._episodes.reset(self._generator, options)
        self.agents = list(_COLORS)
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in _COLORS}
        self.truncations, self._cumulative_rewards = (
            dict.fromkeys(_COLORS, False),
            dict.fromkeys(_COLORS, 0.0),
        )
        self._pass_turn()

    def observe(self, agent: str) -> dict[str, NDArray[np.int8]]:
        color = _COLORS[agent]
        # A wrapper ends the game at an illegal action, when the board still has moves.
        mask = self._episodes.mask(color) * np.int8(not self.terminations.get(agent, True))
        return {"observation": self._episodes.observe(color), "action_mask": mask}

    def step(self, action: int | None) -> None:
        if self.terminations[self.agent_selection] or self.truncations[self.agent_selection]:
            self._was_dead_step(action)
        else:
            self._episodes.act(action)
            self._pass_turn()

    def close(self) -> None:
        """There is no window or process to release."""

    def _pass_turn(self) -> None:
        board = self._episodes.board
        self.agent_selection = self.possible_agents[board.turn]
        self.terminations = dict.fromkeys(_COLORS, board.outcome() is not None)
        self.rewards = {agent: self._episodes.reward(color) for agent, color in _COLORS.items()}
        self._accumulate_rewards()
        if self.render_mode == "human":
            self.render()
