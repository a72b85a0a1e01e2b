// The buttons, keys and announcements of a game that is being played.

/** @import {Live} from "./live.js" */
/** @import {Screen} from "./screen.js" */
import { Commander } from "./commander.js";
import { buttonById, byId, el, fill, onKeys } from "./dom.js";

/** @param {string} id */
const dialogById = (id) => /** @type {HTMLDialogElement} */ (byId(id));

/** @param {Screen} screen @param {Live} live */
export function controlGame(screen, live) {
  const { board, projector, timeline } = screen;
  const commander = new Commander(screen, live);
  let showThreat = false;

  /** @param {() => unknown} task */
  const inTurn = (task) => () => commander.run(() => live.myTurn && task());
  const commands = {
    "take-back": inTurn(() => live.takeBack()),
    confirm: inTurn(() => live.confirm()),
    next: inTurn(() => commander.next()),
    hint: inTurn(() => commander.hint()),
    "end-turn": inTurn(() => commander.give({ do: "end_turn" })),
    threats() {
      showThreat = !showThreat;
      screen.onChange();
    },
    skip() {
      live.skipping = live.news.me !== null && !live.myTurn;
      projector.seek(timeline.end);
    },
  };
  for (const [id, command] of Object.entries(commands)) byId(id).onclick = command;
  onKeys({
    u: commands["take-back"],
    c: commands.confirm,
    n: commands.next,
    h: commands.hint,
    e: commands["end-turn"],
    t: commands.threats,
    s: commands.skip,
    a: inTurn(() => commander.accept()),
    Escape: () => commander.clear(),
  });
  if (screen.me) wireLeaving(screen, live);

  const announce = announcer(screen);
  screen.onChange = () => {
    const { state, next } = timeline;
    const others = timeline.steps
      .slice(timeline.cursor - timeline.first)
      .some((it) => it.seat !== screen.me);
    const mine = live.myTurn && !others;
    const { ready, factories, threat } = live.outlook;
    const settled = mine && !next;
    board.outlook = {
      ready: settled ? ready : [],
      factories: settled ? factories : [],
      threat: showThreat && !others ? threat : [],
    };
    board.redraw();
    board.canvas.ariaBusy = `${live.busy > 0 || projector.playing}`;
    for (const id of ["take-back", "confirm"])
      buttonById(id).disabled = !mine || !live.draft.length;
    for (const id of ["hint", "end-turn"]) buttonById(id).disabled = !mine;
    buttonById("next").disabled = !mine || !(ready.length + factories.length);
    fill(byId("yet-to-act"), mine && ready.length > 0 && ready.length);
    fill(byId("unconfirmed"), live.draft.length > 0 && live.draft.length);
    byId("threats").ariaPressed = `${showThreat}`;
    byId("skip").hidden = !others;
    if (screen.me) showStanding(screen, live);
    live.remember();
    announce(`${state.round} ${state.current}`);
  };
  live.resume();
}

/** @param {Screen} screen @param {Live} live */
function wireLeaving({ timeline, me }, live) {
  const send = (/** @type {object | string} */ order) => live.enqueue(() => live.send(order));
  byId("peace").onclick = () => send({ peace: !timeline.state.sides.get(me ?? "")?.peace });
  byId("surrender").onclick = () => dialogById("give-up").showModal();
  byId("really-surrender").onclick = () => send("surrender");
}

/** @param {Screen} screen @param {Live} live */
function showStanding({ timeline, me }, live) {
  const side = timeline.state.sides.get(me ?? "");
  byId("leaving").hidden = live.news.phase !== "running" || Boolean(side?.out);
  const label = side?.peace ? "Withdraw peace" : "Offer peace";
  if (byId("peace").textContent !== label) fill(byId("peace"), label);
}

/** Returns what announces a new turn across the board, and the result once there is one.
 * @param {Screen} screen */
function announcer(screen) {
  let announced = "";
  return (/** @type {string} */ turn) => {
    const { ending } = screen.timeline.state;
    const now = ending ? "over" : turn;
    if (now === announced) return;
    announced = now;
    fill(byId("banner"), !ending && el("span", "headline", ...screen.headline()));
    if (!ending) return;
    for (const dialog of document.querySelectorAll("dialog")) dialog.close();
    fill(byId("result-title"), ...screen.headline());
    fill(byId("result-reason"), ending.reason);
    // Long enough to see the last shot land.
    setTimeout(() => dialogById("result").showModal(), 700);
  };
}
