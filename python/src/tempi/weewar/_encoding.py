"""The observations and actions that all environments share, and a policy as a bot."""

from collections.abc import Callable
from typing import Any, SupportsIndex, TypeAlias

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from tempi import _native
from tempi._native import Action, Encoder, Game

PLANES: tuple[str, ...] = tuple(name for name, _ in _native.planes())
"""The name of each plane of an observation."""
NAMED_ACTIONS: tuple[str, ...] = tuple(_native.named_actions())
"""The actions that follow those of the cells. The name of a unit builds it."""
USUAL_SIZE = (20, 20)
"""Columns and rows that every bundled map fits."""

Observation: TypeAlias = dict[str, NDArray[Any]]
"""The planes under "observation", and under "action_mask" a 1 for each legal action."""


def observation_space(encoder: Encoder) -> spaces.Space[Any]:
    """The space of an encoder's observations."""
    greatest = np.array([most for _, most in _native.planes()], np.uint8)
    high = np.broadcast_to(greatest[:, None, None], encoder.shape).copy()
    return spaces.Dict(
        {
            "observation": spaces.Box(0, high, dtype=np.uint8),
            "action_mask": spaces.Box(0, 1, (encoder.num_actions,), np.int8),
        }
    )


class PolicyBot:
    """A policy as a bot, for matches, the arena, a server, or an environment's opponent.

    Args:
        policy: A function from an observation to a legal action.
        encoder: That of the environment in which the policy was trained.
        name: What it is called in results and replays.
    """

    def __init__(
        self,
        policy: Callable[[Observation], SupportsIndex],
        encoder: Encoder | None = None,
        name: str = "policy",
    ) -> None:
        self.policy = policy
        self.encoder = encoder or Encoder(USUAL_SIZE)
        self.name = name

    def act(self, game: Game) -> Action:
        """Asks the policy until its actions make an order."""
        chosen: list[SupportsIndex] = []
        while (order := self.encoder.decode(game, chosen)) is None:
            chosen.append(self.policy(self.encoder.observe(game, chosen)))
        return order
