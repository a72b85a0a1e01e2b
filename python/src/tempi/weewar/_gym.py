"""The Gymnasium environment, in which the caller plays one seat against bots."""

from typing import Any, SupportsIndex, Unpack

import gymnasium
import numpy as np
from gymnasium.envs.registration import EnvSpec
from numpy.typing import NDArray

from tempi._native import Episode
from tempi.weewar._encoding import Observation, observation_space
from tempi.weewar._options import (
    METADATA,
    EnvOptions,
    Maps,
    Opponents,
    against,
    checked_seed,
    fresh_seed,
)
from tempi.weewar._single import NoEpisode, SingleGame

ENV_ID = "tempi/Weewar-v0"
ENTRY_POINT = "tempi.weewar:WeewarGymEnv"


class WeewarGymEnv(SingleGame, gymnasium.Env[Observation, SupportsIndex]):
    """Weewar against bots, as a Gymnasium environment. `gym_env` makes one."""

    metadata = METADATA

    def __init__(
        self,
        map: Maps = "lake",
        opponent: Opponents = "scripted",
        *,
        seat: int | None = None,
        **options: Unpack[EnvOptions],
    ) -> None:
        super().__init__(against(map, opponent, seat, options))
        self.observation_space = observation_space(self.encoder)
        self.action_space = gymnasium.spaces.Discrete(self.encoder.num_actions)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        """Begins an episode. A seed decides it and all that follow it.

        The info has the episode's own "seed", its "map" as an index of `maps`, and the "seat".
        """
        if seed is not None:
            seed = checked_seed(seed)
            super().reset(seed=seed)
        else:
            seed = self._episode.next_seed if self._episode else fresh_seed(self.np_random)
        self._episode = Episode(self._setting.scenario, seed)
        if self.render_mode == "human":
            self.render()
        info = self._episode.info()
        return self._episode.observe(info["seat"]), info

    def step(self, action: SupportsIndex) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        """Takes an action. If that ends the turn, the opponents then play theirs.

        The last step's info also has "is_success", "rounds" and "illegal_action".
        """
        result = self._episode.step(action)
        if self.render_mode == "human":
            self.render()
        return result

    def action_masks(self) -> NDArray[np.bool_]:
        """The action mask, where sb3-contrib's MaskablePPO looks for it."""
        return self._episode.mask().view(np.bool_)

    def close(self) -> None:
        """Ends the episode, and with it any opponent that is an outside program."""
        self._episode = NoEpisode()  # type: ignore[assignment]

    def _follow(self, episode: Episode, action: int) -> None:
        episode.step(action)


def gym_env(
    map: Maps = "lake",
    opponent: Opponents = "scripted",
    *,
    seat: int | None = None,
    **options: Unpack[EnvOptions],
) -> WeewarGymEnv:
    """The Gymnasium environment, in which you play one seat against bots.

    Args:
        map: A map, a name, a file or a folder, or a list of them. Each episode draws one.
        opponent: The bot in every other seat, or a list of bots that fill those seats in turn.
        seat: Your place in the order of play, from 0. By default each episode draws one.
        **options: See `EnvOptions`.
    """
    made = WeewarGymEnv(map, opponent, seat=seat, **options)
    maps = map if isinstance(map, str) else made.maps
    arguments = {"map": maps, "opponent": opponent, "seat": seat, **options}
    made.spec = EnvSpec(ENV_ID, ENTRY_POINT, kwargs=arguments)
    return made
