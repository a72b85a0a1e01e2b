import os
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, BinaryIO, Literal, Self, SupportsIndex, TypeAlias, final

import numpy as np
from numpy.typing import NDArray

from tempi._arguments import Entrant
from tempi.broodwar._compare import Technique
from tempi.broodwar._records import Command, Depot, Obstacle, Point, Resource, Setup, Worker
from tempi.weewar._records import Battle, Building, Forfeit, Hex, Odds, Step, Unit
from tempi.weewar._tables import Fighter

__all__ = [
    "Action",
    "Base",
    "Batch",
    "BuiltinBot",
    "Encoder",
    "Episode",
    "Game",
    "Gatherer",
    "Map",
    "Observation",
    "Replay",
    "Scenario",
    "Simulation",
    "Terms",
    "__version__",
    "arena",
    "bots",
    "named_actions",
    "odds",
    "planes",
    "play",
    "play_online",
    "run_engine",
    "tables",
]

__version__: str

_Path: TypeAlias = str | os.PathLike[str]
_Arrays: TypeAlias = dict[str, NDArray[Any]]
_Player: TypeAlias = str | Entrant

@final
class Action:
    """One order of the player whose turn it is. Actions can be compared, hashed and pickled."""
    @staticmethod
    def move(at: Hex, to: Hex) -> Action:
        """Moves the unit on `at` to `to`, and does nothing else."""
    @staticmethod
    def attack(at: Hex, target: Hex, *, to: Hex | None = None) -> Action:
        """Attacks `target` with the unit on `at`, after a move to `to` if that is given."""
    @staticmethod
    def capture(at: Hex, to: Hex | None = None) -> Action:
        """Starts to capture the building on `to`, or else the one under the unit."""
    @staticmethod
    def repair(at: Hex) -> Action:
        """Repairs the unit on `at`."""
    @staticmethod
    def build(at: Hex, unit: str) -> Action:
        """Builds a unit, such as "Tank", on the building on `at`."""
    @staticmethod
    def end_turn() -> Action:
        """Hands the turn on."""
    @staticmethod
    def from_dict(data: Mapping[str, Any]) -> Action:
        """Reads an action as replays and the `cmd:` protocol write it."""
    def to_dict(self) -> dict[str, Any]:
        """The action as replays and the `cmd:` protocol write it."""
    @property
    def kind(self) -> Literal["move", "attack", "capture", "repair", "build", "end_turn"]:
        """ "move", "attack", "capture", "repair", "build" or "end_turn"."""
    @property
    def at(self) -> Hex | None:
        """The hex of the unit or the building that acts."""
    @property
    def to(self) -> Hex | None:
        """Where the unit stands afterwards. It equals `at` if the unit does not move."""
    @property
    def target(self) -> Hex | None:
        """The hex that is attacked."""
    @property
    def unit(self) -> str | None:
        """The kind of unit that is built."""
    def __eq__(self, value: object, /) -> bool: ...
    def __hash__(self) -> int: ...

