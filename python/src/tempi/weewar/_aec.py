"""The PettingZoo environment, in which the caller plays every seat."""

from typing import Any, SupportsIndex, Unpack

import numpy as np
from gymnasium import spaces
from gymnasium.error import ResetNeeded
from pettingzoo import AECEnv

from tempi._native import Episode
from tempi.weewar._encoding import Observation, observation_space
from tempi.weewar._options import METADATA, EnvOptions, Maps, Setting, checked_seed, fresh_seed
from tempi.weewar._single import SingleGame


class WeewarEnv(SingleGame, AECEnv[str, Observation, SupportsIndex | None]):
    """Weewar as a PettingZoo environment. `env` makes one.

    The agents are "player_0" and so on, in order of play. One stays selected until it ends its
    turn.
    """

    metadata = METADATA | {"name": "weewar_v0", "is_parallelizable": False}

    def __init__(self, map: Maps = "lake", **options: Unpack[EnvOptions]) -> None:
        super().__init__(Setting(map, None, None, options))
        agents = [f"player_{place}" for place in range(self._setting.scenario.most_players)]
        self.possible_agents = agents
        self.observation_spaces = {agent: observation_space(self.encoder) for agent in agents}
        self.action_spaces = {agent: spaces.Discrete(self.encoder.num_actions) for agent in agents}
        self.agents: list[str] = []
        self._places = {agent: place for place, agent in enumerate(agents)}
        self._has_rewards = False

    def observation_space(self, agent: str) -> spaces.Space[Observation]:
        """The planes and the action mask."""
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        """One action for each cell of the grid, and then `NAMED_ACTIONS`."""
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        """Begins an episode. A seed decides it and all that follow it."""
        if seed is None:
            seed = self._episode.next_seed if self._episode else fresh_seed(np.random.default_rng())
        self._episode = Episode(self._setting.scenario, checked_seed(seed))
        self.agents = self.possible_agents[: self._episode.players]
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in self.agents}
        self.agent_selection = self.possible_agents[self._episode.current]
        self._skip_agent_selection: Any = None
        if self.render_mode == "human":
            self.render()

    def observe(self, agent: str) -> Observation:
        """What an agent sees. Its mask is empty while it is another's turn."""
        return self._episode.observe(self._places[agent])

    def step(self, action: SupportsIndex | None) -> None:
        """Takes an action of the selected agent, which must be None once that agent is done."""
        if not self.agents:
            raise ResetNeeded("no episode is under way: call reset() first")
        agent = self.agent_selection
        if self.terminations[agent] or self.truncations[agent]:
            self._was_dead_step(action)
            return
        if action is None:
            raise ValueError(f"{agent} is still playing, so its action cannot be None")
        current, outcomes = self._episode.act(action)
        self._cumulative_rewards[agent] = 0.0
        self.agent_selection = self.possible_agents[current]
        if outcomes:
            self._hand_out(outcomes)
        elif self._has_rewards:
            self.rewards = dict.fromkeys(self.agents, 0.0)
            self._has_rewards = False
        if self.render_mode == "human":
            self.render()

    def _hand_out(self, outcomes: list[tuple[float, bool, bool]]) -> None:
        for agent in self.agents:
            place = self._places[agent]
            self.rewards[agent], self.terminations[agent], self.truncations[agent] = outcomes[place]
            if self.terminations[agent] and self._episode.is_disqualified(place):
                self.infos[agent] = {"illegal_action": True}
        self._has_rewards = True
        self._accumulate_rewards()
        self._deads_step_first()

    def close(self) -> None:
        """Does nothing, since it holds no window, thread or process."""

    def _follow(self, episode: Episode, action: int) -> None:
        episode.act(action)


def env(map: Maps = "lake", **options: Unpack[EnvOptions]) -> WeewarEnv:
    """The PettingZoo environment, in which you play every seat.

    Args:
        map: A map, a name, a file or a folder, or a list of them. Each episode draws one.
        **options: See `EnvOptions`.
    """
    return WeewarEnv(map, **options)
