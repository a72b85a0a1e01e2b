// A game's steps, and the state at any one of them. It applies the server's patches and knows no rule.

/** @import {Ending, History, Patch, Seat, Side, Step, Unit} from "./types.js" */
import { key } from "./hex.js";

/**
 * @typedef {object} State
 * @property {number} round
 * @property {Seat} current
 * @property {Ending} [ending]
 * @property {Map<number, Unit>} units
 * @property {Map<number, Seat>} owners A new map whenever an owner changes.
 * @property {Map<Seat, Side>} sides
 */

/** Sets or deletes entries, and returns the entries that put things back.
 * @template K, V @param {Map<K, V>} map @param {(readonly [K, V | undefined])[]} entries */
function assign(map, entries) {
  const before = entries.map(([name]) => /** @type {const} */ ([name, map.get(name)]));
  for (const [name, value] of entries) {
    if (value === undefined) map.delete(name);
    else map.set(name, value);
  }
  return before;
}

export class Timeline {
  /** @type {State} */
  state = { round: 1, current: "", units: new Map(), owners: new Map(), sides: new Map() };
  /** For each step that is applied, what takes it back. @type {(() => void)[]} */
  #undo = [];

  /** @param {History} history */
  constructor({ first, start, steps }) {
    /** The number of the first step that is held. */
    this.first = first;
    this.start = start;
    this.steps = steps;
    this.#apply(start);
  }

  /** Goes to the start of another history on the same map. @param {History} history */
  load(history) {
    Object.assign(this, new Timeline(history));
    this.#undo = [];
  }

  /** How many of the game's steps the state includes. */
  get cursor() {
    return this.first + this.#undo.length;
  }

  get end() {
    return this.first + this.steps.length;
  }

  /** @returns {Step | undefined} */
  get next() {
    return this.steps[this.#undo.length];
  }

  /** The latest steps that the state includes. @param {number} most */
  recent(most) {
    return this.steps.slice(Math.max(this.#undo.length - most, 0), this.#undo.length);
  }

  /** @param {number} cursor */
  seek(cursor) {
    while (this.cursor < cursor && this.next) this.#undo.push(this.#apply(this.next.patch));
    while (this.cursor > Math.max(cursor, this.first)) this.#undo.pop()?.();
  }

  /** Puts other steps in place of those from one number on.
   * @param {number} from @param {Step[]} steps */
  rewrite(from, steps) {
    this.seek(Math.min(this.cursor, from));
    this.steps.length = from - this.first;
    for (const step of steps) this.steps.push(step);
  }

  /** The cursors at which a turn begins. */
  turnStarts() {
    const starts = [this.first];
    for (const [index, { patch }] of this.steps.entries()) {
      const before = this.steps[index - 1]?.patch ?? this.start;
      if (patch.current !== before.current) starts.push(this.first + index + 1);
    }
    return starts;
  }

  /** @param {Patch} patch */
  #apply({ round, current, ending, units = [], gone = [], owners = [], sides = [] }) {
    const before = this.state;
    this.state = { ...before, round, current, ending };
    if (owners.length) {
      this.state.owners = new Map(before.owners);
      for (const [at, seat] of owners) this.state.owners.set(key(at), seat);
    }
    const removed = assign(
      before.units,
      gone.map((at) => [key(at), undefined]),
    );
    const changed = assign(
      before.units,
      units.map((unit) => [key(unit.hex), unit]),
    );
    const oldSides = assign(
      before.sides,
      sides.map((side) => [side.seat, side]),
    );
    return () => {
      assign(before.units, [...changed, ...removed]);
      assign(before.sides, oldSides);
      this.state = before;
    };
  }
}
