// Turns clicks on the board into orders.

import { hexesOf } from "./animator.js";
/** @import {Action, Coord, Options, Route} from "./types.js" */
/** @import {Child} from "./dom.js" */
/** @import {Live} from "./live.js" */
/** @import {Screen} from "./screen.js" */
import { closeBuildMenu, openBuildMenu } from "./build-menu.js";
import { captureTerms, forecast, showCard } from "./cards.js";
import { Choice } from "./choice.js";
import { button, count, el, icon, portrait } from "./dom.js";
import { isStrayPress } from "./double-click.js";
import { centre, key, same } from "./hex.js";
import { notify } from "./messages.js";

/** How long the pointer rests on a far hex before its route is asked for, in milliseconds. */
const HOVER = 70;

/** @param {Route} route @param {string} kind */
function wordsOfRoute({ turns, barred }, kind) {
  if (!turns.length) return `No way there for the ${kind}`;
  if (!barred) return `${count(turns.length, "turn")} away`;
  const without = turns.length > 1 ? `. Without them it takes ${turns.length} turns.` : "";
  return `Other units are in the way${without}`;
}

export class OrderInput {
  /** @type {Choice | null} */
  #choice = null;
  /** The bot's advice that is on show. @type {Action | null} */
  #hint = null;
  /** The rest of that advice, which holds while the player follows it. @type {Action[]} */
  #advice = [];
  #hovering = 0;
  #screen;
  #live;

  /** @param {Screen} screen @param {Live} live */
  constructor(screen, live) {
    this.#screen = screen;
    this.#live = live;
    screen.board.onChoose = (at, byKey) =>
      (byKey || !isStrayPress()) && this.run(() => this.#click(at));
    screen.onPoint = (at) => this.#point(at);
    live.onMoved = () => {
      this.#advice = [];
      closeBuildMenu();
      this.clear();
    };
  }

  /** Queues a task that needs the present position on the screen. It cuts short the player's own
   * animation, and is dropped during another's or while an order waits for the server. @param {() => unknown} task */
  run(task) {
    const { animator, timeline, me } = this.#screen;
    this.#live.enqueue(() => {
      const unseen = timeline.steps.slice(timeline.cursor - timeline.first);
      if (unseen.some((step) => step.action && step.seat !== me)) return;
      if (this.#live.client.hasUnsent) return notify("Wait until your last order has been sent.");
      if (animator.playing) animator.seek(timeline.end);
      return task();
    });
  }

  clear() {
    this.#choice = null;
    this.#hint = null;
    this.#show();
  }

  /** Chooses the next unit that has yet to act, then the buildings that can build. */
  async next() {
    const { ready, factories } = this.#live.news.highlights;
    const waiting = [...ready, ...factories];
    const { board } = this.#screen;
    const last = this.#choice?.from ?? board.pointer;
    const at = waiting[(waiting.findIndex((it) => same(it, last)) + 1) % waiting.length];
    if (!at) return;
    board.canvas.focus();
    board.reveal([at]);
    await this.#choose(at);
    board.pointAt(at);
  }

