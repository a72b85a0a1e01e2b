// A server of the executable under test, and browsers that note all that goes wrong in them.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import axe from "axe-core";
import { chromium } from "playwright-core";
import { centre } from "../js/hex.js";

const TEMPI = process.env.TEMPI ?? "tempi";
export const PASSWORD = "correct horse";
export const PHONE = { viewport: { width: 375, height: 667 }, hasTouch: true, isMobile: true };

export function launch() {
  const found = execFileSync("sh", ["-c", "command -v chromium"], { encoding: "utf8" });
  return chromium.launch({ executablePath: found.trim() });
}

/** A data folder and whatever serves it. */
export class Host {
  folder = mkdtempSync(join(tmpdir(), "tempi-"));
  data = ["--data", join(this.folder, "data")];

  /** Runs a command that keeps running, and gives the JSON that it prints first. */
  async start(...args) {
    const stdio = ["ignore", "pipe", "inherit"];
    this.process = spawn(TEMPI, ["weewar", ...args, ...this.data, "--json"], { stdio });
    for await (const line of createInterface(this.process.stdout)) {
      const said = JSON.parse(line);
      this.url = new URL(said.url).origin;
      return said;
    }
    assert.fail(`tempi weewar ${args.join(" ")} did not start`);
  }

  serve(...args) {
    const address = this.url ? new URL(this.url).host : "0";
    return this.start("serve", "--listen", address, "--log", "error", ...args);
  }

  run(...args) {
    return JSON.parse(execFileSync(TEMPI, ["weewar", ...args, "--json"], { encoding: "utf8" }));
  }

  file(name, contents) {
    writeFileSync(join(this.folder, name), contents);
    return join(this.folder, name);
  }

  async kill() {
    if (this.process?.kill("SIGKILL")) await once(this.process, "exit");
  }

  async close() {
    await this.kill();
    rmSync(this.folder, { recursive: true });
  }
}

/** A map file of Plains. `pieces` gives the rest of each other tile, by "x,y". */
export function mapFile(name, width, height, pieces) {
  const terrain = Array.from({ length: width * height }, (_, index) => {
    const [x, y] = [index % width, Math.floor(index / width)];
    return { x, y, type: "plain", ...pieces[`${x},${y}`] };
  });
  const credits = { initialCredits: 100, perBaseCredits: 100 };
  return JSON.stringify({
    id: 0,
    name,
    creator: "",
    width,
    height,
    players: 2,
    ...credits,
    terrain,
  });
}

export const unit = (unitOwner, kind) => ({ unit: kind, unitOwner });
export const base = (startFaction) => ({ type: "city", startFaction });

/** Someone at a browser of their own. */
export class Person {
  /** Console errors, exceptions, pop-ups and requests to other hosts. */
  faults = [];

  static async arrive(browser, host, options = {}) {
    const context = await browser.newContext({
      baseURL: host.url,
      reducedMotion: "reduce",
      ...options,
    });
    return new Person(await context.newPage(), host, options.hasTouch);
  }

  constructor(page, host, touches) {
    Object.assign(this, { page, touches });
    page.setDefaultTimeout(60_000);
    const note = (fault) => this.faults.push(fault);
    page.on("console", (line) => ["error", "warning"].includes(line.type()) && note(line.text()));
    page.on("pageerror", (error) => note(error.stack));
    page.on("dialog", (dialog) => note(`pop-up: ${dialog.message()}`));
    page.on("request", (request) => {
      const ours = [`${host.url}/`, "data:", "file:"].some((start) =>
        request.url().startsWith(start),
      );
      if (!ours) note(`request to ${request.url()}`);
    });
  }

  async leave() {
    await this.page.context().close();
    assert.deepEqual(this.faults, []);
  }

  press(name) {
    return this.page.getByRole("button", { name }).first().click();
  }

  /** Waits until an element holds some text. */
  async sees(selector, hasText) {
    try {
      await this.page.locator(selector, { hasText }).first().waitFor();
    } catch (cause) {
      const held = await this.page.locator(selector).allTextContents();
      throw new Error(`${selector} holds ${JSON.stringify(held)}`, { cause });
    }
  }

  text(selector) {
    return this.page.locator(selector).first().textContent();
  }

  async signUp(name) {
    await this.page.goto("/signup");
    await this.page.getByLabel("Name").fill(name);
    await this.page.getByLabel("Password").fill(PASSWORD);
    await this.press("Sign up");
    await this.sees("nav.who", name);
  }

  /** Waits until the board has nothing left to do, and has drawn that. */
  async settle() {
    await this.page.locator('#board[aria-busy="false"][data-view]').waitFor();
    await this.page.evaluate(() => new Promise(requestAnimationFrame));
  }

  view() {
    return this.page.evaluate(() => {
      const board = document.getElementById("board");
      const { x, y } = board.getBoundingClientRect();
      return { x, y, ...JSON.parse(board.dataset.view) };
    });
  }

  /** Where a hex is in the window. */
  async place(hex) {
    const [view, { x, y }] = [await this.view(), centre(hex)];
    return [view.x + (x - view.left) * view.zoom, view.y + (y - view.top) * view.zoom];
  }

  async click(...hexes) {
    for (const hex of hexes) {
      const [x, y] = await this.place(hex);
      await (this.touches ? this.page.touchscreen.tap(x, y) : this.page.mouse.click(x, y));
      await this.settle();
    }
  }

  async point(hex) {
    await this.page.mouse.move(...(await this.place(hex)));
  }

  /** What the panel says of a hex. */
  async look(hex) {
    await this.point(hex);
    await this.sees("#look", hex.join(","));
    return this.text("#look");
  }

  /** The board's pixels. */
  async picture() {
    await this.settle();
    return this.page.evaluate(() => document.getElementById("board").toDataURL());
  }

  /** Fails on any serious finding of axe, and on a page that is wider than the window. */
  async audit() {
    await this.page.evaluate(axe.source);
    const { findings, width } = await this.page.evaluate(async () => {
      const { violations } = await window.axe.run({ resultTypes: ["violations"], preload: false });
      const grave = violations.filter(
        ({ impact }) => impact === "serious" || impact === "critical",
      );
      return {
        findings: grave.map(
          ({ id, nodes }) => `${id}: ${nodes.map((node) => node.target).join(", ")}`,
        ),
        width: document.documentElement.scrollWidth,
      };
    });
    assert.deepEqual(findings, [], this.page.url());
    assert.ok(width <= this.page.viewportSize().width, `${this.page.url()} is ${width} wide`);
  }

  /** Asks for a hint and gives its orders by hand, on the board. */
  async followHint() {
    const { page } = this;
    const answer = page.waitForResponse(/hint$/);
    await page.keyboard.press("h");
    const advice = await (await answer).json();
    await this.sees("#card", "Do it");
    await page.keyboard.press("Escape");
    for (const action of advice) await this.give(action);
  }

  async give(action) {
    const { from, to, target, at } = action;
    if (action.do === "end_turn") {
      await this.press("End turn");
    } else if (action.do === "build") {
      await this.click(at);
      await this.press(new RegExp(`^${action.unit} ?\\d`));
    } else if (action.do === "repair") {
      await this.click(at);
      await this.press("Repair");
    } else {
      await this.click(from, ...(`${from}` === `${to}` ? [] : [to]), ...(target ? [target] : []));
      const name = { attack: "Attack", capture: "Capture", move: "Move here" }[action.do];
      // A move to where nothing else can be done is made at the first click.
      if (action.do !== "move" || (await this.page.locator("#card button").count()))
        await this.press(name);
    }
    await this.settle();
  }
}
