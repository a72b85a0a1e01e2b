import numpy as np
import pytest

from helpers import assert_same, positions
from tempi import weewar
from tempi.weewar import PLANES, Action, Encoder, Game, Map


def orders(encoder: Encoder, game: Game, chosen: list[int]) -> list[Action]:
    """Every order that the masks lead to."""
    if order := encoder.decode(game, chosen):
        assert encoder.encode(game, order) == chosen
        return [order]
    legal = encoder.observe(game, chosen)["action_mask"].nonzero()[0].tolist()
    assert legal, "a legal action leads nowhere"
    return [order for action in legal for order in orders(encoder, game, [*chosen, action])]


@pytest.mark.parametrize("map", Map.bundled())
def test_the_masks_lead_to_each_legal_order_once(map: str) -> None:
    encoder = Encoder((20, 20), axial=len(map) % 2 == 1)
    for game in positions(map, 149, 600):
        assert sorted(orders(encoder, game, []), key=repr) == sorted(game.legal_actions(), key=repr)


def test_the_planes_show_the_pieces_within_their_bounds() -> None:
    env = weewar.env("quarters")
    for game in positions("quarters", 97, 600):
        seen = env.encoder.observe(game)
        assert seen in env.observation_space("player_0")
        planes = dict(zip(PLANES, seen["observation"], strict=True))
        for unit in game.units():
            (x, y), side = unit.at, "own" if unit.owner == game.current else "enemy"
            assert planes[unit.kind][y, x] == planes[game.map.terrain(unit.at)][y, x] == 1
            assert planes[f"{side}_health"][y, x] == unit.quantity
            later = game.seats.index(unit.owner) - game.seats.index(game.current)
            assert planes["unit_owner"][y, x] == later % 4
        assert planes["own_health"].sum() == sum(it.quantity for it in game.units(game.current))
        assert planes["own_building"].sum() == len(game.buildings(game.current))


def test_no_plane_depends_on_the_credits_of_others() -> None:
    game, encoder = Game("lake", credits=[200, 4000]), Encoder((20, 20))
    assert_same(encoder.observe(game), encoder.observe(game.seen_by("blue")))
    rich, poor = (weewar.gym_env(seat=0, credits=[200, credits]) for credits in (4000, 0))
    assert_same(rich.reset(seed=1)[0], poor.reset(seed=1)[0])
    assert rich.game.credits("red") == 0


def test_a_target_shows_the_odds() -> None:
    encoder, seen = Encoder((20, 20)), 0
    for game in positions("lake", 5, 400):
        for attack in (it for it in game.legal_actions() if it.kind == "attack"):
            *chosen, last = encoder.encode(game, attack)
            planes, odds = encoder.observe(game, chosen)["observation"], game.odds(attack)
            shown = [planes[PLANES.index(name)].flat[last] / 10 for name in ("dealt", "taken")]
            assert shown == pytest.approx([odds.mean_dealt, odds.mean_taken], abs=0.051)
            seen += 1
    assert seen > 20


@pytest.mark.parametrize("size", [(13, 10), (70, 70)], ids=["remembered", "searched"])
def test_nearness_counts_turns(size: tuple[int, int]) -> None:
    game, encoder = Game("lake"), Encoder(size)
    plane = encoder.observe(game, [encoder.cell((1, 3))])["observation"][
        PLANES.index("near_building")
    ]
    turns = game.map.turns_to("Trooper", [it.at for it in game.buildings() if it.owner != "blue"])
    assert {(x, y): plane[y, x] for x, y in turns} == {
        at: 100 - np.ceil(4 * turns[at]) for at in turns
    }
    assert np.count_nonzero(plane) == len(turns)


def test_axial_neighbours_lie_alike_around_every_cell() -> None:
    map, encoder = Map("lake"), Encoder((13, 10), axial=True)
    width = encoder.shape[2]
    steps = {encoder.cell(b) - encoder.cell(a) for a in map.hexes() for b in map.neighbours(a)}
    assert steps == {1, -1, width, -width, width - 1, 1 - width}


def test_the_grid_is_the_same_for_bundled_maps_and_grows_for_larger_ones() -> None:
    assert {weewar.env(name).encoder.size for name in Map.bundled()} == {(20, 20)}
    large = Map.generate(1, size=(30, 24))
    assert weewar.env(["lake", large]).encoder.size == (large.width, large.height)
    with pytest.raises(ValueError, match=r"needs a size of \(13, 10\)"):
        weewar.env("lake", size=(10, 13))
