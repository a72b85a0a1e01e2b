// What a brush does to a sketch.

/** @import {Coord, Seat} from "../types.js" */
/** @import {Cell, Sketch} from "./sketch.js" */
import { around, key } from "../hex.js";
import { cell, cellAt, HOLE, indexOf, withInfo } from "./sketch.js";
import { copied, copies } from "./symmetry.js";

/**
 * @typedef {object} Brush
 * @property {string} layer "terrain", "unit" or "owner".
 * @property {string | null} name The terrain or the kind of unit. Null takes it away.
 * @property {string | null} direction
 * @property {Seat | null} seat
 *
 * @typedef {{seats: Seat[], buildings: string[]}} Names What the server says there is.
 */

/** `paint` has the brush's terrain, unit and colour, as they are in one copy of the map.
 * @param {Cell} old @param {string} layer @param {Cell} paint @param {Names} names */
function brushed(old, layer, paint, { buildings }) {
  const ownerOf = (/** @type {Cell} */ it) =>
    buildings.includes(`${it.terrain}`) ? paint.owner : null;
  if (layer === "terrain") {
    return paint.terrain ? cell({ ...paint, owner: ownerOf(paint), unit: old.unit }) : HOLE;
  }
  if (old === HOLE) return old;
  if (layer === "unit") return cell({ ...old, unit: paint.unit });
  return cell({
    ...old,
    owner: ownerOf(old),
    unit: old.unit && [old.unit[0], paint.owner ?? old.unit[1]],
  });
}

/** The sketch with some hexes and their copies painted.
 * @param {Sketch} sketch @param {Coord[]} hexes @param {Brush} brush @param {Names} names */
export function painted(sketch, hexes, { layer, name, direction, seat }, names) {
  const { info, symmetry } = sketch;
  const paint = cell({
    ...(layer === "terrain" && { terrain: name, direction }),
    ...(layer === "unit" && name && seat && { unit: [name, seat] }),
    owner: seat,
  });
  const [cells, inside] = [[...sketch.cells], hexes.filter((at) => indexOf(info, at) >= 0)];
  const all = inside.map((at) => copies(symmetry, at));
  let { players } = info;
  // The hexes themselves come last, since one may be another's copy.
  for (let copy = (all[0]?.length ?? 0) - 1; copy >= 0; copy--) {
    const colour = copied(symmetry, paint, copy, names.seats);
    for (const index of all.map((it) => indexOf(info, it[copy])).filter((it) => it >= 0)) {
      const [old, next] = [cells[index], brushed(cells[index], layer, colour, names)];
      cells[index] = next;
      const hasColour = colour.owner && [next.owner, next.unit?.[1]].includes(colour.owner);
      if (next !== old && hasColour)
        players = Math.max(players, names.seats.indexOf(`${colour.owner}`) + 1);
    }
  }
  return withInfo({ ...sketch, cells }, { players });
}

/** All that is connected to a hex by hexes of which `belongs` is true.
 * @param {Coord} start @param {(at: Coord, steps: number) => boolean} belongs */
function spread(start, belongs) {
  /** @type {Map<number, [Coord, number]>} */
  const found = new Map([[key(start), [start, 0]]]);
  for (const [at, steps] of found.values()) {
    for (const next of around(at)) {
      if (!found.has(key(next)) && belongs(next, steps + 1))
        found.set(key(next), [next, steps + 1]);
    }
  }
  return [...found.values()].map(([at]) => at);
}

/** @param {Coord} at @param {number} radius */
export const disc = (at, radius) => spread(at, (_, steps) => steps <= radius);

/** The hexes of one terrain that are connected to a hex. @param {Sketch} sketch @param {Coord} at */
export function area(sketch, at) {
  const { terrain } = cellAt(sketch, at);
  return spread(
    at,
    (it) => indexOf(sketch.info, it) >= 0 && cellAt(sketch, it).terrain === terrain,
  );
}