@final
class Map:
    """A map: a bundled one by its name, or a file in either of the two formats.

    A place is `(x, y)`, from the top left. Odd rows sit half a hex to the right.
    """
    def __new__(cls, source: Map | _Path) -> Self: ...
    @staticmethod
    def bundled() -> list[str]:
        """The names of the maps that come with Tempi."""
    @staticmethod
    def parse(text: str) -> Map:
        """Reads the contents of a map file."""
    @staticmethod
    def generate(
        seed: int, *, players: int = 2, theme: str = "land", size: tuple[int, int] | None = None
    ) -> Map:
        """Makes a fair map. `theme` is "land", "air", "sea" or "mixed", and `size` limits its
        columns and rows.
        """
    @property
    def name(self) -> str:
        """Its title."""
    @property
    def creator(self) -> str:
        """Who made it. It may be empty."""
    @property
    def width(self) -> int:
        """The number of columns."""
    @property
    def height(self) -> int:
        """The number of rows."""
    @property
    def players(self) -> int:
        """The most players that it takes."""
    @property
    def problem(self) -> str | None:
        """Why no game can be played on it, or None if one can."""
    def hexes(self) -> list[Hex]:
        """Every hex, row by row."""
    def terrain(self, at: Hex) -> str:
        """The terrain of a hex, such as "Woods"."""
    def neighbours(self, at: Hex) -> list[Hex]:
        """The hexes next to one, clockwise from the east."""
    def distance(self, a: Hex, b: Hex) -> int:
        """The steps between two hexes, whatever lies between. This is how range is measured."""
    def reach(self, unit: str, start: Hex) -> list[Hex]:
        """The hexes that a kind of unit gets to in one move, on terrain alone."""
    def route(self, unit: str, start: Hex, goal: Hex) -> list[Hex] | None:
        """Where each turn ends on a route of fewest turns, on terrain alone. None if there is no way."""
    def turns_to(self, unit: str, goals: Iterable[Hex]) -> dict[Hex, float]:
        """The turns to the nearest of `goals` from every hex that has a way, on terrain alone.

        A turn that is only partly needed counts as a fraction, so the nearer hex has less.
        """
    def to_json(self) -> str:
        """The map in the JSON format."""
    def save(self, path: _Path) -> None:
        """Writes the map in the JSON format."""
    def __eq__(self, value: object, /) -> bool: ...
    def __hash__(self) -> int: ...

@final
class Game:
    """A game of Weewar, at the start of its first turn.

    `map` is a `Map`, a bundled map's name or a path. `players` defaults to the number that the
    map has pieces for. The game is drawn after `rounds` rounds, the units in `disable` cannot be
    built, and `credits` gives each player's starting credits. `seed` decides the dice, which
    are otherwise random.
    """
    def __new__(
        cls,
        map: Map | _Path,
        *,
        players: int | None = None,
        rounds: int | None = None,
        disable: Iterable[str] | None = None,
        credits: Sequence[int] | None = None,
        seed: int | None = None,
    ) -> Self: ...
    @property
    def map(self) -> Map:
        """The map."""
    @property
    def current(self) -> str:
        """The seat whose turn it is, such as "blue"."""
    @property
    def round(self) -> int:
        """The round, from 1."""
    @property
    def round_limit(self) -> int | None:
        """The last round, after which the game is drawn."""
    @property
    def seats(self) -> list[str]:
        """The seats that began the game, in order of play."""
    @property
    def playing(self) -> list[str]:
        """The seats that are still in the game."""
    @property
    def is_over(self) -> bool:
        """Whether the game has ended."""
    @property
    def ending(self) -> str | None:
        """How it ended: "victory", or the draws "round_limit", "nobody_left" and "peace"."""
    @property
    def winner(self) -> str | None:
        """The seat that has won, if one has."""
    def credits(self, seat: str | None = None) -> int:
        """What a seat, by default the current one, has to spend. A bot reads 0 for the others."""
    def income(self, seat: str | None = None) -> int:
        """What the Bases of a seat, by default the current one, pay each turn."""
    def set_credits(self, seat: str, credits: int) -> None:
        """Sets a seat's credits, as a bot does to put its guess into a game that it searches."""
    def units(self, seat: str | None = None) -> list[Unit]:
        """The units of one seat, or of all."""
    def unit(self, at: Hex) -> Unit | None:
        """The unit on a hex, if there is one."""
    def buildings(self, seat: str | None = None) -> list[Building]:
        """The Bases, Airfields and Harbors of one seat, or all of them."""
    def legal_actions(self, at: Hex | None = None) -> list[Action]:
        """All that the current player can do, with the end of the turn last. With `at`, only what
        the unit or the building on that hex can do.
        """
    def is_legal(self, action: Action) -> bool:
        """Whether the rules allow an action now."""
    def odds(self, action: Action) -> Odds:
        """The exact chances of a legal attack, with terrain and gang-up counted."""
    def play(self, action: Action, battle: tuple[int, int] | None = None) -> Battle | None:
        """Plays an action, and gives the battle if it is an attack.

        With `battle`, the dice are not rolled and the attack ends so. An illegal action raises
        `IllegalActionError`, which says why, and leaves the game as it was.
        """
    def reach(self, at: Hex) -> list[Hex]:
        """The hexes that the unit on `at` can move to now, past other units and zones of control."""
    def route(self, at: Hex, goal: Hex) -> list[Hex] | None:
        """Where the unit on `at` ends each turn on its quickest way to `goal`, if all other units
        stay where they are. None if there is no way.
        """
    def threatened_by(self, seat: str) -> list[Hex]:
        """The hexes that a seat's units could fire on in its next turn."""
    def copy(self, *, seed: int | None = None) -> Game:
        """A game of its own to try actions in. It rolls the same dice, unless it is given a `seed`."""
    def seen_by(self, seat: str, *, seed: int | None = None) -> Game:
        """The game as one player may know it: without the others' credits, and with other dice."""
    def position(self) -> dict[str, Any]:
        """The units, buildings and credits as plain data, which may be changed for `with_position`."""
    def with_position(self, position: Mapping[str, Any]) -> Game:
        """A game on the same map and terms, in another position."""
    def replay(self, names: Sequence[str] | None = None) -> Replay:
        """The game so far as a replay, with the players' `names` in order of play."""
    def to_text(self, *, colour: bool = False) -> str:
        """The board as text, with ANSI colours if asked."""
    def to_svg(self) -> str:
        """The board as an SVG picture."""
    def to_image(self, size: tuple[int, int] | None = None) -> NDArray[np.uint8]:
        """The board as an array of height by width by red, green and blue, with room for at least
        `size` columns and rows.
        """
    def __copy__(self) -> Game: ...
    def __deepcopy__(self, memo: object, /) -> Game: ...

