#!/usr/bin/env python3
"""A small Weewar bot. It accepts invitations, and stops when all its games are over.

Usage: ELIZA_TOKEN=... python3 bot.py http://127.0.0.1:8151 NAME
"""

import base64
import os
import sys
import time
import urllib.request
import xml.etree.ElementTree as ET

BUILDINGS = {"Base", "Airfield", "Harbor"}
CAPTURERS = {"Trooper", "Heavy Trooper", "Hovercraft"}
ARTILLERY = {"Light Artillery", "Heavy Artillery", "DFA"}  # cannot attack after a move


class Server:
    def __init__(self, url, name, token):
        self.url, self.name = url.rstrip("/"), name
        login = base64.b64encode(f"{name}:{token}".encode()).decode()
        self.headers = {"Authorization": f"Basic {login}", "Content-Type": "application/xml"}

    def ask(self, route, body=None):
        request = urllib.request.Request(f"{self.url}/api1/{route}", body, self.headers)
        with urllib.request.urlopen(request, timeout=60) as reply:
            return ET.parse(reply).getroot()

    def send(self, game, command):
        """Returns <ok> or <error>. A refused command changes nothing."""
        return self.ask("eliza", f'<weewar game="{game}">{command}</weewar>'.encode())

    def options(self, game, question, at, kind):
        reply = self.send(game, f'<{question} {xy(at)} type="{kind}"/>')
        return [place(found) for found in reply.iter("coordinate")]


def place(element):
    return int(element.get("x")), int(element.get("y"))


def xy(at):
    return f'x="{at[0]}" y="{at[1]}"'


def distance(a, b):
    """Steps between two hexes. Odd rows sit half a hex to the right."""
    across, down = (a[0] - a[1] // 2) - (b[0] - b[1] // 2), a[1] - b[1]
    return max(abs(across), abs(down), abs(across + down))


def order_for(server, game, unit, prizes, enemies):
    """Captures a building in reach, or else goes for the nearest goal and attacks from there."""
    at, kind = place(unit), unit.get("type")
    reach = [at, *server.options(game, "movementOptions", at, kind)]
    if kind not in CAPTURERS:  # stay out of the way of those that can
        reach, prizes = [spot for spot in reach if spot not in prizes] or [at], set()
    goals = prizes or enemies or {at}
    to = min(reach, key=lambda spot: min(distance(spot, goal) for goal in goals))
    if to in prizes:
        prizes.remove(to)
        return f"<move {xy(to)}/><capture/>"
    stand = at if kind in ARTILLERY else to
    for target in server.options(game, "attackOptions", stand, kind):
        return f"<move {xy(stand)}/><attack {xy(target)}/>"
    return f"<move {xy(to)}/>"


def play_turn(server, game):
    state = server.ask(f"gamestate/{game}")
    factions = state.findall("factions/faction")
    mine = next(side for side in factions if side.get("playerName") == server.name)
    if state.findtext("state") != "running" or not mine.get("current"):
        return
    terrains = server.ask(f"map/{state.findtext('map')}").iter("terrain")
    prizes = {place(tile) for tile in terrains if tile.get("type") in BUILDINGS}
    prizes -= {place(it) for it in mine if it.tag == "terrain" or it.get("capturing")}
    enemies = {place(it) for side in factions if side is not mine for it in side.iter("unit")}

    for unit in mine.findall("unit[@finished='false']"):
        order = order_for(server, game, unit, prizes, enemies)
        server.send(game, f"<unit {xy(place(unit))}>{order}</unit>")

    wanted = "Trooper" if len(mine.findall("unit[@type='Trooper']")) < 5 else "Tank"
    for base in mine.findall("terrain[@type='Base']"):
        server.send(game, f'<build {xy(place(base))} type="{wanted}"/>')
    server.send(game, "<finishTurn/>")


def main():
    if len(sys.argv) != 3 or "ELIZA_TOKEN" not in os.environ:
        sys.exit(__doc__)
    server = Server(sys.argv[1], sys.argv[2], os.environ["ELIZA_TOKEN"])
    while True:
        games = server.ask("headquarters").findall("game")
        if games and all(game.findtext("state") == "finished" for game in games):
            break
        waiting = [game for game in games if game.get("inNeedOfAttention")]
        for game in waiting:
            if game.findtext("factionState") == "created":
                server.send(game.findtext("id"), "<acceptInvitation/>")
            else:
                play_turn(server, game.findtext("id"))
        if not waiting:
            time.sleep(0.25)
    for game in games:
        print(f"game {game.findtext('id')}: {game.findtext('result', 'called off')}")


if __name__ == "__main__":
    main()
