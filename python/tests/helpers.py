import json
import random
import signal
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
import pytest

from tempi.weewar import Action, Game, Observation

EXAMPLES = Path(__file__).parents[1] / "examples"


class RandomBot:
    def __init__(self, seed: int) -> None:
        self.random = random.Random(seed)

    def act(self, game: Game) -> Action:
        return self.random.choice(game.legal_actions())


def positions(map: str, every: int, actions: int) -> Iterator[Game]:
    """Positions from a random game between rich players, so that every kind of unit occurs."""
    game, bot = Game(map, seed=1), RandomBot(1)
    for seat in game.seats:
        game.set_credits(seat, 30_000)
    for played in range(actions):
        if game.is_over:
            return
        if played % every == 0:
            yield game.copy()
        game.play(bot.act(game))


def any_legal(seen: Observation, chance: random.Random) -> int:
    return int(chance.choice(seen["action_mask"].nonzero()[0].tolist()))


def assert_same(one: Observation, other: Observation) -> None:
    assert one.keys() == other.keys()
    for key in one:
        assert np.array_equal(one[key], other[key]), key


def answer(executable: Path, *arguments: object) -> Any:
    """What the `tempi` program prints with `--json`."""
    command = [str(word) for word in (executable, *arguments, "--json")]
    return json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)


@contextmanager
def interrupted() -> Iterator[None]:
    """Expects the block to end by a signal, which comes after a moment and acts as Ctrl-C does."""
    usual = signal.signal(signal.SIGALRM, signal.default_int_handler)
    signal.setitimer(signal.ITIMER_REAL, 0.2)
    try:
        with pytest.raises(KeyboardInterrupt):
            yield
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, usual)