@final
class Replay:
    """A game from its start, as `tempi weewar replay` reads it."""
    @staticmethod
    def load(path: _Path) -> Replay:
        """Reads a replay file, and checks it against the rules."""
    @staticmethod
    def parse(text: str) -> Replay:
        """Reads the contents of a replay file."""
    def save(self, path: _Path) -> None:
        """Writes a replay file, whole or not at all."""
    def to_text(self) -> str:
        """The contents of a replay file."""
    @property
    def map(self) -> Map:
        """The map."""
    @property
    def players(self) -> list[str]:
        """The players' names, in order of play."""
    @property
    def winner(self) -> int | None:
        """The winner's place in `players`. None for a draw, or a game that is not over."""
    @property
    def rounds(self) -> int:
        """The round in which it ended or stopped."""
    @property
    def forfeits(self) -> dict[int, Forfeit]:
        """Why bots forfeited, by their place in `players`."""
    def game(self, events: int | None = None, *, seed: int | None = None) -> Game:
        """The game after so many events, or at the end, to look at or to play on."""
    def steps(self) -> list[Step]:
        """Every action with its battle, and the game as its player saw it just before."""
    def __len__(self) -> int: ...

@final
class BuiltinBot:
    """One of Tempi's bots, as a player of one seat in one game.

    `name` is as on the command line: "scripted", "tempi:quick", a personality file or
    "cmd:COMMAND". The same `seed` gives the same play. A copy starts afresh from that seed.
    """
    def __new__(cls, name: str, seed: int = 1) -> Self: ...
    @property
    def name(self) -> str:
        """The name that it was made from."""
    def act(self, game: Game) -> Action:
        """Its next action for the current player. It sees only what that player may."""

