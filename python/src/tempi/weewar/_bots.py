"""What a bot is, and the places where it plays: a match, a server and a pipe."""

import os
import sys
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from types import MappingProxyType
from typing import Literal, Protocol, TypeAlias

from tempi import _native
from tempi._arguments import Entrant, at_least_one, entrant, several
from tempi._native import Action, Game, Map, Replay

BOTS: Mapping[str, str] = MappingProxyType(dict(_native.bots()))
"""The names of the built-in bots, each with a line on what it is like."""


class Bot(Protocol):
    """A player of one seat. Any class with this one method is a bot.

    If it also has a method `finish(game)`, that is shown how each game ended.
    """

    def act(self, game: Game, /) -> Action:
        """The next action of `game.current`. It is asked again until it ends the turn.

        `game` is the bot's own copy, so it may play on in it. The other players' credits read 0,
        and its dice are not those of the real game.
        """


FilePath: TypeAlias = str | os.PathLike[str]
MapSource: TypeAlias = Map | FilePath
"""A map, a bundled map's name, or a file."""
BotSource: TypeAlias = FilePath | Bot | Callable[..., Bot]
"""A bot as the command line names it, a bot, or a class or function that makes one.

A class or function is called for each game, with `seed=` if it has that parameter. A bot that
is already made plays every game itself.
"""
OnError: TypeAlias = Literal["raise", "forfeit"]


def player(bot: BotSource) -> str | Entrant:
    """A bot in the form that the native module takes."""
    if isinstance(bot, str | os.PathLike):
        return os.fspath(bot)
    return entrant(bot, "act")


def play(
    bots: Sequence[BotSource],
    map: MapSource = "crossroads",
    *,
    seed: int = 1,
    rounds: int = 100,
    disable: Iterable[str] | None = None,
    credits: Sequence[int] | None = None,
    on_error: OnError = "raise",
) -> Replay:
    """Plays one whole game, as `tempi weewar match` does.

    Args:
        bots: 2 to 6, in order of play.
        map: Where they play.
        seed: Decides the dice, and the seeds that the bots are given.
        rounds: The last round, after which the game is drawn.
        disable: Kinds of unit that cannot be built.
        credits: Each player's starting credits.
        on_error: Whether a Python bot's exception or illegal action is raised here, or costs it
            the game.

    >>> play(["scripted", "random"], "lake").winner
    0
    """
    players = [player(bot) for bot in several(bots)]
    terms = _native.Terms(len(players), rounds, disable, credits)
    return _native.play(players, map, terms, seed, on_error)


@dataclass(frozen=True, slots=True)
class OnlineResult:
    """The account's finished games that the server lists, and the turns just played."""

    wins: int
    losses: int
    draws: int
    turns: int


def play_online(
    bot: BotSource,
    server: str = "http://127.0.0.1:8151",
    *,
    name: str,
    token: str,
    until: Literal["stopped", "idle", "finished"] = "stopped",
    challenge: Iterable[str] | None = None,
    games: int = 1,
    rounds: int | None = 100,
    maps: Iterable[str] | None = None,
    accept_from: Iterable[str] | None = None,
    max_games: int | None = None,
    certificate: FilePath | None = None,
    data: FilePath | None = None,
) -> OnlineResult:
    """Plays an account's games on a server, and accepts its invitations.

    What happens is logged to the logger "tempi". If the bot raises an exception, that is logged
    too, and it is asked again. A second failure ends its turn. Ctrl-C lets it finish the turns in
    hand, and a second Ctrl-C stops it at once.

    Args:
        bot: Who plays. Give a class, so that each game has a bot of its own.
        server: The server's address.
        name: The account.
        token: The account's token.
        until: "stopped" goes on until Ctrl-C, "idle" until no turn or invitation waits, and
            "finished" until all of its games are over.
        challenge: Accounts, or house bots such as "house:scripted", to create rated games against.
        games: How many such games it keeps going. Unless `until` is "stopped", it makes them once.
        rounds: The round after which they are drawn.
        maps: If given, it creates and accepts games only on the server's maps of these names.
        accept_from: If given, only games with these players are accepted.
        max_games: Invitations wait while the account is in this many games.
        certificate: A PEM file with the certificate to trust for the server.
        data: Where it keeps what it remembers of games, in place of the user's data folder.

    Raises:
        ConnectionError: If it gives up because the server is not there, or refuses the account.
    """
    at_least_one("games", games)
    at_least_one("max_games", max_games)
    lists = {"challenge": challenge, "maps": maps, "accept_from": accept_from}
    options = {
        "server": server,
        "name": name,
        "token": token,
        "until": until,
        "games": games,
        "rounds": rounds,
        **{key: None if names is None else several(names) for key, names in lists.items()},
        "max_games": max_games,
        "certificate": certificate,
        "data": data,
    }
    [account] = _native.play_online(player(bot), options)["accounts"]
    if account["problem"]:
        raise ConnectionError(f"{name}: {account['problem']}")
    return OnlineResult(account["wins"], account["losses"], account["draws"], account["turns"])


def run_engine(bot: BotSource) -> None:
    """Plays as a `cmd:` program on standard input and output, until the input ends.

    Meanwhile, whatever the bot or its libraries print goes to standard error.
    """
    with os.fdopen(os.dup(1), "wb") as answers:
        # What has been printed and still waits in Python's buffer goes there too.
        os.dup2(2, 1)
        try:
            _native.run_engine(player(bot), sys.stdin.buffer, answers)
        finally:
            sys.stdout.flush()
            os.dup2(answers.fileno(), 1)
