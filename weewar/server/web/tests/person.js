// People at browsers that note all that goes wrong in them. TEMPI_BROWSER=firefox picks Firefox.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import axe from "axe-core";
import { chromium, firefox } from "playwright-core";
import { centre } from "../js/hex.js";

export const IS_FIREFOX = process.env.TEMPI_BROWSER === "firefox";
export const PASSWORD = "correct horse";
/** Firefox cannot be driven by touch, so there this is a narrow window with a mouse. */
export const PHONE = {
  viewport: { width: 360, height: 667 },
  ...(IS_FIREFOX ? {} : { hasTouch: true, isMobile: true }),
};

function launch() {
  const command = `command -v ${IS_FIREFOX ? "firefox-esr" : "chromium"}`;
  const executablePath = execFileSync("sh", ["-c", command], { encoding: "utf8" }).trim();
  // Firefox takes this for the whole browser, and not for each person.
  const firefoxUserPrefs = { "ui.prefersReducedMotion": 1 };
  return IS_FIREFOX
    ? firefox.launch({ channel: "moz-firefox", executablePath, firefoxUserPrefs })
    : chromium.launch({ executablePath });
}

let browser;
export const closeBrowser = async () => (await browser)?.close();

/** Signs people up, and has them open a game that the host makes. Other names are house bots. */
export async function seat(host, map, names, ...options) {
  const people = [];
  for (const name of names.filter((it) => !it.includes(":"))) {
    people.push(await Person.arrive(host));
    await people.at(-1).signUp(name);
  }
  const file = host.file("map.json", map);
  const { id } = host.command("game", "new", "--map", file, "--players", `${names}`, ...options);
  const accept = (path) => fetch(path, { method: "POST", redirect: "manual" }).then(() => {});
  for (const { page } of people) await page.evaluate(accept, `/game/${id}/join`);
  for (const person of people.toReversed()) {
    await person.page.goto(`/game/${id}`);
    await person.settle();
  }
  return people;
}

/** Someone at a browser of their own. */
export class Person {
  /** Console errors, exceptions, pop-ups and requests to other hosts. */
  faults = [];

  static async arrive(host, options = {}) {
    browser ??= launch();
    const context = await (await browser).newContext({
      baseURL: host.url,
      ignoreHTTPSErrors: true,
      reducedMotion: "reduce",
      ...options,
    });
    return new Person(await context.newPage(), host, options.hasTouch);
  }

  constructor(page, host, touches) {
    Object.assign(this, { page, host, touches });
    page.setDefaultTimeout(Number(process.env.TEMPI_PATIENCE ?? 60_000));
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

  async openTab(url) {
    const tab = new Person(await this.page.context().newPage(), this.host, this.touches);
    await tab.page.goto(url);
    await tab.settle();
    return Object.assign(tab, { faults: this.faults });
  }

  /** A browser logs each request that fails, which it must while the server is down. */
  async leave({ afterOutage = false } = {}) {
    await this.page.context().close();
    const expected = (fault) =>
      afterOutage && /net::ERR_|status of 502|request to (chrome-error|about):/.test(fault);
    assert.deepEqual(
      this.faults.filter((fault) => !expected(fault)),
      [],
    );
  }

  /** From the browser's own error page, whose loading and reloading can each cut a try short. */
  async comeBackTo(url, tries = 10) {
    try {
      await this.page.goto(url);
    } catch (error) {
      if (!tries) throw error;
      await this.page.waitForTimeout(500);
      await this.comeBackTo(url, tries - 1);
    }
  }

  follow(name) {
    return this.page.getByRole("link", { name }).first().click();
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
    await this.enter("Sign up", name);
  }

  /** Fills in the form for signing up or logging in. */
  async enter(button, name) {
    await this.sees("h1", button);
    await this.page.getByLabel("Name").fill(name);
    await this.page.getByLabel("Password").fill(PASSWORD);
    await this.press(button);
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
    await this.settle();
    const [x, y] = await this.place(hex);
    // Firefox reports no move to where the mouse already is.
    await this.page.mouse.move(x + 1, y);
    await this.page.mouse.move(x, y);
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

  /** Fails on a page that is wider than the window, and on any serious finding of axe, or with
   * `strict` on any at all. */
  async audit({ strict = false } = {}) {
    await this.page.evaluate(axe.source);
    const { findings, width } = await this.page.evaluate(async (strict) => {
      const { violations } = await window.axe.run({ resultTypes: ["violations"], preload: false });
      const grave = violations.filter(
        ({ impact }) => strict || impact === "serious" || impact === "critical",
      );
      return {
        findings: grave.map(
          ({ id, nodes }) => `${id}: ${nodes.map((node) => node.target).join(", ")}`,
        ),
        width: document.documentElement.scrollWidth,
      };
    }, strict);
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
