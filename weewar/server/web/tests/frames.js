// Measures the CPU time of a frame while the board is dragged and zoomed: `node tests/frames.js MAP`.

import { Host } from "./host.js";
import { closeBrowser, Person } from "./person.js";

const FRAMES = 120;
const host = new Host();
try {
  const { url } = await host.start("play", "--no-browser", "--port", "0", "--map", process.argv[2]);
  const me = await Person.arrive(host, { viewport: { width: 1400, height: 860 } });
  const { page } = me;
  const meter = await page.context().newCDPSession(page);
  await meter.send("Performance.enable", { timeDomain: "threadTicks" });
  const spent = async () => {
    const { metrics } = await meter.send("Performance.getMetrics");
    return metrics.find(({ name }) => name === "TaskDuration").value * 1000;
  };
  const report = async (what, began) =>
    console.log(`${what}: ${(((await spent()) - began) / FRAMES).toFixed(1)} ms a frame`);
  const drag = async (what) => {
    await page.mouse.move(500, 400);
    await page.mouse.down();
    const began = await spent();
    for (let frame = 0; frame < FRAMES; frame++) {
      const swing = Math.sin(frame / 10);
      await page.mouse.move(500 + swing * 400, 400 + swing * 100);
      await page.evaluate(() => new Promise(requestAnimationFrame));
    }
    await report(what, began);
    await page.mouse.up();
  };

  await page.goto(url);
  await me.settle();
  await drag("drag at playing size");
  await page.keyboard.press("0");
  await drag("drag the whole map");
  // From within the page, so that a busy machine does not look like a wheel that has come to rest.
  const began = await spent();
  await page.evaluate(async (frames) => {
    for (let frame = 0; frame < frames; frame++) {
      const turn = { deltaY: -Math.sin(frame / 10) * 50, clientX: 500, clientY: 400 };
      document.getElementById("board").dispatchEvent(new WheelEvent("wheel", turn));
      await new Promise(requestAnimationFrame);
    }
  }, FRAMES);
  await report("zoom", began);
  await me.leave();
} finally {
  await closeBrowser();
  await host.close();
}
