// Where hexes lie in the picture. Odd rows sit half a hex to the right.

/** @import {Coord, Point} from "./types.js" */

export const WIDTH = 64;
export const RADIUS = WIDTH / Math.sqrt(3);
const ROW = RADIUS * 1.5;

/** A coordinate as a key for maps and sets. @param {Coord} at */
export const key = ([x, y]) => y * 1024 + x;

/** @param {Coord | null | undefined} a @param {Coord | null | undefined} b */
export const same = (a, b) => !!a && !!b && key(a) === key(b);

/** @param {Coord} at @returns {Point} */
export const centre = ([x, y]) => ({ x: (x + (y & 1) / 2) * WIDTH, y: y * ROW });

/** The places around one, clockwise from the east. @param {Coord} at @returns {Coord[]} */
export function around([x, y]) {
  const right = x + (y & 1);
  return [
    [x + 1, y],
    [right, y + 1],
    [right - 1, y + 1],
    [x - 1, y],
    [right - 1, y - 1],
    [right, y - 1],
  ];
}

/** The item that lies nearest to a point.
 * @template T @param {T[]} items @param {(item: T) => Coord} place @param {Point} point */
export function nearest(items, place, point) {
  const gap = (/** @type {T} */ item) => distance(centre(place(item)), point);
  return items.reduce((best, item) => (gap(item) < gap(best) ? item : best));
}

/** The hex that holds a point. @param {Point} point */
export function hexAt(point) {
  /** @type {Coord} */
  const guess = [Math.round(point.x / WIDTH), Math.round(point.y / ROW)];
  return nearest([guess, ...around(guess)], (at) => at, point);
}

/** The corner at which a hex's side number `side` begins.
 * @param {Point} middle @param {number} side @returns {[number, number]} */
export function corner({ x, y }, side, radius = RADIUS) {
  const angle = ((side - 0.5) * Math.PI) / 3;
  return [x + radius * Math.cos(angle), y + radius * Math.sin(angle)];
}

/** @param {Point} a @param {Point} b */
export const distance = (a, b) => Math.hypot(a.x - b.x, a.y - b.y);

/** @param {Point} a @param {Point} b @param {number} share @returns {Point} */
export const between = (a, b, share) => ({
  x: a.x + (b.x - a.x) * share,
  y: a.y + (b.y - a.y) * share,
});

/** @typedef {{left: number, top: number, right: number, bottom: number}} Box */

/** The box around some hexes. @param {Coord[]} hexes @returns {Box} */
export function bounds(hexes) {
  const box = { left: Infinity, top: Infinity, right: -Infinity, bottom: -Infinity };
  for (const { x, y } of hexes.map(centre)) {
    box.left = Math.min(box.left, x - WIDTH * 0.75);
    box.right = Math.max(box.right, x + WIDTH * 0.75);
    box.top = Math.min(box.top, y - WIDTH * 0.75);
    box.bottom = Math.max(box.bottom, y + WIDTH * 0.9);
  }
  return box;
}

/** Whether any of the hex around a point can show in a box. @param {Box} box @param {Point} point */
export const touches = (box, { x, y }) =>
  x > box.left - WIDTH && x < box.right + WIDTH && y > box.top - WIDTH && y < box.bottom + WIDTH;
