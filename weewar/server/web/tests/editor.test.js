// The map editor: drawing, drafts, problems, and what is done with a finished map.

import assert from "node:assert/strict";
import { test } from "node:test";
import { painted } from "../js/editor/brush.js";
import { cell, cellAt, coordOf, resized } from "../js/editor/sketch.js";
import { copies, detected, fitted, KINDS, symmetrical } from "../js/editor/symmetry.js";
import { centre, distance } from "../js/hex.js";
import { base, Host, mapFile, unit } from "./host.js";
import {
  choose,
  exported,
  openFile,
  rest,
  saved,
  startBlank,
  stroke,
  typeNumber,
} from "./maker.js";
import { IS_FIREFOX, Person, PHONE } from "./person.js";

const NAMES = { seats: ["blue", "red", "purple", "yellow", "green", "white"], buildings: ["Base"] };
const STRICT = { strict: true };
const SLOPE = mapFile("Slope", 7, 3, {
  "0,0": base("blue"),
  "0,2": base("blue"),
  "6,0": base("red"),
  "6,2": base("red"),
  "0,1": unit("blue", "tank"),
});

test("every symmetry keeps distances, and gives each player the same", () => {
  for (const [kind, { moves }] of Object.entries(KINDS)) {
    for (const [width, height] of [
      [11, 11],
      [12, 11],
      [11, 12],
      [12, 12],
    ]) {
      const info = { width, height, players: moves.length };
      const plain = { info, cells: Array(width * height).fill(cell({ terrain: "Plains" })) };
      let sketch = symmetrical({ ...plain, symmetry: fitted(plain, kind) }, NAMES.seats);
      const [home, bridge] = [
        [3, 3],
        [4, 3],
      ];
      const brush = { layer: "terrain", name: "Base", direction: null, seat: "blue" };
      sketch = painted(sketch, [home], brush, NAMES);
      sketch = painted(sketch, [bridge], { ...brush, name: "Bridge", direction: "ew" }, NAMES);

      const [homes, bridges] = [home, bridge].map((at) => copies(sketch.symmetry, at));
      assert.deepEqual(
        homes.map((at) => cellAt(sketch, at).owner),
        NAMES.seats.slice(0, moves.length),
      );
      for (const [copy, at] of bridges.entries()) {
        // Each Bridge still points at its Base.
        const [from, to] = [centre(homes[copy]), centre(at)];
        const slope = Math.sign(Math.round((to.x - from.x) * (to.y - from.y)));
        assert.equal(Math.round(distance(from, to)), 64, kind);
        assert.equal(cellAt(sketch, at).direction, ["nesw", "ew", "nwse"][slope + 1], kind);
      }
      // What is painted for red is the next player's in each copy, and the map stays symmetrical.
      sketch = painted(
        sketch,
        [[4, 4]],
        { ...brush, layer: "unit", name: "Tank", seat: "red" },
        NAMES,
      );
      assert.deepEqual(symmetrical(sketch, NAMES.seats).cells, sketch.cells, kind);
      assert.deepEqual(detected(sketch, NAMES.seats), sketch.symmetry, kind);
    }
  }
});

test("resizing moves all hexes alike, and shrinking again gives the map back", () => {
  const cells = Array.from({ length: 20 }, (_, index) => cell({ terrain: `${index}` }));
  const sketch = { info: { width: 5, height: 4 }, cells };
  for (let anchor = 0; anchor < 9; anchor++) {
    const grown = resized(sketch, 8, 9, anchor, cell({}));
    const shifts = cells.map((it, index) => {
      const [from, to] = [
        coordOf(sketch.info, index),
        coordOf(grown.info, grown.cells.indexOf(it)),
      ].map(centre);
      return `${Math.round(to.x - from.x)} ${Math.round(to.y - from.y)}`;
    });
    assert.equal(new Set(shifts).size, 1);
    assert.deepEqual(resized(grown, 5, 4, anchor, cell({})), sketch);
  }
});