@final
class Encoder:
    """Turns games into observations, and numbered actions into orders, as the environments do.

    `size` is the most columns and rows that a map may have. With `axial`, rows are shifted so
    that the six neighbours lie alike around every cell, which suits convolutions.
    """
    def __new__(cls, size: tuple[int, int], axial: bool = False) -> Self: ...
    @property
    def size(self) -> tuple[int, int]:
        """The most columns and rows that a map may have."""
    @property
    def axial(self) -> bool:
        """Whether the rows are shifted."""
    @property
    def shape(self) -> tuple[int, int, int]:
        """The planes, rows and columns of an observation."""
    @property
    def num_actions(self) -> int:
        """The number of actions: one for each cell, and then those of `NAMED_ACTIONS`."""
    def cell(self, at: Hex) -> int:
        """The action that chooses a hex, which is also its index in a flattened plane."""
    def observe(self, game: Game, chosen: Sequence[SupportsIndex] | None = None) -> _Arrays:
        """What the current player observes, once it has `chosen` those first parts of an order."""
    def decode(self, game: Game, chosen: Sequence[SupportsIndex]) -> Action | None:
        """The order that the actions in `chosen` make, or None if it needs another."""
    def encode(self, game: Game, action: Action) -> list[int]:
        """The one to three actions that make a legal order, as for learning from replays."""

@final
class Base:
    """One base: a bundled one by its name, or a layout file. `Base.from_map` reads a map's bases."""
    def __new__(cls, source: Base | _Path) -> Self: ...
    @staticmethod
    def bundled() -> list[str]:
        """The names of the bases that come with Tempi."""
    @staticmethod
    def from_map(path: _Path) -> list[Base]:
        """The bases of a `.scx`, `.scm` or `.chk` map."""
    @staticmethod
    def parse(text: str) -> Base:
        """Reads the contents of a layout file."""
    def to_json(self) -> str:
        """The contents of a layout file."""
    @property
    def name(self) -> str:
        """What it is called, such as "python_start1"."""
    @property
    def kind(self) -> str:
        """ "start" or "expansion"."""
    @property
    def depot(self) -> Point:
        """The centre of the depot, in pixels."""
    @property
    def patches(self) -> list[Point]:
        """The centres of the mineral patches."""
    @property
    def unknown_tiles(self) -> int:
        """The tiles near it that StarCraft: Remastered added. They count as walls, so with any, the
        figures may differ from the game's.
        """

@final
class Observation:
    """One frame of one base. It holds only what BWAPI would show."""
    @property
    def frame(self) -> int:
        """The frame, from 0. A minute has about 1,429."""
    @property
    def latency(self) -> int:
        """The frames until a command that is given now lands."""
    @property
    def minerals(self) -> int:
        """The minerals in the bank."""
    @property
    def gas(self) -> int:
        """The gas in the bank."""
    @property
    def depot(self) -> Depot:
        """Where the workers deliver."""
    @property
    def workers(self) -> tuple[Worker, ...]:
        """The workers that are to mine minerals."""
    @property
    def gas_workers(self) -> tuple[Worker, ...]:
        """The workers that are to gather gas."""
    @property
    def patches(self) -> tuple[Resource, ...]:
        """The mineral patches that are not mined out."""
    @property
    def refineries(self) -> tuple[Resource, ...]:
        """The finished refineries."""
    @property
    def obstacles(self) -> tuple[Obstacle, ...]:
        """Geysers, buildings and the patches of other bases, which workers must walk round."""
    def is_walkable(self, position: Point) -> bool:
        """Whether the terrain at a pixel can be walked on, as far as the technique is told."""
    def __copy__(self) -> Observation: ...
    def __deepcopy__(self, memo: object, /) -> Observation: ...

@final
class Gatherer:
    """One of Tempi's techniques, such as "lock" or "tempi", for one simulation."""
    def __new__(cls, technique: str) -> Self: ...
    @staticmethod
    def techniques() -> list[str]:
        """The names of Tempi's techniques, oldest first."""
    @property
    def name(self) -> str:
        """The name of its technique."""
    def step(self, seen: Observation) -> list[Command]:
        """The commands to give on this frame. Call it once on every frame."""

