"""What the two environments that hold a single game have in common."""

from typing import Any

from gymnasium.error import ResetNeeded

from tempi._native import Encoder, Episode, Game, Map, Replay
from tempi.weewar._options import Frame, Setting


class NoEpisode:
    """Stands in for the episode until the first reset, so that steps need no test for it."""

    def __getattr__(self, name: str) -> Any:
        raise ResetNeeded("no episode is under way: call reset() first")

    def __bool__(self) -> bool:
        return False


class SingleGame:
    """An episode that can be looked at, saved, copied and pickled."""

    def __init__(self, setting: Setting) -> None:
        self._setting = setting
        self._episode: Episode = NoEpisode()  # type: ignore[assignment]
        self.render_mode = setting.render_mode

    @property
    def encoder(self) -> Encoder:
        """What makes its observations. A `PolicyBot` needs it."""
        return self._setting.encoder

    @property
    def maps(self) -> tuple[Map, ...]:
        """The maps from which each episode draws one."""
        return self._setting.maps

    @property
    def game(self) -> Game:
        """A copy of the game with other dice, as the player sees it whose action is awaited."""
        return self._episode.game()

    def replay(self) -> Replay:
        """The episode so far, which `tempi weewar replay` can show once it is saved."""
        return self._episode.replay()

    def render(self) -> Frame:
        """The board as text or as pixels. In the mode "human" it is printed."""
        return self._setting.render(self.game)

    def _follow(self, episode: Episode, action: int) -> None:
        raise NotImplementedError

    # Bots cannot be copied, but they repeat themselves, so a copy plays the episode again.
    def __getstate__(self) -> dict[str, Any]:
        history = (self._episode.seed, self._episode.actions) if self._episode else None
        return self.__dict__ | {"_episode": history}

    def __setstate__(self, state: dict[str, Any]) -> None:
        self.__dict__.update(state | {"_episode": NoEpisode()})
        if state["_episode"]:
            seed, actions = state["_episode"]
            self._episode = Episode(self._setting.scenario, seed)
            for action in actions:
                self._follow(self._episode, action)
