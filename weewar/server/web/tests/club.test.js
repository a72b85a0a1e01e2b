// The pages around the board: forms, the library, notifications and the admin's pages.

import assert from "node:assert/strict";
import { test } from "node:test";
import { base, Host, mapFile } from "./host.js";
import { PASSWORD, Person, seat } from "./person.js";

const duel = (name) => mapFile(name, 6, 1, { "0,0": base("blue"), "5,0": base("red") });

test("forms keep what was typed, and do their work once", async (t) => {
  const host = Host.for(t);
  await host.serve();
  const ann = await Person.arrive(host);
  const { page } = ann;
  await page.goto("/maps?players=3");
  await ann.follow("Log in");
  await page.locator("main").getByRole("link", { name: "Sign up" }).click();
  await ann.enter("Sign up", "ann");
  assert.equal(page.url(), `${host.url}/maps?players=3`);

  await page.getByLabel("Players").selectOption("2");
  await page.waitForURL(/players=2/);
  await page.evaluate(() => history.back());
  await page.waitForFunction(
    () =>
      location.search === "?players=3" && document.querySelector("[name=players]")?.value === "3",
  );

  await page.goto("/new");
  await page.getByLabel("Name of the game").fill("Ours");
  await page.getByLabel("Level of red").selectOption("quick");
  await page.getByLabel("Counts for the ladder").uncheck();
  await ann.follow("Pass");
  await ann.sees(".chosen h2", "Pass");
  await ann.follow("Browse all maps");
  await ann.follow("Strait");
  await ann.follow("Play this map");
  await ann.sees(".chosen h2", "Strait");
  const typed = async () => [
    await page.getByLabel("Name of the game").inputValue(),
    await page.getByLabel("Level of red").inputValue(),
    await page.getByLabel("Counts for the ladder").isChecked(),
  ];
  assert.deepEqual(await typed(), ["Ours", "quick", false]);
  await page.evaluate(() => {
    const form = document.forms["new-game"];
    return fetch("/new", { method: "POST", body: new URLSearchParams(new FormData(form)) }).then(
      () => {},
    );
  });
  await ann.press("Start the game");
  await ann.settle();
  assert.equal(host.command("game", "list").length, 1);

  await ann.press("Surrender");
  await page.locator("#really-surrender").click();
  await ann.follow("Play again");
  await ann.sees(".chosen h2", "Strait");
  assert.deepEqual(await typed(), ["Ours", "quick", false]);
  await ann.press("Start the game");
  await ann.press("Cancel the game");
  await page.locator("#call-off .danger").click();
  await page.waitForURL(`${host.url}/`);
  assert.equal(host.command("game", "list")[1].called_off, "cancelled");

  await page.goto("/account");
  await page.getByLabel("Name of a new bot").fill("ai_one");
  await ann.press("Make bot account");
  await ann.sees("#token", /\w/);
  const first = await ann.text("#token");
  await ann.press("New token");
  await ann.sees("#token", new RegExp(`^(?!${first})\\w`));
  const token = await ann.text("#token");
  await page.reload();
  assert.equal(await ann.text("#token"), token);
  const headers = { authorization: `Basic ${btoa(`ai_one:${token}`)}` };
  assert.ok((await fetch(`http://${host.address}/api1/headquarters`, { headers })).ok);

  await page.getByText("Delete my account").click();
  await page.getByLabel("Your password").fill(PASSWORD);
  await ann.press("Delete for good");
  await ann.sees("nav.who", "Log in");
  await page.goto("/game/1");
  await ann.sees("#outcome", /Deleted account \d+ surrendered/);
  await ann.leave();
});

test("a player is told what waits, and an admin keeps order", async (t) => {
  const host = Host.for(t);
  await host.serve();
  const [ann, bob] = await seat(host, duel("Duel"), ["ann", "bob"]);
  await ann.page.getByLabel("Say to the players").fill("something rude");
  await ann.press("Send");
  await bob.sees("#unread", "1 new");
  assert.match(await bob.page.title(), /New message/);

  await bob.page.goto("/");
  await bob.sees(".card", "1 new message");
  await bob.page.goto("/account");
  await bob.page.evaluate(() => {
    window.shown = [];
    window.Notification = class {
      static permission = "granted";
      static requestPermission = async () => "granted";
      constructor(text) {
        window.shown.push(text);
      }
    };
  });
  const lookAgain = () =>
    bob.page.evaluate(() => document.dispatchEvent(new Event("visibilitychange")));
  const invite = () => host.command("game", "new", "--map", "lake", "--players", "bob,open:");
  invite();
  await lookAgain();
  await bob.page.waitForFunction(() => document.title.startsWith("(1) "));
  assert.deepEqual(await bob.page.evaluate("shown"), []);
  await bob.page.locator("#notifications").evaluate((button) => button.onclick());
  invite();
  await ann.press("End turn");
  await ann.sees("#turn", "bob’s turn");
  await lookAgain();
  await bob.page.waitForFunction(() => document.title.startsWith("(3) "));
  const shown = async () => (await bob.page.evaluate("shown")).sort();
  assert.deepEqual(await shown(), ["It is your turn", "You are invited to a game"]);

  const { id } = host.command(
    "game",
    "new",
    "--map",
    "lake",
    "--players",
    "bob,house:random",
    "--pace",
    "60",
  );
  await bob.page.evaluate(
    (path) => fetch(path, { method: "POST", redirect: "manual" }).then(() => {}),
    `/game/${id}/join`,
  );
  await lookAgain();
  await bob.page.waitForFunction(() => window.shown.includes("Your time is running out"));
  await bob.page.goto(`/game/${id}`);
  await bob.page.locator("#clock.urgent").waitFor();

  host.command("account", "promote", "bob");
  await bob.page.goto("/admin?tab=chat");
  await bob.audit();
  await bob.page.getByText("Remove", { exact: true }).click();
  await bob.press("Yes, remove");
  await bob.sees("main", "The line is removed");
  await ann.page.locator("#lines li").waitFor({ state: "detached" });
  await bob.follow("Accounts");
  await bob.page.locator("li", { hasText: "ann" }).getByRole("button", { name: "Suspend" }).click();
  await bob.sees("main", "ann is suspended");
  await bob.audit();
  await ann.sees("#side", "Log in");
  for (const person of [ann, bob]) await person.leave();
});
