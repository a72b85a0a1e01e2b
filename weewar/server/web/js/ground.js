// The terrain, drawn once for an area somewhat larger than the view and then only copied.

/** @import {Coord, Point, Scene, Seat} from "./types.js" */
/** @import {Box} from "./hex.js" */
/** @import {Sprites} from "./sprites.js" */
import { artId } from "./dom.js";
import { around, bounds, centre, corner, key, RADIUS, touches } from "./hex.js";
import { colour, surface } from "./sprites.js";

/** @typedef {{at: Coord, point: Point, terrain: string, look: string, shores: number[], edge: boolean}} Tile */

const WET = new Set(["Water", "Bridge", "Harbor"]);
const BUSY = new Set(["Base", "Airfield", "Harbor", "Repairshop"]);
const SLAB_DEPTH = 9;
/** The share of the view that is drawn beyond each of its sides. */
const SPARE = 0.25;

/** @param {Box} a @param {Box} b */
const overlap = (a, b) =>
  a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;

/** @param {Box} a @param {Box} b @returns {Box} */
const union = (a, b) => ({
  left: Math.min(a.left, b.left),
  top: Math.min(a.top, b.top),
  right: Math.max(a.right, b.right),
  bottom: Math.max(a.bottom, b.bottom),
});

export class Ground {
  /** @type {Map<number, Tile>} */
  tiles = new Map();
  #sprites;
  #given;
  /** The looks of each terrain. The editor gives holes an empty name. */
  #looks = new Map([["", ["hole"]]]);
  /** The parts of the bitmap that are out of date. @type {Box[]} */
  #stale = [];
  #pen = surface(1, 1);
  /** What the bitmap now holds. */
  #drawn = { box: bounds([]), scale: 0, owners: new Map() };

  /** @param {Scene["tiles"]} tiles @param {Sprites} sprites */
  constructor(tiles, sprites) {
    this.#sprites = sprites;
    this.#given = new Map(tiles.map((tile) => [key([tile[0], tile[1]]), tile]));
    for (const [x, y] of tiles) this.#lay([x, y]);
    this.box = bounds([...this.tiles.values()].map((tile) => tile.at));
  }

  /** Works out how a hex looks among its neighbours. @param {Coord} at */
  #lay(at) {
    const given = this.#given.get(key(at));
    if (!given) return;
    const [x, y, terrain, direction] = given;
    const next = around(at).map((it) => this.#given.get(key(it))?.[2]);
    const choices = this.#looks.get(terrain) ?? this.#sprites.looks(artId(terrain));
    this.#looks.set(terrain, choices);
    const scatter = Math.imul(x * 73 + y * 151, 0x9e3779b1) >>> 16;
    const slanted = terrain === "Bridge" && direction && direction !== "ew";
    const isDry = (/** @type {number} */ side) => !WET.has(next[side] || "Water");
    this.tiles.set(key(at), {
      at,
      point: centre(at),
      terrain,
      look: slanted ? `bridge-${direction}` : choices[scatter % choices.length],
      shores: terrain === "Water" ? [0, 1, 2, 3, 4, 5].filter(isDry) : [],
      edge: !!terrain && (!next[1] || !next[2]),
    });
  }

  /** Changes some hexes, or their owners. Only the bitmap around them is drawn again.
   * @param {Scene["tiles"]} tiles */
  update(tiles) {
    for (const tile of tiles) this.#given.set(key([tile[0], tile[1]]), tile);
    for (const [x, y] of tiles) {
      const hexes = [.../** @type {Coord[]} */ ([[x, y]]), ...around([x, y])];
      for (const at of hexes) this.#lay(at);
      const box = bounds(hexes);
      const near = this.#stale.filter((other) => overlap(box, other));
      this.#stale = [...this.#stale.filter((it) => !near.includes(it)), near.reduce(union, box)];
    }
  }

  /** Whether a hex has so much drawn on it that a unit would be lost there. @param {Coord} at */
  isBusy(at) {
    return BUSY.has(this.tiles.get(key(at))?.terrain ?? "");
  }

