// Asking the server what is wrong with the map, as it is drawn, and listing its answers.

/** @import {Coord, Seat} from "../types.js" */
/** @import {Status} from "../fairness.js" */
/** @import {Sketch} from "./sketch.js" */
import { Refused } from "../client.js";
import { button, byId, count, el, emblem, fill, icon, setText } from "../dom.js";
import { requestJson } from "../request.js";
import { encode } from "./sketch.js";

/**
 * @typedef {{kind: string, message: string, hexes: Coord[]}} Flaw
 * @typedef {{at: Coord, arrivals: [Seat, number][]}} Race The soonest comes first.
 * @typedef {{flaws: Flaw[], races: Race[], seats: Seat[], test: Status | null}} Findings
 */

/** The least time between two questions, and the time before one is asked again, in milliseconds. */
const PAUSE = 150;
const RETRY = 2000;

/** Whether it keeps the map from being published. @param {Flaw} flaw */
export const isGrave = ({ kind }) => ["misplaced", "unplayable", "unseated"].includes(kind);

/** @param {string} clause */
export const sentence = (clause) =>
  `${clause[0].toUpperCase()}${clause.slice(1).replace(/\.$/, "")}.`;

/** Has one question out at a time, and always ends by asking about the latest sketch. */
export class Checker {
  isOnline = true;
  /** Null means that the server could not be reached. @type {(findings: Findings | null) => void} */
  onAnswer = () => {};
  /** @type {Sketch | null} */
  #wanted = null;
  #isBusy = false;

  /** @param {Sketch} sketch */
  async check(sketch) {
    if (sketch === this.#wanted) return;
    this.#wanted = sketch;
    if (this.#isBusy) return;
    this.#isBusy = true;
    byId("flaws").ariaBusy = "true";
    for (let answered = null; answered !== this.#wanted; ) {
      /** @type {Sketch} */
      const asked = this.#wanted;
      const findings = await requestJson("/editor/check", encode(asked)).catch(refusal);
      this.isOnline = !!findings;
      if (findings) answered = asked;
      this.onAnswer(findings);
      await new Promise((done) => setTimeout(done, findings ? PAUSE : RETRY));
    }
    this.#isBusy = false;
    byId("flaws").ariaBusy = "false";
  }
}

/** A map that the server will not look at has that as its one flaw. @param {unknown} error */
function refusal(error) {
  if (!(error instanceof Refused)) return null;
  const flaws = [{ kind: "unplayable", message: error.message, hexes: [] }];
  return { flaws, races: [], seats: [], test: null };
}

let listed = "";

/** @param {Flaw[] | null} found Null while nobody knows. @param {(at: Coord) => void} goTo */
export function listFlaws(found, goTo) {
  if (JSON.stringify(found) === listed) return;
  listed = JSON.stringify(found);
  const flaws = found ?? [];
  const entry = (/** @type {Flaw} */ flaw) => {
    const { hexes } = flaw;
    const where = hexes.length > 1 ? `${hexes.length} hexes` : `(${hexes[0]})`;
    const words = el(
      "span",
      "",
      sentence(flaw.message),
      " ",
      !!hexes.length && el("small", "", where),
    );
    let visits = 0;
    // Each press shows the next of its hexes.
    const visit = () => goTo(hexes[visits++ % hexes.length]);
    const line = hexes.length ? button("", visit) : el("p", "");
    return el("li", isGrave(flaw) ? "grave" : "", fill(line, icon("threat"), words));
  };
  fill(byId("flaws"), ...flaws.map(entry));
  const [text, look] = flaws.length
    ? [count(flaws.length, "problem"), "unseen"]
    : ["None found.", "fine"];
  const unknown = "The map is checked again once the server can be reached.";
  setText(byId("verdict"), found ? text : unknown).className = found ? look : "quiet";
  setText(byId("flaw-count"), `${flaws.length}`).hidden = !flaws.length;
}

/** How many buildings each player gets to first. @param {Findings} findings @param {Seat[]} order */
export function listRaces({ races }, order) {
  const racing = new Set(races.flatMap(({ arrivals }) => arrivals.map(([seat]) => seat)));
  const seats = order.filter((seat) => racing.has(seat));
  const isTied = (/** @type {Race} */ { arrivals }) => arrivals[0][1] === arrivals[1]?.[1];
  const clear = races.filter((race) => !isTied(race));
  const total = (/** @type {Seat} */ seat) => {
    const won = clear.filter(({ arrivals }) => arrivals[0][0] === seat).length;
    return el("li", "", emblem(seat), ` ${seat} ${won}`);
  };
  const tied = races.length - clear.length;
  const about = races.length
    ? "Each unowned building shows the first turn in which a player can start to capture it."
    : "There is no unowned building that anyone can reach.";
  fill(
    byId("race-totals"),
    !!races.length && el("ul", "", ...seats.map(total), el("li", "", `tied ${tied}`)),
    el("p", "quiet", about, tied > 0 && " A tie goes to whoever moves first."),
  );
}
