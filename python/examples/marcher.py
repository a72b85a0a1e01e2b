"""A bot in Python: it builds Troopers, and marches them to the buildings that it lacks.

python marcher.py            rates it against two of the built-in bots
python marcher.py engine     makes it a program for `tempi weewar … --bots 'cmd:…'`
"""

import sys

from tempi import weewar
from tempi.weewar import Action, Game


class Marcher:
    def act(self, game: Game) -> Action:
        wanted = [it.at for it in game.buildings() if it.owner != game.current]
        enemies = [it.at for it in game.units() if it.owner != game.current]
        turns = game.map.turns_to("Trooper", wanted or enemies)

        def appeal(action: Action) -> float:
            match action:
                case Action(kind="capture"):
                    return 100
                case Action(kind="attack"):
                    odds = game.odds(action)
                    return 1 + odds.mean_dealt - odds.mean_taken
                case Action(kind="move", at=at, to=to) if at in turns and to in turns:
                    return turns[at] - turns[to]
                case Action(kind="build", unit="Trooper"):
                    return 0.1
                case Action(kind="end_turn"):
                    return 0
            return -1

        return max(game.legal_actions(), key=appeal)


if __name__ == "__main__":
    if sys.argv[1:] == ["engine"]:
        weewar.run_engine(Marcher)
    else:
        print(weewar.arena([Marcher, "random", "scripted"], maps="lake", games=10))
