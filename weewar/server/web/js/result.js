// The announcements of a game that is being played: a new turn, a knock-out and the result.

/** @import {Live} from "./live.js" */
/** @import {Screen} from "./screen.js" */
import { byId, dialogById, el, fill, setText } from "./dom.js";

/** Long enough to see the last shot land, in milliseconds. */
const PAUSE = 700;

/** @type {Record<string, string>} */
const EXITS = {
  defeated: "You have lost every unit and building.",
  surrendered: "You surrendered.",
  "timed out": "Your time ran out.",
  left: "You left the game.",
};

/** @param {import("./dom.js").Child[]} title @param {string} reason @param {boolean} isOver */
function showResult(title, reason, isOver) {
  for (const dialog of document.querySelectorAll("dialog")) dialog.close();
  fill(byId("result-title"), ...title);
  fill(byId("result-reason"), reason);
  setText(byId("outcome"), reason).hidden = false;
  for (const id of ["to-review", "watch-replay"]) byId(id).hidden = !isOver;
  setTimeout(() => dialogById("result").showModal(), PAUSE);
}

/** Returns what announces the moment on the screen, unless it has done so already.
 * @param {Screen} screen @param {Live} live */
export function announcer(screen, live) {
  let [turn, stage] = ["", "playing"];
  return () => {
    const { round, current, ending, sides } = screen.timeline.state;
    const out = sides.get(screen.me ?? "")?.out;
    const [now, reached] = [`${round} ${current}`, ending ? "over" : out ? "out" : "playing"];
    if (now !== turn || ending)
      fill(byId("banner"), !ending && el("span", "headline", ...screen.headline()));
    turn = now;
    if (reached === stage) return;
    stage = reached;
    if (ending) {
      const { outcome, rating_change: points } = live.news;
      const rating =
        points === null ? "" : ` Your rating changes by ${points > 0 ? "+" : ""}${points}.`;
      showResult(screen.headline(), `${outcome}${rating}`, true);
    } else if (out) {
      showResult(["You are out"], `${EXITS[out]} The others play on, and you can watch.`, false);
    }
  };
}
