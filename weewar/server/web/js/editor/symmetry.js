// Mirroring and turning a map, with each player's colour going to the next player.
//
// The sums here count columns in half hexes, so that the hex (x, y) is in column 2x, or 2x + 1 in
// an odd row. A symmetry's `across` and `down` are twice the column and row of its middle.

/** @import {Coord, Seat} from "../types.js" */
/** @import {Cell, Sketch, Symmetry} from "./sketch.js" */
import { between, centre, distance } from "../hex.js";
import { cell, cellAt, coordOf, HOLE, indexOf } from "./sketch.js";

/** @typedef {(column: number, row: number) => [number, number]} Move About the origin. */

/** @type {(sixths: number) => Move} */
const turn = (sixths) => (column, row) =>
  sixths ? turn(sixths - 1)((column - 3 * row) / 2, (column + row) / 2) : [column, row];
/** @type {Move} */
const sideways = (column, row) => [-column, row];
/** @type {Move} */
const upsideDown = (column, row) => [column, -row];

/** For each kind, the moves that take the first player's side to that of each player.
 * @type {Record<string, {label: string, moves: Move[]}>} */
export const KINDS = {
  turn2: { label: "2 players: rotate", moves: [0, 3].map(turn) },
  sideways: { label: "2 players: mirror left and right", moves: [turn(0), sideways] },
  upright: { label: "2 players: mirror top and bottom", moves: [turn(0), upsideDown] },
  turn3: { label: "3 players: rotate", moves: [0, 2, 4].map(turn) },
  both: { label: "4 players: mirror both ways", moves: [turn(0), sideways, turn(3), upsideDown] },
  turn6: { label: "6 players: rotate", moves: [0, 1, 2, 3, 4, 5].map(turn) },
};

/** A step along a Bridge, for each of its directions. @type {[string, number, number][]} */
const BRIDGES = [
  ["ew", 2, 0],
  ["nwse", 1, 1],
  ["nesw", 1, -1],
];

/** A hex and its copies, which may be outside the map. Where the middle does not suit the kind of
 * symmetry, they are not whole numbers.
 * @param {Symmetry | null} symmetry @param {Coord} at @returns {Coord[]} */
export function copies(symmetry, [x, y]) {
  if (!symmetry) return [[x, y]];
  const [across, down] = [symmetry.across / 2, symmetry.down / 2];
  return KINDS[symmetry.kind].moves.map((move) => {
    const [column, row] = move(2 * x + (y & 1) - across, y - down);
    return [(column + across - ((row + down) & 1)) / 2, row + down];
  });
}

/** A cell as it is in copy number `copy`.
 * @param {Symmetry | null} symmetry @param {Cell} original @param {number} copy @param {Seat[]} seats */
export function copied(symmetry, original, copy, seats) {
  if (!symmetry || !copy) return original;
  const { moves } = KINDS[symmetry.kind];
  const swapped = (/** @type {Seat} */ seat) => {
    const number = seats.indexOf(seat);
    const place = number % moves.length;
    // Two mirrors undo each other, while two turns add up.
    const next = symmetry.kind === "both" ? place ^ copy : (place + copy) % moves.length;
    return seats[number - place + next] ?? seat;
  };
  const { terrain, direction, owner, unit } = original;
  const step = BRIDGES.find(([name]) => name === direction);
  const [column, row] = step ? moves[copy](step[1], step[2]) : [0, 0];
  return cell({
    terrain,
    direction: step && BRIDGES.find(([, dx, dy]) => dx * row === dy * column)?.[0],
    owner: owner && swapped(owner),
    unit: unit && [unit[0], swapped(unit[1])],
  });
}

/** @param {Sketch} sketch */
const hexesOf = ({ info, cells }) =>
  cells.flatMap((it, index) => (it === HOLE ? [] : [coordOf(info, index)]));

/** How many hexes have the same terrain as all their copies.
 * @param {Sketch} sketch @param {Symmetry} symmetry @param {Coord[]} hexes */
function agreement(sketch, symmetry, hexes) {
  const agrees = (/** @type {Coord} */ at) =>
    copies(symmetry, at).every((it) => cellAt(sketch, it).terrain === cellAt(sketch, at).terrain);
  return hexes.filter(agrees).length;
}

/** The symmetry of a kind whose middle best fits what has been drawn.
 * @param {Sketch} sketch @param {string} kind @returns {Symmetry} */
export function fitted(sketch, kind) {
  const hexes = hexesOf(sketch);
  const span = (/** @type {number[]} */ all, /** @type {number} */ otherwise) =>
    all.length ? Math.min(...all) + Math.max(...all) : otherwise;
  const columns = hexes.map(([x, y]) => 2 * x + (y & 1));
  const rows = hexes.map(([, y]) => y);
  const across = span(columns, 2 * sketch.info.width - 1);
  const down = span(rows, sketch.info.height - 1);
  const nearby = [0, -1, 1, -2, 2];
  const candidates = nearby
    .flatMap((dy) => nearby.map((dx) => ({ kind, across: across + dx, down: down + dy })))
    .filter((it) => copies(it, [0, 0]).flat().every(Number.isInteger));
  // Of a very large map, some hexes tell as much as all.
  const sample = hexes.filter((_, index) => index % Math.ceil(hexes.length / 3000) === 0);
  const scores = candidates.map((it) => agreement(sketch, it, sample));
  return candidates[scores.indexOf(Math.max(...scores))];
}

/** The symmetry that a map for its number of players has already, if it has one.
 * @param {Sketch} sketch @param {Seat[]} seats */
export function detected(sketch, seats) {
  const holds = (/** @type {Symmetry} */ symmetry) =>
    hexesOf(sketch).every((at) =>
      copies(symmetry, at).every((it, copy) => {
        const [wanted, found] = [
          copied(symmetry, cellAt(sketch, at), copy, seats),
          cellAt(sketch, it),
        ];
        return wanted === cell({ ...found, direction: wanted.direction });
      }),
    );
  const kinds = Object.keys(KINDS).filter((it) => KINDS[it].moves.length === sketch.info.players);
  return kinds.map((kind) => fitted(sketch, kind)).find(holds) ?? null;
}

/** The map with the first player's side copied to all others. A hex that has no room for its copies
 * is removed. @param {Sketch} sketch @param {Seat[]} seats @returns {Sketch} */
export function symmetrical(sketch, seats) {
  const { info, symmetry } = sketch;
  const isFirst = (/** @type {Cell} */ it) => (it.unit?.[1] ?? it.owner) === seats[0];
  const pieces = hexesOf(sketch).filter((at) => isFirst(cellAt(sketch, at)));
  const mean = pieces
    .map(centre)
    .reduce((sum, point, index) => between(sum, point, 1 / (index + 1)), { x: 0, y: 0 });
  // Off the grid, so that no two hexes are equally near.
  const home = { x: mean.x - 0.37, y: mean.y - 0.11 };
  const cells = sketch.cells.map(() => HOLE);
  for (const at of hexesOf(sketch)) {
    const all = copies(symmetry, at);
    const gaps = all.map((it) => distance(centre(it), home));
    if (gaps[0] > Math.min(...gaps) || all.some((it) => indexOf(info, it) < 0)) continue;
    // The hex itself comes last, since on a mirror's line it is its own copy.
    for (const [copy, it] of [...all.entries()].reverse()) {
      cells[indexOf(info, it)] = copied(symmetry, cellAt(sketch, at), copy, seats);
    }
  }
  return { ...sketch, cells };
}
