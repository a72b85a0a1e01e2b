// Measures the CPU time of a frame while a map of 50 by 50 is painted: `node tests/strokes.js`.

import { Host, mapFile, unit } from "./host.js";
import { choose, openFile, rest } from "./maker.js";
import { closeBrowser, Person } from "./person.js";

const FRAMES = 120;
const TERRAINS = ["plain", "forest", "water", "plain", "mountain", "desert", "water", "swamp"];

/** Every terrain in patches, with 100 Bases and 100 units. */
function crowdedMap() {
  const pieces = {};
  for (let index = 0; index < 2500; index++) {
    const [x, y] = [index % 50, Math.floor(index / 50)];
    const seat = x < 25 ? "blue" : "red";
    pieces[`${x},${y}`] = { type: TERRAINS[((x >> 2) * 3 + (y >> 2) * 5) % 8] };
    if (x % 5 === 2 && y % 5 === 2)
      pieces[`${x},${y}`] = { type: "city", ...(x % 45 === 2 && { startFaction: seat }) };
    if (x % 5 === 0 && y % 5 === 0) pieces[`${x},${y}`] = unit(seat, "trooper");
  }
  return mapFile("Large", 50, 50, pieces);
}

/** For each frame that had a pointer's event, all CPU time of the main thread since the frame before. */
function frameTimes(trace) {
  const { pid, tid } = trace.find(({ name }) => name === "FireAnimationFrame");
  const events = trace.filter((it) => it.pid === pid && it.tid === tid).sort((a, b) => a.ts - b.ts);
  const times = [];
  let [time, isDrawn, isPainted] = [0, false, false];
  for (const { name, tdur = 0, args } of events) {
    if (name === "ThreadControllerImpl::RunTask") {
      if (isDrawn && isPainted) times.push(time);
      if (isDrawn) [time, isDrawn, isPainted] = [0, false, false];
      time += tdur / 1000;
    }
    isDrawn ||= name === "FireAnimationFrame";
    isPainted ||= name === "EventDispatch" && args.data.type.startsWith("pointer");
  }
  return times;
}

const host = new Host();
try {
  await host.serve();
  const me = await Person.arrive(host, { viewport: { width: 1400, height: 860 } });
  const { page } = me;
  await openFile(me, host.file("map.json", crowdedMap()));
  await page.getByLabel("Show who gets there first").check();
  const browser = page.context().browser();
  /** Each frame enters a new hex. The first presses the button, and the last lets go and saves. */
  const paint = async (what, terrain, row) => {
    await choose(me, terrain);
    const path = Array.from({ length: FRAMES }, (_, at) => [
      10 + Math.abs((at % 60) - 30),
      row + Math.floor(at / 30) * 5,
    ]);
    const places = await Promise.all(path.map((hex) => me.place(hex)));
    await browser.startTracing(page, { categories: ["devtools.timeline", "toplevel"] });
    for (const [step, place] of places.entries()) {
      await page.mouse.move(...place);
      if (step === 0) await page.mouse.down();
      if (step === FRAMES - 1) await page.mouse.up();
      await page.evaluate(() => new Promise(requestAnimationFrame));
    }
    const times = frameTimes(JSON.parse(await browser.stopTracing()).traceEvents);
    const [median, most, slowest] = [0.5, 0.95, 1].map((share) =>
      times.toSorted((a, b) => a - b)[Math.ceil(share * times.length) - 1].toFixed(1),
    );
    console.log(
      `${what}: ${times.length} frames, median ${median} ms, 95% within ${most}, slowest ${slowest}`,
    );
    await rest(me);
    await me.press("Undo");
    await rest(me);
  };
  await paint("one hex", "Water", 10);
  await page.getByRole("combobox", { name: "Symmetry" }).selectOption("turn2");
  await choose(me, "Brush of 7 hexes");
  await paint("7 hexes, for 2 players", "Desert", 6);
  await page.getByRole("combobox", { name: "Symmetry" }).selectOption("turn6");
  await choose(me, "Brush of 19 hexes");
  await paint("19 hexes, for 6 players", "Swamp", 8);
  await me.leave();
} finally {
  await closeBrowser();
  await host.close();
}
