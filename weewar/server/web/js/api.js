// Requests about the game of this page.

import { byId, fill } from "./dom.js";

/** The server's no, or its silence. The message is fit to show. */
export class Refused extends Error {}

/** @param {string} route @param {RequestInit} options */
async function request(route, options) {
  let reply;
  let body;
  try {
    reply = await fetch(`${location.pathname}/${route}`, options);
    body = await reply.json();
  } catch (cause) {
    throw new Refused("The server did not answer. Try again in a moment.", { cause });
  }
  if (!reply.ok) throw new Refused(body.error);
  return body;
}

/** @param {string} route @param {Record<string, string>} query @param {AbortSignal} signal */
export const get = (route, query, signal) =>
  request(`${route}?${new URLSearchParams(query)}`, { signal });

/** @param {string} route @param {object} body */
export const post = (route, body) =>
  request(route, {
    method: "POST",
    headers: { "content-type": "application/json" },
    body: JSON.stringify(body),
    signal: AbortSignal.timeout(60_000),
  });

let hiding = 0;

/** Shows a short message over the board. @param {string} text */
export function notify(text) {
  fill(byId("notice"), text);
  clearTimeout(hiding);
  hiding = setTimeout(() => fill(byId("notice")), 4500);
}

/** Tells the user of a refusal. Anything else is a fault of ours. @param {unknown} error */
export function report(error) {
  if (error instanceof Refused) notify(error.message);
  else reportError(error);
}
