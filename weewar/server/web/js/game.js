// A game's page on the server: its lobby, the game itself, and afterwards its replay.

/** @import {Coord, News} from "./types.js" */
import { refreshAttention, setTitleNote, watchAttention } from "./attention.js";
import { Chat } from "./chat.js";
import { Client } from "./client.js";
import { startClock } from "./clock.js";
import { controlGame } from "./controls.js";
import { byId, dataById } from "./dom.js";
import { key } from "./hex.js";
import { Live } from "./live.js";
import { controlReplay } from "./replay.js";
import { Screen } from "./screen.js";
import { stored } from "./storage.js";

/** @type {{name: string, news: News, unread: number}} */
const { name, news: opening, unread } = dataById("live");
const screen = await Screen.open();
const outbox = stored("sessionStorage", `outbox ${name} ${opening.me}`);
const client = new Client(location.pathname, opening, outbox);
const live = new Live(screen, client, `${name} ${opening.me}`);

if (opening.phase === "running") {
  screen.me = opening.me;
  controlGame(screen, live);
  const { units, owners } = screen.timeline.state;
  const mine = (/** @type {Coord} */ at) =>
    (units.get(key(at))?.owner ?? owners.get(key(at))) === screen.me;
  screen.board.startNear(
    [...screen.board.ground.tiles.values()].map((tile) => tile.at).filter(mine),
  );
} else if (opening.phase === "finished") {
  live.noteSeen();
  // It opens on its result, unless the viewer has just seen that.
  if (!new URLSearchParams(location.search).has("replay")) screen.timeline.seek(Infinity);
  controlReplay(screen);
} else {
  screen.status = byId("lobby").dataset.status ?? "";
  screen.refresh();
  screen.board.canvas.ariaBusy = "false";
}

const setClock = startClock();
const chat = opening.me ? new Chat(client, unread) : null;
const showTitle = () => setTitleNote(live.myTurn ? "Your turn" : chat?.unread ? "New message" : "");
if (chat) chat.onUnread = showTitle;
let [turn, hasChat] = [opening.turn, false];
live.onNews = (news) => {
  setClock(news.seconds_left, news.pace, live.myTurn);
  chat?.show(news, !hasChat);
  // The page of a finished game comes without its chat, and without a stamp.
  hasChat ||= news.stamp !== "";
  showTitle();
  if (news.turn !== turn) refreshAttention();
  turn = news.turn;
};
byId("dismiss").onclick = () => live.enqueue(() => client.dismiss());
watchAttention();
// A spectator of a finished game has nothing to wait for.
if (opening.me || opening.phase !== "finished") live.follow();
