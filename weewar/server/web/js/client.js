// One tab's line to the server, for one game. It touches no page, so tests can run it in Node.
//
// The server owns the orders that can still be taken back. This holds only the one order that is
// on its way there. It is stored before it is sent, and sent again until the server answers; the
// server carries it out once. If it is refused, it is listed with the reason until dismissed.

/** @import {Action, Edit, News, Step} from "./types.js" */

/**
 * @typedef {{what: string, why: string}} Failure An order that was not carried out.
 * @typedef {{edit: Edit, basis: number, id: number}} Request
 * @typedef {{unsent: Request | null, refused: Failure[]}} Outbox
 * @typedef {{load: () => Outbox | null, save: (outbox: Outbox) => void}} Store
 */

/** In milliseconds. The server answers a wait for news sooner than this. */
const TIMEOUT = 40_000;

/** The server's no. The message is fit to show. */
export class Refused extends Error {
  /** Whether the same request may succeed later. */
  passing = false;
}

/** No answer came, so nobody knows whether the request arrived. */
export class NoAnswer extends Error {}

/** @param {Action} action */
export function describe(action) {
  if (action.do === "end_turn") return "End the turn";
  if (action.do === "build") return `Build ${action.unit} at (${action.at})`;
  if (action.do === "repair") return `Repair at (${action.at})`;
  if (action.do === "attack") return `Attack (${action.target}) from (${action.to})`;
  const verb = action.do === "move" ? "Move" : "Capture";
  return `${verb} from (${action.from}) to (${action.to})`;
}

/** @param {Edit} edit */
function describeEdit(edit) {
  if (typeof edit === "string") return edit === "take_back" ? ["Take back"] : [];
  const actions = "add" in edit ? edit.add : edit.confirm;
  return actions.length ? actions.map(describe) : ["Confirm"];
}

export class Client {
  online = true;
  /** Called with the latest news, and those of its steps that are new.
   * @type {(news: News, fresh: Step[]) => void} */
  onNews = () => {};
  /** Called when the connection, the unsent order or the refused ones have changed. */
  onStatus = () => {};
  /** The basis on which this tab last gave an order. @type {number | null} */
  #ordered = null;
  #sending = false;
  #waiting = new AbortController();
  #address;
  #store;
  #fetch;
  /** @type {Outbox} */
  #outbox;

  /** @param {string} address The game's page. @param {News} news @param {Store} store
   * @param {typeof fetch} send */
  constructor(address, news, store, send = (...request) => fetch(...request)) {
    this.#address = address;
    this.#store = store;
    this.#fetch = send;
    this.#outbox = store.load() ?? { unsent: null, refused: [] };
    this.news = news;
  }

  /** How many of the game's steps are final, as far as this tab knows. */
  get confirmed() {
    return this.news.first + this.news.steps.length;
  }

  get hasUnsent() {
    return this.#outbox.unsent !== null;
  }

  /** @returns {Failure[]} */
  get failures() {
    const dropped = this.news.dropped.map(({ action, why }) => ({ what: describe(action), why }));
    return [...dropped, ...this.#outbox.refused];
  }

  /** Changes the draft. One position takes one order, so the second half of a double click is ignored.
   * @param {Edit} edit @param {number} basis That of the position which the player saw. */
  async order(edit, basis = this.news.basis) {
    if (basis === this.#ordered) return;
    if (this.hasUnsent) return this.#refuse(edit, "the order before it had not arrived yet");
    this.#ordered = basis;
    this.#keep({ unsent: { edit, basis, id: crypto.getRandomValues(new Uint32Array(1))[0] } });
    await this.#deliver(false);
  }

  /** The player has read the failures. */
  async dismiss() {
    this.#keep({ refused: [] });
    if (this.news.dropped.length && !this.hasUnsent) await this.order("dismiss");
  }

  /** Sends an order that is no part of the draft, such as a line of chat. @param {object | string | null} order */
  async send(order) {
    this.#receive(await this.ask("order", { order, ...this.#known() }));
  }

  /** @param {string} route @param {object} [question] */
  ask(route, question = {}) {
    const headers = { "content-type": "application/json" };
    const body = JSON.stringify({ ...question, attempt: this.news.attempt });
    return this.#request(route, { method: "POST", headers, body });
  }

  /** Sends the unsent order again, or else asks for news. With `wait`, the answer comes once there is some.
   * @param {boolean} wait */
  async sync(wait) {
    if (this.hasUnsent && !this.#sending) return this.#deliver(true);
    const stamp = wait && this.online ? this.news.stamp : "";
    const known = Object.entries({ ...this.#known(), stamp }).map(([name, it]) => [name, `${it}`]);
    this.#waiting = new AbortController();
    try {
      const { signal } = this.#waiting;
      this.#receive(await this.#request(`news?${new URLSearchParams(known)}`, { signal }));
    } catch (error) {
      if (!(error instanceof Refused || error instanceof NoAnswer)) throw error;
      this.#setOnline(false);
    }
  }

  #known() {
    return { since: this.confirmed, chat: this.news.chat_lines, version: this.news.version };
  }

  /** @param {boolean} again Whether an earlier try may have arrived. */
  async #deliver(again) {
    const draft = /** @type {Request} */ (this.#outbox.unsent);
    this.#sending = true;
    try {
      await this.send({ draft });
      this.#keep({ unsent: null });
    } catch (error) {
      if (!(error instanceof Refused || error instanceof NoAnswer)) throw error;
      if (error instanceof NoAnswer || (again && error.passing)) return this.#setOnline(false);
      this.#ordered = null;
      this.#refuse(draft.edit, error.message, null);
    } finally {
      this.#sending = false;
    }
  }

  /** @param {Edit} edit @param {string} why */
  #refuse(edit, why, unsent = this.#outbox.unsent) {
    const failures = describeEdit(edit).map((what) => ({ what, why }));
    this.#keep({ unsent, refused: [...this.#outbox.refused, ...failures] });
  }

  /** @param {Partial<Outbox>} change */
  #keep(change) {
    this.#outbox = { ...this.#outbox, ...change };
    this.#store.save(this.#outbox);
    this.onStatus();
  }

  /** Answers can overtake each other, and one that knows less than this tab is ignored.
   * @param {News} news */
  #receive(news) {
    const known = this.news;
    const samePage = news.seating === known.seating && news.me === known.me;
    if (samePage && (news.version < known.version || news.chat_lines < known.chat_lines)) return;
    const fresh = news.steps.slice(this.confirmed - news.first);
    this.news = news;
    this.onNews(news, fresh);
  }

  /** @param {boolean} online */
  #setOnline(online) {
    if (online === this.online) return;
    this.online = online;
    // The wait for news may be on a dead line too, and it would hold up the next try.
    if (!online) this.#waiting.abort();
    this.onStatus();
  }

  /** @param {string} route @param {RequestInit} options */
  async #request(route, options) {
    const signal = AbortSignal.any([AbortSignal.timeout(TIMEOUT), options.signal ?? []].flat());
    let reply;
    let body;
    try {
      reply = await this.#fetch(`${this.#address}/${route}`, { ...options, signal });
      // A proxy's own error page is no JSON, and so counts as no answer.
      body = await reply.json();
    } catch (cause) {
      this.#setOnline(false);
      throw new NoAnswer("The server did not answer.", { cause });
    }
    this.#setOnline(true);
    if (reply.ok) return body;
    throw Object.assign(new Refused(body.error), { passing: reply.status >= 429 });
  }
}
