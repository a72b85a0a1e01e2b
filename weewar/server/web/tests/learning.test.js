// Lessons and reviews, as a newcomer meets them.

import assert from "node:assert/strict";
import { test } from "node:test";
import { base, Host, mapFile, unit } from "./host.js";
import { Person, PHONE, seat } from "./person.js";

const STRICT = { strict: true };

async function open(person, path) {
  await person.page.goto(path);
  await person.settle();
}

/** Gives the orders of the hints by hand, on the board, until the lesson is over. */
async function solve(person) {
  const { page } = person;
  await person.settle();
  while (!(await person.text("#turn")).includes("olved")) {
    await person.followHint();
    // A tap that came at once, and near the last, would be the second half of a double tap.
    if (person.touches) await page.waitForTimeout(400);
  }
  await page.locator("#result[open]").waitFor();
  await person.sees("#result", "Well done");
}

test("a stranger on a phone goes through all six lessons", async (t) => {
  const host = Host.for(t);
  await host.serve();
  const ann = await Person.arrive(host, PHONE);
  await ann.page.goto("/");
  await ann.audit(STRICT);
  await ann.follow("Learn in five minutes");
  for (let lesson = 1; lesson <= 6; lesson++) {
    await ann.sees("#task", `Lesson ${lesson} of 6`);
    await solve(ann);
    if (lesson === 1) await ann.audit(STRICT);
    await ann.follow(lesson < 6 ? "Next lesson" : "Play your first game");
  }
  await ann.page.waitForURL(/signup/);
  await ann.enter("Sign up", "ann");
  assert.equal(await ann.page.locator("[name=level1]").inputValue(), "beginner");
  await ann.page.goto("/learn");
  await ann.page.locator(".course .tag:visible").nth(5).waitFor();
  await ann.audit(STRICT);
  await ann.leave();
});

test("a lesson explains a mistake, and can be retried, skipped and played by keys", async (t) => {
  const host = Host.for(t);
  await host.serve();
  const ann = await Person.arrive(host);
  const { page } = ann;
  await open(ann, "/learn/capturing");
  await ann.click([3, 2], [4, 2]);
  await ann.sees("#card", /takes 2 turns and uses up this Trooper.*pays you 100 a turn/);
  await ann.audit(STRICT);
  await ann.press("Capture");
  await ann.sees("#tips .shown", "Press End turn");
  await page.keyboard.press("h");
  await ann.sees("#notice", "cannot be done from here");
  await ann.press("Take back");
  await ann.sees("#tips .shown", "Choose the Trooper");
  await ann.give({ do: "capture", from: [3, 2], to: [4, 2] });
  await ann.give({ do: "end_turn" });
  await page.keyboard.press("e");
  await ann.sees("#result[open]", /Not this time.*in the Raider’s reach/);
  await ann.follow("Try again");
  await ann.sees("#round", "Round 1");
  await ann.follow("Skip this lesson");

  await ann.sees("#task", "Lesson 4");
  const type = async (...keys) => {
    for (const key of keys) {
      await ann.settle();
      await page.keyboard.press(key);
    }
  };
  await type("n");
  await page.locator("#build[open]").waitFor();
  await ann.audit(STRICT);
  await type("ArrowRight", "Enter", "e", "n", "ArrowRight", "Enter", "Enter");
  await ann.sees("#result[open]", "Well done");

  await open(ann, "/learn/moving");
  await solve(ann);
  await page.goto("/");
  await ann.sees(".welcome a", "Go on with lesson 2");
  const solved = page.locator("[data-lesson]:has(.tag:visible) a");
  assert.match(`${await solved.allTextContents()}`, /^1\. [^,]*,4\. [^,]*$/);
  await ann.leave();
});

test("a lesson outlasts a restart of the server", async (t) => {
  const host = Host.for(t);
  await host.serve();
  const ann = await Person.arrive(host);
  await open(ann, "/learn/time");
  await ann.click([0, 4]);
  await host.kill();
  await ann.click([2, 1]);
  await ann.sees("#offline", "Your last order will be sent");
  await host.serve();
  await ann.sees("#log", "Raider moves to (2,1)");
  await solve(ann);
  await ann.leave({ afterOutage: true });
});

const MEADOW = mapFile("Meadow", 9, 5, {
  "0,2": base("blue"),
  "1,0": base(),
  "1,1": unit("blue", "trooper"),
  "8,2": base("red"),
  "7,4": base(),
  "7,3": unit("red", "trooper"),
});

test("a review shows the bot's turn, and lets the loser play on from it", async (t) => {
  const host = Host.for(t);
  await host.serve();
  const [ann] = await seat(host, MEADOW, ["ann", "house:tempi:quick"]);
  const { page } = ann;
  await ann.sees("#look", "Win by taking every enemy building");
  await ann.press("How to win");
  await ann.sees("#how-to-win[open]", "takes 2 turns");
  await ann.audit(STRICT);
  await page.keyboard.press("Escape");
  for (const round of [2, 3]) {
    await page.keyboard.press("e");
    await ann.sees("#round", `Round ${round}`);
    await ann.settle();
  }
  await ann.press("Surrender");
  await page.locator("#really-surrender").click();
  await ann.follow("Review the game");

  await ann.sees("#verdict", /^Your choices left .*%\. The bot’s choices would have left/);
  await ann.sees("#difference", /^The /);
  await ann.sees("#caption", "What the bot would have done");
  await page.getByText("Every order").click();
  const withArrows = await ann.picture();
  await ann.audit(STRICT);
  await page.keyboard.press("ArrowRight");
  await ann.sees("#caption", /^1\. /);
  assert.equal(await ann.text("#caption small"), await ann.text("#orders small"));
  await ann.press("Your turn");
  await ann.sees("#caption", "No orders were given");
  assert.notEqual(await ann.picture(), withArrows);
  await page.keyboard.press("b");
  await page.locator("#play").click();
  await ann.sees("#caption", "played out");

  await page.setViewportSize(PHONE.viewport);
  await ann.audit(STRICT);
  const [round] = (await ann.text("#costliest [aria-pressed=true]")).match(/Round \d+/);
  await ann.press("Play on from here");
  await page.waitForURL(/game\/2$/);
  await ann.settle();
  await ann.sees("#round", round);
  await ann.sees("#turn", "Your turn");
  await ann.press("Log, chat and more");
  await ann.sees("#side", "Not rated · Goes on from game 1");
  await ann.leave();
});
