// Mouse, touch and keys in the editor. Moving the camera is left to the board's own gestures.

/** @import {Board} from "../board.js" */
/** @import {Coord, Point} from "../types.js" */
/** @import {Brush, Names} from "./brush.js" */
/** @import {Draft} from "./drafts.js" */
/** @import {Palette} from "./palette.js" */
import { byId } from "../dom.js";
import { listenToKeys, listenToPointers } from "../gestures.js";
import { between, distance, hexAt, key, WIDTH } from "../hex.js";
import { area, disc, painted } from "./brush.js";
import { cellAt, indexOf } from "./sketch.js";

/** A second finger that comes this soon after the first, in milliseconds, meant a pinch all along. */
const PINCH = 300;

/** @typedef {{board: Board, draft: Draft, palette: Palette, names: Names}} Editor */

/** Uses the tool on the hexes that the pointer has passed. @param {Editor} editor @param {Coord[]} hexes */
function use({ draft, palette, names }, hexes) {
  const { tool, brush, radius } = palette;
  const first = hexes.find((at) => indexOf(draft.sketch.info, at) >= 0);
  if (!first || tool === "hand") return;
  if (tool === "pick") return palette.pick(cellAt(draft.sketch, first));
  draft.preview((sketch) => {
    const covered = tool === "fill" ? area(sketch, first) : hexes.flatMap((at) => disc(at, radius));
    return painted(sketch, covered, brush, names);
  });
}

/** The hexes under a line, so that a quick stroke leaves no gap. @param {Point} from @param {Point} to */
function hexesAlong(from, to) {
  const steps = Math.ceil(distance(from, to) / (WIDTH / 4)) || 1;
  const hexes = Array.from({ length: steps }, (_, step) =>
    hexAt(between(from, to, (step + 1) / steps)),
  );
  return [...new Map(hexes.map((at) => [key(at), at])).values()];
}

/** @param {Editor} editor */
export function listenToStrokes(editor) {
  const { board, draft, palette } = editor;
  const { canvas, camera } = board;
  /** @type {{pointer: number, last: Point, began: number, drags: boolean} | null} */
  let stroke = null;
  const pointOf = (/** @type {MouseEvent} */ event) =>
    camera.toBoard({ x: event.offsetX, y: event.offsetY });
  listenToPointers(board, () => !stroke);

  canvas.addEventListener("pointerdown", (event) => {
    const point = pointOf(event);
    if (stroke) {
      if (event.timeStamp - stroke.began < PINCH) draft.abandon();
      end();
    } else if (event.button === 2 || (event.button === 0 && event.altKey)) {
      if (indexOf(draft.sketch.info, hexAt(point)) >= 0)
        palette.pick(cellAt(draft.sketch, hexAt(point)));
    } else if (event.button === 0 && event.isPrimary && palette.tool !== "hand") {
      draft.commit();
      const drags = palette.tool === "brush";
      stroke = { pointer: event.pointerId, last: point, began: event.timeStamp, drags };
      use(editor, [hexAt(point)]);
    }
  });
  canvas.addEventListener("pointermove", (event) => {
    if (stroke?.pointer !== event.pointerId || !stroke.drags) return;
    const point = pointOf(event);
    if (key(hexAt(point)) !== key(hexAt(stroke.last))) use(editor, hexesAlong(stroke.last, point));
    stroke.last = point;
  });
  const end = () => {
    stroke = null;
    draft.commit();
  };
  for (const event of ["pointerup", "pointercancel"]) canvas.addEventListener(event, end);
}

/** @param {Editor} editor */
export function listenToPaintKeys(editor) {
  const { board, draft, palette, names } = editor;
  const { canvas } = board;
  let isHeld = false;
  listenToKeys(board);
  board.onChoose = (at, byKey) => {
    if (!byKey || !at) return;
    isHeld = palette.tool === "brush";
    use(editor, [at]);
  };
  const release = () => {
    isHeld = false;
    draft.commit();
  };
  canvas.addEventListener("blur", release);
  canvas.addEventListener("keyup", (event) => ["Enter", " "].includes(event.key) && release());
  canvas.addEventListener("keydown", (event) => {
    const at = board.pointer;
    if (at && isHeld && event.key.startsWith("Arrow")) use(editor, [at]);
    if (at && ["Delete", "Backspace"].includes(event.key)) {
      const layer = cellAt(draft.sketch, at).unit ? "unit" : "terrain";
      /** @type {Brush} */
      const eraser = { layer, name: null, direction: null, seat: null };
      draft.apply((sketch) => painted(sketch, [at], eraser, names));
    }
  });
}

/** The keys that work wherever the focus is, unless the user is typing. @param {Editor} editor */
export function listenToShortcuts({ draft, palette, names }) {
  const press = (/** @type {string} */ id) => () => byId(id).click();
  const choose = (/** @type {string} */ group, /** @type {string} */ value) => () =>
    palette.choose(group, value);
  /** @type {Record<string, (by: number) => void>} */
  const plain = {
    b: choose("tool", "brush"),
    f: choose("tool", "fill"),
    i: choose("tool", "pick"),
    h: choose("tool", "hand"),
    n: choose("seat", ""),
    ...Object.fromEntries(names.seats.map((seat, index) => [index + 1, choose("seat", seat)])),
    t: (by) => palette.step("brush", by, "terrain:"),
    u: (by) => palette.step("brush", by, "unit:"),
    "[": () => palette.step("size", -1),
    "]": () => palette.step("size", 1),
    r: press("races"),
    "+": press("zoom-in"),
    "=": press("zoom-in"),
    "-": press("zoom-out"),
    0: press("zoom-fit"),
  };
  /** @type {Record<string, (by: number) => void>} */
  const withControl = { z: (by) => (by > 0 ? draft.undo() : draft.redo()), y: () => draft.redo() };
  addEventListener("keydown", (event) => {
    const target = /** @type {Element} */ (event.target);
    const isControl = (event.ctrlKey || event.metaKey) && !event.altKey;
    const typing = "dialog, input:not([type=radio], [type=checkbox])";
    if (
      target.closest(isControl ? typing : `${typing}, select`) ||
      (event.altKey && !event.ctrlKey)
    )
      return;
    const handler = (isControl ? withControl : plain)[event.key.toLowerCase()];
    if (!handler) return;
    event.preventDefault();
    handler(event.shiftKey ? -1 : 1);
  });
}
