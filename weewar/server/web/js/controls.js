// The buttons and keys of a game or a lesson that is being played.

import { buttonById, byId, dialogById, fill, onKeys, setText } from "./dom.js";
import { guardAgainstDoubleClicks } from "./double-click.js";
/** @import {Live} from "./live.js" */
/** @import {Screen} from "./screen.js" */
import { OrderInput } from "./order-input.js";
import { announcer } from "./result.js";

/** @param {Screen} screen @param {Live} live */
export function controlGame(screen, live) {
  byId("cancel").onclick = () => dialogById("call-off").showModal();
  if (screen.me) wireLeaving(screen, live);
  const announce = announcer(screen, live);
  controlOrders(screen, live, () => {
    if (screen.me) showStanding(screen, live);
    byId("cancel").hidden = !live.news.can_cancel;
    live.noteSeen();
    announce();
  });
  live.resume();
}

/** What games and lessons share.
 * @param {Screen} screen @param {Live} live
 * @param {() => void} onChange Brings the rest of the page up to date. */
export function controlOrders(screen, live, onChange) {
  const { board, animator, timeline } = screen;
  const input = new OrderInput(screen, live);
  let showThreat = false;

  /** A task for the turn in which it was asked for, and for no later one. @param {() => unknown} task */
  const inTurn = (task) => () => {
    const { round } = timeline.state;
    input.run(() => live.myTurn && timeline.state.round === round && task());
  };
  const withDraft = (/** @type {import("./types.js").Edit} */ edit) =>
    inTurn(() => live.news.draft.length && live.client.order(edit));
  const commands = {
    "take-back": withDraft("take_back"),
    confirm: withDraft({ confirm: [] }),
    next: inTurn(() => input.next()),
    hint: inTurn(() => input.hint()),
    "end-turn": inTurn(() => input.give([{ do: "end_turn" }])),
    threats() {
      showThreat = !showThreat;
      screen.onChange();
    },
    skip() {
      live.skipping = live.news.me !== null && !live.myTurn;
      animator.seek(timeline.end);
    },
  };
  for (const [id, command] of Object.entries(commands)) byId(id).onclick = command;
  onKeys(
    {
      u: commands["take-back"],
      c: commands.confirm,
      n: commands.next,
      h: commands.hint,
      e: commands["end-turn"],
      t: commands.threats,
      s: commands.skip,
      a: inTurn(() => input.accept()),
      Escape: () => input.clear(),
    },
    false,
  );
  guardAgainstDoubleClicks();
  if (screen.me) byId("help").onclick = () => dialogById("how-to-win").showModal();

  screen.isMyTurn = () => live.myTurn;
  screen.onChange = () => {
    const { next } = timeline;
    const { draft, highlights } = live.news;
    const others = timeline.steps
      .slice(timeline.cursor - timeline.first)
      .some((it) => it.action && it.seat !== screen.me);
    const mine = live.myTurn && !others;
    const { ready, factories, threat } = highlights;
    const settled = mine && !next;
    board.highlights = {
      ready: settled ? ready : [],
      factories: settled ? factories : [],
      threat: showThreat && !others ? threat : [],
    };
    board.redraw();
    board.canvas.ariaBusy = `${live.busy > 0 || animator.playing}`;
    for (const id of ["take-back", "confirm"]) buttonById(id).disabled = !mine || !draft.length;
    for (const id of ["hint", "end-turn"]) buttonById(id).disabled = !mine;
    buttonById("next").disabled = !mine || !(ready.length + factories.length);
    fill(byId("yet-to-act"), mine && ready.length > 0 && ready.length);
    fill(byId("unconfirmed"), draft.length > 0 && draft.length);
    byId("threats").ariaPressed = `${showThreat}`;
    byId("skip").hidden = !others;
    onChange();
  };
}

/** @param {Screen} screen @param {Live} live */
function wireLeaving({ timeline, me }, live) {
  const send = (/** @type {object | string} */ order) =>
    live.enqueue(() => live.client.send(order));
  byId("peace").onclick = () => send({ peace: !timeline.state.sides.get(me ?? "")?.peace });
  byId("surrender").onclick = () => dialogById("give-up").showModal();
  byId("really-surrender").onclick = () => send("surrender");
}

/** @param {Screen} screen @param {Live} live */
function showStanding({ timeline, me }, live) {
  const side = timeline.state.sides.get(me ?? "");
  byId("leaving").hidden = live.news.phase !== "running" || Boolean(side?.out);
  setText(byId("peace"), side?.peace ? "Withdraw peace" : "Offer peace");
}
