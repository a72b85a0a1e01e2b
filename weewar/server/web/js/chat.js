// The players' chat.

/** @import {ChatLine} from "./types.js" */
/** @import {Live} from "./live.js" */
import { byId, el } from "./dom.js";

/** Wires the form, and returns what shows new lines. @param {Live} live */
export function openChat(live) {
  const [list, input] = [byId("lines"), /** @type {HTMLInputElement} */ (byId("say"))];
  let latest = -1;
  let opened = false;
  byId("chat").onsubmit = (event) => {
    event.preventDefault();
    const text = input.value;
    if (!text.trim()) return;
    input.value = "";
    live.enqueue(() =>
      live.send({ chat: text }).catch((error) => {
        input.value ||= text;
        throw error;
      }),
    );
  };
  return (/** @type {ChatLine[]} */ lines) => {
    for (const { id, name, text } of lines.filter((line) => line.id > latest)) {
      list.append(el("li", "", el("bdi", "speaker", name), " ", el("bdi", "", text)));
      latest = id;
      list.scrollTop = list.scrollHeight;
      if (opened && !byId("side").classList.contains("open"))
        byId("drawer").classList.add("unread");
    }
    opened = true;
  };
}
