// Drawing a turn's orders on the board, all at once.

/** @import {Coord, Point, Step} from "./types.js" */
/** @import {Painter} from "./paint.js" */
import { between, centre, distance } from "./hex.js";
import { ALARM, circle, edged, write } from "./paint.js";
import { INK } from "./sprites.js";

/** A line with a head, which stops short of the middles of its first and last hex.
 * @param {CanvasRenderingContext2D} pen @param {Coord[]} hexes @param {string} colour
 * @param {number} gap How far short it ends. */
function arrow(pen, hexes, colour, gap) {
  const points = hexes.map(centre);
  /** @type {(end: Point, next: Point, by: number) => Point} */
  const short = (end, next, by) => between(end, next, by / distance(end, next));
  const [before, end] = points.slice(-2);
  const tip = short(end, before, gap);
  const heading = Math.atan2(end.y - before.y, end.x - before.x);
  pen.beginPath();
  for (const { x, y } of [short(points[0], points[1], 14), ...points.slice(1, -1), tip]) {
    pen.lineTo(x, y);
  }
  for (const turn of [2.5, -2.5]) {
    pen.moveTo(tip.x, tip.y);
    pen.lineTo(tip.x + 13 * Math.cos(heading + turn), tip.y + 13 * Math.sin(heading + turn));
  }
  // It stays visible when a large map is seen whole.
  edged(pen, colour, Math.max(4.5, (2.5 * devicePixelRatio) / pen.getTransform().a));
}

/** Draws one order, and gives the hex on which its unit ends.
 * @param {Painter} painter @param {Step} step @param {string} colour */
function drawOrder(painter, { action, path = [], patch }, colour) {
  const { pen } = painter;
  if (!action || action.do === "end_turn") return null;
  if (action.do === "build" && patch.units) {
    pen.globalAlpha = 0.8;
    painter.unit(patch.units[0], centre(action.at));
    pen.globalAlpha = 1;
  }
  if ("from" in action && path.length) arrow(pen, [action.from, ...path], colour, 4);
  if (action.do === "attack") arrow(pen, [action.to, action.target], ALARM, 18);
  const end = "at" in action ? action.at : action.to;
  if (action.do !== "move" && action.do !== "attack") painter.outline(end, colour, 3);
  return end;
}

/** @param {Painter} painter @param {{number: number, step: Step}[]} orders
 * @param {string} colour */
export function drawPlan(painter, orders, colour) {
  const { pen } = painter;
  const ends = orders.map(({ step }) => drawOrder(painter, step, colour));
  for (const [index, end] of ends.entries()) {
    if (!end) continue;
    const { x, y } = centre(end);
    const place = { x: x - 15, y: y - 17 };
    circle(pen, place, 10);
    Object.assign(pen, { fillStyle: colour, strokeStyle: INK, lineWidth: 2 }).fill();
    pen.stroke();
    write(pen, `${orders[index].number}`, place, 13, INK, 0);
  }
}
