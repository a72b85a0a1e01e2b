// Keeps the screen in step with the server.
//
// Orders that roll no dice wait here as a draft, which the server previews but does not store, so
// they can be taken back. An attack, the end of the turn or Confirm sends them all together.

/** @import {Action, News, Outlook, Plan, Step} from "./types.js" */
/** @import {Screen} from "./screen.js" */
import { get, post, Refused, report } from "./api.js";
import { byId } from "./dom.js";

/** In milliseconds. The server answers a wait for news sooner than the first of these. */
const [PATIENCE, RETRY, WHILE_HIDDEN] = [40_000, 1500, 15_000];

/** What this browser remembers of a game, where it is allowed to. */
class Memory {
  #name;

  /** @param {string} name */
  constructor(name) {
    this.#name = name;
  }

  /** @returns {{seen?: number, confirmed?: number, draft?: Action[]}} */
  load() {
    try {
      return JSON.parse(localStorage[this.#name]);
    } catch {
      return {};
    }
  }

  /** @param {object | null} value */
  save(value) {
    try {
      if (value) localStorage.setItem(this.#name, JSON.stringify(value));
      else localStorage.removeItem(this.#name);
    } catch {
      // The game goes on without it.
    }
  }
}

/** Resolves after a time, or as soon as the page is shown or hidden. @param {number} ms */
const rest = (ms) =>
  new Promise((done) => {
    const signal = AbortSignal.timeout(ms);
    signal.onabort = done;
    document.addEventListener("visibilitychange", done, { signal });
  });

export class Live {
  /** @type {Action[]} */
  draft = [];
  /** Whether to leave out the animation until the viewer's next turn. */
  skipping = false;
  /** How many tasks wait or run. */
  busy = 0;
  /** @type {(news: News) => void} */
  onNews = () => {};
  /** Called when the position that orders are given in has changed. */
  onMoved = () => {};
  #queue = Promise.resolve();
  #lines = 0;
  #screen;
  #memory;

  /** @param {Screen} screen @param {News} news @param {string} name A name for this game alone. */
  constructor(screen, news, name) {
    this.#screen = screen;
    this.#memory = new Memory(`${name} ${news.me}`);
    this.news = news;
    /** @type {Outlook} */
    this.outlook = news.outlook;
    /** How many steps the server has stored. */
    this.confirmed = screen.timeline.end;
  }

  /** Shows what happened since the last visit, and brings back the orders that were waiting. */
  resume() {
    const { seen, confirmed, draft = [] } = this.#memory.load();
    const { projector, timeline } = this.#screen;
    const opening = this.news.me && timeline.steps.every((step) => step.seat !== this.news.me);
    projector.seek(seen ?? (opening ? 0 : this.confirmed));
    projector.play();
    if (draft.length && confirmed === this.confirmed) this.enqueue(() => this.#plan(draft, false));
  }

  remember() {
    const { confirmed, draft } = this;
    const seen = Math.min(this.#screen.timeline.cursor, confirmed);
    const playing = this.news.me && this.news.phase === "running";
    this.#memory.save(playing ? { seen, confirmed, draft } : null);
  }

  get myTurn() {
    return this.news.me !== null && this.news.turn === this.news.me;
  }

  /** Runs a task once those before it are done, so that no quick click is lost or overtakes.
   * @param {() => unknown} task */
  enqueue(task) {
    this.busy++;
    this.#screen.onChange();
    this.#queue = this.#queue
      .then(task)
      .catch(report)
      .then(() => {
        this.busy--;
        this.#screen.onChange();
      });
    return this.#queue;
  }

  /** Asks about the position after the draft. @param {string} route @param {object} [question] */
  ask(route, question) {
    return post(route, { actions: this.draft, ...question });
  }

  /** @param {Action} action */
  order(action) {
    const final = action.do === "attack" || action.do === "end_turn";
    return final ? this.confirm(action) : this.#plan([...this.draft, action], true);
  }

  async takeBack() {
    if (this.draft.length) await this.#plan(this.draft.slice(0, -1), false);
  }

  /** @param {Action[]} more */
  async confirm(...more) {
    const actions = [...this.draft, ...more];
    if (actions.length) await this.send({ act: actions });
  }

  /** Sends an order that is stored at once. @param {object | string} order */
  async send(order) {
    await this.#receive(await post("order", { order, since: this.confirmed, chat: this.#lines }));
  }

  /** @param {Action[]} actions @param {boolean} animate */
  async #plan(actions, animate) {
    const { projector, timeline } = this.#screen;
    /** @type {Plan} */
    const { steps, outlook } = await post("plan", { actions, since: this.confirmed });
    this.draft = actions;
    this.outlook = outlook;
    this.onMoved();
    timeline.rewrite(this.confirmed, steps);
    projector.seek(timeline.end - Number(animate));
    projector.play();
  }

  /** @param {News} news */
  async #receive(news) {
    if (news.first + news.steps.length < this.confirmed) return;
    const fresh = news.steps.slice(this.confirmed - news.first);
    this.news = news;
    this.#lines = Math.max(this.#lines, (news.chat.at(-1)?.id ?? -1) + 1);
    this.onNews(news);
    if (!fresh.length) return;
    // A draft outlives what others do out of turn, such as an offer of peace.
    const kept = this.myTurn && !fresh.some((step) => step.action) ? this.draft : [];
    this.outlook = news.outlook;
    this.#append(fresh);
    if (kept.length) await this.#plan(kept, false);
  }

  /** Puts stored steps in place of the draft. Those that the draft showed are not shown again.
   * @param {Step[]} fresh */
  #append(fresh) {
    const { projector, timeline } = this.#screen;
    const drafted = timeline.steps.slice(this.confirmed - timeline.first);
    const differs = drafted.findIndex(
      (step, index) => JSON.stringify(step.action) !== JSON.stringify(fresh[index]?.action),
    );
    const shown = this.confirmed + (differs < 0 ? drafted.length : differs);
    timeline.rewrite(this.confirmed, fresh);
    this.confirmed += fresh.length;
    this.draft = [];
    this.onMoved();
    if (this.skipping) projector.seek(timeline.end);
    else if (drafted.length) projector.seek(shown);
    this.skipping &&= !this.myTurn;
    projector.play();
  }

  /** Waits for news for as long as the page is open. */
  async follow() {
    await this.enqueue(() => this.#receive(this.news));
    let { stamp } = this.news;
    for (;;) {
      try {
        const news = await this.#poll(stamp);
        stamp = news.stamp;
        byId("offline").hidden = true;
        await this.enqueue(() => this.#receive(news));
        if (document.hidden) await rest(WHILE_HIDDEN);
      } catch (error) {
        if (!(error instanceof Refused)) throw error;
        byId("offline").hidden = false;
        stamp = "";
        await rest(RETRY);
      }
    }
  }

  /** A hidden page does not wait on the line: a browser has only six lines to one server.
   * @param {string} stamp @returns {Promise<News>} */
  #poll(stamp) {
    const query = {
      since: `${this.confirmed}`,
      chat: `${this.#lines}`,
      stamp: document.hidden ? "" : stamp,
    };
    return get("news", query, AbortSignal.timeout(PATIENCE));
  }
}
