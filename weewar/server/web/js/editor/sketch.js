// A map as the editor holds it. A sketch is never changed, so the history can keep each one.

/** @import {Coord, Seat} from "../types.js" */

/**
 * @typedef {object} Cell One place of the map. Equal cells are the same object.
 * @property {string | null} terrain Null is a hole.
 * @property {string | null} direction Which way a Bridge is drawn.
 * @property {Seat | null} owner
 * @property {[string, Seat] | null} unit
 *
 * @typedef {object} Info
 * @property {number} id
 * @property {string} name As files hold it, with HTML entities.
 * @property {string} title The name as plain text.
 * @property {string} creator
 * @property {string} maker The creator as plain text.
 * @property {number} revision
 * @property {number} players
 * @property {number} initial_credits
 * @property {number} per_base_credits
 * @property {number} width
 * @property {number} height
 *
 * @typedef {{kind: string, across: number, down: number}} Symmetry See symmetry.js.
 * @typedef {{info: Info, cells: Cell[], symmetry: Symmetry | null}} Sketch Its cells go row by row.
 * @typedef {{info: Info, legend: Cell[], cells: number[], symmetry?: Symmetry | null}} Encoded
 *   A sketch as it is stored, and as the server reads and writes it.
 */

/** @type {Map<string, Cell>} */
const known = new Map();

/** @param {Partial<Cell>} parts @returns {Cell} */
export function cell({ terrain = null, direction = null, owner = null, unit = null }) {
  const name = `${terrain} ${direction} ${owner} ${unit}`;
  const found = known.get(name) ?? { terrain, direction, owner, unit };
  known.set(name, found);
  return found;
}

export const HOLE = cell({});

/** @param {Sketch} sketch @returns {Encoded} */
export function encode({ info, cells, symmetry }) {
  const legend = [...new Set(cells)];
  const numbers = new Map(legend.map((it, index) => [it, index]));
  return { info, legend, cells: cells.map((it) => numbers.get(it) ?? 0), symmetry };
}

/** @param {Encoded} encoded @returns {Sketch} */
export function decode({ info, legend, cells, symmetry = null }) {
  const shared = legend.map(cell);
  return { info, cells: cells.map((index) => shared[index]), symmetry };
}

/** @param {Sketch} a @param {Sketch} b */
export const isSame = (a, b) =>
  JSON.stringify([a.info, a.symmetry]) === JSON.stringify([b.info, b.symmetry]) &&
  a.cells.every((it, index) => it === b.cells[index]);

/** The place of a hex among the cells, or -1 if it is outside. @param {Info} info @param {Coord} at */
export const indexOf = ({ width, height }, [x, y]) =>
  x >= 0 && x < width && y >= 0 && y < height ? y * width + x : -1;

/** @param {Info} info @param {number} index @returns {Coord} */
export const coordOf = ({ width }, index) => [index % width, Math.floor(index / width)];

/** @param {Sketch} sketch @param {Coord} at */
export const cellAt = ({ info, cells }, at) => cells[indexOf(info, at)] ?? HOLE;

/** @param {Sketch} sketch @param {Partial<Info>} change @returns {Sketch} */
export const withInfo = (sketch, change) => ({ ...sketch, info: { ...sketch.info, ...change } });

/** A name is HTML in a file, so what looks like an entity has to be escaped.
 * @param {Sketch} sketch @param {string} title */
export const named = (sketch, title) =>
  withInfo(sketch, { title, name: title.replace(/&(?=#?\w+;)/g, "&amp;") });

/** `anchor` says where the old map goes: 0, 1 or 2 from the left, plus 0, 3 or 6 from the top.
 * @param {Sketch} sketch @param {number} width @param {number} height @param {number} anchor
 * @param {Cell} filling @returns {Sketch} */
export function resized(sketch, width, height, anchor, filling) {
  const info = { ...sketch.info, width, height };
  const dx = Math.trunc(((width - sketch.info.width) * (anchor % 3)) / 2);
  // An odd number of rows would move every second row sideways.
  const dy = 2 * Math.trunc(((height - sketch.info.height) * Math.floor(anchor / 3)) / 4);
  const cells = Array.from({ length: width * height }, (_, index) => {
    const [x, y] = coordOf(info, index);
    return sketch.cells[indexOf(sketch.info, [x - dx, y - dy])] ?? filling;
  });
  return { ...sketch, info, cells };
}
