"""One game as a PettingZoo environment. It needs `pip install oteai[pettingzoo]`."""

import copy
from typing import Any, Literal

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray
from pettingzoo import AECEnv
from pettingzoo.utils.wrappers import OrderEnforcingWrapper

from ._native import PLANES, Game

Observation = dict[str, NDArray[np.int8]]
# The planes of the last two moves, which are the same for both sides.
_RECENT = slice(7, 9)


class GoEnv(AECEnv[str, Observation, int | None]):
    """The arguments and the ending are those of `Boards`. An illegal action raises ValueError.

    An observation is the network's planes, last axis, from the side of the agent that is named. Its
    mask has no action unless it is that agent's turn in a game that goes on.
    """

    metadata = {"name": "oteai_go_v0", "render_modes": ["ansi", "human"], "is_parallelizable": False}

    def __init__(
        self,
        size: int = 9,
        komi: float | None = None,
        rules: str = "chinese",
        *,
        move_limit: int | None = None,
        remove_dead: bool = False,
        render_mode: str | None = None,
    ) -> None:
        super().__init__()  # type: ignore[no-untyped-call]
        self.game = Game(size, komi, rules)
        self.render_mode, self._remove_dead = render_mode, remove_dead
        self._move_limit = 2 * size * size if move_limit is None else move_limit
        self.possible_agents = ["black_0", "white_0"]
        shapes = {"observation": (size, size, PLANES), "action_mask": (size * size + 1,)}
        observation: Any = spaces.Dict(
            {key: spaces.Box(0, 1, shape, np.int8) for key, shape in shapes.items()}
        )
        action: Any = spaces.Discrete(size * size + 1)
        self.observation_spaces = {agent: copy.deepcopy(observation) for agent in self.possible_agents}
        self.action_spaces = {agent: copy.deepcopy(action) for agent in self.possible_agents}

    def observation_space(self, agent: str) -> spaces.Space[Any]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        self.game = Game(self.game.size, self.game.komi, self.game.rules)
        self.agents = list(self.possible_agents)
        self.agent_selection = self.agents[0]
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos = {agent: {} for agent in self.agents}

    def _is_over(self) -> bool:
        return self.game.is_over or len(self.game.moves) >= self._move_limit

    def observe(self, agent: str) -> Observation:
        if agent not in self.possible_agents:
            raise ValueError(f"the agents are {' and '.join(self.possible_agents)}, and not {agent!r}")
        color: Literal["B", "W"] = "B" if agent == self.possible_agents[0] else "W"
        planes, mask = self.game.inputs(color)[0], np.zeros(self.game.size**2 + 1, np.int8)
        if color != self.game.to_play:
            planes[_RECENT] = self.game.inputs()[0][_RECENT]
        elif not self._is_over():
            mask[[self.game.index(move) for move in self.game.legal_moves()]] = 1
        return {"observation": planes.transpose(1, 2, 0).astype(np.int8), "action_mask": mask}

    def step(self, action: int | None) -> None:
        if self.terminations[self.agent_selection] or self.truncations[self.agent_selection]:
            return self._was_dead_step(action)
        if action is None:
            raise ValueError("the game goes on, so an action is needed")
        self.game.play(action)
        self.agent_selection = self.possible_agents[self.game.to_play == "W"]
        if self._is_over():
            black = float(np.sign(self.game.score(remove_dead=self._remove_dead)))
            self.rewards = dict(zip(self.agents, [black, -black], strict=True))
            self.terminations = dict.fromkeys(self.agents, True)
            self._accumulate_rewards()
        if self.render_mode == "human":
            self.render()

    def render(self) -> str | None:
        if self.render_mode == "human":
            print(self.game)
        return str(self.game) if self.render_mode == "ansi" else None

    def close(self) -> None:
        pass


def env(**settings: Any) -> AECEnv[str, Observation, int | None]:
    """A `GoEnv` that refuses to be used before `reset`, as PettingZoo's own environments do."""
    return OrderEnforcingWrapper(GoEnv(**settings))
