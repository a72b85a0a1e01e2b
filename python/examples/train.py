"""Trains a policy with sb3-contrib's MaskablePPO, and enters it in the arena.

pip install './python[train]'
python python/examples/train.py --map lake
"""

import argparse
from functools import partial
from typing import Any

import gymnasium
import torch
from sb3_contrib import MaskablePPO
from sb3_contrib.common.maskable.policies import MaskableMultiInputActorCriticPolicy
from stable_baselines3.common.env_util import make_vec_env
from stable_baselines3.common.torch_layers import BaseFeaturesExtractor
from torch import Tensor, nn

from tempi import weewar

PLANES = len(weewar.PLANES)
SELECTED, DESTINATION, LEGAL, NEAR = map(
    weewar.PLANES.index, ["selected", "destination", "legal", "near_enemy"]
)


def layers(inputs: int, outputs: int) -> nn.Module:
    return nn.Sequential(nn.Linear(inputs, 64), nn.ReLU(), nn.Linear(64, outputs))


class Network(BaseFeaturesExtractor):
    """Scores each legal hex with the same small network. Gives the logits, and then the value."""

    def __init__(self, space: Any) -> None:
        super().__init__(space, features_dim=space["action_mask"].shape[0] + 1)
        self.high = torch.tensor(space["observation"].high[:, 0, 0])
        self.hex = layers(2 * PLANES + 2, 1)
        self.named = layers(2 * PLANES, len(weewar.NAMED_ACTIONS))
        self.value = layers(2 * PLANES, 1)

    def forward(self, seen: dict[str, Tensor]) -> Tensor:
        planes = seen["observation"].flatten(2)  # game, plane, cell
        selected = planes[torch.arange(len(planes)), :, planes[:, SELECTED].argmax(1)]
        selected = selected * selected[:, SELECTED, None]
        board = torch.cat([selected / self.high, (planes.sum(2) / self.high).log1p() / 2], 1)

        game, cell = planes[:, LEGAL].nonzero(as_tuple=True)
        hexes = planes[game, :, cell]
        # The turns that a hex saves on the way to an enemy, and to a building.
        saved = (hexes - selected[game])[:, NEAR : NEAR + 2] / 2
        scores = self.hex(torch.cat([hexes / self.high, board[game, :PLANES], saved], 1))
        logits = torch.zeros_like(planes[:, 0]).index_put((game, cell), scores[:, 0])
        return torch.cat([logits, self.named(board), self.value(board)], 1)


class Part(nn.Module):
    """Takes the logits or the value from the network's output."""

    def __init__(self, part: slice) -> None:
        super().__init__()
        self.part = part

    def forward(self, output: Tensor) -> Tensor:
        return output[:, self.part]


class Policy(MaskableMultiInputActorCriticPolicy):
    """The stock policy, with `Network` in place of its dense layers."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        kwargs |= {"features_extractor_class": Network, "net_arch": [], "ortho_init": False}
        super().__init__(*args, **kwargs)
        self.action_net, self.value_net = Part(slice(-1)), Part(slice(-1, None))


class Progress(gymnasium.Wrapper[weewar.Observation, Any, weewar.Observation, Any]):
    """Rewards a move at once for the turns that it saves, which a fight would only do later."""

    def reset(self, **kwargs: Any) -> Any:
        self.seen, info = self.env.reset(**kwargs)
        return self.seen, info

    def step(self, action: Any) -> Any:
        planes = self.seen["observation"].reshape(PLANES, -1)
        self.seen, reward, *rest = self.env.step(action)
        if action < planes.shape[1] and not planes[DESTINATION].any():
            near = planes[NEAR : NEAR + 2, [action, planes[SELECTED].argmax()]].sum(0, int)
            reward = float(reward) + (near[0] - near[1]) / 300
        return self.seen, reward, *rest


def main() -> None:
    parser = argparse.ArgumentParser(description="Train a policy, and enter it in the arena.")
    parser.add_argument("--map", type=weewar.Map, default="lake")
    parser.add_argument("--steps", type=int, default=200_000)
    parser.add_argument("--games", type=int, default=100, help="in the arena")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--save", metavar="FILE", help="for MaskablePPO.load")
    args = parser.parse_args()

    torch.set_num_threads(1)  # The network is too small to gain from more.
    torch.distributions.Distribution.set_default_validate_args(False)
    size = (args.map.width, args.map.height)
    make = partial(weewar.gym_env, args.map, "random", size=size, rounds=50, shaping=10.0)
    model = MaskablePPO(
        Policy,
        make_vec_env(make, n_envs=32, wrapper_class=Progress),
        n_steps=64,
        batch_size=256,
        n_epochs=3,
        learning_rate=lambda left: 4e-3 * left,
        gamma=0.97,
        gae_lambda=0.8,
        ent_coef=0.003,
        stats_window_size=32,
        seed=args.seed,
        verbose=1,
    )
    model.learn(args.steps, log_interval=10)
    if args.save:
        model.save(args.save)

    @torch.inference_mode()
    def choose(seen: weewar.Observation) -> int:
        planes = torch.from_numpy(seen["observation"][None]).float()
        logits = model.policy.features_extractor({"observation": planes})[0]
        legal = seen["action_mask"].nonzero()[0]
        return int(legal[logits[legal].softmax(0).multinomial(1).item()])

    bot = weewar.PolicyBot(choose, weewar.Encoder(size), name="learned")
    print(weewar.arena([bot, "random"], maps=args.map, games=args.games))


if __name__ == "__main__":
    main()
