// The short animations of which a step is made.

/** @import {Coord, Unit} from "./types.js" */
/** @import {Board} from "./board.js" */
import { between, centre, distance, WIDTH } from "./hex.js";
import { circle, GOLD, write } from "./paint.js";

/** @param {Board} board @param {Unit} unit @param {Coord[]} path @param {number} ms */
export function march(board, unit, path, ms) {
  const points = [unit.hex, ...path].map(centre);
  return board.animate(ms, (share) => {
    const eased = share * share * (3 - 2 * share) * path.length;
    const leg = Math.min(Math.floor(eased), path.length - 1);
    board.painter.unit(unit, between(points[leg], points[leg + 1], eased - leg));
  });
}

/** Three shots from one hex to another, lobbed if it is far.
 * @param {Board} board @param {Coord} from @param {Coord} to @param {number} ms */
export function volley(board, from, to, ms) {
  const [{ pen }, start, end] = [board.painter, centre(from), centre(to)];
  const lob = (distance(start, end) - WIDTH) * 1.4;
  return board.animate(ms, (share) => {
    for (const delay of [0, 0.2, 0.4]) {
      const flown = (share - delay) / 0.6;
      if (flown <= 0 || flown >= 1) continue;
      const { x, y } = between(start, end, flown);
      circle(pen, { x, y: y - 6 - lob * flown * (1 - flown) }, 4);
      Object.assign(pen, { fillStyle: "#fff7cf", strokeStyle: "#ff8a1e", lineWidth: 2.5 }).fill();
      pen.stroke();
    }
  });
}

/** @param {Board} board @param {Coord} at @param {number} size @param {number} ms */
export function blast(board, at, size, ms) {
  const [{ pen }, { x, y }] = [board.painter, centre(at)];
  return board.animate(ms, (share) => {
    const spread = Math.sqrt(share) * size;
    pen.globalAlpha = 1 - share * share;
    for (let puff = 0; puff < 9; puff++) {
      const [angle, far] = [puff * 2.4, spread * (1 - puff / 10)];
      circle(pen, { x: x + Math.cos(angle) * far, y: y + Math.sin(angle) * far }, spread * 0.45);
      Object.assign(pen, { fillStyle: ["#50555e", "#ff7a1a", GOLD][Math.floor(puff / 3)] }).fill();
    }
  });
}

/** A ring that spreads from a hex.
 * @param {Board} board @param {Coord} at @param {string} stroke @param {number} ms */
export function ripple(board, at, stroke, ms) {
  const { pen } = board.painter;
  return board.animate(ms, (share) => {
    circle(pen, centre(at), 14 + share * 36);
    Object.assign(pen, { globalAlpha: 1 - share, strokeStyle: stroke, lineWidth: 7 }).stroke();
  });
}

/** Words that rise from a hex.
 * @param {Board} board @param {Coord} at @param {string} text @param {string} fill */
export function float(board, at, text, fill) {
  const [{ pen }, { x, y }] = [board.painter, centre(at)];
  return board.animate(1100, (share) => {
    pen.globalAlpha = Math.min(1, 3 - share * 3);
    write(pen, text, { x, y: y - 14 - share * 22 }, Math.max(24, 15 / board.camera.zoom), fill);
  });
}
