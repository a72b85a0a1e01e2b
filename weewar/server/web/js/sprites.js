// The SVG art as bitmaps at the present zoom, which a canvas copies far faster than it draws paths.

/** @import {Point, Seat} from "./types.js" */
import { byId } from "./dom.js";

/** The side of a sprite, in the art's own units. */
const CELL = 80;
const COLUMNS = 10;
export const INK = "#17202b";

/** The colour that the style sheet gives to a name. @param {string} name */
export const colour = (name) =>
  getComputedStyle(document.documentElement).getPropertyValue(`--${name}`);

/** @param {number} width @param {number} height */
export function surface(width, height) {
  const canvas = Object.assign(document.createElement("canvas"), { width, height });
  return /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
}

/** @param {number} index */
const cellOf = (index) => [(index % COLUMNS) * CELL, Math.floor(index / COLUMNS) * CELL];

export class Sprites {
  /** Device pixels to a unit of the art. */
  scale = 1;
  /** @type {Map<string, HTMLCanvasElement>} */
  #cache = new Map();
  #ids;
  #sheets;

  /** Makes one sheet of all the art for each side. @param {Seat[]} seats */
  static async load(seats) {
    const source = byId("art");
    const ids = [...source.querySelectorAll("defs > [id]")].map(({ id }) => id);
    const definitions = new XMLSerializer().serializeToString(source);
    const cells = ids.map((id, index) => {
      const [x, y] = cellOf(index);
      return `<use href="#${id}" x="${x + CELL / 2}" y="${y + CELL / 2}"/>`;
    });
    const sheets = ["nobody", ...seats].map(async (seat) => {
      const image = new Image();
      const sheet = `<svg xmlns="http://www.w3.org/2000/svg" width="${COLUMNS * CELL}"
        height="${Math.ceil(ids.length / COLUMNS) * CELL}" color="${colour(seat)}"
        fill="${colour(seat)}" stroke="${INK}" stroke-width="1.5" stroke-linejoin="round"
        stroke-linecap="round">${definitions}${cells.join("")}</svg>`;
      image.src = `data:image/svg+xml,${encodeURIComponent(sheet)}`;
      await image.decode();
      return /** @type {const} */ ([seat, image]);
    });
    return new Sprites(ids, new Map(await Promise.all(sheets)));
  }

  /** @param {string[]} ids @param {Map<Seat, HTMLImageElement>} sheets */
  constructor(ids, sheets) {
    this.#ids = ids;
    this.#sheets = sheets;
  }

  /** @param {number} scale */
  rescale(scale) {
    if (scale !== this.scale) this.#cache.clear();
    this.scale = scale;
  }

  /** The ids of all the looks of a terrain. @param {string} id */
  looks(id) {
    return this.#ids.filter((other) => other.replace(/-\d$/, "") === id);
  }

  /** Draws a piece of art around the origin.
   * @param {CanvasRenderingContext2D} pen @param {string} id @param {Seat} [seat] */
  draw(pen, id, seat = "nobody") {
    const [x, y] = cellOf(this.#ids.indexOf(id));
    const sheet = /** @type {HTMLImageElement} */ (this.#sheets.get(seat));
    pen.drawImage(sheet, x, y, CELL, CELL, -CELL / 2, -CELL / 2, CELL, CELL);
  }

  /** Copies a sprite to a point of the board. `make` draws it the first time that it is asked for.
   * @param {CanvasRenderingContext2D} pen @param {Point} point @param {string} name
   * @param {(pen: CanvasRenderingContext2D) => void} make */
  stamp(pen, { x, y }, name, make) {
    const { scale } = this;
    const half = Math.ceil((CELL / 2) * scale);
    let sprite = this.#cache.get(name);
    if (!sprite) {
      const blank = surface(half * 2, half * 2);
      blank.setTransform(scale, 0, 0, scale, half, half);
      make(blank);
      sprite = blank.canvas;
      this.#cache.set(name, sprite);
    }
    // Whole pixels keep the copy sharp.
    const [left, top] = [Math.round(x * scale) - half, Math.round(y * scale) - half];
    pen.drawImage(sprite, left / scale, top / scale, (half * 2) / scale, (half * 2) / scale);
  }
}
