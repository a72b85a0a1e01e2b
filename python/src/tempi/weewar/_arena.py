"""Tournaments, and what their results show."""

import logging
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any

from tempi import _native
from tempi._arguments import Entrant, at_least_one, several
from tempi._native import Map
from tempi.weewar._bots import BotSource, FilePath, MapSource, OnError, player

_MOST_SPRT_GAMES = 20_000


@dataclass(frozen=True, slots=True)
class Standing:
    """One bot over all its games. The ratings have a mean of 0."""

    name: str
    wins: int
    losses: int
    draws: int
    forfeits: int
    elo: float
    elo_error: float
    """Half the width of the 95% interval."""


@dataclass(frozen=True, slots=True)
class Report:
    """The outcome of a tournament. Printed, it is a table.

    Its own wins, losses, draws and rating are those of the first bot against the second.
    """

    wins: int
    losses: int
    draws: int
    elo: float
    elo_error: float
    games: int
    """The games of all pairings."""
    bots: tuple[Standing, ...]
    verdict: str | None
    """That of the sequential test, if there was one."""
    details: dict[str, Any] = field(repr=False, compare=False)
    """The rest as plain data: each pairing, each map, the bots' styles and the forfeits."""

    def __str__(self) -> str:
        width = max(3, *(len(bot.name) for bot in self.bots))
        lines = [f"{'bot':{width}}   wins losses  draws forfeits    Elo"]
        lines += [
            f"{bot.name:{width}} {bot.wins:6} {bot.losses:6} {bot.draws:6} {bot.forfeits:8} "
            f"{bot.elo:+6.0f} ± {bot.elo_error:.0f}"
            for bot in self.bots
        ]
        return "\n".join(lines)


def load_maps(sources: MapSource | Iterable[MapSource]) -> Iterator[tuple[str, Map]]:
    """Each map with a name for it. A folder stands for the playable maps in and below it."""
    for source in several(sources):
        if isinstance(source, Map):
            yield source.name, source
        elif Path(source).is_dir() and source not in Map.bundled():
            files = [path for path in Path(source).rglob("*") if _is_map(path.relative_to(source))]
            if not files:
                raise ValueError(f"{source}: the folder has no .json or .xml file")
            for path in sorted(files):
                if (map := Map(path)).problem:
                    logging.getLogger("tempi").warning("passing over %s: %s", path, map.problem)
                else:
                    yield path.stem, map
        else:
            yield Path(source).stem, Map(source)


def _is_map(path: Path) -> bool:
    is_hidden = any(part.startswith(".") for part in path.parts)
    return path.suffix.lower() in (".json", ".xml") and not is_hidden


def arena(
    bots: Sequence[BotSource],
    maps: MapSource | Iterable[MapSource] | None = None,
    *,
    games: int | None = None,
    rounds: int = 100,
    seed: int = 1,
    players: int = 2,
    handicap: int = 0,
    disable: Iterable[str] | None = None,
    credits: Sequence[int] | None = None,
    sprt: tuple[float, float] | None = None,
    replays: FilePath | None = None,
    losses_only: bool = False,
    threads: int | None = None,
    on_error: OnError = "raise",
) -> Report:
    """Plays every bot against every other, from each seat, as `tempi weewar arena` does.

    Args:
        bots: Two or more.
        maps: Maps, names, files or folders. By default, the bundled maps for so many players.
        games: The games of each pairing. By default at least 20, and each map equally often.
        rounds: The last round of a game, after which it is drawn.
        seed: Decides the dice, and the seeds that the bots are given.
        players: The players of a game: the first bot of a pairing, and copies of the second.
        handicap: The percentage of its income that the first bot goes without.
        disable: Kinds of unit that cannot be built.
        credits: Each seat's starting credits.
        sprt: Two claims of the first bot's lead in Elo. Play stops once one of them is shown.
        replays: A folder in which to save the games.
        losses_only: Saves only the games that the first bot loses.
        threads: How many games are played at once. By default one for each core, or a single
            one if a bot is given ready-made and so has to play all of its games itself.
        on_error: Whether a Python bot's exception or illegal action is raised here, or costs it
            that game.
    """
    at_least_one("threads", threads)
    entrants = [player(bot) for bot in several(bots)]
    if threads is None and any(isinstance(it, Entrant) and it.is_instance for it in entrants):
        threads = 1
    if maps is None:
        maps = [name for name in Map.bundled() if Map(name).players == players]
    options = {
        "games": _MOST_SPRT_GAMES if games is None and sprt else games,
        "handicap": handicap,
        "seed": seed,
        "sprt": sprt,
        "threads": threads or 0,
        "replays": replays,
        "losses_only": losses_only,
        "on_error": on_error,
    }
    terms = _native.Terms(players, rounds, disable, credits)
    report = _native.arena(entrants, list(load_maps(maps)), terms, options)
    first = report["pairings"][0]
    return Report(
        **{key: first[key] for key in ("wins", "losses", "draws", "elo", "elo_error")},
        games=report["games"],
        bots=tuple(Standing(*(bot[it.name] for it in fields(Standing))) for bot in report["bots"]),
        verdict=report["sprt"] and report["sprt"]["verdict"],
        details=report,
    )
