// Whole games, from the invitation to the replay.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { base, Host, mapFile, unit } from "./host.js";
import { IS_FIREFOX, Person, PHONE } from "./person.js";

const MARKUP = "<img src=x onerror=alert(1)>";
const MORE_MARKUP = `</script></title>"'><svg onload=alert(2)>&amp`;

/** Blue cannot lose, but must both fight and capture to win. */
const ROUT = mapFile("Rout", 7, 4, {
  "0,1": base("blue"),
  "2,0": unit("blue", "berserker"),
  "2,1": unit("blue", "bomber"),
  "2,2": unit("blue", "berserker"),
  "3,3": unit("blue", "heavyTrooper"),
  "3,0": unit("blue", "heavyTrooper"),
  "4,1": unit("red", "trooper"),
  "5,2": { ...base("red"), type: "airfield" },
});

const skirmish = (name) =>
  mapFile(name, 10, 5, {
    "0,2": base("blue"),
    "1,4": base(),
    "2,2": unit("blue", "tank"),
    "2,1": unit("blue", "raider"),
    "0,3": unit("blue", "trooper"),
    "4,2": unit("red", "berserker"),
    "9,2": base("red"),
  });

/** Steps a replay to its end and back, and checks that each position looks the same both ways. */
async function stepBothWays(viewer) {
  const { page } = viewer;
  await page.mouse.move(0, 0);
  const shown = async () => [
    await viewer.picture(),
    await viewer.text("#players"),
    await viewer.text("#step"),
  ];
  const seen = [await shown()];
  for (const name of ["Forward a step", "Forward a step", "Forward a turn"]) {
    await viewer.press(name);
    seen.push(await shown());
  }
  assert.match(seen[2][2], /^2 \//);
  assert.ok(seen[0][0] !== seen[1][0] && seen[1][0] !== seen[2][0], "a step changes the board");
  await page.keyboard.press("End");
  await viewer.sees("#turn", /wins?/);
  await page.locator("#position").fill("3");
  for (const expected of seen.slice(0, 3).reverse()) {
    await viewer.press("Back a step");
    const differs = (await shown()).map((part, index) => part !== expected[index]);
    assert.deepEqual(differs, [false, false, false], `step ${expected[2]} on the way back`);
  }
  assert.equal(await page.locator(".plot polyline").count(), 4);
  assert.match(await viewer.text(".plot .values"), /^Round 1blue [\d,]+red \d+$/);

  // Whatever was clicked last, the arrows still go through the game.
  for (const selector of ["#position", "#speed", ".plot svg", "#board", "#log"]) {
    if (selector === "#speed") await page.locator(selector).focus();
    else await page.locator(selector).first().click();
    await page.keyboard.press("Home");
    await page.keyboard.press("ArrowRight");
    await viewer.sees("#step", /^1 \//);
  }
}

test("a game against the bot is won by clicking, and watched again online and offline", async (t) => {
  const host = Host.for(t);
  const { url } = await host.play(ROUT);
  const me = await Person.arrive(host);
  await me.page.goto(url);
  await me.settle();
  await me.give({ do: "build", at: [0, 1], unit: "Raider" });
  await me.give({ do: "attack", from: [2, 1], to: [3, 1], target: [4, 1] });
  for (let hints = 0; !/win|Draw/.test(await me.text("#turn")); hints++) {
    assert.ok(hints < 60, "the game ends");
    await me.followHint();
    await me.sees("#turn", /Your turn|win|Draw/);
    await me.settle();
  }
  await me.sees("#result[open]", "You win");
  await me.audit();

  await me.page.getByRole("link", { name: "Watch the replay" }).click();
  await me.page.locator("#position").waitFor();
  await stepBothWays(me);
  await me.audit();

  const download = me.page.waitForEvent("download");
  await me.page.getByRole("link", { name: "Replay file" }).click();
  const [file, viewer] = ["game.jsonl", "game.html"].map((name) => join(host.folder, name));
  await (await download).saveAs(file);
  const served = await (await fetch(`${url}/replay.html`)).text();
  await me.page.goto("/ladder");
  await me.sees(".ladder tbody tr:first-child", "Player");
  await me.audit();

  await host.kill();
  assert.equal(host.run("replay", file, "--html", viewer).winner, 0);
  assert.ok(served === readFileSync(viewer, "utf8"), "the server gives the same page");
  await me.page.goto(pathToFileURL(viewer).href);
  await stepBothWays(me);
  await me.leave();
});

test("two people play each other live, and markup in what they write stays text", async (t) => {
  const host = Host.for(t);
  await host.serve();
  const [ann, bob, guest] = await Promise.all(
    [{}, { reducedMotion: "no-preference" }, {}].map((options) => Person.arrive(host, options)),
  );
  await ann.signUp(MARKUP);
  await bob.signUp("Bob");

  await t.test("one uploads a map and invites the other", async () => {
    await ann.page.goto("/maps");
    await ann.page.getByText("Upload a map").click();
    await ann.page
      .getByLabel("JSON or XML")
      .setInputFiles(host.file("map.json", skirmish(MORE_MARKUP)));
    await ann.press("Upload");
    await ann.sees("h1", "<svg onload=alert(2)>");
    await ann.page.getByRole("link", { name: "Play this map" }).click();
    await ann.page.getByLabel("red is played by").selectOption("invite");
    await ann.page.getByLabel("Player to invite as red").fill("bob");
    await ann.page.getByLabel("Turn clock").selectOption("3600");
    await ann.press("Start the game");
    await ann.sees(".lobby", "invited");
    await bob.page.goto("/");
    await bob.sees(".card.due", MARKUP);
    await bob.page.locator(".card.due a").click();
    await bob.audit();
    await bob.press("Accept");
    await ann.sees("#turn", "Your turn");
    await ann.sees("#clock", /59:|1 h/);
    await bob.sees("#turn", `${MARKUP}’s turn`);
    await guest.page.goto(ann.page.url());
    await ann.settle();
  });

  await t.test("a far hex shows its route, and threats can be shown", async () => {
    await ann.click([0, 3]);
    await ann.point([7, 0]);
    await ann.sees("#card", "3 turns away");
    await ann.page.keyboard.press("Escape");
    const plain = await ann.picture();
    await ann.page.keyboard.press("t");
    assert.ok((await ann.picture()) !== plain);
    await ann.page.keyboard.press("t");
  });

  await t.test(
    "a move outlasts a reload, and can be taken back until it is confirmed",
    async () => {
      await ann.click([0, 3], [0, 4]);
      await ann.page.reload();
      await ann.sees("#unconfirmed", "1");
      assert.match(await ann.look([0, 4]), /Trooper/);
      assert.doesNotMatch(await bob.look([0, 4]), /Trooper/);
      await ann.press("Take back");
      await ann.settle();
      await ann.give({ do: "capture", from: [0, 3], to: [1, 4] });
      await ann.press("Confirm");
      await guest.sees("#log", "Trooper starts to capture the Base");
      assert.match(await guest.look([1, 4]), /captures in 2 turns/);
      assert.ok(await ann.page.locator("#take-back").isDisabled());
    },
  );

  await t.test("an attack shows its odds first, with the gang-up bonus", async () => {
    await ann.click([2, 1], [3, 1], [4, 2]);
    await ann.sees("#card", /Their Berserker0.*Your Raider−9 8 to 9.*No gang-up bonus/);
    await ann.audit();
    await ann.click([4, 2], [2, 2], [3, 3], [4, 2]);
    await ann.sees("#card", "Gang-up bonus +2");
    await ann.press("Attack");
    await bob.sees("#log", "Tank hits Berserker");
  });

  await t.test("chat is for the players, and credits for their owner", async () => {
    await ann.page.getByLabel("Say to the players").fill(MORE_MARKUP);
    await ann.press("Send");
    await bob.sees("#lines", `${MARKUP} ${MORE_MARKUP}`);
    await bob.page.reload();
    await bob.sees("#lines", MORE_MARKUP);
    assert.match(await bob.text("#players"), /Credits \?.*Credits 100/);
    assert.equal(await guest.page.locator("#chat").count(), 0);
    for (const { page, faults } of [ann, bob, guest]) {
      assert.equal(await page.locator("img[src=x], [onload]").count(), 0);
      assert.deepEqual(faults, []);
    }
  });

  await t.test("the game goes on after the server is killed", async () => {
    await host.kill();
    await bob.sees("#offline", "Reconnecting");
    await host.serve();
    await ann.press("End turn");
    await bob.sees("#turn", "Your turn");
    await guest.sees("#turn", "Bob’s turn");
    await ann.page.locator("#offline").waitFor({ state: "hidden" });
  });

  await t.test("the keyboard alone gives an order", async () => {
    await bob.settle();
    await bob.page.keyboard.press("n");
    await bob.settle();
    for (const key of ["ArrowRight", "ArrowRight", "Enter"]) await bob.page.keyboard.press(key);
    await bob.sees("#log", "Berserker moves to (6,2)");
    await bob.page.keyboard.press("e");
    await ann.sees("#log", "Berserker moves to (6,2)");
  });

  await bob.press("Surrender");
  await bob.page.locator("#really-surrender").click();
  await ann.sees("#result[open]", "You win");
  await guest.sees("#result[open]", `${MARKUP} wins`);
  for (const path of ["/", "/ladder", "/maps?q=onload", `/user/${encodeURIComponent(MARKUP)}`]) {
    await guest.page.goto(path);
    await guest.sees("main", MARKUP);
    assert.equal(await guest.page.locator("img[src=x], [onload]").count(), 0);
  }
  for (const person of [ann, bob, guest]) await person.leave({ afterOutage: true });
});

test("the bot's turn is played out, and Skip jumps to its end", async (t) => {
  const host = Host.for(t);
  const { url } = await host.play(skirmish("Skirmish"));
  const me = await Person.arrive(host, { reducedMotion: "no-preference" });
  await me.page.goto(url);
  await me.settle();
  // With no more frames the animation stands still, so nothing but Skip can end it.
  await me.page.evaluate(() => {
    window.requestAnimationFrame = () => 0;
  });
  await me.page.keyboard.press("e");
  await me.page.locator("#skip").waitFor();
  assert.ok(await me.page.locator("#end-turn").isDisabled());
  await me.press("Skip");
  await me.sees("#round", "Round 2");
  await me.sees("#turn", "Your turn");
  await me.sees("#log", "Berserker");
  assert.ok(await me.page.locator("#skip").isHidden());
  await me.leave();
});

async function dragAndPinch(me) {
  const touch = await me.page.context().newCDPSession(me.page);
  const swipe = async (...moments) => {
    for (const [index, xs] of [...moments, []].entries()) {
      const type = index === 0 ? "touchStart" : xs.length ? "touchMove" : "touchEnd";
      await touch.send("Input.dispatchTouchEvent", {
        type,
        touchPoints: xs.map((x, id) => ({ x, y: 300, id })),
      });
    }
    await me.settle();
    return me.view();
  };
  const first = await me.view();
  const dragged = await swipe([250], [200], [150]);
  assert.ok(dragged.left > first.left && dragged.zoom === first.zoom);
  assert.ok((await swipe([150, 220], [120, 250], [90, 280])).zoom > first.zoom * 1.5);
}

/** A browser reports that as the wheel with Ctrl. */
async function pinchOnTouchpad(me) {
  const first = await me.view();
  await me.page
    .locator("#board")
    .evaluate((board) =>
      board.dispatchEvent(
        new WheelEvent("wheel", { deltaY: -50, ctrlKey: true, clientX: 180, clientY: 300 }),
      ),
    );
  await me.settle();
  assert.ok((await me.view()).zoom > first.zoom * 1.5);
}

test("on a phone every page fits, and the board answers to fingers", async (t) => {
  const host = Host.for(t);
  const { url } = await host.play(skirmish("Skirmish"));
  const me = await Person.arrive(host, PHONE);
  for (const path of [
    "/",
    "/new",
    "/maps",
    "/map/100001",
    "/rules",
    "/user/Player",
    "/signup",
    "/account",
  ]) {
    await me.page.goto(path);
    await me.audit();
    const scrolls = (tables) => tables.some((it) => it.scrollWidth > it.clientWidth);
    assert.ok(!(await me.page.locator(".table").evaluateAll(scrolls)), `a table of ${path} fits`);
  }
  await me.page.getByLabel("Name of a new bot").fill("ai_one");
  await me.press("Make bot account");
  const config = host.file("army.toml", await me.text("#config"));
  await me.audit();
  host.run("run", "--config", config, "--until-idle", ...host.data);

  await me.page.goto(url);
  await me.settle();
  await (IS_FIREFOX ? pinchOnTouchpad(me) : dragAndPinch(me));
  await me.press("Show the whole map");
  await me.settle();

  await me.click([0, 2]);
  await me.audit();
  await me.press(/^Trooper/);
  await me.settle();
  await me.click([2, 2], [4, 2]);
  await me.sees("#card", "Their Berserker");
  await me.audit();
  await me.click([4, 2]);
  await me.press("End turn");
  await me.sees("#round", "Round 2");
  await me.press("Log, chat and more");
  await me.sees("#log", "Builds Trooper");
  await me.leave();
});
