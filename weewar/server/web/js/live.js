// Keeps the screen in step with the server: the game's final steps, and after them the draft.

/** @import {Action, News, Step} from "./types.js" */
/** @import {Client} from "./client.js" */
/** @import {Screen} from "./screen.js" */
import { report, showStatus } from "./messages.js";
import { stored } from "./storage.js";

/** In milliseconds. */
const [RETRY, WHILE_HIDDEN] = [1000, 10_000];

/** Resolves after a time, or as soon as the page is shown or the network is back. @param {number} ms */
const rest = (ms) =>
  new Promise((done) => {
    const signal = AbortSignal.timeout(ms);
    signal.onabort = done;
    document.addEventListener("visibilitychange", done, { signal });
    addEventListener("online", done, { signal });
  });

/** How many of `steps` need no showing, because a draft has shown them.
 * @param {Step[]} steps @param {Step[]} drafted */
function alreadyShown(steps, drafted) {
  let [matched, shown] = [0, 0];
  for (const [index, { action }] of steps.entries()) {
    // An offer of peace can come in before the draft.
    if (!action) continue;
    if (JSON.stringify(action) !== JSON.stringify(drafted[matched++]?.action)) break;
    shown = index + 1;
  }
  return shown;
}

export class Live {
  /** Whether to leave out the animation until the viewer's next turn. */
  skipping = false;
  /** How many tasks wait or run. */
  busy = 0;
  /** @type {(news: News) => void} */
  onNews = () => {};
  /** Called when the position that orders are given in has changed. */
  onMoved = () => {};
  /** Whether the browser is on its way to another page, or to this one anew. */
  #leaving = false;
  #queue = Promise.resolve();
  #screen;
  #seen;
  #shown;

  /** @param {Screen} screen @param {Client} client @param {string} name A name for this game alone. */
  constructor(screen, client, name) {
    this.#screen = screen;
    this.client = client;
    this.#seen = stored("localStorage", `seen ${name}`);
    this.#shown = client.news;
    screen.timeline.rewrite(client.confirmed, client.news.draft);
    client.onStatus = () => showStatus(client);
    client.onNews = (news, fresh) => this.#receive(news, fresh);
    addEventListener("submit", ({ defaultPrevented, submitter }) => {
      if (defaultPrevented || !(submitter instanceof HTMLButtonElement)) return;
      this.#leaving ||= (submitter.formMethod || submitter.form?.method) === "post";
    });
    // Back can bring a page to life that had stopped following the game.
    addEventListener(
      "pageshow",
      ({ persisted }) => persisted && this.#leaving && location.reload(),
    );
  }

  get news() {
    return this.client.news;
  }

  get myTurn() {
    return this.news.me !== null && this.news.turn === this.news.me;
  }

  /** Plays what has happened since this browser last showed the game. */
  resume() {
    const { animator, timeline } = this.#screen;
    const { me, draft } = this.news;
    const opening = me && timeline.steps.every((step) => step.seat !== me);
    const seen = Math.min(this.#seen.load() ?? (opening ? 0 : Infinity), timeline.end);
    // Whatever came before the player's own latest action, they have seen somewhere.
    const own =
      timeline.first + timeline.steps.findLastIndex((it) => it.action && it.seat === me) + 1;
    animator.seek(draft.length ? timeline.end : Math.max(seen, own));
    animator.play();
  }

  /** Notes how much of the game has been shown. */
  noteSeen() {
    const playing = this.news.me && this.news.phase === "running";
    this.#seen.save(playing ? Math.min(this.#screen.timeline.cursor, this.client.confirmed) : null);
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
  }

  /** An attack or the end of the turn is final, and confirms the draft. Other actions join it.
   * @param {Action[]} actions @param {number} basis That of the position which the player saw. */
  order(actions, basis) {
    const final = actions.some((action) => action.do === "attack" || action.do === "end_turn");
    return this.client.order(final ? { confirm: actions } : { add: actions }, basis);
  }

  /** @param {News} news @param {Step[]} fresh */
  #receive(news, fresh) {
    const before = this.#shown;
    this.#shown = news;
    // With other seats or another viewer it is another page.
    if (news.seating !== before.seating || news.me !== before.me) return this.#reload();
    if (news.basis !== before.basis) this.onMoved();
    if (news.version !== before.version) this.#showSteps([...fresh, ...news.draft], before);
    showStatus(this.client);
    this.onNews(news);
    this.#screen.onChange();
  }

  /** A reload would cut off a form that has been sent. */
  #reload() {
    if (!this.#leaving) location.reload();
    this.#leaving = true;
  }

  /** Puts steps in the place of the old draft. @param {Step[]} steps @param {News} before */
  #showSteps(steps, before) {
    const { animator, timeline } = this.#screen;
    const from = before.first + before.steps.length;
    const inDraft = before.draft.length > 0 && timeline.cursor >= from;
    timeline.rewrite(from, steps);
    // A hidden page draws no frames, and must not be found still playing a game that is over.
    const isOver = this.news.phase === "finished" && document.hidden;
    if (this.skipping || isOver) animator.seek(timeline.end);
    else if (inDraft) animator.seek(from + alreadyShown(steps, before.draft));
    this.skipping &&= !this.myTurn;
    animator.play();
  }

  /** Waits for news for as long as the page is open. */
  async follow() {
    showStatus(this.client);
    this.onNews(this.news);
    while (!this.#leaving) {
      // A hidden page does not wait on the line: a browser has only six lines to one server.
      const { hidden } = document;
      await this.client.sync(!hidden);
      if (!this.client.online) await rest(RETRY);
      else if (hidden && document.hidden) await rest(WHILE_HIDDEN);
    }
  }
}
