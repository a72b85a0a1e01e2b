// A sketch on the board, with the editor's marks over it.

/** @import {Coord, Facts, Point, Scene, Seat, Unit} from "../types.js" */
/** @import {Box} from "../hex.js" */
/** @import {Painter} from "../paint.js" */
/** @import {Race, Findings} from "./checks.js" */
/** @import {Sketch} from "./sketch.js" */
import { Board } from "../board.js";
import { Ground } from "../ground.js";
import { centre, key, touches } from "../hex.js";
import { ALARM, circle, edged, GOLD, SKY, traceHex, write } from "../paint.js";
import { colour, INK, surface } from "../sprites.js";
import { isGrave } from "./checks.js";
import { coordOf, indexOf } from "./sketch.js";
import { copies } from "./symmetry.js";

const ORIGIN = { x: 0, y: 0 };

/** @param {Sketch} sketch @param {number} index @returns {Scene["tiles"][number]} */
function tileOf({ info, cells }, index) {
  const { terrain, direction } = cells[index];
  return [...coordOf(info, index), terrain ?? "", direction];
}

/** @param {Sketch} sketch */
const tilesOf = (sketch) => sketch.cells.map((_, index) => tileOf(sketch, index));

export class View {
  /** @type {Findings | null} */
  findings = null;
  showsRaces = false;
  /** The hexes that the brush would paint from a hex. @type {(at: Coord) => Coord[]} */
  footprint = (at) => [at];
  /** @type {(painter: Painter) => void} */
  drawHeat = () => {};
  #pieces;
  #sketch;

  /** @param {HTMLCanvasElement} canvas @param {Sketch} sketch @param {{seats: Seat[], facts: Facts}} setup */
  static async make(canvas, sketch, { seats, facts }) {
    const players = seats.map((seat, index) => ({ seat, faces_left: index % 2 === 1 }));
    const scene = /** @type {Scene} */ ({ tiles: tilesOf(sketch), players, facts });
    /** @type {{units: Map<number, Unit>, owners: Map<number, Seat>}} */
    const pieces = { units: new Map(), owners: new Map() };
    const state = () => /** @type {import("../timeline.js").State} */ (pieces);
    return new View(await Board.make(canvas, scene, state), pieces, sketch);
  }

  /** @param {Board} board @param {{units: Map<number, Unit>, owners: Map<number, Seat>}} pieces
   * @param {Sketch} sketch */
  constructor(board, pieces, sketch) {
    this.board = board;
    this.#pieces = pieces;
    this.#sketch = sketch;
    for (const index of sketch.cells.keys()) this.#placePieces(index);
    board.overlay = (painter, box) => this.#drawMarks(painter, box);
  }

