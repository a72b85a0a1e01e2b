import copy
import multiprocessing
import pickle
import random
from collections.abc import Callable
from typing import Any

import gymnasium
import numpy as np
import pytest
from gymnasium.error import ResetNeeded
from gymnasium.utils.env_checker import check_env, data_equivalence
from gymnasium.vector import AutoresetMode, SyncVectorEnv
from pettingzoo.test import api_test, render_test, seed_test

from helpers import RandomBot, any_legal, assert_same, interrupted
from tempi import weewar
from tempi.weewar import BuiltinBot, IllegalActionError, Observation, WeewarEnv, WeewarGymEnv

END_TURN = 20 * 20
CLONES = [copy.deepcopy, lambda it: pickle.loads(pickle.dumps(it))]


def legal_in_each(seen: Observation, chance: random.Random) -> list[int]:
    return [any_legal({"action_mask": mask}, chance) for mask in seen["action_mask"]]


def play_out(env: WeewarEnv, bots: list[str]) -> dict[str, tuple[float, bool, bool]]:
    """Each agent's total reward and how it ended, in the order in which they left."""
    players = dict(zip(env.agents, map(BuiltinBot, bots), strict=True))
    totals, ends, planned = dict.fromkeys(env.agents, 0.0), {}, list[int]()
    for agent in env.agent_iter():
        _, reward, terminated, truncated, _ = env.last(observe=False)
        totals[agent] += reward
        if terminated or truncated:
            ends[agent] = (totals[agent], terminated, truncated)
            env.step(None)
        else:
            planned = planned or env.encoder.encode(env.game, players[agent].act(env.game))
            env.step(planned.pop(0))
    return ends


# PettingZoo warns of a dictionary with a mask, though it is the form of its own board games.
@pytest.mark.filterwarnings(
    "error", "ignore:Observation is not a NumPy", "ignore:Observation space for each"
)
@pytest.mark.parametrize("map", ["lake", ["triad", "lake", "quarters"]])
def test_pettingzoo_accepts_it(map: str) -> None:
    api_test(weewar.env(map, rounds=10, shaping=1.0), num_cycles=200)
    seed_test(lambda: weewar.env(map), num_cycles=30)


def test_pettingzoo_renders_it() -> None:
    render_test(weewar.env)  # type: ignore[arg-type]


@pytest.mark.filterwarnings("error")
def test_gymnasium_accepts_it() -> None:
    check_env(weewar.gym_env(map="lake", opponent="scripted"))
    made = gymnasium.make("tempi/Weewar-v0", map="triad", opponent=["random", RandomBot])
    check_env(made.unwrapped, skip_render_check=True)
    assert isinstance(gymnasium.make_vec("tempi/Weewar-v0", 2), weewar.WeewarVectorEnv)


def test_a_win_terminates_and_the_round_limit_truncates() -> None:
    env = weewar.env("lake")
    env.reset(seed=1)
    assert play_out(env, ["random", "scripted"]) == {
        "player_0": (-1, True, False),
        "player_1": (1, True, False),
    }
    assert env.replay().winner == 1
    env = weewar.env("lake", rounds=2)
    env.reset(seed=1)
    assert set(play_out(env, ["random", "random"]).values()) == {(0, False, True)}


def test_shaping_adds_the_change_of_a_share() -> None:
    env = weewar.env("lake", shaping=2.0)
    env.reset(seed=1)
    ends = play_out(env, ["scripted", "random"])
    assert [ends["player_0"][0], ends["player_1"][0]] == pytest.approx([2, -2])


def test_the_others_play_on_when_one_is_out() -> None:
    env = weewar.env("triad", rounds=2)
    env.reset(seed=1)
    env.step(END_TURN + 1)
    assert env.last(observe=False)[4] == {"illegal_action": True}
    ends = play_out(env, ["random"] * 3)
    assert list(ends.values()) == [(-1, True, False), (0, False, True), (0, False, True)]


