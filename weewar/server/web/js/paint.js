// Drawing what stands on the terrain: units, and the marks that explain an order.

/** @import {Coord, Point, Scene, Unit} from "./types.js" */
/** @import {Sprites} from "./sprites.js" */
import { artId } from "./dom.js";
import { around, centre, corner, key, RADIUS } from "./hex.js";
import { colour, INK } from "./sprites.js";

export const GOLD = "#ffd04d";
export const SKY = "#8fe3ff";
export const ALARM = "#ff4257";
const ORIGIN = { x: 0, y: 0 };
const PALE_SEATS = new Set(["yellow", "white"]);

/** @param {CanvasRenderingContext2D} pen @param {string} text @param {Point} point
 * @param {number} size @param {string} fill */
export function write(pen, text, { x, y }, size, fill, outline = size / 4) {
  pen.font = `bold ${size}px Arial, sans-serif`;
  Object.assign(pen, { textAlign: "center", fillStyle: fill, strokeStyle: INK, lineJoin: "round" });
  pen.lineWidth = outline;
  if (outline) pen.strokeText(text, x, y + size * 0.36);
  pen.fillText(text, x, y + size * 0.36);
}

/** Strokes the present path over a dark edge, so that it shows on any terrain.
 * @param {CanvasRenderingContext2D} pen @param {string} stroke @param {number} width */
export function edged(pen, stroke, width) {
  Object.assign(pen, { lineJoin: "round", lineCap: "round" });
  Object.assign(pen, { strokeStyle: `${INK}b0`, lineWidth: width + 2.5 }).stroke();
  Object.assign(pen, { strokeStyle: stroke, lineWidth: width }).stroke();
}

/** @param {CanvasRenderingContext2D} pen @param {Point} point @param {number} radius */
export function circle(pen, { x, y }, radius, share = 1) {
  pen.beginPath();
  pen.arc(x, y, radius, -Math.PI / 2, (share * 2 - 0.5) * Math.PI);
}

/** @param {CanvasRenderingContext2D} pen @param {Point} point */
export function traceHex(pen, point, radius = RADIUS) {
  pen.moveTo(...corner(point, 0, radius));
  for (let side = 1; side < 6; side++) pen.lineTo(...corner(point, side, radius));
  pen.closePath();
}

export class Painter {
  #facingLeft;
  #captureTurns;

  /** @param {CanvasRenderingContext2D} pen @param {Sprites} sprites @param {Scene} scene */
  constructor(pen, sprites, scene) {
    this.pen = pen;
    this.sprites = sprites;
    this.#facingLeft = new Set(scene.players.filter((it) => it.faces_left).map((it) => it.seat));
    this.#captureTurns = scene.facts.capture_turns;
  }

