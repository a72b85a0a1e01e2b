// Mouse, touch and keys on the board: drags and pinches move the camera, the rest name a hex.

/** @import {Board} from "./board.js" */
/** @import {Point} from "./types.js" */
import { between, distance } from "./hex.js";

/** How far a pointer may slip, in pixels, and still make a click. */
const SLIP = 8;

/** @type {Record<string, [number, number]>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/** @param {MouseEvent} event @returns {Point} */
const pointOf = (event) => ({ x: event.offsetX, y: event.offsetY });

/** @param {Board} board @param {() => boolean} dragMoves Whether a drag moves the camera now. */
export function listenToPointers(board, dragMoves = () => true) {
  const { canvas, camera } = board;
  /** @type {Map<number, Point>} */
  const down = new Map();
  let dragged = false;

  canvas.addEventListener("pointerdown", (event) => {
    if (event.button === 2) return;
    canvas.setPointerCapture(event.pointerId);
    down.set(event.pointerId, pointOf(event));
    dragged = down.size > 1;
  });
  canvas.addEventListener("pointermove", (event) => {
    const [last, now] = [down.get(event.pointerId), pointOf(event)];
    if (last && !dragMoves()) down.set(event.pointerId, now);
    if (!last || !dragMoves()) return board.pointAt(board.hexUnder(now));
    if (!dragged && distance(last, now) < SLIP) return;
    dragged = true;
    const other = [...down.values()].find((point) => point !== last);
    camera.pan((now.x - last.x) / down.size, (now.y - last.y) / down.size);
    if (other) {
      const spread = Math.max(distance(now, other), 1) / Math.max(distance(last, other), 1);
      camera.zoomBy(spread, between(now, other, 0.5));
    }
    down.set(event.pointerId, now);
    board.redraw();
  });
  canvas.addEventListener("pointerup", (event) => {
    if (!down.delete(event.pointerId) || dragged) return;
    const hex = board.hexUnder(pointOf(event));
    board.pointAt(hex);
    board.onChoose(hex);
  });
  canvas.addEventListener("pointercancel", (event) => down.delete(event.pointerId));
  canvas.addEventListener("pointerleave", (event) => {
    if (event.pointerType === "mouse") board.pointAt(null);
  });
  canvas.addEventListener("contextmenu", (event) => {
    event.preventDefault();
    board.onChoose(null);
  });
  const zoom = (/** @type {WheelEvent} */ event) => {
    event.preventDefault();
    // A pinch on a touchpad comes as a wheel with Ctrl, in much smaller steps.
    const rate = event.deltaMode ? 0.05 : event.ctrlKey ? 0.01 : 0.0015;
    camera.zoomBy(Math.exp(-event.deltaY * rate), pointOf(event));
    board.redraw();
  };
  canvas.addEventListener("wheel", zoom, { passive: false });
  // Once the whole page has been pinched larger, the board may be all that is in view. The browser
  // then gets the gestures, or there would be no way back.
  const share = () => canvas.classList.toggle("magnified", (visualViewport?.scale ?? 1) > 1.01);
  visualViewport?.addEventListener("resize", share);
  share();
}

/** @param {Board} board */
export function listenToKeys(board) {
  board.canvas.addEventListener("keydown", (event) => {
    const arrow = ARROWS[event.key];
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (arrow && event.shiftKey) {
      board.camera.pan(-arrow[0] * 80, -arrow[1] * 80);
      board.redraw();
    } else if (arrow && board.arrowsPoint) {
      board.stepPointer(arrow);
    } else if ((event.key === "Enter" || event.key === " ") && board.arrowsPoint) {
      if (!event.repeat) board.onChoose(board.pointer, true);
    } else {
      return;
    }
    event.preventDefault();
  });
}
