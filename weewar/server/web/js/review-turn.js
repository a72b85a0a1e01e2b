// Shows one way to play a turn: all of its orders as arrows, one at a time, or played out.

/** @import {Screen} from "./screen.js" */
/** @import {History, Step} from "./types.js" */
import { hexesOf } from "./animator.js";
import { button, byId, el, fill, icon, onKeys } from "./dom.js";
import { drawPlan } from "./plan.js";

/** The number that stands for all the orders at once. */
const WHOLE = -1;

export class TurnViewer {
  /** The index of the order on show, or past the last, the end of the turn. */
  #shown = WHOLE;
  /** @type {{number: number, step: Step, why: string, shared: boolean}[]} */
  #orders = [];
  #title = "";
  #colour = "";
  #screen;

  /** @param {Screen} screen */
  constructor(screen) {
    this.#screen = screen;
    const { animator, board } = screen;
    const moves = {
      "to-start": () => this.#show(WHOLE),
      back: () => this.#show(this.#shown - 1),
      play: () => (animator.playing ? this.#show(this.#shown) : this.#play()),
      forward: () => this.#show(this.#shown + 1),
      "to-end": () => this.#show(Infinity),
    };
    for (const [id, move] of Object.entries(moves)) byId(id).onclick = move;
    board.arrowsPoint = false;
    board.overlay = (painter) => {
      if (!animator.playing) drawPlan(painter, this.#planned(), this.#colour);
    };
    onKeys({
      Home: moves["to-start"],
      ArrowLeft: moves.back,
      " ": moves.play,
      ArrowRight: moves.forward,
      End: moves["to-end"],
    });
    screen.onChange = () => this.#refresh();
  }

  /** @param {History} history @param {History} other The other way to play the same turn.
   * @param {{title: string, colour: string, reasons: {reasons: string[]}[]}} look */
  load(history, other, { title, colour, reasons }) {
    const words = (/** @type {Step} */ step) => JSON.stringify(step.action);
    const others = new Set(other.steps.map(words));
    this.#orders = history.steps
      .filter((step) => step.action?.do !== "end_turn")
      .map((step, index) => ({
        number: index + 1,
        step,
        why: reasons[index]?.reasons.join("; ") ?? "",
        shared: others.has(words(step)),
      }));
    [this.#title, this.#colour] = [title, colour];
    const rows = this.#orders.map(({ number, step, why, shared }) => {
      const tag = shared && el("span", "tag", "in both");
      const text = el("span", "", step.says, " ", tag, why && el("small", "", why));
      const mark = el("b", "", number);
      mark.style.background = colour;
      return el(
        "li",
        "",
        button("plain", () => this.#show(number - 1), mark, text),
      );
    });
    fill(byId("orders"), ...rows);
    this.#screen.animator.seek(0);
    this.#screen.timeline.load(history);
    this.#show(WHOLE);
  }

  /** The orders to draw. Of the whole turn, those are the ones in which the two ways differ. */
  #planned() {
    if (this.#shown === WHOLE) return this.#orders.filter((order) => !order.shared);
    return this.#orders.slice(this.#shown, this.#shown + 1);
  }

  /** @param {number} index */
  #show(index) {
    const { animator, board } = this.#screen;
    this.#shown = Math.min(Math.max(index, WHOLE), this.#orders.length);
    animator.seek(this.#shown);
    const hexes = hexesOf(this.#orders[this.#shown]?.step.action);
    board.startNear(hexes);
    if (hexes.length) board.reveal(hexes);
  }

  #play() {
    if (this.#shown === this.#orders.length) this.#show(WHOLE);
    this.#shown = Math.max(this.#shown, 0);
    this.#screen.animator.play(this.#orders.length);
  }

  #refresh() {
    const { animator, board, timeline } = this.#screen;
    if (this.#shown !== WHOLE) this.#shown = timeline.cursor;
    board.canvas.ariaBusy = `${animator.playing}`;
    const label = animator.playing ? "Pause" : "Play";
    const play = byId("play");
    if (play.ariaLabel !== label) fill(play, icon(label.toLowerCase())).ariaLabel = label;
    for (const [index, row] of [...byId("orders").querySelectorAll("button")].entries()) {
      row.ariaCurrent = index === this.#shown ? "step" : null;
    }
    const [heading, more] = this.#caption();
    const caption = el("span", "", heading, " ", el("small", "", more));
    // It is read out each time that it is written.
    if (caption.textContent !== byId("caption").textContent) fill(byId("caption"), caption);
    byId("caption").style.borderColor = this.#colour;
  }

  #caption() {
    const order = this.#orders[this.#shown];
    if (order) return [`${order.number}. ${order.step.says}`, order.why];
    if (!this.#title) return ["The end of the game", ""];
    if (!this.#orders.length) return [this.#title, "No orders were given."];
    if (this.#shown !== WHOLE) return [`${this.#title}, played out`, ""];
    return [this.#title, "The board shows the orders that differ. Press › to go through them all."];
  }
}