test("a map is drawn with the mouse, mended, played, published and revised", async (t) => {
  const host = Host.for(t);
  await host.serve();
  const ann = await Person.arrive(host);
  const { page } = ann;
  await startBlank(ann);
  await ann.sees("#flaws", "Blue starts with nothing");
  await choose(ann, "Base");
  await ann.click([1, 1]);
  await choose(ann, "Nobody (N)");
  await ann.click([3, 5]);
  await choose(ann, "Tank");
  await ann.click([2, 1]);
  await choose(ann, "Water");
  await stroke(ann, [0, 3], [6, 3]);
  let map = await saved(ann);
  assert.deepEqual(
    [map.at(8, 6), map.at(7, 6), map.at(6, 2)],
    ["red Base", "Plains red Tank", "Base"],
  );
  assert.equal(map.cells.filter((it) => it === "Water").length, 14);

  await choose(ann, "No hex");
  await stroke(ann, [0, 4], [9, 4]);
  await ann.sees("#flaws", "Blue cannot win");
  await ann.press("Undo");
  await choose(ann, "Fill (F)", "Mountains");
  await ann.click([0, 0]);
  await ann.sees("#flaws", "The Tank cannot stand on Mountains");
  await ann.point([2, 1]);
  await ann.sees("#pointed", "blue Tank. The Tank cannot stand");
  await ann.audit(STRICT);
  await ann.press("Undo");
  await ann.sees("#verdict", "None found");
  await ann.press("Redo");
  await page.keyboard.press("Control+z");
  assert.deepEqual((await saved(ann)).cells, map.cells);

  // What was drawn a few hexes at a time is what would be drawn all at once.
  await page.mouse.move(5, 5);
  await rest(ann);
  const inParts = await ann.picture();
  await page.reload();
  await rest(ann);
  assert.ok(inParts === (await ann.picture()));
  await ann.press("Redo");
  assert.equal((await saved(ann)).at(0, 0), "Mountains");
  await ann.press("Undo");

  await page.getByLabel("Show who gets there first").check();
  await ann.sees("#race-totals", /blue 1.*red 1.*tied 0/);
  // Both can build a Hovercraft at once, which goes four hexes a turn.
  await ann.point([6, 2]);
  await ann.sees("#pointed", "Reached by red in turn 2, blue in turn 3");
  await ann.press("Resize");
  await typeNumber(page.getByLabel("Width"), 12);
  await ann.audit(STRICT);
  await page.keyboard.press("Enter");
  map = await saved(ann);
  assert.deepEqual([map.info.width, map.at(2, 1), map.symmetry], [12, "blue Base", "turn2"]);

  // A guest's draft is still there after signing up.
  await page.getByLabel("Name of the map").fill("Two <lakes> &amp; all");
  await ann.press("Play");
  await page.locator("main").getByRole("link", { name: "Sign up" }).click();
  await ann.sees("h1", "Sign up");
  await page.getByLabel("Name").fill("ann");
  await page.getByLabel("Password").fill("password");
  await ann.press("Sign up");
  await rest(ann);
  const address = page.url();
  await ann.press("Play");
  await ann.sees("#turn", "Your turn");
  await ann.sees("h1", "Two <lakes> &amp; all");

  await page.goto(address);
  await rest(ann);
  await ann.press("Publish");
  await ann.sees("#published", "It is map 1000001");
  await ann.audit(STRICT);
  await ann.follow("See its page");
  await ann.sees("main", "by ann");
  await ann.follow(/^Edit$/);
  await rest(ann);
  assert.equal(page.url(), address);
  await ann.click([5, 0]);
  await ann.press("Publish");
  await ann.sees("#published", "Revision 1 is map 1000002");
  await ann.leave();
});

test("a draft is drawn with keys alone, and survives a second tab and an outage", async (t) => {
  const host = Host.for(t);
  await host.serve();
  const ann = await Person.arrive(host);
  const { page } = ann;
  await startBlank(ann, { players: 5, width: 9, height: 5 });
  const type = async (...keys) => {
    for (const key of keys) await page.keyboard.press(key);
  };
  await page.locator("#board").focus();
  await type("ArrowLeft", "Shift+t", "Shift+t", "Shift+t", "Shift+t", "Shift+t");
  await page.keyboard.down("Enter");
  await type("ArrowLeft", "ArrowLeft");
  await page.keyboard.up("Enter");
  await type("u", "3", "Enter", "ArrowUp", "Delete");
  await ann.sees("#spoken", "(2,1) No hex");
  let map = await saved(ann);
  assert.deepEqual(
    [2, 3, 4].map((x) => map.at(x, 2)),
    ["Mountains purple Trooper", "Mountains", "Mountains"],
  );

  const tab = await ann.openTab(page.url());
  await choose(tab, "Woods");
  await tab.click([8, 4]);
  await page.bringToFront();
  await ann.point([8, 4]);
  await ann.sees("#pointed", "Woods");

  await rest(ann);
  await host.kill();
  await choose(ann, "Jet");
  await ann.click([0, 0]);
  await ann.sees("#saved", "Offline");
  await choose(ann, "Battleship");
  await ann.click([1, 0]);
  await host.serve();
  await ann.sees("#flaws", "The Battleship cannot stand on Plains");
  await page.reload();
  await rest(ann);
  map = await saved(ann);
  assert.deepEqual([map.at(0, 0), map.at(8, 4)], ["Plains purple Jet", "Woods"]);
  await ann.point([0, 0]);
  await ann.sees("#pointed", "purple Jet");

  await page.goto("/editor");
  await ann.sees("#drafts", "9 × 5");
  await ann.audit(STRICT);
  await page.getByText("Delete New map").click();
  await ann.press("Yes, delete");
  await tab.page.reload();
  await tab.sees("dialog[open]", "no such draft");
  await ann.leave({ afterOutage: true });
});

