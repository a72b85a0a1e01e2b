"""The options that all environments take, and what they make of them."""

import operator
import sys
from collections.abc import Iterable, Sequence
from typing import Any, Literal, SupportsIndex, TypeAlias, TypedDict

import gymnasium
import numpy as np
from numpy.typing import NDArray

from tempi import _native
from tempi._arguments import one_of, several
from tempi._native import Encoder, Game
from tempi.weewar._arena import load_maps
from tempi.weewar._bots import BotSource, MapSource, player
from tempi.weewar._encoding import USUAL_SIZE

Maps: TypeAlias = MapSource | Iterable[MapSource]
Opponents: TypeAlias = BotSource | Sequence[BotSource]
Frame: TypeAlias = str | NDArray[np.uint8] | None

METADATA: dict[str, Any] = {"render_modes": ["ansi", "human", "rgb_array"], "render_fps": 10}


class EnvOptions(TypedDict, total=False):
    """The keywords that every environment takes."""

    size: tuple[int, int] | None
    """The columns and rows of the grid. By default 20 by 20, or what the largest map needs."""
    axial: bool
    """Shifts the rows, so that the six neighbours lie alike around every cell."""
    players: int | None
    """By default, as many as the map has pieces for."""
    rounds: int | None
    """The round after which an episode is truncated. The default is 100."""
    disable: Iterable[str] | None
    """Kinds of unit that cannot be built."""
    credits: Sequence[int] | None
    """Each player's starting credits."""
    shaping: float
    """Adds this multiple of each change in the player's share of all pieces to its reward."""
    illegal: Literal["lose", "raise"]
    """What a masked action does. By default, its player loses."""
    render_mode: str | None
    """One of "ansi", "human" and "rgb_array"."""


class Setting:
    """An environment's options, checked and ready for the native module. It can be pickled."""

    def __init__(
        self, maps: Maps, opponents: Opponents | None, seat: int | None, options: EnvOptions
    ) -> None:
        for key in options:
            if key not in EnvOptions.__annotations__:
                known = ", ".join(EnvOptions.__annotations__)
                raise TypeError(f"there is no option {key!r}; choose from {known}")
        self.maps = tuple(map for _, map in load_maps(maps))
        sizes = [USUAL_SIZE, *((map.width, map.height) for map in self.maps)]
        fitting = max(width for width, _ in sizes), max(height for _, height in sizes)
        self.encoder = Encoder(options.get("size") or fitting, options.get("axial", False))
        mode = options.get("render_mode")
        self.render_mode = one_of("render_mode", mode, None, *METADATA["render_modes"])
        if not isinstance(disable := options.get("disable"), str | None):
            options = options | {"disable": list(disable)}
        self._arguments = (self.maps, opponents, seat, options)
        self.scenario = _native.Scenario(
            self.maps,
            self.encoder,
            _native.Terms(
                options.get("players"),
                options.get("rounds", 100),
                options.get("disable"),
                options.get("credits"),
            ),
            [] if opponents is None else [player(bot) for bot in several(opponents)],
            seat,
            options.get("shaping", 0.0),
            one_of("illegal", options.get("illegal", "lose"), "lose", "raise") == "raise",
        )

    def __reduce__(self) -> tuple[Any, ...]:
        return Setting, self._arguments

    def render(self, game: Game) -> Frame:
        """The game in the chosen mode."""
        if self.render_mode == "rgb_array":
            maps = self.maps
            return game.to_image((max(it.width for it in maps), max(it.height for it in maps)))
        if self.render_mode == "ansi":
            return game.to_text()
        if self.render_mode == "human":
            print(game.to_text(colour=sys.stdout.isatty()), end="\n\n")
        else:
            gymnasium.logger.warn("render() has nothing to do without a render_mode")
        return None


def against(maps: Maps, opponent: Opponents, seat: int | None, options: EnvOptions) -> Setting:
    """The setting of an environment for one learner."""
    if opponent is None or not (opponents := several(opponent)):
        raise ValueError("the environment needs an opponent; env() lets you play every seat")
    return Setting(maps, opponents, seat, options)


def checked_seed(seed: SupportsIndex) -> int:
    """A seed as the native module takes it."""
    if not 0 <= (seed := operator.index(seed)) < 2**64:
        raise ValueError(f"a seed is from 0 to 2**64 - 1, not {seed}")
    return seed


def fresh_seed(generator: np.random.Generator) -> int:
    """The seed of a first episode for which none was given."""
    return int(generator.integers(2**63))
