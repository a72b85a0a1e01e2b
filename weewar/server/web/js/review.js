// The review of one player's part in a finished game.

/** @import {Report, ReviewedTurn, Seat} from "./types.js" */
import { button, byId, dataById, el, fill, onKeys, setText } from "./dom.js";
import { GOLD, SKY } from "./paint.js";
import { costOf, difference, ledger, verdict, wholeGame } from "./review-figures.js";
import { TurnViewer } from "./review-turn.js";
import { Screen } from "./screen.js";

/** In milliseconds. */
const RETRY = 2000;

/** @type {{seat: Seat, own: boolean}} */
const { seat, own } = dataById("review");
const screen = await Screen.open();
const viewer = new TurnViewer(screen);
const colour = seat[0].toUpperCase() + seat.slice(1);
const [who, whose] = own ? ["You", "Your"] : [colour, `${colour}’s`];

/** Each request takes the review a little further. @returns {Promise<Report | null>} */
async function fetchReport() {
  for (;;) {
    const reply = await fetch(location.pathname, { method: "POST" }).catch(() => null);
    const answer = await reply?.json().catch(() => null);
    const trouble = answer ? (answer.error ?? "") : "Reconnecting…";
    setText(byId("trouble"), trouble).hidden = !trouble;
    if (answer?.turns) return answer;
    if (!trouble) byId("progress").setAttribute("value", answer.progress);
    else if (answer && reply && reply.status < 429) return null;
    else await new Promise((done) => setTimeout(done, RETRY));
  }
}

/** Marks one button of a group as the one that is pressed. @param {string} id @param {number} chosen */
function press(id, chosen) {
  for (const [index, it] of [...byId(id).children].entries())
    it.ariaPressed = `${index === chosen}`;
}

/** @param {ReviewedTurn[]} turns @returns {(index: number) => void} What shows one of them. */
function offerTurns(turns) {
  let [chosen, showsBot] = [0, true];
  const show = (index = chosen, bot = showsBot) => {
    if (index !== chosen) screen.board.camera.fit();
    [chosen, showsBot] = [index, bot];
    const turn = turns[chosen];
    const { played, bots, reasons } = turn;
    press("costliest", chosen);
    press("lines-of-play", Number(bot));
    fill(byId("verdict"), ...verdict(turn, whose));
    fill(byId("difference"), difference(turn));
    fill(byId("ledger"), ledger(turn, who));
    byId("after").setAttribute("value", `${turn.after}`);
    const look = bot
      ? { title: "What the bot would have done", colour: GOLD, reasons }
      : { title: `What ${own ? "you" : seat} did`, colour: SKY, reasons: [] };
    viewer.load((bot ? bots : played).history, (bot ? played : bots).history, look);
  };
  const tabs = turns.map((turn, index) => {
    const cost = el("small", "", ` ${costOf(turn)}`);
    return button("", () => show(index), `Round ${turn.round}`, cost);
  });
  fill(byId("costliest"), ...tabs);
  fill(
    byId("lines-of-play"),
    button("played", () => show(chosen, false), `${whose} turn`),
    button("bots", () => show(chosen, true), "The bot’s turn"),
  );
  onKeys({
    ...Object.fromEntries(turns.map((_, index) => [index + 1, () => show(index)])),
    b: () => show(chosen, !showsBot),
  });
  byId("turn-review").hidden = false;
  show();
  return show;
}

screen.me = own ? seat : null;
screen.refresh();
const report = await fetchReport();
byId("working").hidden = true;
if (report?.turns) {
  const { overview, turns } = report;
  const choose = turns.length ? offerTurns(turns) : () => {};
  const nothing =
    overview.chances.length > 1
      ? "The bot found no turn that it would have played better."
      : "The game was too short to have a costly turn.";
  fill(byId("faultless"), nothing).hidden = turns.length > 0;
  fill(byId("overview"), ...wholeGame(overview, turns, own ? "you" : seat, choose));
}
