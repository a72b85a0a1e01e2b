"""The figures of the units and terrains, and the odds between any two units."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from types import MappingProxyType
from typing import Any

from tempi import _native
from tempi.weewar._records import Odds


@dataclass(frozen=True, slots=True)
class UnitStats:
    """The figures of a kind of unit."""

    name: str
    unit_class: str
    """What it counts as, for terrain and for those who shoot at it: "soft", "hard" and so on."""
    cost: int
    mobility: int
    second_move: int
    defence: int
    repair: int
    attack: Mapping[str, int]
    """Its strength against each class."""
    range: Mapping[str, list[int] | None]
    """The least and the greatest distance at which it hits each class."""
    can_capture: bool
    attacks_after_move: bool
    attacks_twice: bool


@dataclass(frozen=True, slots=True)
class TerrainStats:
    """The figures of a terrain. The costs and the bonuses are by class."""

    name: str
    move_cost: Mapping[str, int | None]
    attack: Mapping[str, int]
    defence: Mapping[str, int]
    repair: Mapping[str, int]
    """The health that a repair here restores, by kind of unit."""
    is_building: bool
    builds: list[str]


def _table(kind: type, rows: list[dict[str, Any]]) -> Mapping[str, Any]:
    keys = [field.name.replace("unit_class", "class") for field in fields(kind)]
    return MappingProxyType({row["name"]: kind(*(row[key] for key in keys)) for row in rows})


_TABLES = _native.tables()
UNITS: Mapping[str, UnitStats] = _table(UnitStats, _TABLES["units"])
"""Every kind of unit, by its name."""
TERRAINS: Mapping[str, TerrainStats] = _table(TerrainStats, _TABLES["terrains"])
"""Every terrain, by its name."""


@dataclass(frozen=True, slots=True)
class Fighter:
    """One side of a battle that is not on any board."""

    kind: str
    quantity: int = 10
    terrain: str | None = None
    """By default Plains, or Water for a ship."""
    capturing: bool = False


def odds(
    attacker: Fighter | str,
    defender: Fighter | str,
    *,
    distance: int | None = None,
    gang_up: int = 0,
) -> Odds:
    """The exact chances of an attack, by default at the attacker's least range.

    >>> round(odds("Trooper", Fighter("Trooper", terrain="Woods")).mean_dealt, 2)
    3.08
    """
    one, other = (Fighter(side) if isinstance(side, str) else side for side in (attacker, defender))
    return _native.odds(one, other, distance, gang_up)
