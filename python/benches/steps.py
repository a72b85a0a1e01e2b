"""Steps a second of the environments, beside OpenSpiel's chess in the same run.

pip install ./python open_spiel
python python/benches/steps.py [MAP…]

Every loop gets an observation and the legal actions, and takes one of those at random.
"""

import random
import sys
import time
from collections.abc import Iterator

import numpy as np
import pyspiel

from tempi import weewar

LAPS = 5
# Long enough for the games of a vector to fill the board, as random play does.
SECONDS = 1.0
GAMES = 256

# A loop plays for ever, and now and then says how many steps it has made since.
Loop = Iterator[int]


def chess() -> Loop:
    game = pyspiel.load_game("chess")
    while True:
        state, steps = game.new_initial_state(), 0
        while not state.is_terminal():
            state.observation_tensor()
            state.apply_action(random.choice(state.legal_actions()))
            steps += 1
        yield steps


def pettingzoo(map: str) -> Loop:
    env = weewar.env(map)
    env.reset(seed=1)
    while True:
        steps = 0
        for _ in env.agent_iter():
            seen, _, terminated, truncated, _ = env.last()
            if terminated or truncated or seen is None:
                break
            env.step(random.choice(seen["action_mask"].nonzero()[0]))
            steps += 1
        yield steps
        env.reset()


def gymnasium(map: str, opponent: str) -> Loop:
    env = weewar.gym_env(map, opponent)
    seen, _ = env.reset(seed=1)
    while True:
        steps, terminated, truncated = 0, False, False
        while not (terminated or truncated):
            action = random.choice(seen["action_mask"].nonzero()[0])
            seen, _, terminated, truncated, _ = env.step(action)
            steps += 1
        yield steps
        seen, _ = env.reset()


def vector(map: str, opponent: str | None) -> Loop:
    env = weewar.vector_env(GAMES, map, opponent, autoreset_mode="SameStep")
    generator = np.random.default_rng(1)
    seen, _ = env.reset(seed=1)
    while True:
        games, actions = np.divmod(
            np.flatnonzero(seen["action_mask"].view(bool)), env.encoder.num_actions
        )
        counts = np.bincount(games)
        seen, *_ = env.step(actions[counts.cumsum() - 1 - generator.integers(counts)])
        yield GAMES


def lap(loop: Loop) -> tuple[float, float]:
    """Steps a second, by the clock on the wall and in CPU time."""
    steps, wall, cpu = 0, time.perf_counter(), time.process_time()
    while time.process_time() - cpu < SECONDS:
        steps += next(loop)
    return steps / (time.perf_counter() - wall), steps / (time.process_time() - cpu)


def main() -> None:
    loops = {"OpenSpiel's chess": chess()}
    for map in sys.argv[1:] or ["lake"]:
        loops[f"{map}: env"] = pettingzoo(map)
        loops[f"{map}: vector_env, every seat"] = vector(map, None)
        for opponent in ("random", "scripted"):
            loops[f"{map}: gym_env, {opponent}"] = gymnasium(map, opponent)
            loops[f"{map}: vector_env, {opponent}"] = vector(map, opponent)
    # The loops take turns, so that a change in the machine's speed touches them all.
    rates = np.median([[lap(loop) for loop in loops.values()] for _ in range(LAPS)], axis=0)
    print(f"{'':36} {'a second':>10} {'ratio':>6} {'a CPU second':>13} {'ratio':>6}")
    for name, (wall, cpu), ratios in zip(loops, rates, rates / rates[0], strict=True):
        print(f"{name:36} {wall:10,.0f} {ratios[0]:6.1f} {cpu:13,.0f} {ratios[1]:6.1f}")


if __name__ == "__main__":
    main()
