// What the page says over the board: a short notice, the connection, and orders that failed.

/** @import {Client} from "./client.js" */
import { NoAnswer, Refused } from "./client.js";
import { byId, el, fill, setText } from "./dom.js";

let hiding = 0;

/** Shows a short message for a few seconds. @param {string} text */
export function notify(text) {
  fill(byId("notice"), text);
  clearTimeout(hiding);
  hiding = setTimeout(() => fill(byId("notice")), 4500);
}

/** Tells the user of a refusal. A lost connection has a message of its own, for as long as it
 * lasts. Anything else is a fault of ours. @param {unknown} error */
export function report(error) {
  if (error instanceof Refused) notify(error.message);
  else if (!(error instanceof NoAnswer)) reportError(error);
}

/** @param {Client} client */
export function showStatus({ online, hasUnsent, failures }) {
  // A notice from the time of a fault must not outlast it.
  if (online && !byId("offline").hidden) fill(byId("notice"));
  const kept = hasUnsent ? " Your last order will be sent." : "";
  setText(byId("offline"), online ? "" : `Reconnecting…${kept}`).hidden = online;
  const lines = failures.map(({ what, why }) => el("li", "", el("b", "", `${what}: `), why));
  const list = byId("dropped-orders");
  // It is read out each time that it is written.
  if (list.textContent !== lines.map((line) => line.textContent).join("")) fill(list, ...lines);
  byId("dropped").hidden = !lines.length;
}
