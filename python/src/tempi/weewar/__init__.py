"""Weewar: its rules, its bots and arena, and environments for learning.

>>> game = Game("lake", seed=1)
>>> game.play(Action.build((1, 4), "Tank"))
>>> game.play(Action.end_turn())
>>> game.current
'red'

A class with a method `act(game)` is a bot for `play`, `arena`, `play_online` and `run_engine`.
`env` is the PettingZoo environment, and `gym_env` and `vector_env` are the Gymnasium ones.
"""

import gymnasium

from tempi._native import Action, BuiltinBot, Encoder, Game, Map, Replay
from tempi.weewar._aec import WeewarEnv, env
from tempi.weewar._arena import Report, Standing, arena
from tempi.weewar._bots import (
    BOTS,
    Bot,
    BotSource,
    MapSource,
    OnlineResult,
    play,
    play_online,
    run_engine,
)
from tempi.weewar._encoding import NAMED_ACTIONS, PLANES, Observation, PolicyBot
from tempi.weewar._gym import ENTRY_POINT, ENV_ID, WeewarGymEnv, gym_env
from tempi.weewar._options import EnvOptions
from tempi.weewar._records import (
    Battle,
    BotError,
    Building,
    Forfeit,
    Hex,
    IllegalActionError,
    Odds,
    Step,
    Unit,
)
from tempi.weewar._tables import TERRAINS, UNITS, Fighter, TerrainStats, UnitStats, odds
from tempi.weewar._vector import WeewarVectorEnv, vector_env

__all__ = [
    "BOTS",
    "NAMED_ACTIONS",
    "PLANES",
    "TERRAINS",
    "UNITS",
    "Action",
    "Battle",
    "Bot",
    "BotError",
    "BotSource",
    "Building",
    "BuiltinBot",
    "Encoder",
    "EnvOptions",
    "Fighter",
    "Forfeit",
    "Game",
    "Hex",
    "IllegalActionError",
    "Map",
    "MapSource",
    "Observation",
    "Odds",
    "OnlineResult",
    "PolicyBot",
    "Replay",
    "Report",
    "Standing",
    "Step",
    "TerrainStats",
    "Unit",
    "UnitStats",
    "WeewarEnv",
    "WeewarGymEnv",
    "WeewarVectorEnv",
    "arena",
    "env",
    "gym_env",
    "odds",
    "play",
    "play_online",
    "run_engine",
    "vector_env",
]

gymnasium.register(ENV_ID, ENTRY_POINT, vector_entry_point="tempi.weewar:WeewarVectorEnv")
