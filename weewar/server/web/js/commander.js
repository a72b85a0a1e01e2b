// Turns clicks on the board into orders.

/** @import {Action, Coord, Options} from "./types.js" */
/** @import {Child} from "./dom.js" */
/** @import {Live} from "./live.js" */
/** @import {Screen} from "./screen.js" */
import { forecast, openBuildMenu, showCard } from "./cards.js";
import { Choice } from "./choice.js";
import { button, count, el, icon, portrait } from "./dom.js";
import { centre, key, same } from "./hex.js";
import { hexesOf } from "./projector.js";

/** How long the pointer rests on a far hex before its route is asked for, in milliseconds. */
const HOVER = 70;

export class Commander {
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
    screen.board.onChoose = (at) => this.run(() => this.#click(at));
    screen.onPoint = (at) => this.#point(at);
    live.onMoved = () => {
      this.#advice = [];
      this.clear();
    };
  }

  /** Queues a task that needs the present position on the screen. It cuts short the player's own
   * animation, and is dropped during another's. @param {() => unknown} task */
  run(task) {
    const { projector, timeline, me } = this.#screen;
    this.#live.enqueue(() => {
      const unseen = timeline.steps.slice(timeline.cursor - timeline.first);
      if (unseen.some((step) => step.seat !== me)) return;
      if (projector.playing) projector.seek(timeline.end);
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
    const { ready, factories } = this.#live.outlook;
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
    if (!this.#advice.length) this.#advice = await this.#live.ask("hint");
    const [action] = this.#advice;
    const hexes = hexesOf(action);
    this.clear();
    if (hexes.length && action.do !== "build") await this.#choose(hexes[0]);
    const attack = action.do === "attack" ? this.#choice?.attackOn(action.target, action.to) : null;
    this.#choice?.set({ to: hexes[1] ?? hexes[0], attack });
    this.#hint = action;
    if (hexes.length) await this.#screen.board.reveal(hexes);
    this.#show();
  }

  /** @param {Action} action */
  async give(action) {
    const followed = JSON.stringify(action) === JSON.stringify(this.#advice[0]);
    const advice = followed ? this.#advice.slice(1) : [];
    await this.#live.order(action);
    this.#advice = advice;
  }

  /** Gives the order that the card offers first. */
  async accept() {
    const action = this.#hint ?? this.#choice?.orders()[0]?.[1];
    if (action) await this.give(action);
  }

  /** @param {Coord} at */
  async #choose(at) {
    const { scene, timeline, board, me } = this.#screen;
    this.clear();
    const unit = timeline.state.units.get(key(at));
    if (!unit && !(this.#live.myTurn && timeline.state.owners.get(key(at)) === me)) return;
    /** @type {Options} */
    const options = await this.#live.ask("options", { at });
    if (unit) {
      this.#choice = new Choice(unit, options);
      this.#show();
    } else if (me) {
      const credits = timeline.state.sides.get(me)?.credits;
      const title = `${board.ground.tiles.get(key(at))?.terrain}: ${credits} credits to spend`;
      const build = (/** @type {string} */ unit) =>
        this.run(() => this.give({ do: "build", at, unit }));
      openBuildMenu(scene.facts, me, title, options.builds, build);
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
    else await this.give({ do: "move", from, to });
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
    choice.routes.set(key(to), await this.#live.ask("route", { at: choice.from, to }));
  }

  /** @param {Coord | null} at */
  #point(at) {
    const choice = this.#choice;
    clearTimeout(this.#hovering);
    if (!choice) return;
    this.#show(Boolean(choice.attack));
    if (!at || choice.stop(at) || choice.attackOn(at) || choice.routes.has(key(at))) return;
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
    const [choice, buttons] = [this.#choice, this.#buttons()];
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
    if (route && (choice.goal || !hasButtons)) {
      const { length } = route.turns;
      return [
        el(
          "p",
          "",
          length ? `${count(length, "turn")} away` : `No way there for the ${choice.unit.kind}`,
        ),
      ];
    }
    const canFire = choice.to && choice.attacksFrom(choice.to).length > 0;
    return [hint ?? (canFire && el("p", "", "Pick a target to attack from here"))];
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

  #buttons() {
    /** @type {[string, Action][]} */
    const orders = this.#hint ? [["Do it", this.#hint]] : (this.#choice?.orders() ?? []);
    const buttons = orders.map(([label, action], index) =>
      button(index ? "" : "primary", () => this.run(() => this.give(action)), label),
    );
    return buttons.length ? [...buttons, button("", () => this.clear(), "Cancel")] : [];
  }
}