def test_a_masked_action_loses_or_raises() -> None:
    env = weewar.gym_env()
    with pytest.raises(ResetNeeded):
        env.step(END_TURN)
    env.reset(seed=1)
    with pytest.raises(ValueError, match="from 0 to 422, not -1"):
        env.step(-1)
    _, reward, terminated, truncated, info = env.step(END_TURN + 1)
    assert (reward, terminated, truncated, info["illegal_action"]) == (-1, True, False, True)
    with pytest.raises(ResetNeeded):
        env.step(END_TURN)

    env = weewar.gym_env(illegal="raise")
    env.reset(seed=1)
    with pytest.raises(IllegalActionError):
        env.step(END_TURN + 1)
    assert not env.step(END_TURN)[2]


def test_episodes_draw_maps_and_seats_and_their_seeds_repeat_them() -> None:
    env = weewar.gym_env(["lake", "triad"], "random")
    starts = [env.reset(seed=7), *(env.reset() for _ in range(40))]
    assert {(info["map"], info["seat"]) for _, info in starts} == {
        (0, 0),
        (0, 1),
        (1, 0),
        (1, 1),
        (1, 2),
    }
    for seen, info in starts[-5:]:
        assert_same(env.reset(seed=info["seed"])[0], seen)


def test_a_policy_sees_as_a_bot_what_it_saw_in_the_environment() -> None:
    env, chance = weewar.gym_env("pass", "random", rounds=8), random.Random(1)
    seen, _ = env.reset(seed=3)
    steps, truncated = [], False
    while not truncated:
        assert np.array_equal(env.action_masks(), seen["action_mask"])
        steps.append((seen, any_legal(seen, chance)))
        seen, _, _, truncated, info = env.step(steps[-1][1])

    def policy(seen: Observation) -> int:
        before, action = steps.pop(0)
        assert_same(seen, before)
        return action

    bot = weewar.PolicyBot(policy, env.encoder)
    for step in env.replay().steps():
        if step.game.current == step.game.seats[info["seat"]]:
            assert bot.act(step.game) == step.action
    assert not steps


