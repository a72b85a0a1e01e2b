// The panel that starts a balance test and follows it, and the heat map of its fighting.

/** @import {Coord} from "./types.js" */
/** @import {Painter} from "./paint.js" */
import { buttonById, byId, fill, setText } from "./dom.js";
import { centre } from "./hex.js";
import { ALARM, circle } from "./paint.js";
import { messageOf, requestJson } from "./request.js";

/**
 * @typedef {object} Status How far the test of one layout has come.
 * @property {string} layout The same for all maps that play alike.
 * @property {{done: number, total: number, doing: string, can_cancel: boolean} | null} running
 * @property {boolean} can_start
 * @property {string | null} headline
 * @property {string} report HTML.
 * @property {[Coord, number][]} fighting
 * @property {boolean} has_credits
 */

/** In milliseconds. */
const POLL = 500;
/** How many sizes the discs of the heat map come in. */
const SIZES = 24;

export class Fairness {
  onChange = () => {};
  /** The test on show, which may be that of an earlier state of the map. @type {Status | null} */
  #shown = null;
  /** The layout that the map has now. @type {string | null} */
  #layout = null;
  #report = "";
  #showing = "";
  #failure = "";
  #timer = 0;
  #heat = /** @type {HTMLInputElement} */ (byId("test-heat").firstElementChild);

  /** @param {() => Promise<Status>} start @param {string | null} logIn Where a guest logs in. */
  constructor(start, logIn) {
    byId("test-start").onclick = async () => {
      if (logIn) return location.assign(logIn);
      // A test of an earlier state would only take time from this one.
      if (this.#shown?.running?.can_cancel) await this.#cancel();
      this.#heat.checked = true;
      await this.#ask(start);
      byId("test-cancel").focus();
    };
    byId("test-cancel").onclick = async () => {
      await this.#cancel();
      byId("test-start").focus();
    };
    this.#heat.onchange = () => this.onChange();
  }

  /** Whether credits have been found for the map as it now is. */
  get hasCredits() {
    return this.#shown?.layout === this.#layout && this.#shown.has_credits;
  }

  /** Tells it of the map as it now is. An old result stays on show until there is a new one.
   * @param {Status | null} status */
  follow(status) {
    this.#layout = status?.layout ?? null;
    this.#failure = "";
    const shown = this.#shown;
    const keeps = shown?.running || (shown?.report && shown.layout === status?.layout);
    this.#show(!keeps && (status?.running || status?.report) ? status : shown);
  }

  #cancel() {
    return this.#ask(() => requestJson(`/test/${this.#shown?.layout}/cancel`, null));
  }

  /** @param {() => Promise<Status>} ask */
  async #ask(ask) {
    clearTimeout(this.#timer);
    this.#failure = "";
    const failed = (/** @type {unknown} */ error) => {
      this.#failure = messageOf(error);
      return this.#shown;
    };
    this.#show(await ask().catch(failed));
  }

  #poll = async () => {
    const asked = this.#shown;
    const status = await requestJson(`/test/${asked?.layout}`).catch(() => asked);
    if (this.#shown !== asked) return;
    if (!status.running && !status.report) this.#failure = "The test was stopped before its end.";
    this.#show(status);
  };

  /** @param {Status | null} status */
  #show(status) {
    this.#shown = status;
    const { running, headline, report = "", fighting = [] } = status ?? {};
    const isStale = !!(running || report) && status?.layout !== this.#layout;
    const stale = isStale ? "The map has changed since this test began." : "";
    setText(byId("test-note"), this.#failure || stale);
    setText(byId("test-headline"), headline ?? "");
    byId("test-about").hidden = !!(running || report);
    buttonById("test-start").hidden = !isStale && !!status && !status.can_start;
    byId("test-running").hidden = !running;
    byId("test-heat").hidden = !fighting.length || isStale;
    if (report !== this.#report) {
      const { body } = new DOMParser().parseFromString(report, "text/html");
      fill(byId("test-report"), ...body.childNodes);
      this.#report = report;
    }
    clearTimeout(this.#timer);
    if (running) {
      setText(byId("test-doing"), `${running.doing}: ${running.done} of ${running.total} games`);
      Object.assign(byId("test-progress"), { max: running.total, value: running.done });
      byId("test-cancel").hidden = !running.can_cancel;
      this.#timer = setTimeout(this.#poll, POLL);
    }
    const showing = JSON.stringify([isStale, report]);
    if (showing !== this.#showing) this.onChange();
    this.#showing = showing;
  }

  /** A disc on each hex, whose area is the health that units lose there. @param {Painter} painter */
  draw({ pen, sprites }) {
    const fighting =
      this.#heat.checked && this.#shown?.layout === this.#layout ? this.#shown.fighting : [];
    const most = fighting.reduce((it, [, damage]) => Math.max(it, damage), 0);
    for (const [at, damage] of fighting) {
      const size = Math.round(SIZES * Math.sqrt(damage / most));
      if (size < 4) continue;
      sprites.stamp(pen, centre(at), `heat ${size}`, (blank) => {
        circle(blank, { x: 0, y: 0 }, (size * 29) / SIZES);
        Object.assign(blank, { fillStyle: `${ALARM}a8`, strokeStyle: "#a3101d", lineWidth: 1.5 });
        blank.fill();
        blank.stroke();
      });
    }
  }
}
