// A lesson's page. It is a game's page, whose attempt this tab keeps and the server judges.

/** @import {Coord, News, Progress} from "./types.js" */
import { Client } from "./client.js";
import { controlOrders } from "./controls.js";
import { byId, dataById, dialogById, fill, setText } from "./dom.js";
import { Live } from "./live.js";
import { report } from "./messages.js";
import { Screen } from "./screen.js";
import { noteSolved } from "./solved.js";

/** In milliseconds: long enough to see the last order land, and between tries to reach the server. */
const [PAUSE, RETRY] = [900, 1000];

/** @type {{name: string, flags: Coord[], news: News}} */
const { name, flags, news } = dataById("lesson");
const screen = await Screen.open();
// A reload starts over, so an order that is on its way need not outlast one.
const client = new Client(location.pathname, news, { load: () => null, save() {} });
const live = new Live(screen, client, `lesson ${name}`);
const progress = () => /** @type {News & Progress} */ (live.news);

/** The lesson's own tips, then the one to end the turn, and last the comment on the verdict. */
const tips = /** @type {HTMLElement[]} */ ([...byId("tips").children]);
let isOver = false;

/** @param {number} index */
function showTip(index) {
  for (const tip of tips) tip.classList.toggle("shown", tip === tips.at(index));
}

function showVerdict() {
  const { verdict, comment } = progress();
  const solved = verdict === "solved";
  isOver = true;
  screen.status = solved ? "Solved" : "Not solved";
  screen.refresh();
  fill(byId("result-title"), solved ? "Well done" : "Not this time");
  fill(byId("result-reason"), comment);
  setText(byId("after"), solved ? "Solved." : "Press Retry to try again.");
  showTip(-1);
  byId("solved").hidden = !solved;
  byId("failed").hidden = solved;
  if (solved) byId("onward").firstElementChild?.replaceChildren("Next");
  setTimeout(() => dialogById("result").showModal(), PAUSE);
}

screen.me = news.me;
screen.board.flags = flags;
byId("retry").onclick = () => location.reload();
live.onNews = () => progress().verdict === "solved" && noteSolved(name);
controlOrders(screen, live, () => {
  const { tip, verdict } = progress();
  if (isOver || screen.timeline.next) return;
  if (verdict) showVerdict();
  else showTip(tip ?? -2);
});
screen.refresh();

// A lesson has no news to wait for, so nothing else would find that the server is back.
for (;;) {
  await new Promise((done) => setTimeout(done, RETRY));
  if (!client.online)
    await (client.hasUnsent ? client.sync(false) : client.send(null)).catch(report);
}