  /** @param {CanvasRenderingContext2D} pen @param {Box} view @param {Map<number, Seat>} owners */
  paint(pen, view, owners) {
    const { scale } = this.#sprites;
    const [needed, drawn] = [this.#within(view, 0), this.#drawn];
    const covered =
      needed.left >= drawn.box.left &&
      needed.top >= drawn.box.top &&
      needed.right <= drawn.box.right &&
      needed.bottom <= drawn.box.bottom;
    if (!covered || drawn.scale !== scale || drawn.owners !== owners) {
      this.#drawn = { box: this.#within(view, SPARE), scale, owners };
      const { box } = this.#drawn;
      this.#pen.canvas.width = Math.max(Math.ceil((box.right - box.left) * scale), 1);
      this.#pen.canvas.height = Math.max(Math.ceil((box.bottom - box.top) * scale), 1);
      this.#draw(box);
    } else {
      for (const box of this.#stale) this.#drawAgain(box);
    }
    this.#stale = [];
    const [{ left, top }, { canvas }] = [this.#drawn.box, this.#pen];
    pen.drawImage(canvas, left, top, canvas.width / scale, canvas.height / scale);
  }

  /** The part of the board in and around a view, to whole pixels.
   * @param {Box} view @param {number} spare @returns {Box} */
  #within({ left, top, right, bottom }, spare) {
    const { scale } = this.#sprites;
    const [dx, dy] = [(right - left) * spare, (bottom - top) * spare];
    return {
      left: Math.floor(Math.max(left - dx, this.box.left) * scale) / scale,
      top: Math.floor(Math.max(top - dy, this.box.top) * scale) / scale,
      right: Math.min(right + dx, this.box.right),
      bottom: Math.min(bottom + dy, this.box.bottom),
    };
  }

  /** @param {Box} part */
  #drawAgain(part) {
    const [pen, { box, scale }] = [this.#pen, this.#drawn];
    // Whole pixels leave no seam.
    const [x, y] = [part.left - box.left, part.top - box.top].map((it) => Math.round(it * scale));
    const [width, height] = [part.right - part.left, part.bottom - part.top].map((it) =>
      Math.round(it * scale),
    );
    pen.save();
    pen.resetTransform();
    pen.beginPath();
    pen.rect(x, y, width, height);
    pen.clip();
    pen.clearRect(x, y, width, height);
    this.#draw(part);
    pen.restore();
  }

  /** @param {Box} part */
  #draw(part) {
    const [pen, sprites, { box, scale, owners }] = [this.#pen, this.#sprites, this.#drawn];
    pen.setTransform(scale, 0, 0, scale, -box.left * scale, -box.top * scale);
    pen.imageSmoothingEnabled = false;
    const tiles = [...this.tiles.values()].filter((tile) => touches(part, tile.point));
    for (const { point } of tiles.filter((tile) => tile.edge)) {
      const below = { x: point.x, y: point.y + SLAB_DEPTH };
      sprites.stamp(pen, below, "slab", (blank) => sprites.draw(blank, "slab"));
    }
    for (const tile of tiles) {
      const owner = owners.get(key(tile.at));
      sprites.stamp(pen, tile.point, `${tile.look} ${owner}`, (blank) =>
        this.#tile(blank, tile, owner),
      );
    }
    for (const { point, shores } of tiles) {
      for (const side of shores) {
        sprites.stamp(pen, point, `shore ${side}`, (blank) => {
          blank.rotate((side * Math.PI) / 3);
          sprites.draw(blank, "shore");
        });
      }
    }
  }

  /** @param {CanvasRenderingContext2D} pen @param {Tile} tile @param {Seat} [owner] */
  #tile(pen, tile, owner) {
    const sprites = this.#sprites;
    // Half a pixel of overlap, so that no seam shows between tiles set at whole pixels.
    const larger = 1 + 0.5 / (sprites.scale * RADIUS);
    pen.scale(larger, larger);
    sprites.draw(pen, tile.look, owner);
    sprites.draw(pen, "grid");
    if (!owner) return;
    pen.beginPath();
    for (let side = 0; side < 6; side++) pen.lineTo(...corner({ x: 0, y: 0 }, side, RADIUS - 3.5));
    pen.closePath();
    Object.assign(pen, { strokeStyle: colour(owner), lineWidth: 4.5 });
    pen.stroke();
    pen.transform(0.62, 0, 0, 0.62, -22, -16);
    sprites.draw(pen, `emblem-${owner}`, owner);
  }
}
