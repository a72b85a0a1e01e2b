"""The plain values and the exceptions that the rules give."""

from dataclasses import dataclass
from typing import Literal, NamedTuple, TypeAlias

from tempi._native import Action, Game

Hex: TypeAlias = tuple[int, int]
"""Column and row, from the top left. Odd rows sit half a hex to the right."""


class IllegalActionError(ValueError):
    """The rules or the action mask forbid an action. Nothing has changed."""


class BotError(RuntimeError):
    """An outside program failed where there is no game for it to forfeit."""


@dataclass(frozen=True, slots=True)
class Unit:
    """A unit as it stood when it was asked for."""

    at: Hex
    kind: str
    """A key of `UNITS`, such as "Heavy Tank"."""
    owner: str
    quantity: int
    """Its health, 1 to 10."""
    stage: Literal["ready", "second", "done"]
    """How much of this turn it has used. Aircraft and Battleships have a second action."""
    capture_left: int
    """While it captures, how many more of its owner's turns must begin. Otherwise 0."""


@dataclass(frozen=True, slots=True)
class Building:
    """A Base, Airfield or Harbor."""

    at: Hex
    terrain: str
    owner: str | None


class Battle(NamedTuple):
    """The health that the defender and the attacker lost."""

    dealt: int
    taken: int


@dataclass(frozen=True, slots=True)
class Odds:
    """The exact chances of an attack. The two sides' losses are independent."""

    dealt: tuple[float, ...]
    """The chance of each loss for the defender, from 0 up to all that it has."""
    taken: tuple[float, ...]
    """The same for the attacker."""
    mean_dealt: float
    mean_taken: float

    @property
    def kill_chance(self) -> float:
        """The chance that the defender is destroyed."""
        return self.dealt[-1]


@dataclass(frozen=True, slots=True)
class Step:
    """One action of a replay."""

    game: Game
    """The game just before it, as its player saw it."""
    action: Action
    battle: Battle | None


@dataclass(frozen=True, slots=True)
class Forfeit:
    """Why a bot lost a game without being beaten."""

    cause: str
    """Such as "crash", "timeout" or "illegal_action"."""
    message: str
    stderr: str
    """The end of its standard error, or of its traceback."""
