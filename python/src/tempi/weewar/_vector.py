"""Many games at once, as a Gymnasium vector environment."""

from collections.abc import Sequence
from typing import Any, Unpack

import numpy as np
from gymnasium import spaces
from gymnasium.error import ResetNeeded
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import ArrayLike, NDArray

from tempi._arguments import at_least_one
from tempi._native import Batch, Encoder, Game, Map, Replay
from tempi.weewar._encoding import Observation, observation_space
from tempi.weewar._options import (
    METADATA,
    EnvOptions,
    Maps,
    Opponents,
    Setting,
    against,
    checked_seed,
    fresh_seed,
)

_Info = dict[str, Any]
_Flags = NDArray[np.bool_]


class WeewarVectorEnv(VectorEnv[Observation, ArrayLike, NDArray[Any]]):
    """Many games of Weewar, stepped without the GIL. `vector_env` makes one."""

    metadata = METADATA

    def __init__(
        self,
        num_envs: int,
        map: Maps = "lake",
        opponent: Opponents | None = "scripted",
        *,
        seat: int | None = None,
        threads: int | None = None,
        autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
        **options: Unpack[EnvOptions],
    ) -> None:
        at_least_one("num_envs", num_envs)
        at_least_one("threads", threads)
        self._plays_all = opponent is None
        if opponent is not None:
            self._setting = against(map, opponent, seat, options)
        elif seat is None:
            self._setting = Setting(map, None, None, options)
        else:
            raise ValueError("with no opponent you play every seat, so there is none to choose")
        self._threads = threads
        self._batch = Batch(self._setting.scenario, num_envs, threads)
        self._ended: list[int] = []
        self._mode = AutoresetMode(autoreset_mode)
        self.num_envs = num_envs
        self.metadata = METADATA | {"autoreset_mode": self._mode}
        self.render_mode = self._setting.render_mode
        self.single_observation_space = observation_space(self.encoder)
        self.single_action_space = spaces.Discrete(self.encoder.num_actions)
        self.observation_space = batch_space(self.single_observation_space, num_envs)
        self.action_space = batch_space(self.single_action_space, num_envs)

    @property
    def encoder(self) -> Encoder:
        """What makes its observations. A `PolicyBot` needs it."""
        return self._setting.encoder

    @property
    def maps(self) -> tuple[Map, ...]:
        """The maps from which each episode draws one."""
        return self._setting.maps

    def reset(
        self, *, seed: int | Sequence[int | None] | None = None, options: _Info | None = None
    ) -> tuple[Observation, _Info]:
        """Begins an episode in every game, or in those of `options["reset_mask"]`.

        Game `i` gets `seed + i`, and then plays as a `gym_env` with that seed would.
        """
        count = self.num_envs
        if seed is None:
            seeds: Sequence[int | None] = [None] * count
        elif isinstance(seed, int | np.integer):
            super().reset(seed=(first := checked_seed(seed)))
            seeds = range(first, first + count)
        else:
            seeds = seed
        chosen = np.asarray((options or {}).get("reset_mask", [True] * count), np.bool_)
        if len(seeds) != count or chosen.shape != (count,):
            raise ValueError(f"a list of seeds or a reset_mask must have {count} entries")
        arrays = self._new_arrays()
        infos = self._begin(
            {game: seeds[game] for game in range(count) if chosen[game]}, arrays, {}
        )
        if self._plays_all:
            self._add_to_all(infos, "player", self._batch.players())
        return {"observation": arrays[0], "action_mask": arrays[1]}, infos

    def step(
        self, actions: ArrayLike
    ) -> tuple[Observation, NDArray[np.float64], _Flags, _Flags, _Info]:
        """Takes one action in each game. The arrays are new ones, and yours to keep."""
        numbers = np.asarray(actions)
        if numbers.dtype.kind not in "iu" or numbers.shape != (self.num_envs,):
            raise ValueError(
                f"the actions must be {self.num_envs} whole numbers, "
                f"not {numbers.dtype} of shape {numbers.shape}"
            )
        if self._ended and self._mode == AutoresetMode.DISABLED:
            raise ResetNeeded(f"the games {self._ended} are over: reset them with a reset_mask")
        planes, masks = arrays = self._new_arrays()
        restarted = self._ended
        rewards, terminated, truncated, self._ended = self._batch.step(
            numbers.astype(np.int64, copy=False), arrays
        )
        infos: _Info = {}
        if self._plays_all:
            self._add_to_all(infos, "rewards", self._batch.rewards())
        if self._mode != AutoresetMode.SAME_STEP:
            for game in restarted + self._ended:
                self._add_info(infos, self._batch.info(game), game)
        elif self._ended:
            for game in self._ended:
                last = {"observation": planes[game].copy(), "action_mask": masks[game].copy()}
                self._add_info(
                    infos, {"final_obs": last, "final_info": self._batch.info(game)}, game
                )
            self._begin(dict.fromkeys(self._ended), arrays, infos)
        if self._plays_all:
            self._add_to_all(infos, "player", self._batch.players())
        if self.render_mode == "human":
            self.render()
        return {"observation": planes, "action_mask": masks}, rewards, terminated, truncated, infos

    def game(self, index: int) -> Game:
        """A copy of a game with other dice, as the player sees it whose action is awaited."""
        return self._batch.game(index)

    def replay(self, index: int) -> Replay:
        """The episode of one of the games so far. One that has ended is there until its reset."""
        return self._batch.replay(index)

    def render(self) -> tuple[Any, ...]:
        """Each board as text or as pixels. In the mode "human" they are printed."""
        return tuple(self._setting.render(self.game(index)) for index in range(self.num_envs))

    def close_extras(self, **kwargs: Any) -> None:
        """Ends the episodes, the threads, and any opponents that are outside programs."""
        self._batch, self._ended = Batch(self._setting.scenario, self.num_envs, self._threads), []

    def _add_to_all(self, infos: _Info, key: str, values: NDArray[Any]) -> None:
        infos[key], infos[f"_{key}"] = values, np.ones(self.num_envs, np.bool_)

    def _new_arrays(self) -> tuple[NDArray[np.uint8], NDArray[np.int8]]:
        encoder = self._setting.encoder
        planes = np.empty((self.num_envs, *encoder.shape), np.uint8)
        return planes, np.empty((self.num_envs, encoder.num_actions), np.int8)

    def _begin(self, seeds: dict[int, int | None], arrays: Any, infos: _Info) -> _Info:
        starts: list[tuple[int, list[int]] | None] = [None] * self.num_envs
        for game, given in seeds.items():
            seed = self._batch.next_seed(game) if given is None else checked_seed(given)
            starts[game] = (fresh_seed(self.np_random) if seed is None else seed, [])
        self._batch.reset(starts, arrays)
        self._ended = [game for game in self._ended if game not in seeds]
        for game in seeds:
            self._add_info(infos, self._batch.info(game), game)
        return infos

    def __getstate__(self) -> dict[str, Any]:
        return self.__dict__ | {"_batch": self._batch.history()}

    def __setstate__(self, state: dict[str, Any]) -> None:
        self.__dict__.update(state)
        self._batch = Batch(self._setting.scenario, self.num_envs, self._threads)
        if all(state["_batch"]):
            self._batch.reset(state["_batch"], self._new_arrays())


def vector_env(
    num_envs: int = 64,
    map: Maps = "lake",
    opponent: Opponents | None = "scripted",
    *,
    seat: int | None = None,
    threads: int | None = None,
    autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
    **options: Unpack[EnvOptions],
) -> WeewarVectorEnv:
    """Many games like that of `gym_env`, stepped together on all cores without the GIL.

    Args:
        num_envs: How many games.
        map: A map, a name, a file or a folder, or a list of them. Each episode draws one.
        opponent: The bot in every other seat, or a list of bots that fill those seats in turn.
            With one that is written in Python, the games are stepped on a single thread. With
            None you play every seat: each observation is that of `infos["player"]`, the reward is
            that of the player who acted, and `infos["rewards"]` has every player's.
        seat: Your place in the order of play, from 0. By default each episode draws one.
        threads: By default one for each core. The games are the same with any number.
        autoreset_mode: Any of Gymnasium's three.
        **options: See `EnvOptions`.
    """
    return WeewarVectorEnv(
        num_envs,
        map,
        opponent,
        seat=seat,
        threads=threads,
        autoreset_mode=autoreset_mode,
        **options,
    )
