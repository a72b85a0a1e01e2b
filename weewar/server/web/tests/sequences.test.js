// The page's own client against a real server, through seeded sequences of orders and mishaps.
// TEMPI_SEQUENCES sets how many, and TEMPI_SEED the first.

import assert from "node:assert/strict";
import { test } from "node:test";
import { Client, describe, NoAnswer, Refused } from "../js/client.js";
import { base, dataIn, Host, mapFile, unit } from "./host.js";

const [FIRST, SEQUENCES] = [process.env.TEMPI_SEED ?? 0, process.env.TEMPI_SEQUENCES ?? 60].map(
  Number,
);
const EVENTS = 24;
/** Below the limit on how many games one person makes at once. */
const GAMES_A_PAIR = 90;

const MAP = mapFile("Drill", 7, 4, {
  "0,0": base("blue"),
  "0,1": unit("blue", "trooper"),
  "0,2": unit("blue", "trooper"),
  "1,1": unit("blue", "helicopter"),
  "1,2": unit("blue", "heavyTrooper"),
  "2,3": { type: "water", ...unit("blue", "battleship") },
  "5,3": { type: "water", ...unit("red", "battleship") },
  "6,0": base("red"),
});

/** A function that gives seeded whole numbers below its argument (SplitMix32). */
function seeded(seed) {
  let state = Math.imul(seed, 0x632be5ab);
  return (below) => {
    state = (state + 0x9e3779b9) | 0;
    let mixed = Math.imul(state ^ (state >>> 16), 0x21f0aaad);
    mixed = Math.imul(mixed ^ (mixed >>> 15), 0x735a2d97);
    return ((mixed ^ (mixed >>> 15)) >>> 0) % below;
  };
}

class Sequence {
  /** Orders in words: all that the player gave, and those that they took back or were told had failed. */
  given = [];
  takenBack = [];
  told = [];
  tabs = [];
  down = false;
  /** What becomes of the next order: "request" or "reply" is lost, or it is "delayed". */
  mishap = null;
  /** Requests that are still somewhere on the way. */
  delayed = [];

  constructor(host, player, opponent, page, random) {
    Object.assign(this, { host, player, opponent, page, random });
  }

  pick(items) {
    return items[this.random(items.length)];
  }

  network = async (path, options) => {
    const mishap = path.endsWith("/order") && this.mishap;
    if (mishap) this.mishap = null;
    const send = () => this.player(path, { ...options, signal: null });
    if (mishap === "delayed") this.delayed.push(send);
    if (this.down || mishap === "request" || mishap === "delayed") throw new Error("lost");
    const reply = await send();
    if (mishap === "reply") throw new Error(`lost ${(await reply.text()).length} bytes`);
    return reply;
  };

  /** Loads the page in a tab, which keeps only its storage. It shows nothing if the server is down. */
  async load(tab) {
    tab.client = null;
    if (this.down) return;
    const { news } = dataIn(await (await this.player(this.page)).text(), "live");
    const store = {
      load: () => JSON.parse(tab.storage),
      save: (outbox) => Object.assign(tab, { storage: JSON.stringify(outbox) }),
    };
    tab.client = new Client(this.page, news, store, this.network);
  }

  async openTab() {
    this.tabs.push({ storage: "null", takingBack: [] });
    await this.load(this.tabs.at(-1));
  }

  /** An action that the page would offer, on the board as this tab last saw it. */
  async choose(client) {
    const { ready, factories } = client.news.highlights;
    const at = this.pick([...ready, ...factories]);
    if (!at) return [{ do: "end_turn" }];
    if (factories.includes(at)) return [{ do: "build", at, unit: "Trooper" }];
    const { stops, attacks } = await client.ask("options", { at });
    const [attack, moves] = [this.pick(attacks), this.pick(stops.slice(1))?.moves];
    if (attack && (!moves || this.random(4) === 0))
      return [{ do: "attack", from: at, to: attack.to, target: attack.target }];
    return moves;
  }

  /** Gives an order, now and then by a double click. As on the page, none is taken while one is unsent. */
  async order(tab, edit, note) {
    const { client } = tab;
    if (client.hasUnsent || client.news.turn !== "blue") return;
    const { basis } = client.news;
    const refusals = client.failures.length;
    note();
    await client.order(edit, basis);
    const wasRefused = client.failures.length > refusals;
    if (!wasRefused && this.random(3) === 0) await client.order(edit, basis);
  }

  give(tab, actions) {
    const final = ["attack", "end_turn"].includes(actions[0].do);
    const note = () => this.given.push(...actions.map(describe));
    return this.order(tab, final ? { confirm: actions } : { add: actions }, note);
  }

  /** The player reads what was refused in a tab. */
  read(tab) {
    const { failures, news } = tab.client;
    for (const { what, why } of failures.slice(news.dropped.length)) {
      assert.ok(why);
      if (what === "Take back") tab.takingBack.pop();
      else if (what !== "Confirm") this.told.push(what);
    }
    this.takenBack.push(...tab.takingBack.splice(0));
  }

  async send(who, order) {
    const { first } = dataIn(await (await who(this.page)).text(), "live").news;
    const reply = await who.json(`${this.page}/order`, { since: first, order });
    await reply.text();
    return reply.ok;
  }