  async hint() {
    if (!this.#advice.length) {
      const advice = await this.#ask("hint");
      // Only a lesson can be past all help.
      if (advice?.length === 0) notify("It cannot be done from here. Press Take back or Retry.");
      this.#advice = advice ?? [];
    }
    const [action] = this.#advice;
    if (!action) return;
    const hexes = hexesOf(action);
    this.clear();
    if (hexes.length && action.do !== "build") await this.#choose(hexes[0]);
    if (action !== this.#advice[0]) return;
    const attack = action.do === "attack" ? this.#choice?.attackOn(action.target, action.to) : null;
    this.#choice?.set({ to: hexes[1] ?? hexes[0], attack });
    this.#hint = action;
    if (hexes.length) await this.#screen.board.reveal(hexes);
    this.#show();
  }

  /** @param {Action[]} actions @param {number} basis That of the position in which they were offered. */
  async give(actions, basis = this.#live.news.basis) {
    const followed =
      JSON.stringify(actions) === JSON.stringify(this.#advice.slice(0, actions.length));
    const advice = followed ? this.#advice.slice(actions.length) : [];
    await this.#live.order(actions, basis);
    // The rest holds only if this order, and nothing else, has changed the position.
    if (this.#live.news.basis === basis + 1) this.#advice = advice;
  }

  /** Gives the order that the card offers first. */
  async accept() {
    const [, actions] = this.#orders()[0] ?? [];
    if (actions) await this.give(actions);
  }

  /** The server's answer, unless the position has changed meanwhile.
   * @param {string} route @param {object} [question] */
  async #ask(route, question) {
    const { basis } = this.#live.news;
    const answer = await this.#live.client.ask(route, question);
    return basis === this.#live.news.basis ? answer : null;
  }

  /** @param {Coord} at */
  async #choose(at) {
    const { scene, timeline, board, me } = this.#screen;
    this.clear();
    const unit = timeline.state.units.get(key(at));
    if (!unit && !(this.#live.myTurn && timeline.state.owners.get(key(at)) === me)) return;
    /** @type {Options | null} */
    const options = await this.#ask("options", { at });
    const { basis } = this.#live.news;
    if (!options) return;
    if (unit) {
      this.#choice = new Choice(unit, options);
      this.#show();
    } else if (me) {
      const credits = timeline.state.sides.get(me)?.credits;
      const title = `${board.ground.tiles.get(key(at))?.terrain}: ${credits} credits to spend`;
      openBuildMenu(scene.facts, me, title, options.builds, {
        build: (unit) => this.run(() => this.give([{ do: "build", at, unit }], basis)),
        next: () => this.run(() => this.next()),
      });
    }
  }

  /** @param {Coord | null} at */
  async #click(at) {
    const choice = this.#choice;
    if (!at) return this.clear();
    if (!choice?.options.mine) return same(at, choice?.from) ? this.clear() : this.#choose(at);
    if (same(at, choice.attack?.target ?? choice.goal ?? choice.to)) return this.accept();
    this.#hint = null;
    const attack = choice.attackOn(at);
    const { units, owners } = this.#screen.timeline.state;
    if (attack) choice.set({ attack });
    else if (choice.stop(at)) await this.#clickWithinReach(choice, at);
    else if (units.has(key(at)) || owners.get(key(at)) === this.#screen.me) await this.#choose(at);
    else await this.#clickFar(choice, at);
    this.#show();
  }

  /** @param {Choice} choice @param {Coord} to */
  async #clickWithinReach(choice, to) {
    const attacks = choice.attacksFrom(to);
    const { from } = choice;
    const sameTarget = attacks.find((it) => same(it.target, choice.attack?.target));
    if (sameTarget && sameTarget !== choice.attack) choice.set({ attack: sameTarget });
    else if (same(to, from) && !choice.to && !attacks.length) this.clear();
    else if (same(to, from) || attacks.length || choice.stop(to)?.capture) choice.set({ to });
    else await this.give(choice.stop(to)?.moves ?? []);
  }

  /** @param {Choice} choice @param {Coord} goal */
  async #clickFar(choice, goal) {
    if (!choice.routeTo(goal)) await this.#findRoute(choice, goal);
    if (choice.routeTo(goal)?.turns.length) choice.set({ goal });
    else this.clear();
  }

  /** @param {Choice} choice @param {Coord} to */
  async #findRoute(choice, to) {
    choice.routes.set(key(to), null);
    choice.routes.set(key(to), await this.#ask("route", { at: choice.from, to }));
  }

  /** @param {Coord | null} at */
  #point(at) {
    const choice = this.#choice;
    clearTimeout(this.#hovering);
    if (!choice) return;
    this.#show(Boolean(choice.attack));
    if (!at || choice.stop(at) || choice.attackOn(at) || choice.routes.has(key(at))) return;
    // A click on a friend chooses it.
    if (this.#screen.timeline.state.units.get(key(at))?.owner === choice.unit.owner) return;
    const show = () => this.#choice === choice && this.#show(Boolean(choice.attack));
    this.#hovering = setTimeout(() => this.#findRoute(choice, at).then(show, show), HOVER);
  }

  #show(marksOnly = false) {
    const { board } = this.#screen;
    const hinted = hexesOf(this.#hint ?? undefined);
    board.marks = this.#choice?.marks(board.pointer) ?? { chosen: hinted[0] };
    board.redraw();
    if (marksOnly) return;
    const { aim, route, chosen } = board.marks;
    const choice = this.#choice;
    // The odds of an attack that is only pointed at must not stand above the button of another order.
    const buttons = aim && !choice?.attack ? [] : this.#buttons();
    // A card with buttons must not dodge the pointer that is on its way to them.
    const settled = choice?.attack?.target ?? choice?.goal ?? choice?.to ?? chosen;
    const focus = buttons.length ? settled : (aim ?? route?.at(-1)?.at(-1) ?? chosen);
    const low = focus && board.camera.toScreen(centre(focus)).y > board.camera.height * 0.55;
    showCard(this.#explain(buttons.length > 0), buttons, Boolean(low));
  }

  /** @param {boolean} hasButtons @returns {Child[]} */
  #explain(hasButtons) {
    const { timeline, board } = this.#screen;
    const choice = this.#choice;
    const hint = this.#hint && el("p", "advice", icon("hint"), ...this.#wordsOfHint(this.#hint));
    if (!choice) return [hint];
    const { attack, route } = choice.preview(board.pointer);
    const defender = attack && timeline.state.units.get(key(attack.target));
    if (defender) return [hint, forecast(choice.unit, defender, attack)];
    if (route && (choice.goal || !hasButtons))
      return [el("p", "", wordsOfRoute(route, choice.unit.kind))];
    const canFire = choice.to && choice.attacksFrom(choice.to).length > 0;
    const captures = this.#orders().some(([, [action]]) => action.do === "capture");
    return [
      hint ?? (canFire && el("p", "", "Pick a target to attack from here")),
      captures && this.#termsOfCapture(choice),
    ];
  }

  /** @param {Choice} choice */
  #termsOfCapture({ unit, from, to }) {
    const { scene, board } = this.#screen;
    return captureTerms(scene, unit, board.ground.tiles.get(key(to ?? from))?.terrain ?? "");
  }

  /** @param {Action} hint */
  #wordsOfHint(hint) {
    if (hint.do === "build")
      return ["Build ", portrait(hint.unit, this.#screen.me ?? ""), hint.unit];
    if (hint.do === "end_turn") return ["End the turn"];
    const verb = { move: "Move", attack: "Attack with", capture: "Capture with", repair: "Repair" }[
      hint.do
    ];
    return [`${verb} this ${this.#choice?.unit.kind}`];
  }

  /** @returns {[string, Action[]][]} */
  #orders() {
    return this.#hint ? [["Do it", [this.#hint]]] : (this.#choice?.orders() ?? []);
  }

  #buttons() {
    const { basis } = this.#live.news;
    const buttons = this.#orders().map(([label, actions], index) =>
      button(index ? "" : "primary", () => this.run(() => this.give(actions, basis)), label),
    );
    return buttons.length ? [...buttons, button("", () => this.clear(), "Cancel")] : [];
  }
}
