// A map as its games begin, on the map's own page.

import { Board } from "./board.js";
import { byId, dataById } from "./dom.js";
import { listenToKeys, listenToPointers } from "./gestures.js";
import { Timeline } from "./timeline.js";

const scene = dataById("scene");
const { state } = new Timeline(scene.history);
const board = await Board.make(
  /** @type {HTMLCanvasElement} */ (byId("board")),
  scene,
  () => state,
);
listenToPointers(board);
listenToKeys(board);
board.canvas.ariaBusy = "false";
