// A game's page on the server: its lobby, the game itself, and afterwards its replay.

/** @import {News} from "./types.js" */
import { openChat } from "./chat.js";
import { startClock } from "./clock.js";
import { controlGame } from "./controls.js";
import { byId, dataById, fill } from "./dom.js";
import { key } from "./hex.js";
import { Live } from "./live.js";
import { controlReplay } from "./replay.js";
import { Screen } from "./screen.js";

/** @type {{name: string, news: News}} */
const { name, news: opening } = dataById("live");
const screen = await Screen.open();
const live = new Live(screen, opening, name);

if (opening.phase === "running") {
  screen.me = opening.me;
  controlGame(screen, live);
  const { units, owners } = screen.timeline.state;
  const mine = (/** @type {import("./types.js").Coord} */ at) =>
    (units.get(key(at))?.owner ?? owners.get(key(at))) === screen.me;
  screen.board.startNear(
    [...screen.board.ground.tiles.values()].map((tile) => tile.at).filter(mine),
  );
} else if (opening.phase === "finished") {
  live.remember();
  controlReplay(screen);
} else {
  screen.refresh();
  fill(byId("turn"), "Waiting for players");
  screen.board.canvas.ariaBusy = "false";
}

const title = document.title;
const setClock = startClock();
const showChat = opening.me ? openChat(live) : () => {};
live.onNews = (news) => {
  if (news.seating !== opening.seating || news.me !== opening.me) location.reload();
  document.title = live.myTurn ? `Your turn · ${title}` : title;
  setClock(news.seconds_left);
  showChat(news.chat);
};
// A spectator of a finished game has nothing to wait for.
if (opening.me || opening.phase !== "finished") live.follow();
