// Drafts, which the browser keeps and all of its tabs share.

/** @import {Encoded, Sketch} from "./sketch.js" */
import { stored } from "../storage.js";
import { decode, encode, isSame } from "./sketch.js";

/**
 * @typedef {{map: number, revises: boolean}} Origin The map in the library that a draft started on.
 * @typedef {{version: number, changed: number, origin: Origin | null, sketch: Encoded}} Stored
 */

const VERSION = 1;
const PREFIX = "map draft ";
/** How many cells the history holds: over a thousand steps of a map of 50 by 50. */
const HISTORY = 4_000_000;
/** How many of them, each way, outlast the page. */
const KEPT_HISTORY = 125_000;

/** @param {string} id */
export const addressOf = (id) => `/editor/draft/${id}`;

/** @param {string} id */
function textOf(id) {
  try {
    return localStorage.getItem(PREFIX + id);
  } catch {
    return null;
  }
}

/** A draft that is damaged, or from a newer Tempi, is left alone. @param {string | null} text */
function parse(text) {
  try {
    /** @type {Stored} */
    const { version, changed, origin, sketch } = JSON.parse(text ?? "");
    return version <= VERSION ? { changed, origin, sketch: decode(sketch) } : null;
  } catch {
    return null;
  }
}

/** Throws if the browser has no room. @param {string} id @param {Sketch} sketch @param {Origin | null} origin */
function store(id, sketch, origin) {
  const text = JSON.stringify({
    version: VERSION,
    changed: Date.now(),
    origin,
    sketch: encode(sketch),
  });
  localStorage.setItem(PREFIX + id, text);
  return text;
}

/** Stores a new draft, and gives its address. @param {Sketch} sketch @param {Origin | null} origin */
export function createDraft(sketch, origin = null) {
  const id = crypto.getRandomValues(new BigUint64Array(1))[0].toString(36);
  try {
    store(id, sketch, origin);
  } catch (cause) {
    const advice = "Delete an old draft, or allow this site to store data.";
    throw new Error(`This browser cannot keep the draft. ${advice}`, { cause });
  }
  return addressOf(id);
}

/** @param {string} id */
export const deleteDraft = (id) => localStorage.removeItem(PREFIX + id);

/** The latest comes first. */
export function listDrafts() {
  const names = Object.keys(localStorage).filter((name) => name.startsWith(PREFIX));
  const drafts = names.flatMap((name) => {
    const id = name.slice(PREFIX.length);
    const draft = parse(textOf(id));
    return draft ? [{ id, ...draft }] : [];
  });
  return drafts.sort((a, b) => b.changed - a.changed);
}

/** An open draft, with its history. A change made in another tab is a step of that history too. */
export class Draft {
  isSaved = true;
  onChange = () => {};
  /** @type {Sketch[]} */
  past = [];
  /** @type {Sketch[]} */
  future = [];
  /** The sketch from before the change that is under way. @type {Sketch | null} */
  #before = null;
  #id;
  #text;

  /** @param {string} id */
  static open(id) {
    const found = parse(textOf(id));
    return found && new Draft(id, found.sketch, found.origin);
  }

  /** @param {string} id @param {Sketch} sketch @param {Origin | null} origin */
  constructor(id, sketch, origin) {
    this.sketch = sketch;
    this.origin = origin;
    this.#id = id;
    this.#text = textOf(id);
    for (const event of ["storage", "pageshow"]) addEventListener(event, () => this.#catchUp());
    this.#keepHistory();
    addEventListener("beforeunload", (event) => this.isSaved || event.preventDefault());
  }

  /** Lets the latest steps be undone after a reload, or after a game on the map. */
  #keepHistory() {
    const memory = stored("sessionStorage", "map history");
    const last = memory.load();
    if (last?.text === this.#text)
      [this.past, this.future] = [last.past.map(decode), last.future.map(decode)];
    addEventListener("pagehide", () => {
      this.commit();
      const steps = Math.ceil(KEPT_HISTORY / this.sketch.cells.length);
      const [past, future] = [this.past, this.future].map((it) => it.slice(-steps).map(encode));
      memory.save({ text: this.#text, past, future });
    });
  }

  #catchUp() {
    const text = textOf(this.#id);
    const found = text === this.#text || this.#before ? null : parse(text);
    if (!found) return;
    this.#remember(this.sketch);
    [this.#text, this.sketch, this.origin] = [text, found.sketch, found.origin];
    this.onChange();
  }

  /** @param {Sketch} sketch */
  #remember(sketch) {
    this.past = [...this.past, sketch].slice(-Math.ceil(HISTORY / sketch.cells.length));
    this.future = [];
  }

  /** Shows a change. All changes up to the next `commit` are one step. @param {(sketch: Sketch) => Sketch} change */
  preview(change) {
    // A tab that was asleep has missed the others' news.
    if (!this.#before) this.#catchUp();
    this.#before ??= this.sketch;
    this.sketch = change(this.sketch);
    this.onChange();
  }

  /** Takes back all since the last `commit`. */
  abandon() {
    [this.sketch, this.#before] = [this.#before ?? this.sketch, null];
    this.onChange();
  }

  commit() {
    const before = this.#before;
    this.#before = null;
    if (!before || isSame(before, this.sketch)) return;
    this.#remember(before);
    this.save();
  }

  /** @param {(sketch: Sketch) => Sketch} change */
  apply(change) {
    this.commit();
    this.preview(change);
    this.commit();
  }

  undo() {
    this.#step("past", "future");
  }

  redo() {
    this.#step("future", "past");
  }

  /** @param {"past" | "future"} from @param {"past" | "future"} to */
  #step(from, to) {
    this.commit();
    this.#catchUp();
    const sketch = this[from].pop();
    if (!sketch) return;
    this[to].push(this.sketch);
    this.sketch = sketch;
    this.save();
  }

  save() {
    try {
      this.#text = store(this.#id, this.sketch, this.origin);
      this.isSaved = true;
    } catch {
      this.isSaved = false;
    }
    this.onChange();
  }
}
