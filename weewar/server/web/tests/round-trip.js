// Passes every map of a folder through the editor, in both formats: `node tests/round-trip.js FOLDER`.

import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { Host } from "./host.js";
import { closeBrowser, Person } from "./person.js";

/** In the page: opens a file as a draft, paints and undoes, opens the draft again and exports it. */
async function throughTheEditor([file, format]) {
  const names = ["request", "editor/drafts", "editor/sketch", "editor/brush"];
  const modules = await Promise.all(names.map((name) => import(`/assets/js/${name}.js`)));
  const { request, requestJson, createDraft, deleteDraft, Draft, decode, encode, painted } =
    Object.assign({}, ...modules);
  const id = createDraft(decode(await requestJson("/editor/import", new Blob([file]))))
    .split("/")
    .at(-1);
  const draft = Draft.open(id);
  const brush = { layer: "terrain", name: "Base", direction: null, seat: "white" };
  draft.apply((sketch) =>
    painted(sketch, [[0, 0]], brush, { seats: ["white"], buildings: ["Base"] }),
  );
  draft.undo();
  const { sketch } = Draft.open(id);
  deleteDraft(id);
  return (await request(`/editor/export.${format}`, encode(sketch))).text();
}

const host = new Host();
try {
  await host.serve();
  const me = await Person.arrive(host);
  await me.page.goto("/editor");
  const files = readdirSync(process.argv[2]).filter((name) => name.endsWith(".json"));
  for (const name of files) {
    const original = readFileSync(join(process.argv[2], name), "utf8");
    const xml = await me.page.evaluate(throughTheEditor, [original, "xml"]);
    const json = await me.page.evaluate(throughTheEditor, [xml, "json"]);
    assert.deepEqual(JSON.parse(json), JSON.parse(original), name);
  }
  console.log(`${files.length} maps came out equal`);
  await me.leave();
} finally {
  await closeBrowser();
  await host.close();
}
