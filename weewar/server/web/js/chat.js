// The players' chat, and the mark on lines that the player has not read.

/** @import {News} from "./types.js" */
/** @import {Client} from "./client.js" */
import { byId, el, setText } from "./dom.js";
import { report } from "./messages.js";

export class Chat {
  /** Called when the number of unread lines has changed. */
  onUnread = () => {};
  /** The lines on show, by number. @type {Map<number, HTMLElement>} */
  #lines = new Map();
  /** How many lines the game had when those on show were fetched. */
  #count = 0;
  #client;

  /** @param {Client} client @param {number} unread How many lines the player has yet to read. */
  constructor(client, unread) {
    this.#client = client;
    this.unread = unread;
    const input = /** @type {HTMLInputElement} */ (byId("say"));
    byId("chat").onsubmit = (event) => {
      event.preventDefault();
      const text = input.value;
      if (!text.trim()) return;
      input.value = "";
      client.send({ chat: text }).catch((error) => {
        input.value ||= text;
        report(error);
      });
    };
    // The mark stays until the player turns to the chat, since their eyes are on the board.
    for (const type of ["pointerenter", "focusin"])
      byId("chat").addEventListener(type, () => this.#markRead());
    byId("drawer").addEventListener("click", () => this.#markRead());
  }

  /** @param {News} news @param {boolean} isFirst Whether `unread` counts its lines already. */
  show({ chat, chat_lines: count, removed_chat: removed, me }, isFirst) {
    const list = byId("lines");
    for (const { id, name, seat, text } of chat.filter((line) => line.id >= this.#count)) {
      const line = el("li", "", el("bdi", "speaker", name), " ", el("bdi", "", text));
      this.#lines.set(id, list.appendChild(line));
      list.scrollTop = list.scrollHeight;
      if (!isFirst && seat !== me) this.unread++;
    }
    this.#count = count;
    for (const id of removed) this.#lines.get(id)?.remove();
    if (document.hasFocus() && byId("chat").matches(":focus-within")) this.#markRead();
    this.#showUnread();
  }

  #markRead() {
    if (!this.unread) return;
    this.unread = 0;
    this.#client.ask("read", { lines: this.#count }).catch(report);
    this.#showUnread();
  }

  #showUnread() {
    setText(byId("unread"), `${this.unread} new`).hidden = !this.unread;
    byId("drawer").classList.toggle("unread", this.unread > 0);
    this.onUnread();
  }
}
