import re
import shlex
import subprocess
import sys
import threading
from functools import partial
from pathlib import Path

import pytest

from helpers import EXAMPLES, RandomBot, answer, interrupted
from tempi import weewar
from tempi.weewar import Action, BuiltinBot, Game, IllegalActionError, Replay


class Broken:
    def act(self, game: Game) -> Action:
        raise KeyError("no plan")


class Cheat:
    def act(self, game: Game) -> Action:
        game.set_credits(game.current, 10_000)
        return Action.build(game.buildings(game.current)[0].at, "Berserker")


class Endless:
    def act(self, game: Game) -> Action:
        while True:
            pass


def test_a_seed_gives_the_match_of_the_program(tmp_path: Path, executable: Path) -> None:
    saved = tmp_path / "game.jsonl"
    answer(
        executable,
        "weewar",
        "match",
        "--map=triad",
        "--bots=random,scripted,random",
        "--seed=5",
        "--rounds=8",
        "--save",
        saved,
    )
    replay = weewar.play(["random", "scripted", "random"], "triad", seed=5, rounds=8)
    assert replay.to_text() == saved.read_text()


def test_a_seed_gives_the_arena_of_the_program(executable: Path) -> None:
    told = answer(
        executable,
        "weewar",
        "arena",
        "--bots=scripted,vacuum",
        "--maps=lake",
        "--games=6",
        "--rounds=30",
    )
    report = weewar.arena(["scripted", "vacuum"], "lake", games=6, rounds=30)
    assert (report.wins, report.losses, report.elo) == (told["wins"], told["losses"], told["elo"])


def test_a_bot_sees_neither_credits_nor_dice_and_runs_on_the_callers_thread() -> None:
    foreseen, endings = [], []

    class Spy:
        def __init__(self) -> None:
            self.bot = BuiltinBot("scripted")

        def act(self, game: Game) -> Action:
            assert threading.current_thread() is threading.main_thread()
            assert [game.credits(seat) for seat in game.seats if seat != game.current] == [0]
            action = self.bot.act(game)
            foreseen.append(game.play(action))
            return action

        def finish(self, game: Game) -> None:
            endings.append(game.ending)

    replay = weewar.play([Spy, Spy], "lake", rounds=15)
    battles = [step.battle for step in replay.steps()]
    assert len(battles) == len(foreseen)
    assert battles != foreseen
    assert endings == ["round_limit"] * 2


def test_the_arena_repeats_with_any_number_of_threads(tmp_path: Path) -> None:
    def games(threads: int) -> list[str]:
        folder = tmp_path / str(threads)
        weewar.arena(
            [RandomBot, "random"],
            "triad",
            players=3,
            games=3,
            rounds=4,
            threads=threads,
            replays=folder,
        )
        return [path.read_text() for path in sorted(folder.iterdir())]

    assert len(alone := games(1)) == 3
    assert games(3) == alone


def test_a_folder_stands_for_its_maps(tmp_path: Path) -> None:
    (tmp_path / "more").mkdir()
    weewar.Map("lake").save(tmp_path / "more" / "one.JSON")
    weewar.Map("pass").save(tmp_path / "two.json")
    (tmp_path / ".hidden.json").write_text("not a map")
    report = weewar.arena(["random", partial(RandomBot)], tmp_path, games=4, rounds=2)
    assert [map["name"] for map in report.details["maps"]] == ["one", "two"]
    assert "RandomBot" in str(report)


def test_a_bots_exception_is_raised_with_its_traceback() -> None:
    with pytest.raises(KeyError, match="no plan") as raised:
        weewar.arena([Broken, "random"], "lake")
    assert raised.traceback[-1].name == "act"
    with pytest.raises(IllegalActionError, match="there are only 300 credits"):
        weewar.play([Cheat(), "random"], "lake")


def test_or_it_forfeits_the_game() -> None:
    replay = weewar.play([Broken, "random"], on_error="forfeit")
    assert (replay.winner, replay.forfeits[0].cause) == (1, "crash")
    assert 'raise KeyError("no plan")' in replay.forfeits[0].stderr
    report = weewar.arena([Cheat, "random"], "lake", games=4, on_error="forfeit")
    assert (report.losses, report.bots[0].forfeits) == (4, 4)