def test_an_opponent_that_fails_is_an_error_and_no_win() -> None:
    env = weewar.gym_env(opponent=weewar.PolicyBot(lambda seen: 1 // 0), seat=0)
    env.reset()
    with pytest.raises(ZeroDivisionError):
        env.step(END_TURN)
    with pytest.raises(weewar.BotError, match="cmd:false: crash"):
        weewar.vector_env(2, opponent="cmd:false", seat=1).reset()


@pytest.mark.parametrize("clone", CLONES)
@pytest.mark.parametrize("kind", ["env", "gym_env", "vector_env"])
def test_a_copy_goes_on_as_the_original_does(kind: str, clone: Callable[[Any], Any]) -> None:
    def step(env: Any, seen: Observation, chance: random.Random) -> Any:
        if isinstance(env, WeewarEnv):
            env.step(any_legal(seen, chance))
            return env.last()
        return env.step(
            (any_legal if isinstance(env, WeewarGymEnv) else legal_in_each)(seen, chance)
        )

    arguments = {"env": (), "gym_env": ("lake", RandomBot), "vector_env": (2, "lake", "random")}
    env = clone(getattr(weewar, kind)(*arguments[kind], shaping=1.0))
    seen, chance = (env.reset(seed=1) or env.last())[0], random.Random(1)
    for _ in range(31):
        seen = step(env, seen, chance)[0]
    twin = clone(env)
    for _ in range(20):
        result = step(twin, seen, copy.copy(chance))
        assert data_equivalence(step(env, seen, chance), result, exact=True)
        seen = result[0]


@pytest.mark.parametrize("threads", [1, 3])
@pytest.mark.parametrize("mode", AutoresetMode)
def test_the_vector_is_gymnasiums_own_over_single_games(mode: AutoresetMode, threads: int) -> None:
    options: dict[str, Any] = {
        "map": ["lake", "triad"],
        "opponent": "random",
        "rounds": 3,
        "shaping": 1.0,
    }
    ours = weewar.vector_env(5, threads=threads, autoreset_mode=mode, **options)
    theirs: Any = SyncVectorEnv([lambda: weewar.gym_env(**options)] * 5, autoreset_mode=mode)
    assert ours.observation_space == theirs.observation_space
    seen, chance, ends = ours.reset(seed=4), random.Random(1), 0
    assert data_equivalence(seen, theirs.reset(seed=4), exact=True)
    last = seen[0]
    for _ in range(60):
        actions = np.array(legal_in_each(last, chance))
        result = ours.step(actions)
        assert data_equivalence(result, theirs.step(actions), exact=True)
        last, ended = result[0], result[2] | result[3]
        ends += ended.sum()
        if mode == AutoresetMode.DISABLED and ended.any():
            with pytest.raises(ResetNeeded):
                ours.step(actions)
            seen = ours.reset(options={"reset_mask": ended})
            assert data_equivalence(seen, theirs.reset(options={"reset_mask": ended}), exact=True)
            last = seen[0]
    assert ends > 10


def test_a_vector_with_no_opponent_is_pettingzoos_game() -> None:
    options: dict[str, Any] = {"map": "triad", "rounds": 4, "shaping": 1.0}
    vector, single = weewar.vector_env(2, opponent=None, **options), weewar.env(**options)
    (seen, infos), chance = vector.reset(seed=4), random.Random(1)
    single.reset(seed=5)
    for step in range(10_000):
        agent = single.agent_selection
        assert agent == f"player_{infos['player'][1]}"
        assert_same({key: seen[key][1] for key in seen}, single.observe(agent))
        actions = legal_in_each(seen, chance)
        if step == 9:
            actions[1] = 399  # off the map, which puts that player out
        seen, rewards, terminated, truncated, infos = vector.step(actions)
        single.step(actions[1])
        assert rewards[1] == single.rewards[agent]
        assert list(infos["rewards"][1]) == [
            single.rewards.get(it, 0) for it in single.possible_agents
        ]
        assert not terminated[1]
        if truncated[1]:
            break
        if step == 9:
            single.step(None)
    assert list(single.truncations.values()) == [True, True]


def test_a_wrong_batch_moves_no_game() -> None:
    env = weewar.vector_env(2, opponent="random", seat=0, illegal="raise")
    env.reset(seed=1)
    for actions in ([END_TURN], [END_TURN, 0.5], [END_TURN, 9999], [END_TURN, END_TURN + 1]):
        with pytest.raises(ValueError, match="action"):
            env.step(actions)
    assert len(env.replay(0)) == 0


def test_the_vector_survives_a_fork() -> None:
    env = weewar.vector_env(4, opponent="random", threads=2)
    env.reset(seed=1)
    child = multiprocessing.get_context("fork").Process(
        target=env.step, args=([END_TURN] * 4,), daemon=True
    )
    child.start()
    child.join(60)
    assert child.exitcode == 0


def test_ctrl_c_ends_a_long_step() -> None:
    env = weewar.vector_env(300, "lake", "tempi", seat=1, size=(13, 10), threads=1)
    with interrupted():
        env.reset(seed=1)
    with pytest.raises(ResetNeeded):
        env.replay(0)


def test_frames_have_one_size_on_all_maps() -> None:
    env = weewar.vector_env(8, ["lake", "isles"], "random", render_mode="rgb_array")
    assert set(env.reset(seed=1)[1]["map"]) == {0, 1}
    assert len({frame.shape for frame in env.render()}) == 1


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"round": 3}, "no option 'round'; choose from size"),
        ({"render_mode": "svg"}, "render_mode must be one of"),
        ({"players": 3}, "Lake: the map is for 2 players, not 3"),
        ({"seat": 2}, "the seats are 0 to 1"),
        ({"opponent": []}, "needs an opponent"),
        ({"map": []}, "needs a map"),
        ({"size": (0, 500)}, "1 to 200"),
        ({"disable": ["tnak"]}, "unknown unit"),
    ],
)
def test_a_wrong_option_is_named(options: dict[str, Any], message: str) -> None:
    with pytest.raises((TypeError, ValueError), match=message):
        weewar.gym_env(**options)
