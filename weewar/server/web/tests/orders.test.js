// Orders are kept, given once, and advised on truly.

import assert from "node:assert/strict";
import { test } from "node:test";
import { base, Host, mapFile, unit } from "./host.js";
import { IS_FIREFOX, Person, PHONE, seat } from "./person.js";

const COAST = mapFile("Coast", 12, 5, {
  "0,2": base("blue"),
  "1,4": base(),
  "0,3": unit("blue", "trooper"),
  "1,1": unit("blue", "raider"),
  "0,0": unit("blue", "helicopter"),
  "3,4": { type: "water", ...unit("blue", "battleship") },
  "3,2": unit("red", "berserker"),
  "11,2": base("red"),
});

const count = async (person, text) =>
  (await person.page.locator("#log li").allTextContents()).filter((it) => it.includes(text)).length;

test("unconfirmed orders outlast tabs, peace offers, reloads and a dead server", async (t) => {
  const host = Host.for(t);
  await host.serve();
  const [ann, bob] = await seat(host, COAST, ["ann", "bob"]);
  const url = ann.page.url();
  await ann.give({ do: "capture", from: [0, 3], to: [1, 4] });
  await ann.give({ do: "build", at: [0, 2], unit: "Trooper" });

  const tab = await ann.openTab(url);
  await tab.sees("#unconfirmed", "2");
  await bob.press("Offer peace");
  await tab.sees("#players", "offers peace");
  assert.match(await tab.look([1, 4]), /captures in 2 turns.*Defence 2 while it captures/);
  await tab.press("Take back");
  await tab.sees("#unconfirmed", "1");
  await tab.page.close();
  await ann.page.bringToFront();
  await ann.sees("#unconfirmed", "1");
  await ann.page.reload();
  await ann.page.reload();
  await ann.sees("#unconfirmed", "1");
  assert.equal(await count(bob, "capture"), 0);

  // An order that is given while the server is down waits, even through a reload.
  await ann.settle();
  await ann.click([1, 1]);
  await host.kill();
  await ann.click([1, 0]);
  await ann.sees("#offline", "Your last order will be sent");
  await ann.page.reload().catch(() => {});
  await host.serve();
  await ann.comeBackTo(url);
  await ann.sees("#unconfirmed", "2");
  await ann.sees("#log", "Raider moves to (1,0)");
  await bob.page.locator("#offline").waitFor({ state: "hidden" });

  await bob.press("Surrender");
  await bob.page.locator("#really-surrender").click();
  await ann.sees("#result[open]", "ann won in round 1. bob surrendered.");
  await ann.page.reload();
  await ann.sees("#turn", "ann wins");
  await ann.sees("#outcome", "bob surrendered");
  await ann.sees("#dropped", "Move from (1,1) to (1,0): the game is over");
  await ann.audit();
  await ann.press("OK");
  await ann.page.locator("#dropped").waitFor({ state: "hidden" });
  for (const person of [ann, bob]) await person.leave({ afterOutage: true });
});

test("a double click gives one order, and the build menu answers to keys", async (t) => {
  const host = Host.for(t);
  const { url } = await host.play(COAST);
  const me = await Person.arrive(host);
  await me.page.goto(url);
  await me.settle();
  await me.click([3, 4], [3, 2]);
  await me.page.getByRole("button", { name: "Attack" }).dblclick();
  await me.settle();
  assert.equal(await count(me, "Battleship hits"), 1);

  await me.click([0, 2]);
  const focus = () => me.page.evaluate(() => document.activeElement.textContent);
  await me.page.keyboard.press("End");
  await me.page.keyboard.press("Enter");
  await me.page.keyboard.press("n");
  await me.page.locator("#build").waitFor({ state: "hidden" });
  await me.page.keyboard.press("Escape");
  await me.click([0, 2]);
  await me.page.keyboard.press("ArrowRight");
  assert.match(await focus(), /^Heavy Trooper/);
  await me.page.keyboard.press("a");
  await me.sees("#log", "Builds Heavy Trooper");
  assert.equal(await count(me, "Builds"), 1);

  // The Helicopter's first move takes it five hexes, and its second one more.
  await me.settle();
  await me.click([0, 0]);
  await me.point([11, 0]);
  await me.sees("#card", "2 turns away");
  await me.click([6, 0]);
  await me.sees("#log", "Helicopter moves to (6,0)");
  await me.sees("#unconfirmed", "3");

  // The odds of an attack never stand above the button of a move.
  await me.click([1, 1], [2, 2]);
  await me.point([3, 2]);
  await me.settle();
  assert.match(await me.text("#card"), /^Pick a target.*Move here/);
  await me.page.keyboard.press("Escape");

  await me.page.locator("#end-turn").dblclick();
  await me.sees("#round", "Round 2");
  await me.sees("#turn", "Your turn");
  await me.settle();
  assert.equal(await count(me, "Ends the turn"), 2);
  await me.leave();
});

