// Measures the CPU time of a frame while the board is dragged and zoomed: `node tests/frames.js MAP`.

import { Host, launch, Person } from "./harness.js";

const FRAMES = 120;
const [host, browser] = [new Host(), await launch()];
try {
  const { url } = await host.start("play", "--no-browser", "--port", "0", "--map", process.argv[2]);
  const me = await Person.arrive(browser, host, { viewport: { width: 1400, height: 860 } });
  const { page } = me;
  const meter = await page.context().newCDPSession(page);
  await meter.send("Performance.enable", { timeDomain: "threadTicks" });
  const spent = async () => {
    const { metrics } = await meter.send("Performance.getMetrics");
    return metrics.find(({ name }) => name === "TaskDuration").value * 1000;
  };
  const measure = async (what, move) => {
    const began = await spent();
    for (let frame = 0; frame < FRAMES; frame++) {
      await move(Math.sin(frame / 10));
      await page.evaluate(() => new Promise(requestAnimationFrame));
    }
    console.log(`${what}: ${(((await spent()) - began) / FRAMES).toFixed(1)} ms a frame`);
  };
  const drag = async (what) => {
    await page.mouse.move(500, 400);
    await page.mouse.down();
    await measure(what, (swing) => page.mouse.move(500 + swing * 400, 400 + swing * 100));
    await page.mouse.up();
  };

  await page.goto(url);
  await me.settle();
  await drag("drag at playing size");
  await page.keyboard.press("0");
  await drag("drag the whole map");
  await measure("zoom", (swing) => page.mouse.wheel(0, -swing * 50));
  await me.leave();
} finally {
  await browser.close();
  await host.close();
}