@final
class Simulation:
    """One base in the frame-exact simulator, at frame 0, with idle workers at the depot.

    `base` is a `Base`, a bundled base's name or a layout file. The seed decides the workers'
    headings, the frame of the first timer reset, and the disturbances.
    """
    def __new__(
        cls, base: Base | _Path, workers: int = 18, setup: Setup | None = None, seed: int = 1
    ) -> Self: ...
    @property
    def frame(self) -> int:
        """The frames played."""
    @property
    def minerals(self) -> int:
        """The minerals delivered so far, whether spent or not."""
    @property
    def gas(self) -> int:
        """The gas delivered so far."""
    @property
    def commands(self) -> int:
        """How many commands have been given."""
    def observe(self) -> Observation:
        """What BWAPI would show of this frame."""
    def step(self, commands: Iterable[Command] | None = None) -> None:
        """Gives commands on this frame, and plays the next.

        As in the game, a command that cannot be carried out has no effect.
        """
    def run(self, technique: Technique, frames: int | None = None) -> None:
        """Lets a technique play so many more frames, or up to the set-up's last frame."""
    def copy(self) -> Simulation:
        """A simulation of its own, in the same state."""
    def __copy__(self) -> Simulation: ...
    def __deepcopy__(self, memo: object, /) -> Simulation: ...

# The rest serves the package's own Python code.

@final
class Terms:
    def __new__(
        cls,
        players: int | None,
        rounds: int | None,
        disable: Iterable[str] | None,
        credits: Sequence[int] | None,
    ) -> Self: ...

@final
class Scenario:
    def __new__(
        cls,
        maps: Sequence[Map],
        encoder: Encoder,
        terms: Terms,
        opponents: Sequence[_Player],
        seat: int | None,
        shaping: float,
        strict: bool,
    ) -> Self: ...
    @property
    def most_players(self) -> int: ...

@final
class Episode:
    def __new__(cls, scenario: Scenario, seed: int) -> Self: ...
    @property
    def seed(self) -> int: ...
    @property
    def next_seed(self) -> int: ...
    @property
    def actions(self) -> list[int]: ...
    @property
    def players(self) -> int: ...
    @property
    def current(self) -> int: ...
    def is_disqualified(self, player: int) -> bool: ...
    def observe(self, player: int) -> _Arrays: ...
    def act(self, action: SupportsIndex) -> tuple[int, list[tuple[float, bool, bool]] | None]: ...
    def step(self, action: SupportsIndex) -> tuple[_Arrays, float, bool, bool, dict[str, Any]]: ...
    def mask(self) -> NDArray[np.int8]: ...
    def info(self) -> dict[str, Any]: ...
    def game(self) -> Game: ...
    def replay(self) -> Replay: ...

@final
class Batch:
    def __new__(cls, scenario: Scenario, count: int, threads: int | None) -> Self: ...
    def reset(
        self,
        starts: Sequence[tuple[int, list[int]] | None],
        arrays: tuple[NDArray[np.uint8], NDArray[np.int8]],
    ) -> None: ...
    def step(
        self, actions: NDArray[np.int64], arrays: tuple[NDArray[np.uint8], NDArray[np.int8]]
    ) -> tuple[NDArray[np.float64], NDArray[np.bool_], NDArray[np.bool_], list[int]]: ...
    def players(self) -> NDArray[np.int64]: ...
    def rewards(self) -> NDArray[np.float64]: ...
    def history(self) -> list[tuple[int, list[int]] | None]: ...
    def next_seed(self, index: int) -> int | None: ...
    def info(self, index: int) -> dict[str, Any]: ...
    def game(self, index: int) -> Game: ...
    def replay(self, index: int) -> Replay: ...

def arena(
    players: Sequence[_Player],
    maps: Sequence[tuple[str, Map]],
    terms: Terms,
    options: Mapping[str, object],
) -> dict[str, Any]: ...
def bots() -> list[tuple[str, str]]: ...
def named_actions() -> list[str]: ...
def odds(attacker: Fighter, defender: Fighter, distance: int | None, gang_up: int) -> Odds: ...
def planes() -> list[tuple[str, int]]: ...
def play(
    players: Sequence[_Player], map: Map | _Path, terms: Terms, seed: int, on_error: str
) -> Replay: ...
def play_online(bot: _Player, options: Mapping[str, object]) -> dict[str, Any]: ...
def run_engine(bot: _Player, input: BinaryIO, output: BinaryIO) -> None: ...
def tables() -> dict[str, Any]: ...
