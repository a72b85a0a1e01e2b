"""Techniques against each other, over bases, numbers of workers and seeds."""

import os
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from statistics import fmean, variance
from threading import Event
from typing import NamedTuple, Protocol, TypeAlias

from tempi._arguments import Entrant, at_least_one, entrant, several
from tempi._native import Base, Gatherer, Observation, Simulation
from tempi.broodwar._records import Command, Setup

# Gains are given over these, so they are played whether asked for or not.
_BASELINES = ("builtin", "lock")
# The frames that a game on another thread plays before it looks whether it should stop.
_STRETCH = 200


class Technique(Protocol):
    """A way of mining. Any class with this one method is a technique."""

    def step(self, seen: Observation, /) -> Iterable[Command] | None:
        """The commands to give on this frame. It is called once on every frame."""


BaseSource: TypeAlias = Base | str | os.PathLike[str]
"""A base, a bundled base's name, or a layout file."""
TechniqueSource: TypeAlias = str | Callable[..., Technique]
"""The name of one of Tempi's techniques, or a class or function that makes one for each game."""


@dataclass(frozen=True, slots=True)
class Row:
    """One technique with one number of workers: the mean over all bases and seeds."""

    technique: str
    workers: int
    minerals: float
    minerals_sd: float
    """The standard deviation between seeds. That between bases is no part of it."""
    gas: float
    commands: float
    gain_over_builtin: float | None
    """As a share, so 0.12 is 12% more. None if the other delivered nothing."""
    gain_over_lock: float | None


class Comparison(tuple[Row, ...]):
    """The rows of a comparison. Printed, it is a table."""

    __slots__ = ()

    def __str__(self) -> str:
        def share(gain: float | None) -> str:
            return "" if gain is None else f"{gain:+.1%}"

        width = max(9, *(len(row.technique) for row in self))
        lines = [f"{'technique':{width}} workers minerals     sd    gas over builtin over lock"]
        lines += [
            f"{row.technique:{width}} {row.workers:7} {row.minerals:8.0f} {row.minerals_sd:6.1f} "
            f"{row.gas:6.0f} {share(row.gain_over_builtin):>12} {share(row.gain_over_lock):>9}"
            for row in self
        ]
        return "\n".join(lines)


class _Game(NamedTuple):
    entry: int
    workers: int
    base: int
    seed: int


class _Score(NamedTuple):
    minerals: int
    gas: int
    commands: int


def compare(
    techniques: TechniqueSource | Sequence[TechniqueSource],
    bases: BaseSource | Iterable[BaseSource] = "python_start1",
    *,
    workers: int | Iterable[int] = 18,
    seeds: int = 5,
    setup: Setup | None = None,
    threads: int | None = None,
) -> Comparison:
    """Plays every technique through the same games, as `tempi broodwar compare` does.

    Args:
        techniques: Names of Tempi's techniques, and classes of your own.
        bases: Where they mine.
        workers: One or more numbers of miners.
        seeds: Each game is played with the seeds from 1 to this.
        setup: The conditions.
        threads: How many games of Tempi's techniques are played at once, by default one for
            each core. Yours are played on the calling thread meanwhile.
    """
    at_least_one("seeds", seeds)
    at_least_one("threads", threads)
    asked = [_entry(technique) for technique in several(techniques)]
    entries = asked + [name for name in _BASELINES if name not in asked]
    places, crews = [Base(base) for base in several(bases)], list(dict.fromkeys(several(workers)))
    if not (asked and places and crews):
        raise ValueError("a comparison needs a technique, a base and a number of workers")
    scores = _play_all(entries, places, crews, seeds, setup or Setup(), threads)

    def by_base(entry: int, crew: int) -> list[list[_Score]]:
        return [
            [scores[_Game(entry, crew, base, seed)] for seed in range(1, seeds + 1)]
            for base in range(len(places))
        ]

    def means(entry: int, crew: int) -> list[float]:
        games = [score for base in by_base(entry, crew) for score in base]
        return [fmean(column) for column in zip(*games, strict=True)]

    def row(entry: int, crew: int) -> Row:
        minerals, gas, commands = means(entry, crew)
        totals = [[score.minerals for score in base] for base in by_base(entry, crew)]
        deviation = fmean(map(variance, totals)) ** 0.5 if seeds > 1 else 0.0
        baselines = (means(entries.index(name), crew)[0] for name in _BASELINES)
        over_builtin, over_lock = (minerals / other - 1 if other else None for other in baselines)
        technique = entries[entry]
        name = technique if isinstance(technique, str) else technique.name
        return Row(name, crew, minerals, deviation, gas, commands, over_builtin, over_lock)

    return Comparison(row(entry, crew) for crew in crews for entry in range(len(asked)))


def _entry(technique: TechniqueSource) -> str | Entrant:
    if isinstance(technique, str):
        return Gatherer(technique).name
    entry = entrant(technique, "step")
    if entry.is_instance:
        raise TypeError(f"give the class of {entry.name}, so that each game gets a new one")
    return entry


def _play_all(
    entries: list[str | Entrant],
    bases: list[Base],
    crews: list[int],
    seeds: int,
    setup: Setup,
    threads: int | None,
) -> dict[_Game, _Score]:
    # Whatever is wrong with the conditions shows before the first game.
    for base in bases:
        for crew in crews:
            Simulation(base, crew, setup)
    games = [
        _Game(entry, crew, base, seed)
        for entry in range(len(entries))
        for crew in crews
        for base in range(len(bases))
        for seed in range(1, seeds + 1)
    ]
    stopped = Event()

    def play(game: _Game) -> _Score:
        entry = entries[game.entry]
        technique = Gatherer(entry) if isinstance(entry, str) else entry.make(game.seed)
        simulation = Simulation(bases[game.base], game.workers, setup, game.seed)
        while simulation.frame < setup.frames and not stopped.is_set():
            simulation.run(technique, min(_STRETCH, setup.frames - simulation.frame))
        return _Score(simulation.minerals, simulation.gas, simulation.commands)

    pool = ThreadPoolExecutor(threads or os.cpu_count())
    try:
        ours = {it: pool.submit(play, it) for it in games if isinstance(entries[it.entry], str)}
        theirs = {game: play(game) for game in games if game not in ours}
        return theirs | {game: future.result() for game, future in ours.items()}
    finally:
        stopped.set()
        pool.shutdown(cancel_futures=True)