@pytest.mark.parametrize(
    ("bot", "error", "message"),
    [
        ("nobody", ValueError, "choose from tempi"),
        (3, TypeError, "has no method `act`"),
        (lambda game: Action.end_turn(), TypeError, "may need no argument but `seed`"),
        (lambda: 3, TypeError, "gave 3, which has no method"),
        (
            type("Mute", (), {"act": lambda self, game: None}),
            TypeError,
            "Mute.act must return an Action",
        ),
    ],
)
def test_what_is_no_bot_is_refused(
    bot: weewar.BotSource, error: type[Exception], message: str
) -> None:
    with pytest.raises(error, match=message):
        weewar.play([bot, "random"])


def test_ctrl_c_ends_long_calls() -> None:
    with interrupted():
        weewar.arena(["random", "random"], "lake", games=1_000_000)
    with interrupted():
        weewar.arena([Endless, "random"], "lake", on_error="forfeit")
    with interrupted():
        weewar.play(["random", "random"], "isles", rounds=10**9, disable=weewar.UNITS)


def test_a_class_plays_as_a_program_what_it_plays_directly(
    tmp_path: Path, executable: Path, monkeypatch: pytest.MonkeyPatch
) -> None:
    # With no buffer, a line from before `run_engine` has already gone out.
    monkeypatch.delenv("PYTHONUNBUFFERED", raising=False)
    program = tmp_path / "bot.py"
    program.write_text(
        f"import sys; sys.path.append({str(Path(__file__).parent)!r})\n"
        "from helpers import RandomBot\n"
        "from tempi import weewar\n"
        "class Talker(RandomBot):\n"
        "    def act(self, game):\n"
        "        print('thinking', flush=True)\n"
        "        return super().act(game)\n"
        "print('loading')\n"
        "weewar.run_engine(Talker)\n"
    )
    command, saved = shlex.join([sys.executable, str(program)]), tmp_path / "game.jsonl"
    answer(
        executable,
        "weewar",
        "match",
        "--map=lake",
        f"--bots=cmd:{command},random",
        "--rounds=9",
        "--save",
        saved,
    )
    direct = weewar.play([RandomBot, "random"], "lake", rounds=9)
    assert [it.action for it in Replay.load(saved).steps()] == [it.action for it in direct.steps()]


def test_the_example_captures_as_a_program() -> None:
    command = shlex.join([sys.executable, str(EXAMPLES / "marcher.py"), "engine"])
    game = weewar.play([f"cmd:{command}", "random"], "lake", rounds=8).game()
    assert game.ending == "round_limit"
    assert len(game.buildings("blue")) >= 3


def test_a_class_plays_on_a_server(
    tmp_path: Path, executable: Path, caplog: pytest.LogCaptureFixture
) -> None:
    data = f"--data={tmp_path / 'server'}"
    token = answer(executable, "weewar", "account", "add", "one", data)["token"]
    serve = [str(executable), "weewar", "serve", "--listen=127.0.0.1:0", data, "--json"]
    with subprocess.Popen(serve, stdout=subprocess.PIPE, text=True) as server:
        try:
            assert server.stdout
            address = next(
                found[0] for line in server.stdout if (found := re.search(r"http://[\d.:]+", line))
            )
            online = partial(weewar.play_online, server=address, name="one", data=tmp_path)
            one_game = partial(
                online,
                token=token,
                challenge="house:random",
                maps="lake",
                rounds=1,
                until="finished",
            )
            assert one_game(RandomBot) == weewar.OnlineResult(wins=0, losses=0, draws=1, turns=1)
            assert "failed" not in caplog.text
            assert one_game(Broken).turns == 1
            assert "no plan" in caplog.text
            with pytest.raises(ConnectionError, match="one: "):
                online(RandomBot, token="wrong", until="idle")
            with interrupted():
                online(RandomBot, token=token)
        finally:
            server.terminate()
