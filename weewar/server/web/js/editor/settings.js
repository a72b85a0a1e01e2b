// The forms for all of a map but its hexes: name, players, credits, symmetry and size.

/** @import {Seat} from "../types.js" */
/** @import {Draft} from "./drafts.js" */
/** @import {Sketch} from "./sketch.js" */
import { buttonById, byId, dialogById, fill, setText } from "../dom.js";
import { cell, named, resized, withInfo } from "./sketch.js";
import { fitted, KINDS, symmetrical } from "./symmetry.js";

const NUMBERS = /** @type {const} */ (["players", "initial_credits", "per_base_credits"]);

/** @param {string} id */
export const formById = (id) => /** @type {HTMLFormElement} */ (byId(id));

/** @param {HTMLFormElement} form @param {string} name */
export const field = (form, name) =>
  /** @type {HTMLInputElement} */ (form.elements.namedItem(name));

/** @param {string} id */
const inputById = (id) => /** @type {HTMLInputElement} */ (byId(id));

/** @param {Sketch} sketch @param {string | undefined} kind @returns {Sketch} */
const withSymmetry = (sketch, kind) => ({
  ...sketch,
  symmetry: kind ? fitted(sketch, kind) : null,
});

/** @param {Draft} draft @param {Seat[]} seats */
export function listenToSettings(draft, seats) {
  const [name, symmetry, form] = [inputById("name"), inputById("symmetry"), formById("settings")];
  name.oninput = () => draft.preview((sketch) => named(sketch, name.value));
  name.onchange = name.onblur = () => draft.commit();
  form.onsubmit = (event) => event.preventDefault();
  for (const number of NUMBERS) {
    const input = field(form, number);
    input.onchange = () => {
      if (input.reportValidity())
        draft.apply((it) => withInfo(it, { [number]: Number(input.value) }));
    };
    input.onblur = () => showSettings(draft.sketch);
  }

  const kinds = Object.entries(KINDS).map(([kind, { label }]) => new Option(label, kind));
  fill(symmetry, new Option("Off", ""), ...kinds);
  symmetry.onchange = () => draft.apply((sketch) => withSymmetry(sketch, symmetry.value));
  byId("copy-share").onclick = () =>
    draft.apply((sketch) => {
      const copy = symmetrical(sketch, seats);
      const colours = [...new Set(copy.cells)].flatMap((it) => [it.owner, it.unit?.[1]]);
      const players = seats.findLastIndex((seat) => colours.includes(seat)) + 1;
      return withInfo(copy, { players: Math.max(players, KINDS[symmetry.value].moves.length) });
    });
  listenToResizing(draft);
}

/** @param {Draft} draft */
function listenToResizing(draft) {
  const dialog = dialogById("resizing");
  const form = /** @type {HTMLFormElement} */ (dialog.firstElementChild);
  byId("resize").onclick = () => {
    field(form, "width").value = `${draft.sketch.info.width}`;
    field(form, "height").value = `${draft.sketch.info.height}`;
    dialog.showModal();
  };
  form.onsubmit = ({ submitter }) => {
    if (!submitter?.matches(".primary")) return;
    const [width, height, anchor] = ["width", "height", "anchor"].map((it) =>
      Number(field(form, it).value),
    );
    const filling = cell({ terrain: field(form, "terrain").value || null });
    draft.apply((it) =>
      withSymmetry(resized(it, width, height, anchor, filling), it.symmetry?.kind),
    );
  };
}

/** @param {Sketch} sketch */
export function showSettings({ info, symmetry }) {
  /** @type {(input: HTMLInputElement, value: string | number) => void} */
  const show = (input, value) => {
    const isTyping = input.matches("input:focus") && document.hasFocus();
    if (input.value !== `${value}` && !isTyping) input.value = `${value}`;
  };
  show(inputById("name"), info.title);
  show(inputById("symmetry"), symmetry?.kind ?? "");
  for (const number of NUMBERS) show(field(formById("settings"), number), info[number]);
  buttonById("copy-share").disabled = !symmetry;
  setText(byId("resize"), `Resize ${info.width} × ${info.height}`);
  setText(byId("credit"), info.maker && `Made by ${info.maker}, who keeps the credit.`);
  const title = `${info.title || "Map editor"} · Tempi`;
  if (document.title !== title) document.title = title;
}
