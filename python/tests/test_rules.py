import copy
import pickle
import random
import xml.etree.ElementTree as ET
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import pytest

from helpers import RandomBot, answer, positions
from tempi import weewar
from tempi.weewar import Action, Fighter, Game, IllegalActionError, Map, Replay


def before_an_attack() -> tuple[Game, Action]:
    game, bot = Game("lake", seed=1), weewar.BuiltinBot("scripted")
    while (action := bot.act(game)).kind != "attack":
        game.play(action)
    return game, action


def test_a_map_comes_from_a_name_a_file_or_a_seed(tmp_path: Path) -> None:
    map = Map.generate(3, players=3, theme="Sea")
    map.save(tmp_path / "mine.json")
    assert Map(tmp_path / "mine.json") == map == pickle.loads(pickle.dumps(map))
    assert Game(str(tmp_path / "mine.json")).seats == ["blue", "red", "purple"]
    assert len({Map("LAKE"), Map("lake"), map}) == 2


def test_a_wrong_file_is_named(tmp_path: Path) -> None:
    with pytest.raises(FileNotFoundError, match="bundled maps are lake, "):
        Map("pond")
    (tmp_path / "cut.json").write_text(Map("lake").to_json()[:200])
    with pytest.raises(ValueError, match=r"cut\.json: .*line 1"):
        Map(tmp_path / "cut.json")
    with pytest.raises(FileNotFoundError) as raised:
        Replay.load(tmp_path / "none.jsonl")
    assert raised.value.filename == str(tmp_path / "none.jsonl")


def test_routes_odds_and_tables_are_those_of_the_program(executable: Path) -> None:
    route = answer(
        executable, "weewar", "route", "--map=lake", "--unit=tank", "--from=1,4", "--to=11,5"
    )
    assert Map("lake").route("tank", (1, 4), (11, 5)) == [tuple(stop) for stop in route["stops"]]
    assert route["turns"] - 1 < Map("lake").turns_to("tank", [(11, 5)])[1, 4] <= route["turns"]
    told = answer(executable, "weewar", "odds", "--attacker=tank:8", "--defender=trooper:5@woods")
    odds = weewar.odds(Fighter("tank", 8), Fighter("trooper", 5, "woods"))
    assert odds.dealt == pytest.approx(told["dealt"])
    assert odds.taken == pytest.approx(told["taken"])
    assert (weewar.UNITS["Tank"].cost, weewar.TERRAINS["Woods"].move_cost["hard"]) == (300, 6)


def test_an_illegal_action_says_why_and_changes_nothing() -> None:
    game = Game("lake", disable="tank, raider")
    before = game.position()
    with pytest.raises(IllegalActionError, match=r"Action.build.*the Tank is disabled"):
        game.play(Action.build((1, 4), "tank"))
    assert game.position() == before


def test_actions_are_values() -> None:
    actions = {action for game in positions("lake", 20, 600) for action in game.legal_actions()}
    examples = {action.kind: action for action in actions}
    assert len(examples) == 6
    for action in examples.values():
        assert eval(repr(action)) == Action.from_dict(action.to_dict()) == action
        assert pickle.loads(pickle.dumps(action)) == action


@pytest.mark.parametrize(
    "clone", [Game.copy, copy.copy, copy.deepcopy, lambda it: pickle.loads(pickle.dumps(it))]
)
def test_a_copy_plays_on_alike_and_alone(clone: Callable[[Game], Game]) -> None:
    game, _ = before_an_attack()
    before, twin = game.position(), clone(game)
    for played in (twin, game):
        assert game.position() == before
        bot = RandomBot(2)
        for _ in range(200):
            played.play(bot.act(played))
    assert twin.replay().to_text() == game.replay().to_text()


def test_dice_fall_as_the_odds_say_or_as_they_are_told() -> None:
    game, attack = before_an_attack()
    battles = [game.copy(seed=seed).play(attack) for seed in range(2000)]
    mean = sum(battle.dealt for battle in battles if battle) / len(battles)
    assert mean == pytest.approx(game.odds(attack).mean_dealt, abs=0.06)
    assert game.copy().play(attack, battles[0]) == battles[0]
    with pytest.raises(IllegalActionError, match="no roll"):
        game.play(attack, (11, 0))


def test_a_position_can_be_edited() -> None:
    game = Game("lake", rounds=7, credits=[0, 500])
    position = game.position()
    position["units"][0]["quantity"] = 3
    edited = game.with_position(position)
    assert (edited.units()[0].quantity, edited.round_limit, edited.credits("red")) == (3, 7, 500)
    position["units"][0]["hex"] = [6, 5]
    with pytest.raises(ValueError, match=r"\(6,5\): the unit cannot stand here"):
        game.with_position(position)


def test_a_replay_is_saved_read_and_played_on(tmp_path: Path, executable: Path) -> None:
    replay = weewar.play(["random", "scripted"], "lake")
    replay.save(tmp_path / "game.jsonl")
    told = answer(executable, "weewar", "replay", tmp_path / "game.jsonl")
    assert (told["winner"], told["rounds"]) == (replay.winner, replay.rounds)
    again = pickle.loads(pickle.dumps(Replay.load(tmp_path / "game.jsonl")))
    game = again.game(40)
    for step in again.steps()[40:]:
        assert step.game.legal_actions() == game.legal_actions()
        game.play(step.action, step.battle)
    assert game.replay(replay.players).to_text() == replay.to_text()


def test_a_game_is_drawn_in_three_ways() -> None:
    game = Game(Map.parse(Map("lake").to_json().replace('"Lake"', '"<b>&"')))
    assert "Round 1: blue to play" in str(game)
    assert "\x1b" not in str(game)
    assert "<b>&" in "".join(ET.fromstring(game.to_svg()).itertext())
    assert game.to_image().shape == (288, 432, 3)


def test_wrong_places_and_names_never_panic() -> None:
    chance = random.Random(1)
    finished = weewar.play(["scripted", "random"], "lake").game()
    for game in [finished, *positions("isles", 100, 500)]:
        map, encoder = game.map, weewar.Encoder((20, 20))
        places = (
            [unit.at for unit in game.units()] * 5 + map.hexes() + [(-1, 0), (32767, -32768)] * 9
        )
        for _ in range(40):
            a, b, c = chance.choices(places, k=3)
            kind, seat = chance.choice(list(weewar.UNITS)), chance.choice(["red", "white", "pink"])
            calls: list[tuple[object, ...]] = [
                (game.route, a, b),
                (game.reach, a),
                (game.legal_actions, a),
                (game.threatened_by, seat),
                (game.odds, Action.attack(a, b, to=c)),
                (game.copy().play, Action.capture(a, b)),
                (map.route, kind, a, b),
                (map.reach, kind, a),
                (map.turns_to, kind, [a, b]),
                (encoder.observe, game, [a[0] + 20 * a[1]]),
                (encoder.encode, game, Action.move(a, b)),
                (weewar.odds, Fighter(kind, a[0]), Fighter("tank", capturing=True)),
            ]
            for function, *arguments in calls:
                assert callable(function)
                with suppress(ValueError):
                    function(*arguments)