test("on a phone, a file is opened, painted, tested and offered with fair credits", async (t) => {
  const host = Host.for(t);
  await host.serve("--test-bot", "scripted", "--test-games", "48");
  const ann = await Person.arrive(host, PHONE);
  const { page } = ann;
  await ann.signUp("ann");
  await page.goto("/editor");
  await page
    .getByLabel("open a file")
    .setInputFiles(host.file("bad.json", SLOPE.replace("tank", "tnak")));
  await ann.sees("#failure", /bad.json.*\(0,1\): unknown unit/);
  await ann.audit(STRICT);
  ann.faults.length = 0;
  await openFile(ann, host.file("slope.json", SLOPE));
  await ann.audit(STRICT);
  await ann.click([3, 1]);
  assert.equal((await saved(ann)).at(3, 1), "Woods");
  await ann.press("Undo");
  if (!IS_FIREFOX) await drawAndPinch(ann);

  await ann.press(/^Map$/);
  await ann.audit(STRICT);
  const original = host.run("maps", "show", host.file("slope.json", SLOPE));
  assert.deepEqual(JSON.parse(await exported(ann, "JSON")), original);
  assert.deepEqual(
    host.run("maps", "show", host.file("out.xml", await exported(ann, "XML"))),
    original,
  );

  await ann.press(/^Try$/);
  await ann.press("Test this map");
  await ann.sees("#test-report", "New games on this map are offered them");
  await ann.sees("#test-headline", "Blue has the edge");
  await ann.audit(STRICT);
  await ann.press("Publish");
  await ann.follow("See its page");
  await ann.sees("#test-headline", "Blue has the edge");
  await ann.audit(STRICT);
  await page.goto("/maps?fairness=evened");
  await ann.sees(".maps", /^Slope.*evened out$/);
  await ann.audit(STRICT);
  await page.goto("/new?map=1000000");
  assert.match(await ann.text("[name=credits] option:checked"), /Evened out: blue 100, red/);
  await page.getByLabel("Starting credits").selectOption("own");
  await ann.audit(STRICT);
  await ann.leave();
});

/** One finger paints, and two move the map without painting. */
async function drawAndPinch(person) {
  const device = await person.page.context().newCDPSession(person.page);
  const touch = async (type, timestamp, ...hexes) => {
    const places = await Promise.all(hexes.map((hex) => person.place(hex)));
    const touchPoints = places.map(([x, y], id) => ({ x, y, id }));
    await device.send("Input.dispatchTouchEvent", { type, touchPoints, timestamp });
  };
  const [before, { zoom }, now] = [await saved(person), await person.view(), Date.now() / 1000];
  await touch("touchStart", now, [1, 1]);
  await touch("touchMove", now + 0.1, [4, 1]);
  await touch("touchEnd", now + 0.2);
  assert.equal((await saved(person)).cells.filter((it) => it === "Woods").length, 4);
  await person.press("Undo");
  await touch("touchStart", now + 1, [2, 1]);
  await touch("touchStart", now + 1.05, [2, 1], [3, 1]);
  await touch("touchMove", now + 1.1, [1, 1], [4, 1]);
  await touch("touchEnd", now + 1.2);
  await person.settle();
  assert.ok((await person.view()).zoom > zoom);
  assert.deepEqual((await saved(person)).cells, before.cells);
}

test("a copy from the library keeps its maker, and a test can be cancelled", async (t) => {
  const host = Host.for(t);
  await host.serve("--test-bot", "scripted", "--test-games", "100000");
  const ann = await Person.arrive(host);
  await ann.signUp("ann");
  await ann.page.goto("/map/100001");
  await ann.follow("Edit a copy");
  await rest(ann);
  await ann.sees("#credit", "Made by Tempi");
  await ann.press("Test this map");
  await ann.sees("#test-doing", /[1-9]\d* of 100000 games/);
  await ann.audit(STRICT);
  await ann.page.locator("#test-cancel").click();
  await ann.sees("#test-about:visible", "A bot plays");

  await ann.page.goto("/editor");
  await ann.page.locator("#generated").getByLabel("Players").selectOption("6");
  await ann.press("Generate a map");
  await rest(ann);
  await ann.sees("#verdict", "None found");
  assert.equal((await saved(ann)).symmetry, "turn6");
  await ann.leave();
});