  /** @param {Unit} unit @param {Point} point @param {boolean} [spent] */
  unit({ kind, owner, quantity, capture_left: left }, point, spent = false) {
    const { pen, sprites } = this;
    if (left)
      sprites.stamp(pen, point, `ring ${owner} ${left}`, (blank) => this.#ring(blank, owner, left));
    sprites.stamp(pen, point, `${kind} ${owner} ${spent}`, (blank) => {
      if (this.#facingLeft.has(owner)) blank.scale(-1, 1);
      blank.translate(0, -2);
      sprites.draw(blank, artId(kind), owner);
      if (!spent) return;
      Object.assign(blank, { globalCompositeOperation: "source-atop", fillStyle: "#3c4654a0" });
      blank.fillRect(-40, -40, 80, 80);
    });
    sprites.stamp(pen, point, `health ${owner} ${quantity} ${left}`, (blank) => {
      if (left) this.#flag(blank, owner, left);
      blank.translate(15, 19);
      sprites.draw(blank, `emblem-${owner}`, owner);
      const pale = PALE_SEATS.has(owner);
      write(
        blank,
        `${quantity}`,
        ORIGIN,
        quantity > 9 ? 11 : 13,
        pale ? INK : "#fff",
        pale ? 0 : 2,
      );
    });
  }

  /** How far a capture has come.
   * @param {CanvasRenderingContext2D} pen @param {string} owner @param {number} left */
  #ring(pen, owner, left) {
    circle(pen, ORIGIN, 26);
    edged(pen, "#ffffffd0", 4);
    circle(pen, ORIGIN, 26, 1 - left / (this.#captureTurns + 1));
    edged(pen, colour(owner), 5);
  }

  /** The turns that a capture still needs.
   * @param {CanvasRenderingContext2D} pen @param {string} owner @param {number} left */
  #flag(pen, owner, left) {
    const flag = new Path2D("M-26 4v-32h22l-4 7.5 4 7.5h-22");
    Object.assign(pen, { fillStyle: colour(owner), strokeStyle: INK, lineWidth: 1.6 });
    pen.fill(flag);
    pen.stroke(flag);
    write(pen, `${left}`, { x: -17, y: -20.5 }, 12, "#fff");
  }

  /** Fades the building under a unit, and leaves its owner's border. @param {Point} point */
  clearing(point) {
    this.sprites.stamp(this.pen, point, "clearing", (blank) => {
      circle(blank, { x: 2, y: 0 }, 24);
      Object.assign(blank, { fillStyle: "#ddd8c6c4" }).fill();
    });
  }

  /** The glow under a unit that has yet to act. @param {Point} point */
  ready(point) {
    this.sprites.stamp(this.pen, point, "ready", (blank) => {
      circle(blank, ORIGIN, 27);
      Object.assign(blank, { fillStyle: "#fff6c899" }).fill();
      Object.assign(blank, { strokeStyle: "#fffdf0", lineWidth: 2.5 }).stroke();
    });
  }

  /** The sign on a building that can build now. @param {Point} point */
  factory(point) {
    this.sprites.stamp(this.pen, point, "factory", (blank) => {
      circle(blank, { x: 15, y: 18 }, 9);
      Object.assign(blank, { fillStyle: GOLD, strokeStyle: INK, lineWidth: 1.5 }).fill();
      blank.stroke();
      Object.assign(blank, { lineWidth: 2.5 }).stroke(new Path2D("M10 18h10M15 13v10"));
    });
  }

  /** A hex that a lesson asks the player to reach. @param {Coord} at */
  goal(at) {
    this.region([at], `${SKY}73`, SKY);
    this.sprites.stamp(this.pen, centre(at), "goal", (blank) => {
      const flag = new Path2D("M-9 18v-40l27 10.5-27 10.5");
      Object.assign(blank, { fillStyle: GOLD, strokeStyle: INK, lineWidth: 3, lineJoin: "round" });
      blank.fill(flag);
      blank.stroke(flag);
    });
  }

  /** @param {Point} point */
  threat(point) {
    this.sprites.stamp(this.pen, point, "threat", (blank) => this.sprites.draw(blank, "threat"));
  }

  /** The sign on a hex where the chosen unit could be shot at. @param {Point} point */
  warning(point) {
    this.sprites.stamp(this.pen, point, "warning", (blank) => {
      Object.assign(blank, { fillStyle: "#d1202f", strokeStyle: "#fff", lineWidth: 1.2 });
      const sign = new Path2D("M0 17l7 12h-14z");
      blank.fill(sign);
      blank.stroke(sign);
      write(blank, "!", { x: 0, y: 24.8 }, 8, "#fff", 0);
    });
  }

  /** Tints hexes and draws a line around them all.
   * @param {Coord[]} hexes @param {string} fill @param {string} stroke */
  region(hexes, fill, stroke) {
    const { pen } = this;
    const inside = new Set(hexes.map(key));
    pen.beginPath();
    for (const at of hexes) traceHex(pen, centre(at));
    Object.assign(pen, { fillStyle: fill }).fill();
    pen.beginPath();
    for (const at of hexes) {
      for (const [side, next] of around(at).entries()) {
        if (inside.has(key(next))) continue;
        pen.moveTo(...corner(centre(at), side));
        pen.lineTo(...corner(centre(at), side + 1));
      }
    }
    edged(pen, stroke, 2.5);
  }

  /** @param {Coord} at @param {string} stroke @param {number} width */
  outline(at, stroke, width) {
    this.pen.beginPath();
    traceHex(this.pen, centre(at), RADIUS - 2);
    edged(this.pen, stroke, width);
  }

  /** The sights on an enemy that can be hit. @param {Coord} at @param {boolean} aimed */
  sights(at, aimed) {
    const [{ pen }, point] = [this, centre(at)];
    circle(pen, point, 27);
    Object.assign(pen, { fillStyle: aimed ? "#fff2b0e0" : "#ffffff80" }).fill();
    for (const [dx, dy] of [
      [1, 0],
      [0, 1],
      [-1, 0],
      [0, -1],
    ]) {
      pen.moveTo(point.x + dx * 23, point.y + dy * 23);
      pen.lineTo(point.x + dx * 33, point.y + dy * 33);
    }
    edged(pen, ALARM, aimed ? 4 : 2.5);
  }

  /** @param {Coord[]} hexes @param {string} stroke @param {number[]} dashes */
  line(hexes, stroke, dashes = []) {
    const { pen } = this;
    pen.beginPath();
    for (const { x, y } of hexes.map(centre)) pen.lineTo(x, y);
    pen.setLineDash(dashes);
    edged(pen, stroke, 5);
    pen.setLineDash([]);
  }

  /** A route, with the number of each turn where that turn ends.
   * @param {Coord} from @param {Coord[][]} turns */
  route(from, turns) {
    this.line([from, ...turns.flat()], "#fff", [0.1, 11]);
    this.line([from, ...turns[0]], GOLD);
    for (const [index, hexes] of turns.entries()) {
      // A unit that has acted may have to wait out the first turn.
      if (!hexes.length) continue;
      const point = centre(hexes[hexes.length - 1]);
      circle(this.pen, point, 13);
      Object.assign(this.pen, { fillStyle: INK }).fill();
      edged(this.pen, index ? "#fff" : GOLD, 2.5);
      write(this.pen, `${index + 1}`, point, 15, "#fff", 0);
    }
  }
}