  async step() {
    const tab = this.pick(this.tabs);
    const { client } = tab;
    const move = async () => {
      const actions = await this.choose(client);
      if (actions) await this.give(tab, actions);
    };
    const events = [
      ...Array(9).fill(move),
      ...Array(5).fill(() => client.sync(false)),
      ...Array(2).fill(() => this.load(tab)),
      ...Array(3).fill(() =>
        Object.assign(this, { mishap: this.pick(["request", "reply", "delayed"]) }),
      ),
      () => this.openTab(),
      () => this.takeBack(tab),
      () => client.news.draft.length && this.order(tab, { confirm: [] }, () => {}),
      () => this.random(3) === 0 && this.give(tab, [{ do: "end_turn" }]),
      () => this.send(this.opponent, { peace: this.random(2) === 0 }),
      () => this.send(this.opponent, { act: [{ do: "end_turn" }] }),
      () => this.actElsewhere(),
      () => this.random(8) === 0 && this.send(this.opponent, "surrender"),
      () => Object.assign(this, { down: true }),
      async () => (await this.delayed.shift()?.())?.text(),
      async () => {
        if (this.random(12)) return;
        await this.host.kill();
        await this.host.serve();
        // A kept connection that has died fails one request.
        while (
          !(await this.player("/health").then(
            (reply) => reply.json(),
            () => null,
          ))
        );
      },
    ];
    if (this.down && this.random(3) === 0) this.down = false;
    await (client ? this.pick(events)() : this.load(tab));
  }

  async takeBack(tab) {
    const last = tab.client.news.draft.at(-1);
    if (!last) return;
    // One for each tab, so that a refusal can only be about this one.
    const note = () => tab.takingBack.push(describe(last.action));
    if (!tab.takingBack.length) await this.order(tab, "take_back", note);
  }

  /** A program on the same account plays, which may leave the draft without a unit or a hex. */
  async actElsewhere() {
    const action = {
      do: "move",
      from: this.pick([
        [0, 1],
        [0, 2],
        [1, 2],
      ]),
      to: [2, 1 + this.random(2)],
    };
    if (await this.send(this.player, { act: [action] })) this.given.push(describe(action));
  }

  /** Lets everything arrive, and holds what was given against what became of it. */
  async audit() {
    Object.assign(this, { down: false, mishap: null });
    for (const tab of this.tabs) {
      if (!tab.client) await this.load(tab);
      await tab.client.sync(false);
      assert.ok(!tab.client.hasUnsent);
    }
    for (const send of this.delayed) await (await send()).text();
    const news = await (await this.player(`${this.page}/news?since=0`)).json();
    for (const tab of this.tabs) {
      await tab.client.sync(false);
      assert.deepEqual(
        [tab.client.confirmed, tab.client.news.draft],
        [news.steps.length, news.draft],
      );
      assert.ok(tab.client.online);
      this.read(tab);
    }
    const own = [...news.steps, ...news.draft].filter((step) => step.seat === "blue");
    const fates = {
      kept: own.flatMap(({ action }) => (action ? [describe(action)] : [])),
      dropped: news.dropped.map(({ action }) => describe(action)),
      refused: this.told,
      takenBack: this.takenBack,
    };
    assert.deepEqual(Object.values(fates).flat().sort(), this.given.sort());
    return fates;
  }
}

test(`no order is lost or doubled in ${SEQUENCES} sequences`, async (t) => {
  const host = Host.for(t);
  // With a public address, the limits on requests go by the forwarded one.
  const serve = host.serve.bind(host);
  host.serve = () => serve("--public-url", "http://localhost");
  await host.serve();
  const { map } = host.command(
    "game",
    "new",
    "--map",
    host.file("map.json", MAP),
    "--players",
    "open:,open:",
  );
  const totals = { kept: 0, dropped: 0, refused: 0, takenBack: 0 };
  let pair;
  for (let seed = FIRST; seed < FIRST + SEQUENCES; seed++) {
    if ((seed - FIRST) % GAMES_A_PAIR === 0)
      pair = [await host.signUp(`a${seed}`), await host.signUp(`b${seed}`)];
    for (const { headers } of pair)
      headers["x-forwarded-for"] = `10.0.${(seed >> 8) & 255}.${seed & 255}`;
    const page = (await pair[0].form("/new", { map, seat1: "open" })).headers.get("location");
    await pair[1].form(`${page}/join`, {});
    const sequence = new Sequence(host, ...pair, page, seeded(seed));
    try {
      await sequence.openTab();
      for (let event = 0; event < EVENTS; event++) {
        await sequence
          .step()
          .catch((error) =>
            assert.ok(error instanceof NoAnswer || error instanceof Refused, error),
          );
      }
      for (const [fate, orders] of Object.entries(await sequence.audit()))
        totals[fate] += orders.length;
    } catch (cause) {
      throw new Error(`seed ${seed}`, { cause });
    }
  }
  t.diagnostic(JSON.stringify(totals));
  assert.ok(SEQUENCES < 60 || Object.values(totals).every((orders) => orders > 0));
});