test("a double tap buys nothing, and a hint's card is about the hint", {
  skip: IS_FIREFOX && "it has no touch screen",
}, async (t) => {
  const host = Host.for(t);
  const { url } = await host.play(COAST);
  const me = await Person.arrive(host, PHONE);
  await me.page.goto(url);
  await me.settle();
  await me.page.keyboard.press("0");
  await me.settle();
  // The page's clock stands still between the taps, however busy the machine is.
  const touch = await me.page.context().newCDPSession(me.page);
  const [[x, y], timestamp] = [await me.place([0, 2]), Date.now() / 1000];
  for (const later of [0, 0.2]) {
    for (const [type, touchPoints] of [
      ["touchStart", [{ x, y }]],
      ["touchEnd", []],
    ]) {
      await touch.send("Input.dispatchTouchEvent", {
        type,
        touchPoints,
        timestamp: timestamp + later,
      });
    }
    await me.page.locator("#build").waitFor();
    // Whichever offer lies under the finger can be afforded.
    await me.page.evaluate(() => {
      for (const offer of document.querySelectorAll(".offer[aria-disabled=true]")) offer.remove();
      document.querySelector(".offer").style.cssText = "position: fixed; inset: 0";
    });
  }
  await me.settle();
  assert.equal(await count(me, "Builds"), 0);
  await me.page.keyboard.press("Escape");

  // The finger last rested on an enemy that the hinted unit could attack.
  const move = { do: "move", from: [1, 1], to: [1, 0] };
  await me.page.route("**/hint", (route) => route.fulfill({ json: [move] }));
  await me.click([3, 2]);
  await me.press("Hint");
  await me.sees("#card", "Do it");
  assert.equal(await me.text("#card"), "Move this RaiderDo itCancel");

  // On a page that is pinched larger, a tap still finds its hex, and the browser can pinch back.
  await me.press("Cancel");
  await touch.send("Emulation.setPageScaleFactor", { pageScaleFactor: 2 });
  await me.page.locator("#board.magnified").waitFor();
  await me.click([0, 0]);
  await me.sees("#look", "Helicopter");
  await me.leave();
});

test("a player who is knocked out is told, and the others play on", async (t) => {
  const host = Host.for(t);
  await host.serve();
  const pieces = {
    "0,0": unit("blue", "tank"),
    "4,0": unit("purple", "tank"),
    "2,0": unit("red", "trooper"),
  };
  // Two bots might end the game before the page has told of it.
  const [ann, bob] = await seat(host, mapFile("Lane", 7, 1, pieces, 3), [
    "ann",
    "bob",
    "house:random",
  ]);
  await bob.leave();
  await ann.click([0, 0]);
  await ann.point([3, 0]);
  await ann.sees("#card", /^Other units are in the way$/);
  await ann.press("Surrender");
  await ann.page.locator("#really-surrender").click();
  await ann.sees("#result-title", "You are out");
  await ann.sees("#outcome", "You surrendered. The others play on");
  await ann.leave();
});
