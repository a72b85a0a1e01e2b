"""What a technique sees and answers, and the conditions of a game."""

from dataclasses import dataclass
from enum import IntEnum
from typing import Literal, Self, TypeAlias

Point: TypeAlias = tuple[int, int]
"""A pixel, as x and y."""
Bounds: TypeAlias = tuple[int, int, int, int]
"""The left, top, right and bottom pixels that something covers."""


class Order(IntEnum):
    """BWAPI's numbers for the orders that matter to gathering."""

    STOP = 1
    GUARD = 2
    PLAYER_GUARD = 3
    MOVE = 6
    HARVEST = 79
    MOVE_TO_GAS = 81
    WAIT_FOR_GAS = 82
    HARVEST_GAS = 83
    RETURN_GAS = 84
    MOVE_TO_MINERALS = 85
    WAIT_FOR_MINERALS = 86
    MINING_MINERALS = 87
    LEAVE_PATCH = 88
    LEAVE_QUEUE = 89
    RETURN_MINERALS = 90
    RESET_COLLISION = 150


# Not frozen, which would make each frame's records three times as slow to build.
@dataclass(slots=True)
class Worker:
    """An SCV, Probe or Drone on one frame."""

    id: int
    position: Point
    heading: int
    """In 256ths of a turn, clockwise from up."""
    velocity: tuple[float, float]
    """In pixels a frame."""
    order: int
    """Compare it with an `Order`."""
    order_target: int | None
    mining_timer: int
    """Counts down from 75 while it mines, and from 37 in a refinery."""
    carrying: bool
    """Whether it carries minerals."""
    carrying_gas: bool

    @property
    def is_idle(self) -> bool:
        """Whether it is out of orders."""
        return self.order in (Order.GUARD, Order.PLAYER_GUARD)


@dataclass(slots=True)
class Resource:
    """A mineral patch or a refinery on one frame."""

    id: int
    position: Point
    bounds: Bounds
    amount: int
    being_gathered: bool
    """Whether any worker gathers from it or queues for it."""


@dataclass(slots=True)
class Depot:
    """A Command Center, Nexus or Hatchery."""

    id: int
    position: Point
    bounds: Bounds


@dataclass(slots=True)
class Obstacle:
    """Something that workers must walk round."""

    id: int
    bounds: Bounds
    is_mineral: bool


@dataclass(frozen=True, slots=True)
class Command:
    """One of BWAPI's commands to one worker. Workers and targets are given by their ids."""

    worker: int
    kind: Literal["gather", "right_click", "return_cargo", "move", "stop"]
    target: int | None = None
    position: Point | None = None

    @classmethod
    def gather(cls, worker: int, target: int) -> Self:
        """Sends the worker to a patch or a refinery."""
        return cls(worker, "gather", target)

    @classmethod
    def right_click(cls, worker: int, target: int) -> Self:
        """The same, or to the depot. On a patch it acts a frame sooner than `gather`."""
        return cls(worker, "right_click", target)

    @classmethod
    def return_cargo(cls, worker: int) -> Self:
        """Has the worker deliver what it carries."""
        return cls(worker, "return_cargo")

    @classmethod
    def move(cls, worker: int, position: Point) -> Self:
        """Has the worker walk to a pixel. It collides with others on the way."""
        return cls(worker, "move", position=position)

    @classmethod
    def stop(cls, worker: int) -> Self:
        """Has the worker halt."""
        return cls(worker, "stop")


@dataclass(frozen=True, slots=True, kw_only=True)
class Setup:
    """The conditions of a game. By default, five minutes of Terran at latency 3, undisturbed."""

    race: str = "terran"
    frames: int = 7200
    latency: int = 3
    turn_size: int = 1
    """Commands leave only on every so many frames."""
    gas_workers: int = 0
    """Further workers, for a finished refinery on the base's first geyser."""
    grow: bool = False
    """Start with four workers and 50 minerals, and train the rest."""
    shifting_units: bool = False
    """Make far-off units before most timer resets, which shifts every worker's timer."""
    reported_latency: int | None = None
    """The latency that the technique is told, if not the true one."""
    dropped_commands: float = 0.0
    """The share of commands, from 0 to 1, that never land."""
    building: bool = False
    """Put a building in the mineral line, a quarter of the way through."""
    borrowed_workers: bool = False
    """Now and then take a worker away, and give it back later."""
    depletion: bool = False
    """Leave half of the patches so little that they run out."""
    wrong_terrain: bool = False
    """Tell the technique of rocks that are not there, and not of some that are."""
