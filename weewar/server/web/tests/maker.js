// What a person does in the editor, for its tests and measurements.

import { readFileSync } from "node:fs";
import { IS_FIREFOX } from "./person.js";

/** Types over a field's number. In Firefox, `fill` would add digits to it. */
export async function typeNumber(field, number) {
  await field.press("Control+a");
  await field.pressSequentially(`${number}`);
}

/** Waits until the editor has drawn all, and has the server's answer about it. */
export async function rest(person) {
  await person.settle();
  await person.page.locator('#flaws[aria-busy="false"]').waitFor({ state: "attached" });
}

export async function startBlank(person, { players = 2, width = 10, height = 8 } = {}) {
  const form = person.page.locator("#blank");
  await person.page.goto("/editor");
  await form.getByLabel("Players").selectOption(`${players}`);
  await typeNumber(form.getByLabel("Width"), width);
  await typeNumber(form.getByLabel("Height"), height);
  await person.press("Start drawing");
  await rest(person);
}

export async function openFile(person, path) {
  await person.page.goto("/editor");
  await person.page.getByLabel("open a file").setInputFiles(path);
  await rest(person);
}

export async function choose(person, ...names) {
  for (const name of names) await person.page.getByRole("radio", { name, exact: true }).check();
}

/** Drags the mouse in straight lines through some hexes. */
export async function stroke(person, first, ...others) {
  const { mouse } = person.page;
  await mouse.move(...(await person.place(first)));
  await mouse.down();
  for (const hex of others) await mouse.move(...(await person.place(hex)));
  await mouse.up();
}

/** The text of the file that an export saves. */
export async function exported(person, format) {
  if (IS_FIREFOX) {
    // Its driver reports no download of a file that the page has made.
    await person.page.evaluate(() => {
      const create = URL.createObjectURL;
      window.savedText = new Promise((resolve) => {
        URL.createObjectURL = (file) => {
          resolve(file.text());
          return create(file);
        };
      });
    });
    await person.press(`Export as ${format}`);
    return person.page.evaluate(() => window.savedText);
  }
  const download = person.page.waitForEvent("download");
  await person.press(`Export as ${format}`);
  return readFileSync(await (await download).path(), "utf8");
}

/** The open draft as it is stored, in words: a function of "x,y", with its `info` and all `cells`. */
export async function saved(person) {
  const { sketch } = await person.page.evaluate(() =>
    JSON.parse(localStorage.getItem(`map draft ${location.pathname.split("/").at(-1)}`)),
  );
  const cells = sketch.cells.map((index) => {
    const { owner, terrain, direction, unit } = sketch.legend[index];
    return [owner, terrain, direction, unit?.[1], unit?.[0]].filter(Boolean).join(" ");
  });
  const at = (x, y) => cells[y * sketch.info.width + x];
  return { at, cells, info: sketch.info, symmetry: sketch.symmetry?.kind };
}