  /** Draws again only the hexes that have changed. @param {Sketch} sketch */
  show(sketch) {
    const [{ info, cells }, { board }] = [this.#sketch, this];
    this.#sketch = sketch;
    let changed = [...sketch.cells.keys()];
    if (info.width === sketch.info.width && info.height === sketch.info.height) {
      changed = changed.filter((index) => cells[index] !== sketch.cells[index]);
      board.ground.update(changed.map((index) => tileOf(sketch, index)));
    } else {
      for (const pieces of Object.values(this.#pieces)) pieces.clear();
      board.setTiles(tilesOf(sketch));
    }
    for (const index of changed) this.#placePieces(index);
    board.redraw();
  }

  /** Makes the sprites of a terrain, which would hold up the first frame of a stroke.
   * @param {string} terrain @param {string | null} direction */
  prepare(terrain, direction) {
    /** Among Plains, it has every shore and look. @type {Scene["tiles"]} */
    const sample = Array.from({ length: 49 }, (_, index) => {
      const [x, y] = [index % 7, Math.floor(index / 7)];
      return [x, y, x % 2 && y % 2 ? terrain : "Plains", direction];
    });
    const ground = new Ground(sample, this.board.painter.sprites);
    ground.paint(surface(1, 1), ground.box, new Map());
  }

  /** @param {number} index */
  #placePieces(index) {
    const [{ info, cells }, { units, owners }] = [this.#sketch, this.#pieces];
    const [hex, { owner, unit }] = [coordOf(info, index), cells[index]];
    if (owner) owners.set(key(hex), owner);
    else owners.delete(key(hex));
    const fresh = { hex, quantity: 10, stage: /** @type {const} */ ("ready"), capture_left: 0 };
    if (unit) units.set(key(hex), { ...fresh, kind: unit[0], owner: unit[1] });
    else units.delete(key(hex));
  }

  /** @param {Painter} painter @param {Box} box */
  #drawMarks(painter, box) {
    const { pen, sprites } = painter;
    /** @type {(at: Coord, name: string, make: (pen: CanvasRenderingContext2D) => void) => void} */
    const stamp = (at, name, make) => {
      if (touches(box, centre(at))) sprites.stamp(pen, centre(at), name, make);
    };
    this.drawHeat(painter);
    this.#drawMiddle(painter);
    for (const { at, arrivals } of (this.showsRaces && this.findings?.races) || []) {
      stamp(at, `race ${arrivals.slice(0, 2)}`, (blank) => drawRace(blank, arrivals.slice(0, 2)));
    }
    for (const flaw of this.findings?.flaws.toReversed() ?? []) {
      const ink = isGrave(flaw) ? ALARM : GOLD;
      for (const at of flaw.hexes) stamp(at, `flaw ${ink}`, (blank) => drawFlaw(blank, ink));
    }
    const [{ pointer }, { info, symmetry }] = [this.board, this.#sketch];
    for (const hex of pointer ? this.footprint(pointer) : []) {
      for (const [copy, at] of copies(symmetry, hex).entries()) {
        const ink = copy ? SKY : "#fff";
        if (indexOf(info, at) >= 0)
          stamp(at, `brush ${ink}`, (blank) => drawOutline(blank, ink, 2));
      }
    }
  }

  /** The lines of a mirror, or the point about which the map turns. @param {Painter} painter */
  #drawMiddle({ pen }) {
    const { symmetry } = this.#sketch;
    if (!symmetry) return;
    const { left, top, right, bottom } = this.board.ground.box;
    const [x, y] = [centre([symmetry.across / 4, 0]).x, centre([0, symmetry.down]).y / 2];
    pen.beginPath();
    /** @type {(from: Point, to: Point) => void} */
    const line = (from, to) => {
      pen.moveTo(from.x, from.y);
      pen.lineTo(to.x, to.y);
    };
    if (symmetry.kind.startsWith("turn")) circle(pen, { x, y }, 6);
    if (["sideways", "both"].includes(symmetry.kind)) line({ x, y: top }, { x, y: bottom });
    if (["upright", "both"].includes(symmetry.kind)) line({ x: left, y }, { x: right, y });
    edged(pen, `${SKY}c0`, 1.5);
  }
}

/** @param {CanvasRenderingContext2D} pen @param {string} ink @param {number} width */
function drawOutline(pen, ink, width) {
  pen.beginPath();
  traceHex(pen, ORIGIN, 34);
  edged(pen, ink, width);
}

/** @param {CanvasRenderingContext2D} pen @param {string} ink */
function drawFlaw(pen, ink) {
  drawOutline(pen, ink, 4);
  const sign = new Path2D("M17-33l13 23h-26z");
  Object.assign(pen, { fillStyle: ink, strokeStyle: INK, lineWidth: 2 }).fill(sign);
  pen.stroke(sign);
  write(pen, "!", { x: 17, y: -18.5 }, 16, INK, 0);
}

/** The first two to arrive, each with its turn. The border has the first one's colour, and is
 * shared in a tie. @param {CanvasRenderingContext2D} pen @param {Race["arrivals"]} arrivals */
function drawRace(pen, arrivals) {
  const [[first, soonest], second] = arrivals;
  drawOutline(pen, colour(first), 5);
  if (second?.[1] === soonest) {
    pen.setLineDash([17, 17]);
    Object.assign(pen, { strokeStyle: colour(second[0]), lineCap: "butt" }).stroke();
    pen.setLineDash([]);
  }
  for (const [place, [seat, turn]] of arrivals.entries()) {
    const [point, radius] = [
      { x: second ? 30 * place - 15 : 0, y: 10 },
      turn === soonest ? 15 : 12,
    ];
    circle(pen, point, radius);
    Object.assign(pen, { fillStyle: INK }).fill();
    edged(pen, colour(seat), 4);
    write(pen, `${turn}`, point, radius * (turn > 99 ? 0.8 : 1.25), "#fff", 0);
  }
}
