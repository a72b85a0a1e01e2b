// Measures what the page of a finished game costs: `node tests/revisit.js DATA GAME`, with a data
// folder that has the game. It asks as a browser does, and leaves out scripts and styles.

import { once } from "node:events";
import { cpSync } from "node:fs";
import { get } from "node:http";
import { Host } from "./host.js";

const VIEWS = 9;

/** Fetches a path, and gives its text only if that came uncompressed. `tags` is the browser's cache. */
async function ask(path, tags) {
  const headers = { "accept-encoding": "gzip", ...(tags[path] && { "if-none-match": tags[path] }) };
  const [reply] = await once(get(`${host.url}${path}`, { headers }), "response");
  const body = Buffer.concat(await reply.toArray());
  tags[path] = reply.headers.etag;
  return { body, bytes: body.length + reply.rawHeaders.join("  ").length };
}

async function view(page, cache) {
  const began = performance.now();
  let { body, bytes } = await ask(page, cache);
  cache.hasHistoryApart ||= body.includes('"history":null');
  if (cache.hasHistoryApart) bytes += (await ask(`${page}/history.json`, cache)).bytes;
  return { ms: performance.now() - began, bytes };
}

async function report(what, views, viewOnce) {
  const all = [];
  while (all.length < views) all.push(await viewOnce());
  const { ms, bytes } = all.sort((a, b) => a.ms - b.ms)[views >> 1];
  console.log(`${what}: ${ms.toFixed(1)} ms, ${bytes} bytes`);
}

const [host, page, cache] = [new Host(), `/game/${process.argv[3]}`, {}];
try {
  cpSync(process.argv[2], host.data[1], { recursive: true });
  await host.serve();
  await report("first view", 1, () => view(page, cache));
  await report("again, by another browser", VIEWS, () => view(page, {}));
  await report("again, by the same browser", VIEWS, () => view(page, cache));
} finally {
  await host.close();
}
