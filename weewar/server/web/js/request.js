// One request to the server, for pages that have no game to follow.

import { NoAnswer, Refused } from "./client.js";

/** Posts a body, as JSON unless it is a file. With no body, it gets the path.
 * @param {string} path @param {unknown} [body] @returns {Promise<Blob>} */
export async function request(path, body) {
  const post = {
    method: "POST",
    headers: { "content-type": "application/json" },
    body: body instanceof Blob ? body : JSON.stringify(body),
  };
  const lost = new NoAnswer("The server cannot be reached. Try again in a moment.");
  const signal = AbortSignal.timeout(60_000);
  const reply = await fetch(path, { signal, ...(body !== undefined && post) }).catch(() => null);
  const answer = await reply?.blob().catch(() => null);
  if (!reply || !answer) throw lost;
  if (reply.ok) return answer;
  // What is not JSON comes from a proxy, and not from the server.
  if (!answer.type.includes("json")) throw lost;
  throw new Refused(JSON.parse(await answer.text()).error);
}

/** @param {string} path @param {unknown} [body] */
export const requestJson = async (path, body) =>
  JSON.parse(await (await request(path, body)).text());

/** @param {unknown} error */
export const messageOf = (error) => (error instanceof Error ? error.message : `${error}`);
