// Plays a timeline's steps on the board, one after another, and can be stopped at any moment.

/** @import {Action, Coord, Step} from "./types.js" */
/** @import {Board} from "./board.js" */
/** @import {Timeline} from "./timeline.js" */
import { prefersReducedMotion } from "./dom.js";
import { blast, float, march, ripple, volley } from "./effects.js";
import { centre, key, same } from "./hex.js";
import { colour } from "./sprites.js";

/** The hexes that an action names, with the one that it starts from first.
 * @param {Action} [action] @returns {Coord[]} */
export function hexesOf(action) {
  if (!action || action.do === "end_turn") return [];
  if ("at" in action) return [action.at];
  return action.do === "attack"
    ? [action.from, action.to, action.target]
    : [action.from, action.to];
}

export class Animator {
  speed = 1;
  /** Stands for the present run, which ends as soon as this is something else. @type {object | null} */
  #run = null;
  #until = 0;
  #board;
  #timeline;
  #changed;

  /** @param {Board} board @param {Timeline} timeline @param {() => void} changed */
  constructor(board, timeline, changed) {
    this.#board = board;
    this.#timeline = timeline;
    this.#changed = changed;
  }

  get playing() {
    return this.#run !== null;
  }

  /** Stops, and shows the game after so many steps. @param {number} cursor */
  seek(cursor) {
    if (this.#run) this.#board.stopAnimations();
    this.#run = null;
    this.#timeline.seek(cursor);
    this.#changed();
  }

  /** Plays up to a cursor, or as long as there are steps. */
  async play(until = Infinity) {
    const timeline = this.#timeline;
    this.#until = until;
    if (this.#run) return;
    const run = {};
    this.#run = run;
    while (timeline.next && timeline.cursor < this.#until) {
      this.#changed();
      for (const wait of this.#perform(timeline.next)) {
        await wait;
        if (this.#run !== run) return;
      }
    }
    this.#run = null;
    this.#changed();
  }

  /** Shows one step and applies it. It yields whatever must be waited for. @param {Step} step */
  *#perform(step) {
    const [board, timeline] = [this.#board, this.#timeline];
    const { action, battle, path = [] } = step;
    const hexes = hexesOf(action);
    const unit = hexes[0] && timeline.state.units.get(key(hexes[0]));
    if (hexes.length) yield board.reveal(hexes);
    if (unit && !prefersReducedMotion()) {
      board.lifted = unit.hex;
      if (path.length) yield march(board, unit, path, (120 + path.length * 70) / this.speed);
      if (battle) {
        const [, to, target] = hexes;
        const ms = 340 / this.speed;
        board.animate(ms, () => board.painter.unit(unit, centre(to)));
        if (battle.answered) volley(board, target, to, ms);
        yield volley(board, to, target, ms);
      }
      board.lifted = null;
    }
    timeline.seek(timeline.cursor + 1);
    this.#changed();
    this.#aftermath(step, unit?.quantity ?? 0);
    const rest = battle ? 420 : action?.do === "move" ? 60 : 260;
    if (timeline.next) yield board.animate(rest / this.speed, () => {});
  }

  /** @param {Step} step @param {number} quantity What the acting unit had before. */
  #aftermath({ action, battle, patch, seat }, quantity) {
    const board = this.#board;
    if (prefersReducedMotion()) return;
    if (action?.do === "attack" && battle) {
      this.#wound(action.target, battle.dealt);
      if (battle.answered) this.#wound(action.to, battle.taken);
    } else if (action?.do === "repair") {
      const now = patch.units?.find((unit) => same(unit.hex, action.at))?.quantity ?? quantity;
      float(board, action.at, `+${now - quantity}`, "#8dffa8");
    } else if (action?.do === "build" || action?.do === "capture") {
      ripple(board, action.do === "build" ? action.at : action.to, colour(seat), 450);
    }
    for (const [at, owner] of patch.owners ?? []) {
      ripple(board, at, colour(owner), 700);
      float(board, at, "Captured", "#fff");
    }
  }

  /** @param {Coord} at @param {number} loss */
  #wound(at, loss) {
    const destroyed = !this.#timeline.state.units.has(key(at));
    if (loss) blast(this.#board, at, destroyed ? 30 : 13, destroyed ? 650 : 320);
    float(this.#board, at, loss ? `−${loss}` : "0", "#fff");
  }
}
