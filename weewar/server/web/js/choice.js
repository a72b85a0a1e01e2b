// The chosen unit and the order that is taking shape for it, among the options that the server gave.

/** @import {Action, Attack, Coord, Options, Route, Unit} from "./types.js" */
/** @import {Marks} from "./board.js" */
import { key, same } from "./hex.js";

export class Choice {
  /** Where the unit would stand, once the player has said. @type {Coord | null} */
  to = null;
  /** The attack that one more click would make. @type {Attack | null} */
  attack = null;
  /** The far hex that was clicked. @type {Coord | null} */
  goal = null;
  /** The routes asked for so far, by goal. Null until the answer comes. @type {Map<number, Route | null>} */
  routes = new Map();

  /** @param {Unit} unit @param {Options} options */
  constructor(unit, options) {
    this.unit = unit;
    this.from = unit.hex;
    this.options = options;
  }

  /** @param {Coord | null} at */
  stop(at) {
    return this.options.stops.find((stop) => same(stop.to, at));
  }

  /** @param {Coord} at */
  attacksFrom(at) {
    return this.options.attacks.filter((attack) => same(attack.to, at));
  }

  /** The attack on a hex: from where the player said if it can be, else the most promising.
   * @param {Coord | null} target */
  attackOn(target, from = this.to) {
    const all = this.options.attacks.filter((attack) => same(attack.target, target));
    return all.find((attack) => same(attack.to, from)) ?? all.at(0);
  }

  /** @param {Coord | null} at */
  routeTo(at) {
    return (at && this.routes.get(key(at))) ?? null;
  }

  /** @param {{to?: Coord | null, attack?: Attack | null, goal?: Coord | null}} order */
  set({ to = null, attack = null, goal = null }) {
    Object.assign(this, { to: attack?.to ?? to, attack, goal });
  }

  /** What the player is looking at: the order so far, or until there is one, what a click on
   * `pointer` would make. @param {Coord | null} pointer */
  preview(pointer) {
    const pointed = this.to || this.goal ? null : pointer;
    const attack = this.attack ?? this.attackOn(pointed);
    const stop = this.stop(attack?.to ?? this.to ?? pointed);
    const route = attack || stop ? null : this.routeTo(this.goal ?? pointed);
    return { attack, stop, route };
  }

  /** @param {Coord | null} pointer @returns {Marks} */
  marks(pointer) {
    const { stops, attacks, reach, range, mine } = this.options;
    const { attack, stop, route } = this.preview(pointer);
    const targets = (this.to ? this.attacksFrom(this.to) : attacks).map((it) => it.target);
    const settled = this.to || attack;
    const after = (/** @type {number[]} */ ...moves) =>
      stops.filter((it) => moves.includes(it.moves.length)).map((it) => it.to);
    return {
      chosen: this.from,
      reach: mine ? after(0, 1) : [this.from, ...reach],
      secondMove: after(2),
      range: mine ? undefined : range,
      warnings: stops.filter((it) => it.threatened).map((it) => it.to),
      targets: [...new Map(targets.map((at) => [key(at), at])).values()],
      aim: attack?.target,
      path: stop && settled ? [this.from, ...stop.path] : undefined,
      way: stop && !settled ? [this.from, ...stop.path] : undefined,
      route: route?.turns.length ? route.turns : undefined,
    };
  }

  /** The orders on offer as things stand. A second click on the same hex gives the first.
   * @returns {[string, Action[]][]} */
  orders() {
    const { from, attack, options } = this;
    if (!options.mine) return [];
    if (attack) return [["Attack", [{ do: "attack", from, to: attack.to, target: attack.target }]]];
    if (this.goal) {
      const moves = this.routeTo(this.goal)?.moves;
      return moves?.length ? [["Set off", moves]] : [];
    }
    const to = this.to ?? from;
    const stop = this.stop(to);
    /** @type {[string, Action[]][]} */
    const orders = [];
    if (stop?.capture) orders.push(["Capture", [{ do: "capture", from, to }]]);
    if (stop?.moves.length) orders.push(["Move here", stop.moves]);
    else if (options.repair)
      orders.push([`Repair +${options.repair}`, [{ do: "repair", at: from }]]);
    return orders;
  }
}
