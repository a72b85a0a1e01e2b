// Making elements. Strings always become text, never markup.

/** @import {Seat} from "./types.js" */
/** @typedef {Node | string | number | null | undefined | false} Child */
/** @typedef {Record<string, string | number>} Attributes */

/** The element with an id, which the page must have. @param {string} id */
export function byId(id) {
  const element = document.getElementById(id);
  if (!element) throw new Error(`the page has no #${id}`);
  return element;
}

/** @param {string} id */
export const buttonById = (id) => /** @type {HTMLButtonElement} */ (byId(id));

/** @param {string} id */
export const dialogById = (id) => /** @type {HTMLDialogElement} */ (byId(id));

/** The data that the server wrote into the page. @param {string} id */
export const dataById = (id) => JSON.parse(byId(id).textContent ?? "");

/** Replaces an element's children.
 * @template {Element} T @param {T} element @param {Child[]} children */
export function fill(element, ...children) {
  const shown = children.filter((child) => child || child === 0);
  element.replaceChildren(...shown.map((child) => (child instanceof Node ? child : `${child}`)));
  return element;
}

/** Sets an element's text, unless it has that: a screen reader would read it out again.
 * @template {Element} T @param {T} element @param {string} text */
export const setText = (element, text) =>
  element.textContent === text ? element : fill(element, text);

/** @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag @param {string} className @param {Child[]} children */
export const el = (tag, className, ...children) =>
  fill(Object.assign(document.createElement(tag), { className }), ...children);

/** @param {string} tag @param {Attributes} attributes @param {Child[]} children */
export function svg(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, `${value}`);
  return fill(element, ...children);
}

/** @param {string} className @param {() => void} onclick @param {Child[]} children */
export const button = (className, onclick, ...children) =>
  Object.assign(el("button", className, ...children), { type: "button", onclick });

/** The id of the art for a unit or a terrain. @param {string} name */
export const artId = (name) => name.toLowerCase().replaceAll(" ", "-");

/** @param {string} className @param {string} viewBox @param {string} id */
const picture = (className, viewBox, id) =>
  svg("svg", { class: className, viewBox, "aria-hidden": "true" }, svg("use", { href: `#${id}` }));

/** @param {string} kind @param {Seat} seat */
export const portrait = (kind, seat) =>
  picture(`art unit seat-${seat}`, "-33 -35 66 66", artId(kind));

/** A terrain, in its owner's colour. @param {string} terrain @param {Seat} [seat] */
export const tile = (terrain, seat = "nobody") =>
  picture(`art seat-${seat}`, "-36 -38 72 76", artId(terrain));

/** @param {Seat} seat */
export const emblem = (seat) => picture(`emblem seat-${seat}`, "-14 -14 28 28", `emblem-${seat}`);

/** @param {string} name */
export const icon = (name) => picture("icon", "0 0 24 24", `icon-${name}`);

/** Words for screen readers alone. @param {string} text */
export const unseen = (text) => el("span", "unseen", text);

/** @param {number} number @param {string} noun */
export const count = (number, noun) => `${number} ${noun}${number === 1 ? "" : "s"}`;

/** Whether the user wants no movement on the screen. */
export const prefersReducedMotion = () => matchMedia("(prefers-reduced-motion: reduce)").matches;

/** Whether an element has its own use for a key. @param {Element} target @param {string} key */
function usesKey(target, key) {
  if (target.closest("input:not([type=range]), dialog")) return true;
  if (target.closest("select")) return ["ArrowUp", "ArrowDown", " "].includes(key);
  return key === " " && target.closest("button, summary") !== null;
}

/** Runs a handler for each of its keys, unless the user is typing or in a dialog.
 * @param {Record<string, () => void>} handlers
 * @param {boolean} repeats Whether a key that is held down counts again. */
export function onKeys(handlers, repeats = true) {
  addEventListener("keydown", (event) => {
    const taken = usesKey(/** @type {Element} */ (event.target), event.key);
    if (taken || event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey) return;
    const handler = handlers[event.key.length === 1 ? event.key.toLowerCase() : event.key];
    if (!handler) return;
    event.preventDefault();
    if (repeats || !event.repeat) handler();
  });
}
