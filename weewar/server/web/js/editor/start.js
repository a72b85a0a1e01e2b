// The page from which a draft is begun or taken up again.

/** @import {Origin} from "./drafts.js" */
/** @import {Encoded, Sketch} from "./sketch.js" */
import { button, byId, count, dataById, el, fill, setText, unseen } from "../dom.js";
import { bounds, centre } from "../hex.js";
import { circle, traceHex } from "../paint.js";
import { messageOf, requestJson } from "../request.js";
import { colour, INK, surface } from "../sprites.js";
import { addressOf, createDraft, deleteDraft, listDrafts } from "./drafts.js";
import { field, formById } from "./settings.js";
import { cell, coordOf, decode, isSame } from "./sketch.js";
import { detected, fitted, KINDS, symmetrical } from "./symmetry.js";

/** @type {{opening: {sketch: Encoded, origin: Origin} | null, credits: number[], seats: string[],
 *   colours: [string, string][]}} */
const { opening, credits, seats, colours } = dataById("start");

/** @param {() => Promise<void> | void} work */
async function attempt(work, context = "") {
  try {
    await work();
  } catch (error) {
    setText(byId("failure"), `${context}${messageOf(error)}`).hidden = false;
  }
}

/** A map that is symmetrical is kept so. @param {Encoded} encoded */
function opened(encoded) {
  const sketch = decode(encoded);
  return { ...sketch, symmetry: detected(sketch, seats) };
}

/** Plains, in a shape that suits the players. @param {HTMLFormElement} form @returns {Sketch} */
function blank(form) {
  const [players, width, height] = ["players", "width", "height"].map((it) =>
    Number(field(form, it).value),
  );
  const [initial_credits, per_base_credits] = credits;
  const names = { name: "New map", title: "New map", creator: "", maker: "" };
  const info = {
    id: 0,
    ...names,
    revision: 0,
    players,
    initial_credits,
    per_base_credits,
    width,
    height,
  };
  const sketch = {
    info,
    cells: Array(width * height).fill(cell({ terrain: "Plains" })),
    symmetry: null,
  };
  const kind = Object.keys(KINDS).find((it) => KINDS[it].moves.length === players);
  return kind ? symmetrical({ ...sketch, symmetry: fitted(sketch, kind) }, seats) : sketch;
}

/** @param {Sketch} sketch */
function thumbnail({ info, cells }) {
  const pen = surface(480, 320);
  const { left, top, right, bottom } = bounds([
    [0, 0],
    [info.width, info.height - 1],
  ]);
  const scale = Math.min(480 / (right - left), 320 / (bottom - top));
  pen.setTransform(
    scale,
    0,
    0,
    scale,
    240 - (scale * (left + right)) / 2,
    160 - (scale * (top + bottom)) / 2,
  );
  const grounds = new Map(colours);
  for (const [index, { terrain, owner, unit }] of cells.entries()) {
    const [point, seat] = [centre(coordOf(info, index)), unit?.[1] ?? owner];
    if (!terrain) continue;
    pen.beginPath();
    traceHex(pen, point);
    Object.assign(pen, { fillStyle: grounds.get(terrain) }).fill();
    if (!seat) continue;
    circle(pen, point, 20);
    Object.assign(pen, { fillStyle: colour(seat), strokeStyle: INK, lineWidth: 4 }).fill();
    pen.stroke();
  }
  return Object.assign(pen.canvas, { className: "thumbnail" });
}

function showDrafts() {
  const cards = listDrafts().map(({ id, changed, sketch }) => {
    const { title, width, height, players } = sketch.info;
    const link = Object.assign(el("a", "whole", el("bdi", "", title || "Untitled")), {
      href: addressOf(id),
    });
    const when = new Date(changed).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
    const remove = () => {
      deleteDraft(id);
      showDrafts();
    };
    const question = el("summary", "button", "Delete", unseen(` ${title}`));
    return el(
      "li",
      "card",
      thumbnail(sketch),
      el("h2", "", link),
      el("p", "quiet", `${width} × ${height}, ${count(players, "player")}`, el("br", ""), when),
      el("details", "confirmed", question, button("danger", remove, "Yes, delete")),
    );
  });
  byId("drafts").hidden = !cards.length;
  fill(/** @type {Element} */ (byId("drafts").lastElementChild), ...cards);
}

/** @param {string} id @param {(form: HTMLFormElement) => Promise<Sketch> | Sketch} make */
function startFrom(id, make) {
  formById(id).onsubmit = (event) => {
    event.preventDefault();
    attempt(async () => location.assign(createDraft(await make(formById(id)))));
  };
}

startFrom("blank", blank);
startFrom("generated", async (form) => {
  const wish = { players: Number(field(form, "players").value), theme: field(form, "theme").value };
  return opened(await requestJson("/editor/generate", wish));
});
const files = /** @type {HTMLInputElement} */ (byId("file"));
files.onchange = async () => {
  const file = files.files?.[0];
  if (!file) return;
  const open = async () =>
    location.assign(createDraft(opened(await requestJson("/editor/import", file))));
  await attempt(open, `“${file.name}” was not opened. `);
  files.value = "";
};

if (opening) {
  attempt(() => {
    const [sketch, { origin }] = [opened(opening.sketch), opening];
    // One's own map has one draft, in which its next revision may have been begun.
    const begun = listDrafts().find(
      (it) =>
        it.origin?.map === origin.map &&
        it.origin.revises === origin.revises &&
        (origin.revises || isSame(it.sketch, sketch)),
    );
    location.replace(begun ? addressOf(begun.id) : createDraft(sketch, origin));
  });
}
attempt(showDrafts);
for (const event of ["storage", "pageshow"]) addEventListener(event, () => attempt(showDrafts));
